package index

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// rosterKey has the ids of the stored catalogs, first those that the latest writer used.
	rosterKey = catalogRecord + "roster/" + version
	// otherCatalogs lets worktrees, or projects, that are far apart share a cache.
	otherCatalogs = 32
	// catalogBytes of summaries end a catalog, and so bound the memory that making one takes.
	catalogBytes = 40 << 20
	// mostSummaries is the number of new files beyond which only their catalogs are stored. That halves the cache of a large tree.
	mostSummaries = 10_000
	// batchFiles are summarized between two looks at that bound.
	batchFiles = 512
)

// leastStored is the number of files from which storing their catalog saves more than it costs.
func (v *View) leastStored() int {
	return cmp.Or(v.options.leastStored, max(64, len(v.snap.Files())/256))
}

// adoptCatalogs puts files in the stored catalogs that have them, and gives the others.
func (v *View) adoptCatalogs(files []*File) (strays []*File) {
	roster := strings.Fields(string(v.cache.Get(rosterKey)))
	if len(roster) == 0 {
		return files
	}
	digests := make([]digest, len(files))
	snapshot.InParallel(len(files), func(i int) { digests[i] = files[i].digest() })
	wanted := make(map[digest]*File, len(files))
	for i, file := range files {
		wanted[digests[i]] = file
	}
	left, enough := len(files), max(1, v.leastStored()/2)
	for i := 0; i < len(roster) && left >= enough; i++ {
		c := openCatalog(v, v.cache, roster[i])
		if c == nil {
			continue
		}
		for slot := range c.files {
			if file := wanted[digest(c.row(slot))]; file != nil && file.catalog == nil {
				file.catalog, file.slot, file.header = c, int32(slot), header(c.row(slot)[len(digest{}):])
				c.files[slot], c.serves = file, c.serves+1
			}
		}
		if c.serves < max(enough, len(c.files)/4) {
			c.release()
		} else {
			v.catalogs, left = append(v.catalogs, c), left-c.serves
		}
	}
	return uncatalogued(files)
}

// withoutMissing skips the files that lie outside a sparse checkout of a partial clone, if there may be many.
func (v *View) withoutMissing(files []*File) []*File {
	if len(files) < v.leastStored() {
		return uncatalogued(files)
	}
	snapshot.InParallel(len(files), func(i int) {
		if v.snap.Lacks(*files[i].entry) {
			files[i].skip = Missing
		}
	})
	return uncatalogued(files)
}

func uncatalogued(files []*File) []*File {
	return convert.Filter(files, func(file *File) bool { return file.catalog == nil && file.skip == "" })
}

func (c *catalog) release() {
	for _, file := range c.files {
		if file != nil {
			file.catalog = nil
		}
	}
}

// dissolveSmall gives up each catalog that is not twice the size of the one to be written, so that they stay few.
func (v *View) dissolveSmall(strays int) {
	slices.SortStableFunc(v.catalogs, func(a, b *catalog) int { return b.serves - a.serves })
	for last := len(v.catalogs) - 1; last >= 0 && v.catalogs[last].serves < 2*strays; last-- {
		v.catalogs[last].release()
		strays, v.catalogs = strays+v.catalogs[last].serves, v.catalogs[:last]
	}
}

// catalogAll puts each file in a catalog or, if it cannot be read, notes why.
// Only a view without a parent looks for stored catalogs, or stores any.
func (v *View) catalogAll(ctx context.Context, files []*File) {
	strays, isRoot := files, v.parent == nil
	if isRoot {
		strays = v.adoptCatalogs(files)
	}
	strays = v.withoutMissing(strays)
	if isRoot && len(strays) >= v.leastStored() {
		v.dissolveSmall(len(strays))
		strays = uncatalogued(files)
	}
	var members []*File
	var summaries []summary
	size, done := 0, 0
	for batch := range slices.Chunk(strays, batchFiles) {
		found, errs := v.summaries(ctx, batch, !isRoot || len(strays) <= mostSummaries)
		if ctx.Err() != nil {
			return
		}
		for i, file := range batch {
			if errs[i] != nil {
				file.skip = skipByError(errs[i])
			} else {
				file.header, size = header(found[i]), size+len(found[i])
				members, summaries = append(members, file), append(summaries, found[i])
			}
		}
		if done += len(batch); v.Parsed() > 0 {
			v.Report(done, len(strays))
		}
		if len(members) > 0 && (done == len(strays) || size >= catalogBytes && len(members) >= v.leastStored()) {
			c := newCatalog(v, members, summaries)
			if v.catalogs = append(v.catalogs, c); isRoot && len(members) >= v.leastStored() {
				c.store()
				v.writeRoster()
			}
			members, summaries, size = nil, nil, 0
		}
	}
}

func (v *View) writeRoster() {
	used := convert.Filter(convert.All(v.catalogs, func(c *catalog) string { return c.id }), func(id string) bool { return id != "" })
	roster := convert.Unique(slices.Concat(used, strings.Fields(string(v.cache.Get(rosterKey)))))
	v.cache.Put(rosterKey, []byte(strings.Join(roster[:min(len(roster), len(used)+otherCatalogs)], " ")))
}
