package main

import (
	"fmt"
	"os"

	"github.com/dossier/dossier/bench/internal/measure"
)

const monorepoFiles = 100_000

// monorepo times a very large tree beside ctags and git status, and on one core.
func monorepo(args []string) error {
	set, err := newSetup("monorepo", args)
	if err != nil {
		return err
	}
	s := &subject{name: "monorepo", build: set.cloned(func(dir string) error {
		return widen(dir, set.sources, func(extent) extent { return extent{files: monorepoFiles} })
	})}
	if err := s.prepare(set.work); err != nil {
		return err
	}
	binary, err := measure.Build(set.work)
	if err != nil {
		return err
	}
	oneCore, tags := &subject{dir: s.dir}, s.dir+".tags"
	defer os.Remove(tags)
	var ctags, status []measure.Sample
	for range set.runs {
		if err := oneCore.measure(set, "taskset", "--cpu-list", "0", binary); err != nil {
			return err
		}
		if err := s.measure(set, binary); err != nil {
			return err
		}
		for range warmRuns {
			if err := s.take(&status, "git", "status"); err != nil {
				return err
			}
		}
		if err := s.take(&ctags, "ctags", "-R", "-f", tags); err != nil {
			return err
		}
	}
	cold, warm := measure.Median(s.cold), measure.Median(s.warm)
	fmt.Printf("%d files, %.0f MB; cache %.0f MB\n", s.extent.files, float64(s.extent.bytes)/1e6, float64(s.cacheBytes)/1e6)
	fmt.Printf("ctags      %s\ngit status %s\n", measure.Median(ctags), measure.Median(status))
	fmt.Printf("cold       %s  %.2f x ctags; one core takes %.2f x\n", cold, cold.Times(measure.Median(ctags)), measure.Median(oneCore.cold).Times(cold))
	fmt.Printf("warm       %s  %.2f x git status; one core takes %.2f x\n", warm, warm.Times(measure.Median(status)), measure.Median(oneCore.warm).Times(warm))
	return nil
}
