package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/bench/internal/measure"
)

// subject is a checkout, and what was measured in it.
type subject struct {
	name       string
	build      func(dir string) error
	dir        string
	extent     extent
	cold, warm []measure.Sample
	cacheBytes int64
}

// setup is what the flags say.
type setup struct {
	repo, work, file string
	line, runs       int
	sources          []string
}

func newSetup(name string, args []string) (set setup, err error) {
	flags := flag.NewFlagSet(name, flag.ExitOnError)
	flags.StringVar(&set.repo, "repo", "", "the repository to start from")
	flags.StringVar(&set.work, "work", "", "a folder for the checkouts, which later runs use again")
	flags.IntVar(&set.runs, "runs", 5, "the runs behind each median")
	edit := flags.String("edit", "", "`FILE:LINE` inside a function, to edit before each run")
	_ = flags.Parse(args) // it exits on an error
	file, number, _ := strings.Cut(*edit, ":")
	if set.line, err = strconv.Atoi(number); set.repo == "" || set.work == "" || err != nil || set.runs < 1 {
		return set, errors.New("give -repo, -edit FILE:LINE, -work and some folders of other code")
	}
	set.file, set.sources = file, flags.Args()
	set.work, err = filepath.Abs(set.work)
	return set, err
}

// cloned builds a subject by changing a clone.
func (set setup) cloned(change func(dir string) error) func(string) error {
	return func(dir string) error {
		if err := measure.Clone(set.repo, dir); err != nil {
			return err
		}
		return change(dir)
	}
}

// size compares a repository with one of ten times the tree and one of 100,000 commits.
func size(args []string) error {
	set, err := newSetup("size", args)
	if err != nil {
		return err
	}
	tenfold := func(from extent) extent { return extent{10 * from.files, 10 * from.bytes} }
	subjects := []*subject{
		{name: "plain", build: set.cloned(func(string) error { return nil })},
		{name: "wide", build: set.cloned(func(dir string) error { return widen(dir, set.sources, tenfold) })},
		{name: "deep", build: set.cloned(func(dir string) error { return deepen(dir, 100_000) })},
	}
	for _, s := range subjects {
		if err := s.prepare(set.work); err != nil {
			return err
		}
	}
	binary, err := measure.Build(set.work)
	if err != nil {
		return err
	}
	// The subjects take turns, so that a slow spell of the machine hits them all.
	for range set.runs {
		for _, s := range subjects {
			if err := s.measure(set, binary); err != nil {
				return err
			}
		}
	}
	report(subjects)
	return nil
}

func (s *subject) prepare(work string) (err error) {
	s.dir = filepath.Join(work, s.name)
	ready := filepath.Join(s.dir, ".git", "ready")
	if _, err := os.Stat(ready); err != nil {
		if err := errors.Join(os.RemoveAll(s.dir), s.build(s.dir)); err != nil {
			return err
		}
		// Git trusts no file that is as new as its index.
		time.Sleep(time.Second)
		if _, err := measure.Git(s.dir, "update-index", "-q", "--really-refresh", "--force-write-index"); err != nil {
			return err
		}
		if err := write(ready, nil); err != nil {
			return err
		}
	}
	s.extent, err = extentOf(s.dir)
	return err
}

const warmRuns = 5

// take adds the sample of one command.
func (s *subject) take(into *[]measure.Sample, command ...string) error {
	sample, _, err := measure.Run(s.dir, environment(s.dir+".cache"), command[0], command[1:]...)
	*into = append(*into, sample)
	return err
}

// measure takes one cold run of a program and some warm ones, each after another edit.
func (s *subject) measure(set setup, program ...string) (err error) {
	cache, path, line := s.dir+".cache", filepath.Join(s.dir, set.file), set.line
	if err := os.RemoveAll(cache); err != nil {
		return err
	}
	original, err := os.ReadFile(path)
	lines := strings.SplitAfter(string(original), "\n")
	if err != nil || line < 1 || line >= len(lines) {
		return fmt.Errorf("%s has no line %d", path, line)
	}
	defer func() { err = errors.Join(err, write(path, original)) }()
	indent := lines[line][:len(lines[line])-len(strings.TrimLeft(lines[line], " \t"))]
	for run, into := 0, &s.cold; run <= warmRuns; run, into = run+1, &s.warm {
		edited := slices.Insert(slices.Clone(lines), line, fmt.Sprintf("%sprint(%d);\n", indent, run))
		if err := errors.Join(write(path, []byte(strings.Join(edited, ""))), s.take(into, append(program, "context", "--base", "HEAD")...)); err != nil {
			return err
		}
	}
	s.cacheBytes = folderSize(cache)
	return nil
}

// environment keeps the user's model, if there is one, out of the figures.
func environment(cache string) []string {
	return []string{"DOSSIER_CACHE_DIR=" + cache, "DOSSIER_EMBED_MODEL=off"}
}

func folderSize(dir string) (size int64) {
	entries, _ := os.ReadDir(dir) // an absent cache is an empty one
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

// report compares each subject with the first.
func report(subjects []*subject) {
	first := subjects[0]
	for _, s := range subjects {
		cold := measure.Median(s.cold)
		fmt.Printf("%s: %d files, %.0f MB; cache %.1f MB\n", s.name, s.extent.files, float64(s.extent.bytes)/1e6, float64(s.cacheBytes)/1e6)
		growth := float64(s.extent.bytes) / float64(first.extent.bytes)
		base := measure.Median(first.cold)
		fmt.Printf("  cold %s  a byte: %.2f x wall, %.2f x CPU\n", cold, cold.Times(base)/growth, cold.CPU.Seconds()/base.CPU.Seconds()/growth)
		warm, base := measure.Median(s.warm), measure.Median(first.warm)
		fmt.Printf("  warm %s  %.2f x wall, %.2f x CPU\n", warm, warm.Times(base), warm.CPU.Seconds()/base.CPU.Seconds())
	}
}
