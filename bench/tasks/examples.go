package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/links"
)

// An example is a commit, with the files that were there before it and that it edited.
type example struct {
	Commit, Parent, Task string
	Files                []string
}

type set struct {
	dir      string
	examples []example // nil until they are mined
}

func readSets(file, clones string) (sets []set, err error) {
	if file == "" {
		return nil, nil
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var byRepo map[string][]example
	if err := json.Unmarshal(raw, &byRepo); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(byRepo)) {
		sets = append(sets, set{filepath.Join(clones, path.Base(name)), byRepo[name]})
	}
	return sets, nil
}

func isSource(path string) bool {
	return !classify.Test(path) && !classify.Prose(path) && !links.IsTranslation(path) && !isUpkeep(path)
}

func isUpkeep(path string) bool {
	return classify.Lockfile(path) || classify.Manifest(path) || classify.Generated(path) || classify.Changelog(path) || classify.Vendored(path) ||
		classify.Fixture(path) || links.IsOtherLocale(path)
}

// mine takes the latest commits that modify 1 to 5 sources. Of those that have only tests or documents, it takes one in three.
func mine(repo *replay.Repo, count int, taken []example) (examples []example, err error) {
	const page, mostFiles, shortest = 100, 5, 20
	for skip := 0; len(examples) < count; skip += page {
		commits, err := repo.Log(skip, page)
		if err != nil || len(commits) == 0 {
			return examples, err
		}
		for i, commit := range commits {
			var modified []string
			for _, file := range commit.Files {
				if file.Modified && file.Added+file.Deleted > 0 && !isUpkeep(file.Path) {
					modified = append(modified, file.Path)
				}
			}
			files := convert.Filter(modified, isSource)
			if len(files) == 0 && i%3 == 0 {
				files = modified
			}
			if len(files) == 0 || len(files) > mostFiles || len(examples) == count || slices.ContainsFunc(taken, func(e example) bool { return e.Commit == commit.ID }) {
				continue
			}
			message, err := measure.Git(repo.Root, "log", "-1", "--format=%an%x00%B", commit.ID)
			if err != nil {
				return nil, err
			}
			if author, message, _ := strings.Cut(message, "\x00"); len(message) >= shortest && !strings.Contains(author, "[bot]") {
				examples = append(examples, example{commit.ID, commit.Parent, message, files})
			}
		}
	}
	return examples, nil
}

// bestSources ranks without tests, documents and translations, as anyone would who knew what the tasks ask for.
func bestSources(scores map[string]float64) []string {
	maps.DeleteFunc(scores, func(path string, _ float64) bool { return !isSource(path) })
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
}
