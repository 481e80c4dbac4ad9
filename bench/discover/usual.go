package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/discover/keywords"
)

// usual prints the table of how often projects at large use each word. The
// project that uses a word most is left out of its count, so that no project's
// own vocabulary passes for usual.
func usual(_ context.Context, repos []string) error {
	const leastProjects = 3
	shares, spellings := map[chunk.Term][]float64{}, map[chunk.Term]string{}
	for _, dir := range repos {
		commits, err := readCommits(dir, "--max-count=3000")
		if err != nil {
			return err
		}
		counts, total := map[chunk.Term]float64{}, 0.0
		for _, c := range commits {
			for _, word := range keywords.Of(c.subject + "\n" + c.body) {
				counts[word.Term]++
				total++
				lower, known := strings.ToLower(strings.Trim(word.Text, "_")), spellings[word.Term]
				if slices.Equal(chunk.AppendTerms(nil, lower), []chunk.Term{word.Term}) && (known == "" || len(lower) < len(known) || len(lower) == len(known) && lower < known) {
					spellings[word.Term] = lower
				}
			}
		}
		for term, count := range counts {
			shares[term] = append(shares[term], count/total)
		}
	}
	levels := map[int][]string{}
	for term, list := range shares {
		slices.Sort(list)
		share := 0.0
		for _, s := range list[:len(list)-1] {
			share += s / float64(len(repos)-1)
		}
		if len(list) >= leastProjects && share > 2*keywords.Unusual && spellings[term] != "" {
			level := int(math.Round(-2 * math.Log2(share)))
			levels[level] = append(levels[level], spellings[term])
		}
	}
	fmt.Println("# Word counts from commit messages, by: go run ./bench/discover usual REPO...")
	for _, level := range slices.Sorted(maps.Keys(levels)) {
		for row := range slices.Chunk(slices.Sorted(slices.Values(levels[level])), 16) {
			fmt.Println(level, strings.Join(row, " "))
		}
	}
	return nil
}
