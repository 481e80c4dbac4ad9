// Command scale measures how Dossier grows with a tree, a history and use.
//
//	go run ./bench/scale size|monorepo -repo DIR -edit FILE:LINE -work DIR SOURCES...
//	go run ./bench/scale checkouts -repo DIR
//
// All only read the repository. docs/benchmarks.md describes them.
package main

import (
	"errors"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	benchmarks := map[string]func([]string) error{"size": size, "monorepo": monorepo, "checkouts": checkouts}
	if len(args) == 0 || benchmarks[args[0]] == nil {
		return errors.New("name a benchmark: size, monorepo or checkouts")
	}
	return benchmarks[args[0]](args[1:])
}
