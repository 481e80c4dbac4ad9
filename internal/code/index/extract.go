package index

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/skim"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// summaries gives each file's summary or error, reading those that the cache lacks. An error is never cached.
func (v *View) summaries(ctx context.Context, files []*File, keep bool) ([]summary, []error) {
	keys := convert.All(files, func(file *File) string { return recordKey(summaryRecord, file) })
	found, errs := make([]summary, len(files)), make([]error, len(files))
	var distinct []string
	alike := map[string][]int{}
	for i, record := range v.cache.GetAll(keys) {
		if summary(record).valid() {
			found[i] = record
		} else if alike[keys[i]] = append(alike[keys[i]], i); len(alike[keys[i]]) == 1 {
			distinct = append(distinct, keys[i])
		}
	}
	v.inParallel(ctx, len(distinct), func(d int) {
		same := alike[distinct[d]]
		s, err := summary(nil), snapshot.ErrMissing
		// In a partial clone, content may be found under one of its paths only.
		for n := 0; n < len(same) && errors.Is(err, snapshot.ErrMissing); n++ {
			s, err = v.summarize(ctx, files[same[n]])
		}
		if err == nil && keep {
			v.cache.Put(distinct[d], s)
		}
		if err == nil {
			v.countLacked(files[same[0]])
		}
		for _, i := range same {
			found[i], errs[i] = s, err
		}
	})
	return found, errs
}

func (v *View) summarize(ctx context.Context, file *File) (summary, error) {
	source, err := file.read()
	var signs *skim.Signs
	var parsed *facts.File
	switch {
	case errors.Is(err, snapshot.ErrTooLarge):
		return unindexed(flagTooLarge), nil
	case errors.Is(err, snapshot.ErrBinary):
		return unindexed(flagBinary), nil
	case err != nil:
		return nil, err
	}
	readable := notebook.Readable(file.Path, source)
	switch {
	case classify.Minified(readable):
		return unindexed(flagMinified), nil
	case file.Language == nil:
	case file.Language.Signs.Suffice(source):
		signs = file.Language.Signs
	default:
		if parsed, err = file.parse(ctx, source); err != nil {
			return nil, err
		}
	}
	return summarize(readable, file.syntax, signs, parsed), nil
}

// read gives the file's text.
func (f *File) read() (string, error) {
	raw, err := f.view.snap.Read(*f.entry, MaxFileSize)
	if err != nil {
		return "", err
	}
	source, isText := text.Decode(raw)
	if !isText {
		return "", snapshot.ErrBinary
	}
	return source, nil
}

func (f *File) parse(ctx context.Context, source string) (*facts.File, error) {
	parsed, err := f.Language.ExtractFile(ctx, f.Path, source)
	if err != nil {
		return nil, err
	}
	record := parsed.Encode()
	f.view.put(f, recordKey(factsRecord, f), record)
	return facts.Decode(record) // the parse's own names would keep the whole source in memory
}

// put stores one of a file's records, and counts the file as one that the cache lacked.
func (v *View) put(file *File, key string, record []byte) {
	v.cache.Put(key, record)
	v.countLacked(file)
}

func (v *View) countLacked(file *File) {
	if !file.lacked.Swap(true) {
		v.parsed.Add(1)
	}
}

// fetchFacts takes a file's facts from the cache, or parses it.
func (f *File) fetchFacts() (*facts.File, error) {
	if parsed, err := facts.Decode(f.view.cache.Get(recordKey(factsRecord, f))); err == nil {
		return parsed, nil
	}
	source, err := f.read()
	if err != nil {
		return nil, err
	}
	return f.parse(f.view.ctx, source)
}

// Facts is nil if the file's language is not parsed. If this file could not be, they are empty and partial.
// The caller must not change them.
func (f *File) Facts() *facts.File {
	if f.Language == nil {
		return nil
	}
	f.load.Do(func() {
		if f.facts, f.failure = f.fetchFacts(); f.failure != nil {
			f.facts = facts.Unread()
		}
		f.loaded.Store(true)
	})
	return f.facts
}

// Partial reports whether a syntax error or a limit hid part of the file, which it may have to parse.
func (f *File) Partial() bool { return f.Language != nil && f.Facts().Partial }

// Load gets the facts of several files at once, which is quicker than one by one.
func (v *View) Load(files []*File) {
	files = convert.Filter(files, func(file *File) bool { return file.Language != nil && !file.loaded.Load() })
	v.Each(v.ctx, longestFirst(files), func(file *File) { file.Facts() })
}

// longestFirst sorts files so that the workers end together.
func longestFirst(files []*File) []*File {
	slices.SortFunc(files, func(a, b *File) int { return b.Length() - a.Length() })
	return files
}

// Complete caches all that any later call could need of the files, and holds none of it. It lists the partial ones.
func (v *View) Complete(ctx context.Context) (partial []*File, err error) {
	var mu sync.Mutex
	done, isPartial := 0, map[string]bool{}
	distinct := convert.UniqueBy(v.files, (*File).ChunksID)
	v.Each(ctx, distinct, func(file *File) {
		var parsed *facts.File
		var err error
		if file.Language != nil {
			parsed, err = file.fetchFacts()
		}
		if err == nil && !chunk.Table(v.cache.Get(file.ChunksID())).Valid() {
			file.cut(parsed)
		}
		mu.Lock()
		defer mu.Unlock()
		isPartial[file.ChunksID()] = err != nil || parsed != nil && parsed.Partial
		if done++; v.Parsed() > 0 {
			v.Report(done, len(distinct))
		}
	})
	return convert.Filter(v.files, func(file *File) bool { return isPartial[file.ChunksID()] }), ctx.Err()
}
