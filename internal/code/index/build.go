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
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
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
	return build(&View{ctx: ctx, snap: snap, cache: store, options: options}, nil)
}

// InMemory gives the view of a snapshot without keeping anything.
func InMemory(ctx context.Context, snap *snapshot.Snapshot) (*View, error) {
	return Open(ctx, cache.Open(""), snap, Options{})
}

// At gives the view of another snapshot, sharing the files that both have.
func (v *View) At(ctx context.Context, snap *snapshot.Snapshot) (*View, error) {
	return build(&View{ctx: ctx, snap: snap, cache: v.cache, options: v.options, catalogs: slices.Clone(v.catalogs), numbered: v.numbered}, v)
}

func build(v *View, parent *View) (*View, error) {
	listed, fresh := v.list(parent)
	v.detectScripts(v.ctx, fresh)
	failures := v.catalogAll(v.ctx, fresh, parent == nil)
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	for _, file := range fresh {
		file.Generated, file.Lines = file.header.has(flagGenerated) || classify.Generated(file.Path), file.header.lines()
	}
	v.files, v.byPath = listed[:0], make(map[string]*File, len(listed))
	for _, file := range listed {
		if reason := skipByContent(file, failures); reason != "" {
			v.skipped = append(v.skipped, Skip{file.Path, reason})
		} else {
			v.files, v.byPath[file.Path] = append(v.files, file), file
		}
	}
	slices.SortFunc(v.skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	v.places = v.placesOf(v.files)
	v.cache.Keep(v.keys(fresh))
	return v, nil
}

// list gives the files that their paths do not rule out, and those of them that the parent lacks.
func (v *View) list(parent *View) (listed, fresh []*File) {
	var known []*File
	if parent != nil {
		known = parent.files
	}
	listed = make([]*File, 0, len(v.snap.Files()))
	var block []File // one allocation serves many
	for i := range v.snap.Files() {
		entry := &v.snap.Files()[i]
		for len(known) > 0 && known[0].Path < entry.Path {
			known = known[1:]
		}
		if len(known) > 0 && *known[0].entry == *entry {
			listed = append(listed, known[0])
		} else if reason := skipByPath(v.snap, *entry, v.options.Exclude); reason != "" {
			v.skipped = append(v.skipped, Skip{entry.Path, reason})
		} else {
			if len(block) == 0 {
				block = make([]File, 256)
			}
			file := &block[0]
			file.Path, file.Language, file.syntax = entry.Path, lang.Detect(entry.Path), chunk.SyntaxOf(entry.Path)
			file.entry, file.view, file.number = entry, v, v.numbered
			listed, fresh, block, v.numbered = append(listed, file), append(fresh, file), block[1:], v.numbered+1
		}
	}
	return listed, fresh
}

// keys yields the names of the records that the files and the catalogs have, or may have.
func (v *View) keys(files []*File) iter.Seq[string] {
	return func(yield func(string) bool) {
		keys := []string{rosterKey}
		for _, file := range files {
			keys = append(keys, recordKey(summaryRecord, file), recordKey(factsRecord, file), file.ChunksID())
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
	// One more than the cores, since a worker also waits for git.
	workers := cmp.Or(v.options.Workers, runtime.GOMAXPROCS(0)+1)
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
