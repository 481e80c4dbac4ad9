// Command related measures whether related_files points at the file that the
// author still has to change. Each task shows all of a real commit but one file.
//
//	go run ./bench/related -tasks hide-one.json -repos DIR   clones in DIR, named as in the file without the owner
//	go run ./bench/related -mine 60 REPO...                  tasks mined from each repository's latest commits
//
// With -fit it also prints the weights that fit the tasks, and what they score on each repository when it is left out.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
)

func main() {
	file := flag.String("tasks", "", "JSON `FILES` of tasks by repository, with commas between them")
	clones := flag.String("repos", ".", "the `DIR` that holds its repositories")
	mined := flag.Int("mine", 60, "the tasks to mine from each REPO")
	fitting := flag.Bool("fit", false, "fit the weights to these tasks")
	verbose := flag.Bool("v", false, "list each task whose hidden file is not in the top 5")
	flag.Parse()
	if err := run(context.Background(), *file, *clones, *mined, *fitting, *verbose); err != nil {
		log.Fatal(err)
	}
}

// An outcome is what one task gave.
type outcome struct {
	task
	repo     string
	mined    bool
	leads    related.Leads
	ranked   []string
	baseline []string
	quoted   bool // an item comes near a line that was edited
	tokens   int
	alerted  bool // missing_partner named the hidden file
}

func run(ctx context.Context, file, clones string, mined int, fitting, verbose bool) error {
	var sets []taskSet
	for name := range strings.SplitSeq(file, ",") {
		more, err := readTasks(name, clones)
		if err != nil {
			return err
		}
		sets = append(sets, more...)
	}
	for _, dir := range flag.Args() {
		sets = append(sets, taskSet{dir: dir})
	}
	var all []outcome
	for _, set := range sets {
		outcomes, err := runSet(ctx, set, mined)
		if err != nil {
			return fmt.Errorf("%s: %w", set.dir, err)
		}
		if verbose {
			listMisses(outcomes)
		}
		report(filepath.Base(set.dir), outcomes)
		all = append(all, outcomes...)
	}
	report("all", all)
	for _, signal := range []related.Signal{related.History, related.References, related.Links, related.Naming, related.Text, related.Priors} {
		weights := related.Weights
		for clue := range related.ClueCount {
			if clue.Signal() == signal {
				weights.Same[clue], weights.Other[clue] = 0, 0
			}
		}
		fmt.Printf("without %-10s %s\n", signal, score(all, rankedBy(weights)))
	}
	if fitting {
		return reportQuotedLeftOut(ctx, sets, reportFit(all))
	}
	return nil
}

func runSet(ctx context.Context, set taskSet, mined int) ([]outcome, error) {
	repo, err := replay.Open(ctx, set.dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	isMined := set.tasks == nil
	if isMined {
		if set.tasks, err = mine(repo, mined); err != nil {
			return nil, err
		}
	}
	var outcomes []outcome
	for _, t := range set.tasks {
		c, err := repo.Change(ctx, t.Parent, t.Commit, t.Shown)
		if err != nil {
			return nil, err
		}
		part, err := repo.Dossier(ctx, c, 0)
		if err != nil {
			return nil, err
		}
		o := outcome{task: t, repo: set.dir, mined: isMined, leads: part.Leads, ranked: paths(part.Related)}
		o.alerted = slices.ContainsFunc(part.Alerts, func(a alerts.Alert) bool { return a.Kind == alerts.MissingPartner.Name && a.Path == t.Hidden })
		o.quoted, o.tokens = slices.ContainsFunc(part.Packed.Items, t.isNear), part.Packed.Used
		if o.baseline, err = fusedBaseline(ctx, repo, c); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

// isNear reports whether an item quotes a line within three of one that the commit edited.
func (t task) isNear(item pack.Item) bool {
	return item.Path == t.Hidden && slices.ContainsFunc(item.LineNumbers, func(line int) bool {
		return line > 0 && slices.ContainsFunc(t.Lines, func(edited [2]int) bool { return edited[0]-3 <= line && line <= edited[1]+3 })
	})
}

func paths(files []related.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func rankedBy(weights related.Model) func(outcome) []string {
	return func(o outcome) []string { return paths(o.leads.Rank(weights, 20)) }
}

func listMisses(outcomes []outcome) {
	for _, o := range outcomes {
		if rank := slices.Index(o.ranked, o.Hidden) + 1; rank == 0 || rank > 5 {
			fmt.Printf("%.8s rank %d: %s, beside %v\n", o.Commit, rank, o.Hidden, o.Shown)
		}
	}
}

func report(name string, outcomes []outcome) {
	alerted := 0.0
	for _, o := range outcomes {
		if o.alerted {
			alerted++
		}
	}
	fmt.Printf("%-12s %3d tasks  dossier: %s  fused baseline: %s  missing_partner %.3f%s\n", name, len(outcomes),
		score(outcomes, func(o outcome) []string { return o.ranked }),
		score(outcomes, func(o outcome) []string { return o.baseline }), alerted/float64(len(outcomes)), quotedShare(outcomes))
}

func quotedShare(outcomes []outcome) string {
	outcomes = convert.Filter(outcomes, func(o outcome) bool { return o.Lines != nil })
	if len(outcomes) == 0 {
		return ""
	}
	tokens := slices.Sorted(slices.Values(convert.All(outcomes, func(o outcome) int { return o.tokens })))
	quoted := convert.Count(outcomes, func(o outcome) bool { return o.quoted })
	return fmt.Sprintf("  lines quoted %.3f, at a median of %d tokens", float64(quoted)/float64(len(outcomes)), tokens[len(tokens)/2])
}

func score(outcomes []outcome, ranking func(outcome) []string) string {
	var top5, top10, reciprocal float64
	for _, o := range outcomes {
		rank := slices.Index(ranking(o), o.Hidden) + 1
		if rank == 0 {
			continue
		}
		reciprocal += 1 / float64(rank)
		if rank <= 10 {
			top10++
		}
		if rank <= 5 {
			top5++
		}
	}
	n := float64(len(outcomes))
	return fmt.Sprintf("top 5 %.3f, top 10 %.3f, MRR %.3f", top5/n, top10/n, reciprocal/n)
}
