// Command secrets measures masking: how many ways to write a credential are
// masked, and how many lines of real repositories are, and how fast.
//
//	go run ./bench/secrets [-forms FILE] [-list] [REPO...]
package main

import (
	"flag"
	"log"
)

func main() {
	forms := flag.String("forms", "bench/secrets/testdata/forms.txt", "the ways to write a credential")
	list := flag.Bool("list", false, "print each masked line of the repositories, to be judged by hand")
	flag.Parse()
	if err := scoreForms(*forms); err != nil {
		log.Fatal(err)
	}
	for _, repo := range flag.Args() {
		if err := scoreRepo(repo, *list); err != nil {
			log.Fatal(err)
		}
	}
}
