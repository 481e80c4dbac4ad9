// Command changes measures dossiers and their alerts on real changes.
//
//	go run ./bench/changes [-v] [-commits 200] REPO...     each repository's latest commits
//	go run ./bench/changes [-v] -gate REPO...              those, and the ones that delete most, against the gate alone
//	go run ./bench/changes [-v] -mutate REPO TRUTH.json...  functions deleted or given a parameter
//
// The truth files are those of bench/refs.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
)

func main() {
	commits := flag.Int("commits", 200, "the commits to take from each REPO")
	mutate := flag.Bool("mutate", false, "break functions on purpose; each REPO is followed by its truth file")
	gate := flag.Bool("gate", false, "count only the commits that the gate would stop")
	verbose := flag.Bool("v", false, "list each alert and each miss")
	flag.Parse()
	details := io.Discard
	if *verbose {
		details = os.Stdout
	}
	ctx := context.Background()
	if *mutate {
		if flag.NArg()%2 != 0 {
			log.Fatal("give a truth file after each repository")
		}
		for pair := range slices.Chunk(flag.Args(), 2) {
			if err := measureMutations(ctx, pair[0], pair[1], details); err != nil {
				log.Fatalf("%s: %v", pair[0], err)
			}
		}
		return
	}
	if *gate {
		var total share
		for _, dir := range flag.Args() {
			if err := measureGate(ctx, dir, *commits, &total, details); err != nil {
				log.Fatalf("%s: %v", dir, err)
			}
		}
		fmt.Printf("%-14s stopped %s\n", "all", total)
		return
	}
	for _, dir := range flag.Args() {
		if err := measureCommits(ctx, dir, *commits, details); err != nil {
			log.Fatalf("%s: %v", dir, err)
		}
	}
}

// A share counts how often something held.
type share struct{ held, of int }

func (s *share) add(held bool) {
	if s.of++; held {
		s.held++
	}
}

func (s share) String() string {
	return fmt.Sprintf("%.3f (%d of %d)", float64(s.held)/float64(max(s.of, 1)), s.held, s.of)
}
