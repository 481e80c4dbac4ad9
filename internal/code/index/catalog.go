package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/sys/cache"
)

const (
	// leastCatalogued is the number of files from which a catalog saves more than it costs.
	leastCatalogued = 1000
	// A catalog serves until one file in so many is not in it. A few hundred never matter.
	strayShare = 16
	// mostCatalogs lets some worktrees, or projects, that are far apart share a cache.
	mostCatalogs = 4
)

// The lists of postings.
const (
	definedList = iota
	mentionedList
	termList
	lists
)

// A catalog is the records of one snapshot's files, turned inside out so that
// a call need not read them all. It serves any snapshot that has most of those
// files; the others are asked one by one. It only repeats what the records say,
// so no answer depends on which catalog is used, or on whether one is.
//
// Its manifest has the page bits of each list (1 byte each) and then a row for
// each slot: a digest of the file's path and content, and its summary's header.
type catalog struct {
	cache    *cache.Cache
	id       string
	manifest []byte
	slots    map[digest]int

	mu    sync.Mutex
	found map[uint64][]holder // by list << 32 | hash
	units func() []chunk.Units
}

type digest [16]byte

const (
	manifestRow = len(digest{}) + headerSize
	// rosterKey has the digests of the latest manifests, newest first.
	rosterKey = catalogRecord + "roster/" + version
)

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

func (f *File) digest() digest {
	var buffer [256]byte
	return digestOf(append(append(f.appendChunksID(buffer[:0]), 0), f.Path...))
}

func catalogID(d []byte) string { return fmt.Sprintf("%s%s/%x", catalogRecord, version, d) }

// openCatalog returns nil if the manifest is lost or damaged.
func openCatalog(store *cache.Cache, id string, manifest []byte) *catalog {
	if len(manifest) < lists || (len(manifest)-lists)%manifestRow != 0 || len(manifest)/manifestRow > mostSlots ||
		slices.Max(manifest[:lists]) > mostPageBits {
		return nil
	}
	c := &catalog{cache: store, id: id, manifest: manifest, found: map[uint64][]holder{}}
	c.slots = make(map[digest]int, c.size())
	for slot := range c.size() {
		c.slots[digest(c.row(slot))] = slot
	}
	c.units = sync.OnceValue(c.readUnits)
	return c
}

func (c *catalog) size() int           { return (len(c.manifest) - lists) / manifestRow }
func (c *catalog) row(slot int) []byte { return c.manifest[lists+slot*manifestRow:][:manifestRow] }
func (c *catalog) unitsKey() string    { return c.id + "/units" }

func (c *catalog) pageKey(list int, number uint32) string {
	return c.id + "/" + strconv.Itoa(list) + "/" + strconv.Itoa(int(number))
}

// keys yields the names of the catalog's records.
func (c *catalog) keys(yield func(string) bool) {
	more := yield(rosterKey) && yield(c.id) && yield(c.unitsKey())
	for list := range lists {
		for number := uint32(0); more && number < 1<<c.manifest[list]; number++ {
			more = yield(c.pageKey(list, number))
		}
	}
}

// findCatalog returns the newest catalog that lacks no more than so many of the files, or nil.
func findCatalog(store *cache.Cache, digests []digest, mostStrays int) *catalog {
	roster := store.Get(rosterKey)
	for d := range slices.Chunk(roster[:min(len(roster), mostCatalogs*len(digest{}))], len(digest{})) {
		c := openCatalog(store, catalogID(d), store.Get(catalogID(d)))
		if c == nil {
			continue
		}
		strays := 0
		for _, d := range digests {
			_, ok := c.slots[d]
			strays += convert.Bit(!ok)
		}
		if strays <= mostStrays {
			return c
		}
	}
	return nil
}

// adopt gives a file its slot and header, if it has them here.
func (c *catalog) adopt(file *File, d digest) bool {
	slot, ok := c.slots[d]
	if ok {
		file.catalog, file.slot, file.header = c, slot, header(c.row(slot)[len(d):])
	}
	return ok
}

// writeCatalog catalogs files whose summaries are at hand. It returns nil if a file's chunks are not.
func writeCatalog(v *View, files []*File) *catalog {
	manifest, tables := make([]byte, lists, lists+len(files)*manifestRow), v.Chunks(files)
	var units []byte
	for slot, file := range files {
		if tables[slot].Len() != file.ChunkCount() {
			return nil
		}
		d := file.digest()
		manifest = append(append(manifest, d[:]...), file.header...)
		units = append(binary.AppendUvarint(units, uint64(len(tables[slot].Units()))), tables[slot].Units()...)
	}
	d := digestOf(manifest)
	c := &catalog{id: catalogID(d[:])}
	var writers sync.WaitGroup
	for list := range lists {
		writers.Go(func() {
			in := invert(list, files, tables)
			manifest[list] = in.write(func(number uint32, p page) { v.cache.Put(c.pageKey(list, number), p) })
		})
	}
	writers.Wait()
	v.cache.Put(c.unitsKey(), units)
	v.cache.Put(c.id, manifest) // after all that it promises
	roster := d[:]
	for other := range slices.Chunk(v.cache.Get(rosterKey), len(d)) {
		if !bytes.Equal(other, d[:]) && len(roster) < mostCatalogs*len(d) {
			roster = append(roster, other...)
		}
	}
	v.cache.Put(rosterKey, roster)
	return openCatalog(v.cache, c.id, manifest)
}

func invert(list int, files []*File, tables []chunk.Table) *inverter {
	in := &inverter{}
	for slot, file := range files {
		if list == termList {
			for term, postings := range tables[slot].All {
				in.add(uint32(term), slot, min(postings.Total(), mostCount))
			}
			continue
		}
		for set, i := file.names(list), 0; i < set.Len(); i++ {
			in.add(set.At(i), slot, 1)
		}
	}
	return in
}

// holders lists the slots with a hash. It is false if that part of the catalog is lost.
func (c *catalog) holders(list int, hash uint32) ([]holder, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := uint64(list)<<32 | uint64(hash)
	holders, ok := c.found[key]
	if !ok {
		if holders, ok = page(c.cache.Get(c.pageKey(list, hash>>(32-c.manifest[list])))).holders(hash, c.size()); ok {
			c.found[key] = holders
		} else {
			c.retire()
		}
	}
	return holders, ok
}

// retire makes the next call write a new catalog.
func (c *catalog) retire() { c.cache.Put(c.id, []byte{0}) }

// readUnits gives each slot's units, or nil if they are lost.
func (c *catalog) readUnits() []chunk.Units {
	record, units := c.cache.Get(c.unitsKey()), make([]chunk.Units, c.size())
	for slot := range units {
		size, n := binary.Uvarint(record)
		if n <= 0 || size > uint64(len(record)-n) {
			c.retire()
			return nil
		}
		units[slot], record = record[n:][:size], record[n+int(size):]
	}
	return units
}
