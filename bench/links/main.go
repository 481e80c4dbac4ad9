// Command links measures the broken_link alert, and how often a link's other end is quoted.
//
//	go run ./bench/links -breakages bench/links/testdata/breakages.json -repos CLONES [-commits 60] [-v]
//
// CLONES holds a clone of each repository that the file names. Breakages are
// applied in memory, so no work tree is changed. They are model-labelled.
package main

import (
	"context"
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/bench/internal/replay"
)

const brokenLink = "broken_link"

func main() {
	file := flag.String("breakages", "", "the file of seeded breakages")
	clones := flag.String("repos", "", "the folder that holds the clones")
	commits := flag.Int("commits", 0, "also replay this many of each repository's latest commits")
	verbose := flag.Bool("v", false, "list each miss with its edit and other end")
	flag.Parse()
	if *file == "" || *clones == "" || flag.NArg() > 0 {
		log.Fatal("usage: links -breakages FILE -repos CLONES [-commits N] [-v]")
	}
	repositories, err := load(*file)
	if err != nil {
		log.Fatalf("%s: %v", *file, err)
	}
	b := benchmark{commits: *commits, details: io.Discard}
	if *verbose {
		b.details = os.Stdout
	}
	for _, r := range repositories {
		if err := b.measure(context.Background(), filepath.Join(*clones, r.Name), r); err != nil {
			log.Fatalf("%s: %v", r.Name, err)
		}
	}
	b.print()
}

// A benchmark gathers the outcomes of all repositories.
type benchmark struct {
	commits int
	details io.Writer

	seeded   []outcome
	replayed []replayed
}

func (b *benchmark) measure(ctx context.Context, dir string, r repository) error {
	repo, err := replay.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	if err := b.seed(ctx, repo, r); err != nil {
		return err
	}
	return b.replay(ctx, repo, r.Name)
}
