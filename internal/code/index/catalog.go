package index

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/skim"
	"github.com/dossier/dossier/internal/sys/cache"
)

// A catalog is the summaries of some files, turned inside out so that a call need not read them all. Each file of a
// view is in one. A stored catalog serves any snapshot that has enough of its files, and the few others get one in memory.
// It only repeats what the summaries say, so no answer depends on which catalogs are used.
//
// Its manifest has the page bits of each list (1 byte each) and then a row for
// each slot: a digest of the file's path and content, and its summary's header.
type catalog struct {
	view     *View
	id       string // empty if it is not stored
	manifest []byte
	files    []*File // by slot; nil for one that the view lacks
	serves   int     // those that it has

	mu    sync.Mutex
	pages [skim.Lists][]page  // of one that is in memory
	found map[uint64][]holder // by list << 32 | hash
}

type digest [16]byte

const manifestRow = len(digest{}) + headerSize

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

func (f *File) digest() digest {
	var buffer [256]byte
	return digestOf(append(append(appendKey(buffer[:0], summaryRecord, f), 0), f.Path...))
}

// newCatalog catalogs files in memory.
func newCatalog(v *View, files []*File, summaries []summary) *catalog {
	c := &catalog{view: v, files: files, serves: len(files), found: map[uint64][]holder{}}
	for slot, file := range files {
		file.catalog, file.slot = c, int32(slot)
	}
	c.invert(summaries)
	return c
}

func (c *catalog) invert(summaries []summary) {
	// The longest come first, so that the workers end together.
	lists := []skim.List{skim.Mentioned, skim.Terms, skim.Prints, skim.Defined, skim.Extended}
	c.view.inParallel(context.Background(), len(lists), func(i int) { c.pages[lists[i]] = invert(lists[i], summaries) })
}

// store moves the pages to the cache.
func (c *catalog) store() {
	c.manifest = make([]byte, 0, int(skim.Lists)+len(c.files)*manifestRow)
	for _, pages := range c.pages {
		c.manifest = append(c.manifest, byte(bits.Len(uint(len(pages)))-1))
	}
	for _, file := range c.files {
		d := file.digest()
		c.manifest = append(append(c.manifest, d[:]...), file.header[:]...)
	}
	c.id = fmt.Sprintf("%s%s/%x", catalogRecord, version, digestOf(c.manifest))
	for list := range skim.Lists {
		for number, p := range c.pages[list] {
			c.view.cache.Put(c.pageKey(list, number), p)
		}
		c.pages[list] = nil
	}
	c.view.cache.Put(c.id, c.manifest) // after all that it promises
}

// openCatalog returns nil if the manifest is lost or damaged.
func openCatalog(v *View, store *cache.Cache, id string) *catalog {
	manifest := store.Get(id)
	rows := len(manifest) - int(skim.Lists)
	if rows < 0 || rows%manifestRow != 0 || slices.Max(manifest[:skim.Lists]) > mostPageBits {
		return nil
	}
	return &catalog{view: v, id: id, manifest: manifest, files: make([]*File, rows/manifestRow), found: map[uint64][]holder{}}
}

func (c *catalog) row(slot int) []byte {
	return c.manifest[int(skim.Lists)+slot*manifestRow:][:manifestRow]
}

func (c *catalog) pageKey(list skim.List, number int) string {
	return c.id + "/" + strconv.Itoa(int(list)) + "/" + strconv.Itoa(number)
}

// keys yields the names of the catalog's records.
func (c *catalog) keys(yield func(string) bool) {
	more := c.id != "" && yield(c.id)
	for list := skim.List(0); more && list < skim.Lists; list++ {
		for number := 0; more && number < 1<<c.manifest[list]; number++ {
			more = yield(c.pageKey(list, number))
		}
	}
}

// holders lists the slots with a hash, and keeps the answer, since names are asked about again and again.
func (c *catalog) holders(list skim.List, hash uint32) []holder {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := uint64(list)<<32 | uint64(hash)
	holders, ok := c.found[key]
	if !ok {
		holders = c.lookUp(nil, list, hash)
		c.found[key] = holders
	}
	return holders
}

// appendHolders is holders for a hash that is asked about once.
func (c *catalog) appendHolders(holders []holder, list skim.List, hash uint32) []holder {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lookUp(holders, list, hash)
}

func (c *catalog) lookUp(holders []holder, list skim.List, hash uint32) []holder {
	if c.pages[list] == nil {
		stored := page(c.view.cache.Get(c.pageKey(list, pageOf(hash, int(c.manifest[list])))))
		if found, ok := stored.appendHolders(holders, hash, len(c.files)); ok {
			return found
		}
		c.makeUp()
	}
	pages := c.pages[list]
	holders, _ = pages[pageOf(hash, bits.Len(uint(len(pages)))-1)].appendHolders(holders, hash, len(c.files))
	return holders
}

// makeUp replaces lost pages by some in memory, and has the next call write a new catalog.
func (c *catalog) makeUp() {
	c.view.cache.Put(c.id, []byte{0})
	served := convert.Filter(c.files, func(file *File) bool { return file != nil })
	summaries := slices.Repeat([]summary{unindexed(0)}, len(c.files))
	found, _ := c.view.summaries(c.view.ctx, served, false)
	for i, s := range found {
		if s != nil { // a file that can no longer be read has no names
			summaries[served[i].slot] = s
		}
	}
	c.invert(summaries)
}
