package main

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/code/lang"
)

type task struct {
	Commit, Parent string
	Shown          []string
	Hidden         string
	Lines          [][2]int // of Hidden, that the commit went on to edit
}

type taskSet struct {
	dir   string
	tasks []task // nil until they are mined
}

func readTasks(file, clones string) ([]taskSet, error) {
	if file == "" {
		return nil, nil
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var byRepo map[string][]task
	if err := json.Unmarshal(raw, &byRepo); err != nil {
		return nil, err
	}
	var sets []taskSet
	for _, name := range slices.Sorted(maps.Keys(byRepo)) {
		sets = append(sets, taskSet{filepath.Join(clones, path.Base(name)), byRepo[name]})
	}
	return sets, nil
}

// mine takes the latest commits that modify 2 to 5 source files in at most 150
// lines and add or remove none, and hides one of those files at random.
func mine(repo *replay.Repo, count int) ([]task, error) {
	const page = 100
	random := rand.New(rand.NewPCG(1, 1))
	var tasks []task
	for skip := 0; len(tasks) < count; skip += page {
		commits, err := repo.Log(skip, page)
		if err != nil || len(commits) == 0 {
			return tasks, err
		}
		for _, commit := range commits {
			var sources []string
			lines, onlyModified := 0, true
			for _, file := range commit.Files {
				if lang.Detect(file.Path) != nil {
					sources, lines = append(sources, file.Path), lines+file.Added+file.Deleted
					onlyModified = onlyModified && file.Modified
				}
			}
			if onlyModified && len(sources) >= 2 && len(sources) <= 5 && lines <= 150 && len(tasks) < count {
				i := random.IntN(len(sources))
				tasks = append(tasks, task{commit.ID, commit.Parent, slices.Concat(sources[:i], sources[i+1:]), sources[i], nil})
			}
		}
	}
	return tasks, nil
}
