package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/bench/internal/measure"
)

// scale times the command on an empty queue, and again on the queue that it left.
// The findings are halves of the repository's own commit subjects, joined at random, so most pass and many are alike.
func scale(_ context.Context, repos []string) error {
	scratch, err := os.MkdirTemp("", "dossier-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	dir, source := filepath.Join(scratch, "repo"), filepath.Join(scratch, "source.json")
	binary, err := measure.Build(scratch)
	if err != nil {
		return err
	}
	if err := measure.Clone(repos[0], dir); err != nil {
		return err
	}
	commits, err := readCommits(dir, "--max-count=5000")
	if err != nil {
		return err
	}
	var firsts []measure.Sample
	for _, n := range []int{1, 1000, 10000} { // the first warms the index
		if err := os.RemoveAll(filepath.Join(dir, ".dossier")); err != nil {
			return err
		}
		if err := writeSource(source, spliced(commits, n)); err != nil {
			return err
		}
		for _, run := range []string{"first", "second"} {
			sample, out, err := measure.Run(dir, nil, binary, "discover", "--no-model", "--max", "100000", "--format", "json", source)
			if n == 1 {
				break
			}
			var found dossier.Discovery
			if err == nil {
				err = json.Unmarshal(out, &found)
			}
			if err != nil {
				return err
			}
			fmt.Printf("%6d findings, %-6s run: %s  added %d\n", n, run, sample, len(found.Findings))
			if run == "first" {
				firsts = append(firsts, sample)
			}
		}
	}
	fmt.Printf("ten times the findings take %.1f times as long, and %.1f times the CPU\n", firsts[1].Times(firsts[0]), firsts[1].CPU.Seconds()/firsts[0].CPU.Seconds())
	return nil
}

func spliced(commits []commit, n int) []entry {
	random := rand.New(rand.NewPCG(1, 2))
	subject := func() string { return commits[random.IntN(len(commits))].subject }
	entries := make([]entry, n)
	for i := range entries {
		start, end := strings.Fields(subject()), strings.Fields(subject())
		entries[i] = entry{strconv.Itoa(i), strings.Join(append(start[:(len(start)+1)/2], end[len(end)/2:]...), " "), subject() + ". " + subject()}
	}
	return entries
}
