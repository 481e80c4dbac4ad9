// Command search measures the quality and speed of search and similar code.
//
//	go run ./bench/search ranking -truth search.json -repos DIR
//	go run ./bench/search copies REPO...
//	go run ./bench/search speed REPO
//
// docs/benchmarks.md describes each.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	benchmarks := map[string]func(context.Context, []string) error{"ranking": ranking, "copies": copies, "speed": speed}
	if len(args) == 0 || benchmarks[args[0]] == nil {
		return errors.New("name a benchmark: ranking, copies or speed")
	}
	return benchmarks[args[0]](ctx, args[1:])
}

// withView indexes a commit in memory.
func withView(ctx context.Context, dir, commit string, use func(*index.View) error) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	snap, err := snapshot.Commit(ctx, repo, commit)
	if err != nil {
		return err
	}
	view, err := index.InMemory(ctx, snap)
	if err != nil {
		return err
	}
	return use(view)
}
