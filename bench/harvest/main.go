// Command harvest measures what is kept of summaries and how planning scales, and fits the ranking.
//
//	go run ./bench/harvest facts -summaries FILE [-labels FILE] -dir CLONES [-binary FILE] [-approve ITEMS] [-v]
//	go run ./bench/harvest rank -labels DIR -dir CLONES
//	go run ./bench/harvest kinds -labels FILE -dir DIR [-v]
//	go run ./bench/harvest scale [-runs N]
//
// For kinds, a labels file has a line for each section: its file under DIR, the line of
// its heading, its kind or "skip", and the set that it belongs to.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
)

func main() {
	flags := flag.NewFlagSet("harvest", flag.ExitOnError)
	labels := flags.String("labels", "", "the file of labelled sections or facts; for rank, the folder of labels")
	summaries := flags.String("summaries", "", "the list of summaries to harvest")
	dir := flags.String("dir", "", "the folder that the labels' paths start from, which is only read")
	verbose := flags.Bool("v", false, "list the disagreements, and for facts the entries")
	binary := flags.String("binary", "", "the program to measure, in place of a new build")
	approve := flags.String("approve", "all", "what facts approves")
	runs := flags.Int("runs", 7, "the runs behind each median")
	err := errors.New("give facts, rank, kinds or scale")
	if len(os.Args) > 1 && flags.Parse(os.Args[2:]) == nil {
		switch os.Args[1] {
		case "facts":
			err = facts(*summaries, *labels, *dir, *binary, *approve, *verbose)
		case "rank":
			err = rank(*labels, *dir)
		case "kinds":
			err = kinds(*labels, *dir, *verbose)
		case "scale":
			err = scale(max(1, *runs))
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}
