package index

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/skim"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// version changes whenever this package's records do.
const version = "6"

// A call reads only the families of records that it needs. Every file has a summary; facts and chunks wait until they are asked for.
const (
	summaryRecord = "s"
	factsRecord   = "f"
	openingRecord = "o"
	chunksRecord  = "c"
	catalogRecord = "p"
	scriptRecord  = "i" // only of files whose names say nothing of their format
)

var versions = version + "/" + strconv.Itoa(facts.Version) + "." + strconv.Itoa(skim.Version) + "/"

func recordKey(family string, file *File) string { return string(appendKey(nil, family, file)) }

// appendKey names the syntax too, since files that are not parsed differ in it.
func appendKey(key []byte, family string, file *File) []byte {
	key = append(append(key, family...), versions...)
	if l := file.Language; l != nil {
		key = append(strconv.AppendInt(append(append(key, l.Name...), '.'), int64(l.Version), 10), l.Unit(file.Path)...)
	}
	key = strconv.AppendInt(append(key, '/'), int64(file.syntax), 10)
	return append(append(key, '/'), file.entry.ID...)
}

// Options adjusts how a view is built.
type Options struct {
	Workers  int                    // files read at once; 0 picks by the number of cores
	Exclude  func(path string) bool // may be nil
	Progress func(done, total int)  // called, one at a time, as uncached files are read; may be nil

	leastStored int // 0 means the default
}

// Open gives the view of a snapshot, skimming the files that the cache lacks.
// The view is valid until ctx ends or the cache is closed.
func Open(ctx context.Context, store *cache.Cache, snap *snapshot.Snapshot, options Options) (*View, error) {
	return build(&View{ctx: ctx, snap: snap, cache: store, options: options})
}

// InMemory gives the view of a snapshot without keeping anything.
func InMemory(ctx context.Context, snap *snapshot.Snapshot) (*View, error) {
	return Open(ctx, cache.Open(""), snap, Options{})
}

// At gives the view of another snapshot, sharing the files that both have.
func (v *View) At(ctx context.Context, snap *snapshot.Snapshot) (*View, error) {
	return build(&View{ctx: ctx, snap: snap, cache: v.cache, options: v.options, catalogs: slices.Clone(v.catalogs), numbered: v.numbered, parent: v})
}

func build(v *View) (*View, error) {
	var fresh []*File
	v.listed, fresh = v.list()
	var naming sync.WaitGroup
	naming.Go(func() {
		v.byPath = make(map[string]*File, len(fresh))
		for _, file := range fresh {
			v.byPath[file.Path] = file
		}
	})
	v.detectScripts(v.ctx, fresh)
	v.catalogAll(v.ctx, fresh)
	if naming.Wait(); v.ctx.Err() != nil {
		return nil, v.ctx.Err()
	}
	for _, file := range fresh {
		file.Generated, file.Lines = file.Generated || file.header.has(flagGenerated), file.header.lines()
		file.skip = cmp.Or(file.skip, skipByContent(&file.header))
	}
	v.files = make([]*File, 0, len(v.listed))
	for _, file := range v.listed {
		if file.skip != "" {
			v.skipped = append(v.skipped, Skip{file.Path, file.skip})
		} else {
			v.files = append(v.files, file)
		}
	}
	slices.SortFunc(v.skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	v.places = v.placesOf(v.files)
	v.cache.Keep(v.keys(fresh))
	return v, nil
}

// list gives the files that their paths do not rule out, and those of them that the parent lacks.
func (v *View) list() (listed, fresh []*File) {
	var known []*File
	if v.parent != nil {
		known = v.parent.listed
	}
	entries := v.snap.Files()
	listed = make([]*File, len(entries))
	var unknown []int
	for i, entry := range entries {
		for len(known) > 0 && known[0].Path < entry.Path {
			known = known[1:]
		}
		if len(known) > 0 && *known[0].entry == entry {
			listed[i] = known[0]
		} else {
			unknown = append(unknown, i)
		}
	}
	files, reasons := make([]File, len(unknown)), make([]Reason, len(unknown))
	snapshot.InParallel(len(unknown), func(i int) {
		file, entry := &files[i], &entries[unknown[i]]
		if file.Path, reasons[i] = entry.Path, skipByPath(v.snap, *entry, v.options.Exclude); reasons[i] == "" {
			file.readAs(entry.Path)
			file.entry, file.view, file.number, file.Generated = entry, v, v.numbered+int32(i), classify.Generated(entry.Path)
		}
	})
	v.numbered, fresh = v.numbered+int32(len(files)), make([]*File, 0, len(files))
	for i, reason := range reasons {
		if reason != "" {
			v.skipped = append(v.skipped, Skip{files[i].Path, reason})
		} else {
			listed[unknown[i]], fresh = &files[i], append(fresh, &files[i])
		}
	}
	return slices.DeleteFunc(listed, func(file *File) bool { return file == nil }), fresh
}

// keys yields the names of the records that the files and the catalogs have, or may have.
func (v *View) keys(files []*File) iter.Seq[string] {
	return func(yield func(string) bool) {
		keys := []string{rosterKey}
		for _, file := range files {
			keys = append(keys, recordKey(summaryRecord, file), recordKey(factsRecord, file), recordKey(openingRecord, file), file.ChunksID())
			if classify.MayBeScript(file.Path) {
				keys = append(keys, scriptKey(file))
			}
		}
		for _, c := range v.catalogs {
			keys = slices.AppendSeq(keys, c.keys)
		}
		slices.Values(keys)(yield)
	}
}

// Report tells the user how far work on the view's files has come. Call it one at a time.
func (v *View) Report(done, total int) {
	if v.options.Progress != nil && total > 0 {
		v.options.Progress(done, total)
	}
}

// Each calls do for the files in parallel, until ctx ends.
func (v *View) Each(ctx context.Context, files []*File, do func(*File)) {
	v.inParallel(ctx, len(files), func(i int) { do(files[i]) })
}

func (v *View) inParallel(ctx context.Context, n int, do func(i int)) {
	workers := cmp.Or(v.options.Workers, runtime.GOMAXPROCS(0))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(workers, n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
