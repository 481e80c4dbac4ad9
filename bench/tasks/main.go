// Command tasks measures whether a dossier for a task names the files, and quotes the places, that
// the task's commit went on to edit. A task is a real commit's message, at that commit's parent.
//
//	go run ./bench/tasks -tasks TASKS.json -repos DIR   clones in DIR, named as in the file without the owner
//	go run ./bench/tasks -mine 40 REPO...               tasks mined from each repository's latest commits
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
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/review/task"
	"github.com/dossier/dossier/internal/sys/change"
)

var (
	file    = flag.String("tasks", "", "a JSON `FILE` of tasks by repository")
	clones  = flag.String("repos", ".", "the `DIR` that holds its repositories")
	mined   = flag.Int("mine", 40, "the tasks to mine from each REPO; none is in the file")
	budget  = flag.Int("budget", 8000, "the dossier's budget")
	subject = flag.Bool("subject", false, "give only each message's first line")
	fitting = flag.Bool("fit", false, "fit the weights to these tasks")
	beside  = flag.Bool("peers", false, "also ask semble and codegraph, which must be on PATH")
	verbose = flag.Bool("v", false, "list each task with a file that is not in the top 5")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

// An outcome is what one task gave.
type outcome struct {
	example
	repo   string
	mined  bool
	found  *task.Found
	bm25   []string
	peers  map[string][]string
	edits  map[string][]facts.Span // in the parent
	quoted int                     // of those
	tokens int
}

func run(ctx context.Context) error {
	sets, err := readSets(*file, *clones)
	if err != nil {
		return err
	}
	var given []example
	for _, s := range sets {
		given = append(given, s.examples...)
	}
	for _, dir := range flag.Args() {
		sets = append(sets, set{dir: dir})
	}
	var all []outcome
	for _, s := range sets {
		outcomes, err := runSet(ctx, s, given)
		if err != nil {
			return fmt.Errorf("%s: %w", s.dir, err)
		}
		report(filepath.Base(s.dir), outcomes)
		all = append(all, outcomes...)
	}
	for name, outcomes := range groups(all) {
		report(name, outcomes)
		reportSignals(outcomes)
	}
	if *fitting {
		reportFit(all)
	}
	return nil
}

// groups yields the tasks from the file, then the mined ones.
func groups(all []outcome) func(yield func(string, []outcome) bool) {
	return func(yield func(string, []outcome) bool) {
		for i, name := range []string{"all given", "all mined"} {
			if group := convert.Filter(all, func(o outcome) bool { return convert.Bit(o.mined) == i }); len(group) > 0 && !yield(name, group) {
				return
			}
		}
	}
}

func runSet(ctx context.Context, s set, given []example) (outcomes []outcome, err error) {
	repo, err := replay.Open(ctx, s.dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	isMined := s.examples == nil
	if isMined {
		if s.examples, err = mine(repo, *mined, given); err != nil {
			return nil, err
		}
	}
	byPeers := make([]map[string][]string, len(s.examples))
	if *beside {
		if byPeers, err = askPeers(s); err != nil {
			return nil, err
		}
	}
	for i, e := range s.examples {
		if *subject {
			e.Task, _, _ = strings.Cut(e.Task, "\n")
		}
		c, err := repo.Change(ctx, e.Parent, e.Commit, e.Files)
		if err != nil {
			return nil, err
		}
		part, err := repo.Task(ctx, c, e.Task, *budget)
		if err != nil {
			return nil, err
		}
		view, err := repo.Last.View(ctx)
		if err != nil {
			return nil, err
		}
		o := outcome{example: e, repo: s.dir, mined: isMined, found: part.Task, peers: byPeers[i], edits: editsOf(c), tokens: part.Packed.Used}
		o.bm25, o.quoted = bestSources(search.New(view).FileScores(e.Task)), countQuoted(o.edits, part.Packed.Items)
		if outcomes = append(outcomes, o); *verbose && o.recall(paths(o.found.Files)) < 1 {
			fmt.Printf("%.8s %.90q\n  wanted %v\n  got %v\n", e.Commit, e.Task, e.Files, paths(o.found.Files[:min(len(o.found.Files), 5)]))
		}
	}
	return outcomes, nil
}

// editsOf lists each run of changed lines. For an insertion, that is the line above it.
func editsOf(c *change.Change) map[string][]facts.Span {
	edits := map[string][]facts.Span{}
	for _, file := range c.Files {
		for _, hunk := range file.Hunks {
			at, inRun := max(hunk.OldStart, 1), false
			for _, line := range hunk.Lines {
				at = max(at, line.Old)
				if line.Op != change.Keep && !inRun {
					edits[file.Path] = append(edits[file.Path], facts.At(at))
				}
				if inRun = line.Op != change.Keep; inRun {
					edits[file.Path][len(edits[file.Path])-1].End = at
				}
			}
		}
	}
	return edits
}

// countQuoted counts the edits that an item other than the map comes within three lines of.
func countQuoted(edits map[string][]facts.Span, items []pack.Item) (quoted int) {
	for path, spans := range edits {
		quoted += convert.Count(spans, func(edit facts.Span) bool {
			return slices.ContainsFunc(items, func(item pack.Item) bool {
				return item.Path == path && item.Kind != string(pack.Map) && slices.ContainsFunc(item.LineNumbers, func(line int) bool {
					return line > 0 && edit.Start-3 <= line && line <= edit.End+3
				})
			})
		})
	}
	return quoted
}

func paths(files []related.File) []string {
	return convert.All(files, func(file related.File) string { return file.Path })
}

// recall is the share of the task's files that are in a ranking's top 5.
func (e example) recall(ranking []string) float64 {
	return float64(convert.Count(e.Files, func(path string) bool { return slices.Contains(ranking[:min(len(ranking), 5)], path) })) / float64(len(e.Files))
}

func mean(outcomes []outcome, of func(outcome) float64) (sum float64) {
	for _, o := range outcomes {
		sum += of(o)
	}
	return sum / float64(len(outcomes))
}

func (o outcome) editCount() (edits float64) {
	for _, spans := range o.edits {
		edits += float64(len(spans))
	}
	return edits
}

func report(name string, outcomes []outcome) {
	tokens := slices.Sorted(slices.Values(convert.All(outcomes, func(o outcome) int { return o.tokens })))
	fmt.Printf("%-14s %4d tasks  top 5 %.3f  BM25 %.3f  places quoted %.3f a task, %.3f pooled  nothing fits %.3f  precedent %.2f  tests %.2f  median %d tokens\n",
		name, len(outcomes),
		mean(outcomes, func(o outcome) float64 { return o.recall(paths(o.found.Files)) }),
		mean(outcomes, func(o outcome) float64 { return o.recall(o.bm25) }),
		mean(outcomes, func(o outcome) float64 { return float64(o.quoted) / max(o.editCount(), 1) }),
		mean(outcomes, func(o outcome) float64 { return float64(o.quoted) })/mean(outcomes, outcome.editCount),
		mean(outcomes, func(o outcome) float64 { return float64(convert.Bit(len(o.found.Files) == 0)) }),
		mean(outcomes, func(o outcome) float64 { return float64(convert.Bit(o.found.Precedent != nil)) }),
		mean(outcomes, func(o outcome) float64 { return float64(convert.Bit(len(o.found.Tests) > 0)) }), tokens[len(tokens)/2])
	for _, p := range peers[:len(peers)*convert.Bit(*beside)] {
		fmt.Printf("  %-10s top 5 %.3f\n", p.name, mean(outcomes, func(o outcome) float64 { return o.recall(o.peers[p.name]) }))
	}
}

func rankedBy(weights task.Values) func(outcome) float64 {
	return func(o outcome) float64 { return o.recall(paths(o.found.Leads.Rank(weights, 5))) }
}

func reportSignals(outcomes []outcome) {
	for clue := range task.ClueCount {
		if signal := clue.Signal(); clue == 0 || signal != (clue-1).Signal() {
			weights := task.Weights
			for other := range task.ClueCount {
				weights[other] *= float64(convert.Bit(other.Signal() != signal))
			}
			fmt.Printf("  without %-8s %.3f\n", signal, mean(outcomes, rankedBy(weights)))
		}
	}
}
