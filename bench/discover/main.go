// Command discover measures relevance, duplicates, growth and the rename hints of check, and makes the tables that scoring rests on.
//
//	go run ./bench/discover relevance REPO REPO...   each project's later commit messages against the others'
//	go run ./bench/discover duplicates PAIRS.tsv     precision and recall on labelled pairs
//	go run ./bench/discover scale REPO               10,000 findings against 1,000, and a second run
//	go run ./bench/discover renames REPO...          hints for lost paths, against git's renames
//	go run ./bench/discover usual REPO...            prints internal/discover/keywords/usual.txt
//	go run ./bench/discover fit REPO...              prints the weights of internal/discover/relevance
package main

import (
	"context"
	"fmt"
	"os"
)

func main() {
	benchmarks := map[string]func(context.Context, []string) error{
		"relevance": relevanceOf, "duplicates": duplicates, "scale": scale, "renames": renames, "usual": usual, "fit": fit,
	}
	if len(os.Args) < 3 || benchmarks[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "name relevance, duplicates, scale, renames, usual or fit, and its input")
		os.Exit(2)
	}
	if err := benchmarks[os.Args[1]](context.Background(), os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
