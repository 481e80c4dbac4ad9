package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
)

// laterCommits is how many of a project's messages stand in for reports about it.
const laterCommits = 150

// commit is a person's commit that is no merge.
type commit struct {
	subject, body string
	changesCode   bool // and not only tests, documents or settings
}

func readCommits(dir string, args ...string) ([]commit, error) {
	out, err := measure.Git(dir, append([]string{"log", "--no-merges", "--no-renames", "--name-only", "--format=%x01%an%x00%s%x00%b%x00"}, args...)...)
	var commits []commit
	for record := range strings.SplitSeq(out, "\x01") {
		if fields := strings.Split(record, "\x00"); len(fields) == 4 && !strings.Contains(strings.ToLower(fields[0]), "bot") {
			commits = append(commits, commit{fields[1], fields[2], slices.ContainsFunc(strings.Fields(fields[3]), func(file string) bool {
				return chunk.SyntaxOf(file).IsProgram() && !classify.Test(file) && !classify.Example(file) && !classify.Manifest(file) && file[0] != '.'
			})})
		}
	}
	return commits, err
}

// laterThanBase goes back until enough commits that change code lie ahead, and gives that base and all commits after it.
func laterThanBase(dir string) (base string, later []commit, err error) {
	for back := 50; ; back += 50 {
		if base, err = measure.Git(dir, "rev-parse", "--verify", "HEAD~"+strconv.Itoa(back)); err != nil {
			return "", nil, fmt.Errorf("%s has too few commits: %w", dir, err)
		}
		if later, err = readCommits(dir, "--reverse", base+"..HEAD"); err != nil {
			return "", nil, err
		}
		count := 0
		for i, c := range later {
			if c.changesCode {
				if count++; count == laterCommits {
					return base, later[:i+1], nil
				}
			}
		}
	}
}
