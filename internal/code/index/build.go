package index

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// version changes whenever this package's records do.
const version = "5"

// Each file has one record of each family, so that a call reads only the families that it needs.
const (
	summaryRecord = "s"
	factsRecord   = "f"
	chunksRecord  = "c"
	catalogRecord = "p"
	scriptRecord  = "i" // only of files whose names say nothing of their format
)

func recordKey(family string, file *File) string { return string(appendKey(nil, family, file)) }

func appendKey(key []byte, family string, file *File) []byte {
	key = append(strconv.AppendInt(append(append(key, family...), version+"/"...), facts.Version, 10), '/')
	if file.Language != nil {
		key = append(append(key, file.Language.Key()...), file.Language.Unit(file.Path)...)
	}
	return append(append(key, '/'), file.entry.ID...)
}

// Options adjusts how a view is built.
type Options struct {
	Workers  int                    // files parsed at once; 0 picks by the number of cores
	Exclude  func(path string) bool // may be nil
	Progress func(done, total int)  // called, one at a time, as uncached files are parsed; may be nil

	leastCatalogued int // 0 means the default
}

func (o Options) catalogFrom() int { return cmp.Or(o.leastCatalogued, leastCatalogued) }

// Open gives the view of a snapshot, parsing the files that the cache lacks.
// The view is valid until the cache is closed.
func Open(ctx context.Context, store *cache.Cache, snap *snapshot.Snapshot, options Options) (*View, error) {
	return build(ctx, &View{snap: snap, cache: store, options: options}, nil)
}

// InMemory gives the view of a snapshot without keeping anything.
func InMemory(ctx context.Context, snap *snapshot.Snapshot) (*View, error) {
	return Open(ctx, cache.Open(""), snap, Options{})
}

// At gives the view of another snapshot, sharing the files that both have.
func (v *View) At(ctx context.Context, snap *snapshot.Snapshot) (*View, error) {
	return build(ctx, &View{snap: snap, cache: v.cache, options: v.options, catalog: v.catalog}, v)
}

// build fills in a view. Only one without a parent looks for a catalog, or writes one.
func build(ctx context.Context, v *View, parent *View) (*View, error) {
	listed, fresh := v.list(parent)
	v.detectScripts(ctx, fresh)
	wantsCatalog := parent == nil && len(fresh) >= v.options.catalogFrom() && len(fresh) <= mostSlots
	failures := v.extractAll(ctx, v.loadSummaries(v.consultCatalog(fresh, wantsCatalog)))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v.files, v.byPath = make([]*File, 0, len(listed)), make(map[string]*File, len(listed))
	for _, file := range listed {
		if reason := skipByContent(file.header, failures[file]); reason != "" {
			v.skipped = append(v.skipped, Skip{file.Path, reason})
		} else {
			v.files, v.byPath[file.Path] = append(v.files, file), file
		}
	}
	slices.SortFunc(v.skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	fresh = slices.DeleteFunc(fresh, func(file *File) bool { return file.header == nil })
	for _, file := range fresh {
		file.Generated = file.header.has(flagGenerated) || classify.Generated(file.Path)
		file.Partial, file.Lines = file.header.has(flagPartial), file.header.lines()
	}
	// With many unreadable files a catalog would never be found good enough, and be written by every call.
	if wantsCatalog && v.catalog == nil && len(failures)*strayShare*2 <= len(fresh) {
		v.catalog = writeCatalog(v, fresh)
		v.consultCatalog(fresh, false)
	}
	v.all = v.layOut(v.files)
	v.cache.Keep(v.keys(fresh))
	return v, ctx.Err()
}

// list gives the files that their paths do not rule out, and those of them that the parent lacks.
func (v *View) list(parent *View) (listed, fresh []*File) {
	var known []*File
	if parent != nil {
		known = parent.files
	}
	listed = make([]*File, 0, len(v.snap.Files()))
	for _, entry := range v.snap.Files() {
		for len(known) > 0 && known[0].Path < entry.Path {
			known = known[1:]
		}
		if len(known) > 0 && known[0].entry == entry {
			listed = append(listed, known[0])
		} else if reason := skipByPath(v.snap, entry, v.options.Exclude); reason != "" {
			v.skipped = append(v.skipped, Skip{entry.Path, reason})
		} else {
			file := &File{Path: entry.Path, Language: lang.Detect(entry.Path), entry: entry, view: v}
			listed, fresh = append(listed, file), append(fresh, file)
		}
	}
	return listed, fresh
}

// consultCatalog settles the files that the catalog has, and returns the others.
func (v *View) consultCatalog(files []*File, lookForOne bool) (strays []*File) {
	if v.catalog == nil && !lookForOne {
		return files
	}
	digests := convert.All(files, (*File).digest)
	if lookForOne {
		v.catalog = findCatalog(v.cache, digests, max(len(files)/strayShare, v.options.catalogFrom()/4))
	}
	for i, file := range files {
		if v.catalog == nil || !v.catalog.adopt(file, digests[i]) {
			strays = append(strays, file)
		}
	}
	return strays
}

// keys yields the names of the records that the files and the catalog have.
func (v *View) keys(files []*File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, file := range files {
			if !yield(recordKey(summaryRecord, file)) || !yield(recordKey(factsRecord, file)) || !yield(file.ChunksID()) ||
				classify.MayBeScript(file.Path) && !yield(scriptKey(file)) {
				return
			}
		}
		if v.catalog != nil {
			v.catalog.keys(yield)
		}
	}
}

// loadSummaries fills in the cached summaries and returns the files without one.
func (v *View) loadSummaries(files []*File) (uncached []*File) {
	keys := convert.All(files, func(file *File) string { return recordKey(summaryRecord, file) })
	for i, record := range v.cache.GetAll(keys) {
		if s := readSummary(record); s != nil {
			files[i].header = s.header
			files[i].summary.Store(s)
		} else {
			uncached = append(uncached, files[i])
		}
	}
	return uncached
}

// loadSummary makes up for a lost part of the catalog. A file that can no longer be read has no names.
func (v *View) loadSummary(file *File) *summary {
	if s := readSummary(v.cache.Get(recordKey(summaryRecord, file))); s != nil {
		file.summary.Store(s)
	} else if _, err := v.extract(context.Background(), file); err != nil {
		file.summary.Store(&summary{})
	}
	return file.summary.Load()
}

// extractAll summarizes files in parallel and returns the errors of those that failed.
func (v *View) extractAll(ctx context.Context, files []*File) map[*File]error {
	var distinct []*File
	alike := map[string][]*File{}
	for _, file := range files {
		id := file.ChunksID()
		if alike[id] = append(alike[id], file); len(alike[id]) == 1 {
			distinct = append(distinct, file)
		}
	}
	failures, done := map[*File]error{}, 0
	var mu sync.Mutex
	v.Each(ctx, distinct, func(first *File) {
		same := alike[first.ChunksID()]
		// In a partial clone, content may be found under one of its paths only.
		_, err := v.extract(ctx, first)
		for _, other := range same[1:] {
			if errors.Is(err, snapshot.ErrMissing) {
				first = other
				_, err = v.extract(ctx, first)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for _, file := range same {
			if err != nil {
				failures[file] = err
			} else {
				file.header = first.summary.Load().header
				file.summary.Store(first.summary.Load())
			}
		}
		if done++; err == nil {
			v.parsed++
		}
		v.Report(done, len(distinct))
	})
	return failures
}

// Report tells the user how far work on the view's files has come. Call it one at a time.
func (v *View) Report(done, total int) {
	if v.options.Progress != nil && total > 0 {
		v.options.Progress(done, total)
	}
}

// Each calls do for the files in parallel, until ctx ends.
func (v *View) Each(ctx context.Context, files []*File, do func(*File)) {
	// One more than the cores, since a worker also waits for git.
	workers := cmp.Or(v.options.Workers, runtime.GOMAXPROCS(0)+1)
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(workers, len(files)) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(files) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(files[i])
			}
		})
	}
	running.Wait()
}

// extract reads one file and caches its records. An error is never cached.
func (v *View) extract(ctx context.Context, file *File) (parsed *facts.File, err error) {
	raw, err := v.snap.Read(file.entry, MaxFileSize)
	if err != nil && !errors.Is(err, snapshot.ErrTooLarge) {
		return nil, err
	}
	var record []byte
	switch source, isText := text.Decode(raw); {
	case err != nil:
		record = unindexed(flagTooLarge)
	case !isText:
		record = unindexed(flagBinary)
	case classify.Minified(notebook.Readable(file.Path, source)):
		record = unindexed(flagMinified)
	default:
		if file.Language != nil {
			if parsed, err = file.Language.ExtractFile(ctx, file.Path, source); err != nil {
				return nil, err
			}
			v.cache.Put(recordKey(factsRecord, file), parsed.Encode())
		}
		source = notebook.Readable(file.Path, source)
		table := chunk.Build(source, file.Syntax(), parsed)
		v.cache.Put(file.ChunksID(), table)
		file.chunks.Store(&table)
		record = summarize(source, parsed, table)
	}
	v.cache.Put(recordKey(summaryRecord, file), record)
	file.summary.Store(readSummary(record))
	return parsed, nil
}
