package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
)

// renames holds the hints of check against git's own record. In each repository, a rule file names source files
// that were there 1,000 commits ago and are not now.
func renames(ctx context.Context, repos []string) error {
	scratch, err := os.MkdirTemp("", "dossier-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var allLost, allMoved, allHinted, allRight int
	for i, repo := range repos {
		dir := filepath.Join(scratch, fmt.Sprint(i))
		if err := measure.Clone(repo, dir); err != nil {
			return err
		}
		fates, err := fatesOf(dir)
		if err != nil {
			return err
		}
		hints, err := hintsFor(ctx, dir, fates)
		if err != nil {
			return err
		}
		moved, hinted, right := 0, 0, 0
		for _, f := range fates {
			hint := hints[f.was]
			moved, hinted, right = moved+convert.Bit(f.now != ""), hinted+convert.Bit(hint != ""), right+convert.Bit(hint != "" && hint == f.now)
			if hint != f.now {
				fmt.Printf("  %s: git has %q, the hint is %q\n", f.was, f.now, hint)
			}
		}
		fmt.Printf("%s: %d paths, %d renamed, %d hints, %d as git has it\n", filepath.Base(repo), len(fates), moved, hinted, right)
		allLost, allMoved, allHinted, allRight = allLost+len(fates), allMoved+moved, allHinted+hinted, allRight+right
	}
	fmt.Printf("all: %d paths, %d renamed, %d hints, %d as git has it\n", allLost, allMoved, allHinted, allRight)
	return nil
}

// A fate is a path that is gone, and what it is called now, unless it was deleted.
type fate struct{ was, now string }

// fatesOf follows an even sample of the lost files through git's renames, commit by commit.
func fatesOf(dir string) (fates []fate, err error) {
	const most = 40
	commits, err := measure.Git(dir, "rev-list", "--topo-order", "--max-count=1000", "HEAD")
	if err != nil {
		return nil, err
	}
	base := commits[strings.LastIndexByte(commits, '\n')+1:]
	out, err := measure.Git(dir, "diff", "--no-renames", "--name-only", "--diff-filter=D", base, "HEAD")
	if err != nil {
		return nil, err
	}
	lost := slices.DeleteFunc(strings.Split(out, "\n"), func(file string) bool {
		return !chunk.SyntaxOf(file).IsProgram() || !strings.Contains(file, "/") || classify.Vendored(file) || classify.Fixture(file)
	})
	log, err := measure.Git(dir, "log", "--reverse", "--topo-order", "--format=", "--name-status", "-M", "-l0", "--diff-filter=R", base+"..HEAD")
	for i := 0; i < len(lost); i += len(lost)/most + 1 {
		f := fate{lost[i], lost[i]}
		for line := range strings.SplitSeq(log, "\n") {
			if fields := strings.Split(line, "\t"); len(fields) == 3 && fields[1] == f.now {
				f.now = fields[2]
			}
		}
		if _, absent := os.Lstat(filepath.Join(dir, f.now)); absent != nil {
			f.now = ""
		}
		fates = append(fates, f)
	}
	return fates, err
}

func hintsFor(ctx context.Context, dir string, fates []fate) (map[string]string, error) {
	const name = ".cursorrules"
	rule := strings.Join(convert.All(fates, func(f fate) string { return "See `" + f.was + "`.\n" }), "\n")
	if err := measure.Write(dir, map[string]string{name: rule}); err != nil {
		return nil, err
	}
	repo, err := dossier.Open(ctx, dir, dossier.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	report, err := repo.Check(ctx, dossier.CheckRequest{Paths: []string{name}})
	if err != nil {
		return nil, err
	}
	hints := map[string]string{}
	for _, p := range report.Problems {
		hints[p.Subject] = p.Replacement
	}
	return hints, nil
}
