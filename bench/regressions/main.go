// Command regressions measures how much of the code that proves a real regression a dossier quotes.
//
//	go run ./bench/regressions -tasks TASKS.json -repos CLONES [-budget N] [-more MINED.json] [-fit] [-without] [-v]
//	go run ./bench/regressions -tasks TASKS.json -repos CLONES -mine N
//	go run ./bench/regressions -tasks TASKS.json -repos CLONES -asks DIR
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// A task is a commit that a later fix blamed.
type task struct {
	Commit   string
	Evidence []proof // the most telling first
}

// A proof is lines outside the diff that a reviewer must see.
type proof struct {
	Path          string
	From, To      int
	Relation, Via string // for diagnosis only
}

type options struct {
	clones, more, asks    string
	budget, mine          int
	fit, without, verbose bool
}

func main() {
	var o options
	file := flag.String("tasks", "", "a JSON `FILE` of tasks by repository")
	flag.StringVar(&o.clones, "repos", ".", "the `DIR` that holds its repositories")
	flag.IntVar(&o.budget, "budget", 0, "the dossiers' budget in `TOKENS`")
	flag.IntVar(&o.mine, "mine", 0, "print up to `N` further tasks from each repository, and measure nothing")
	flag.StringVar(&o.more, "more", "", "a `FILE` of mined tasks, to measure apart and to fit to as well")
	flag.StringVar(&o.asks, "asks", "", "a `DIR` of a model's replies, each COMMIT.json; if it has none, the prompts for a sample are written there")
	flag.BoolVar(&o.fit, "fit", false, "fit the weights, and measure each repository with weights fitted to the others")
	flag.BoolVar(&o.without, "without", false, "also measure with each kind of evidence turned off")
	flag.BoolVar(&o.verbose, "v", false, "list each range that is not quoted")
	flag.Parse()
	if err := run(context.Background(), *file, o); err != nil {
		log.Fatal(err)
	}
}

func readTasks(file string) (tasks map[string][]task, err error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(raw, &tasks)
	return tasks, err
}

func run(ctx context.Context, file string, o options) error {
	tasks, err := readTasks(file)
	if err != nil {
		return err
	}
	if o.mine > 0 {
		return printMined(ctx, tasks, o)
	}
	if o.asks != "" {
		return measureAsks(ctx, tasks, o)
	}
	built := evidence.Weights
	all, err := runAll(ctx, tasks, o, func(string) evidence.Model { return built })
	if err != nil {
		return err
	}
	reportInFull(all, o.verbose)
	if o.more != "" {
		more, err := readTasks(o.more)
		if err != nil {
			return err
		}
		mined, err := runAll(ctx, more, o, func(string) evidence.Model { return built })
		if err != nil {
			return err
		}
		reportInFull(mined, false)
		all = append(all, mined...)
	}
	if o.fit {
		printModel(fit(all))
		heldOut, err := runAll(ctx, tasks, o, func(repo string) evidence.Model {
			return fit(slices.DeleteFunc(slices.Clone(all), func(r result) bool { return r.repo == repo }))
		})
		if err != nil {
			return err
		}
		report("left out of the fit", heldOut)
	}
	for _, kind := range map[bool][]string{true: kinds()}[o.without] {
		rest, err := runAll(ctx, tasks, o, func(string) evidence.Model { return without(built, kind) })
		if err != nil {
			return err
		}
		report("without "+kind, rest)
	}
	return nil
}

func printMined(ctx context.Context, tasks map[string][]task, o options) error {
	for name, known := range tasks {
		repo, err := replay.Open(ctx, filepath.Join(o.clones, path.Base(name)))
		if err != nil {
			return err
		}
		tasks[name], err = mine(ctx, repo, o.mine, known)
		if err := errors.Join(err, repo.Close()); err != nil {
			return err
		}
	}
	return json.NewEncoder(os.Stdout).Encode(tasks)
}

// A result is what one task gave.
type result struct {
	task
	repo   string
	quoted []bool // for each proof
	items  []pack.Item
	tokens int
	spent  map[string]int // by kind of item
	places []weighed
}

// weighed is what the fit needs of a place.
type weighed struct {
	evidence.Place
	proof int // the first that it holds, or -1
	signs evidence.Signs
}

func weighedAs(place *evidence.Place, proofs []proof) weighed {
	w := weighed{Place: evidence.Place{Path: place.Path, Span: place.Span, Clues: place.Clues, Traits: place.Traits, Worth: place.Worth}}
	if w.proof = slices.IndexFunc(proofs, w.holds); w.proof >= 0 {
		w.signs = place.Signs()
	}
	return w
}

// holds leaves out a long type, whose members are places of their own.
func (w weighed) holds(p proof) bool {
	return w.Path == p.Path && w.Span.Contains((p.From+p.To)/2) && (w.Traits[evidence.NoFunction] == 0 || w.Span.Len() <= 60)
}

func runAll(ctx context.Context, tasks map[string][]task, o options, weights func(repo string) evidence.Model) (results []result, err error) {
	for _, name := range slices.Sorted(maps.Keys(tasks)) {
		repo, err := replay.Open(ctx, filepath.Join(o.clones, path.Base(name)))
		if err != nil {
			return nil, err
		}
		evidence.Weights = weights(name)
		for _, t := range tasks[name] {
			r, err := runTask(ctx, repo, t, o.budget)
			if err != nil {
				return nil, errors.Join(fmt.Errorf("%s %s: %w", name, t.Commit, err), repo.Close())
			}
			r.repo = name
			results = append(results, r)
		}
		if err := repo.Close(); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func runTask(ctx context.Context, repo *replay.Repo, t task, budget int) (result, error) {
	c, err := change.Resolve(ctx, repo.Git, repo.Root, change.Request{Commit: t.Commit})
	if err != nil {
		return result{}, err
	}
	part, err := repo.Dossier(ctx, c, budget)
	if err != nil {
		return result{}, err
	}
	r := result{task: t, items: part.Packed.Items, tokens: part.Packed.Used}
	r.spent = map[string]int{}
	for _, item := range part.Packed.Items {
		r.spent[item.Kind] += item.Tokens
	}
	r.places = convert.All(part.Offers.Places, func(place *evidence.Place) weighed { return weighedAs(place, t.Evidence) })
	for _, p := range t.Evidence {
		source, err := c.New.Text(p.Path)
		if err != nil {
			return r, err
		}
		r.quoted = append(r.quoted, isQuoted(p, text.Lines(source), part.Packed.Items))
	}
	return r, nil
}

// isQuoted wants over half of a range's lines of more than 3 characters, in items other than the map.
func isQuoted(p proof, lines []string, items []pack.Item) bool {
	shown := map[int]bool{}
	for _, item := range items {
		quoted := strings.Split(item.Text, "\n")
		for i, number := range item.LineNumbers {
			if item.Path == p.Path && (pack.Kind(item.Kind) != pack.Diff || !strings.HasPrefix(quoted[i], "-")) {
				shown[number] = true
			}
		}
	}
	have, all := 0, 0
	for number := p.From; number <= min(p.To, len(lines)); number++ {
		if len(strings.TrimSpace(lines[number-1])) > 3 {
			have, all = have+convert.Bit(shown[number]), all+1
		}
	}
	return 2*have > all
}
