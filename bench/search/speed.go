package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// speed times a cold index with and without the environment's model, and a query beside rg.
func speed(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("speed", flag.ExitOnError)
	runs := flags.Int("runs", 5, "the runs behind each median")
	text := flags.String("query", "retry a failed request with backoff", "the query; rg looks for its last word")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() != 1 || *runs < 1 || strings.TrimSpace(*text) == "" {
		return errors.New("name one checkout, which is only read")
	}
	scratch, binary, err := measure.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	dir, cacheDir, words := flags.Arg(0), filepath.Join(scratch, "cache"), strings.Fields(*text)
	run := func(env []string, program string, args ...string) func() (measure.Sample, error) {
		return func() (measure.Sample, error) {
			sample, _, err := measure.Run(dir, append(env, "DOSSIER_CACHE_DIR="+cacheDir), program, args...)
			return sample, err
		}
	}
	cold := func(env ...string) func() (measure.Sample, error) {
		return func() (measure.Sample, error) {
			if err := os.RemoveAll(cacheDir); err != nil {
				return measure.Sample{}, err
			}
			return run(env, binary, "index")()
		}
	}
	const off = "DOSSIER_EMBED_MODEL=off"
	if err := compare(*runs, step{"cold index, no model", cold(off)}, step{"cold index, with the model", cold()}); err != nil {
		return err
	}
	return withSearcher(ctx, dir, cacheDir, func(searcher *search.Searcher) error {
		return compare(5**runs,
			step{"rg, one word", run(nil, "rg", "--line-number", "--", words[len(words)-1], ".")},
			step{"query in process, with the model", func() (measure.Sample, error) {
				start := time.Now()
				_, err := searcher.Search(ctx, search.Query{Text: *text, Limit: depth})
				return measure.Sample{Wall: time.Since(start)}, err
			}},
			step{"dossier search, no model", run([]string{off}, binary, "search", *text)},
			step{"dossier search, with the model", run(nil, binary, "search", *text)})
	})
}

type step struct {
	name string
	take func() (measure.Sample, error)
}

// compare lets the steps take turns, and prints each as a multiple of the first.
func compare(runs int, steps ...step) error {
	samples := make([][]measure.Sample, len(steps))
	for range runs {
		for i, s := range steps {
			sample, err := s.take()
			if err != nil {
				return err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	for i, s := range steps {
		median := measure.Median(samples[i])
		fmt.Printf("%s  %5.2f x  %s\n", median, median.Times(measure.Median(samples[0])), s.name)
	}
	return nil
}

func withSearcher(ctx context.Context, dir, cacheDir string, use func(*search.Searcher) error) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	snap, err := snapshot.Worktree(ctx, repo)
	if err != nil {
		return err
	}
	store := cache.Open(cacheDir)
	defer store.Close()
	view, err := index.Open(ctx, store, snap, index.Options{})
	if err != nil {
		return err
	}
	searcher, chunks := search.Open(view, repo), 0
	if searcher.Model(ctx) == "" {
		return errors.New("no model can be used; set DOSSIER_EMBED_MODEL to one's folder")
	}
	for _, table := range view.Chunks(view.Files()) {
		chunks += table.Len()
	}
	fmt.Printf("%d files, %d chunks, %s\n", len(view.Files()), chunks, searcher.Model(ctx))
	return use(searcher)
}
