// Command speed times the main job beside its peers, in a scratch clone of each repository.
//
//	go run ./bench/speed [-runs 5] [-tools dossier,ctags,...] REPO FILE:LINE SYMBOL [REPO FILE:LINE SYMBOL...]
//
// Cold starts with no index. Warm is a new process after a statement was
// inserted below LINE, which lies in the function SYMBOL; it is timed again
// after that statement is changed. Peers are found on PATH, and run with a scratch home and no telemetry.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/text"
)

func main() {
	runs := flag.Int("runs", 5, "the runs behind each median")
	only := flag.String("tools", "", "the tools to run, with commas between; all by default")
	flag.Parse()
	if err := run(flag.Args(), *only, *runs); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, only string, runs int) error {
	if len(args) == 0 || len(args)%3 != 0 || runs < 1 {
		return errors.New("give REPO FILE:LINE SYMBOL, once or more")
	}
	scratch, binary, err := measure.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for triple := range slices.Chunk(args, 3) {
		t, err := newTrial(scratch, triple[0], triple[1])
		if err != nil {
			return err
		}
		var results []*result
		for _, tool := range tools(binary, t.file, triple[2]) {
			if only == "" || slices.Contains(strings.Split(only, ","), tool.name) {
				results = append(results, &result{tool: tool})
			}
		}
		// The tools take turns, so that a slow spell of the machine hits them all.
		for run := range runs {
			for _, r := range results {
				if r.err == nil {
					r.err = t.measure(r, run)
				}
			}
		}
		startUp, err := timeStartUp(binary)
		if err != nil {
			return err
		}
		report(filepath.Base(triple[0])+", "+triple[2], results, startUp)
	}
	return nil
}

func timeStartUp(binary string) (measure.Sample, error) {
	samples := make([]measure.Sample, 21)
	for i := range samples {
		var err error
		if samples[i], _, err = measure.Run("", nil, binary, "--version"); err != nil {
			return measure.Sample{}, err
		}
	}
	return measure.Median(samples), nil
}

// report gives each figure with its multiple of the first tool's.
func report(title string, results []*result, startUp measure.Sample) {
	fmt.Printf("\n%s; dossier --version takes %.1f ms\n\n", title, 1000*startUp.Wall.Seconds())
	fmt.Println("| Tool | Cold, s | First edit, s | Next edit, s | Peak memory, MB | Index, MB |\n|---|---|---|---|---|---|")
	var first []float64
	for _, r := range results {
		if r.err != nil {
			fmt.Printf("| %s | could not run: %s | | | | |\n", r.name, text.OneLine(text.Clip(r.err.Error(), 300)))
			continue
		}
		cold := measure.Median(r.colds)
		figures := []float64{cold.Wall.Seconds(), measure.Median(r.warms).Wall.Seconds(), measure.Median(r.agains).Wall.Seconds(), cold.PeakMB, r.indexMB}
		if first == nil {
			first = figures
		}
		row := "| " + r.name
		for i, figure := range figures {
			row += fmt.Sprintf(" | %.*f (%.2f×)", []int{2, 2, 2, 0, 1}[i], figure, figure/first[i])
		}
		fmt.Println(row + " |")
	}
}
