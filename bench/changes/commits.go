package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

const (
	tightBudget = 8000
	// oneLiners are looked for this many times further back, since they are rare.
	oneLinerReach = 4
)

// A tally is the figures of one repository.
type tally struct {
	repo    *replay.Repo
	details io.Writer

	broken, asked     share // commits with a certain alert, and with a question
	defined           share // called functions whose definition is shown
	definedEachCommit []float64
	oneLineTokens     []int
}

func measureCommits(ctx context.Context, dir string, count int, details io.Writer) error {
	repo, err := replay.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	commits, err := repo.Log(0, count*oneLinerReach)
	if err != nil {
		return err
	}
	t := tally{repo: repo, details: details}
	for i, commit := range commits {
		if i < count {
			err = t.addCommit(ctx, commit)
		}
		if err == nil && isOneLiner(commit) {
			err = t.addOneLiner(ctx, commit)
		}
		if err != nil {
			return fmt.Errorf("commit %s: %w", commit.ID, err)
		}
	}
	t.print(filepath.Base(dir))
	return nil
}

func (t *tally) print(name string) {
	mean := 0.0
	for _, value := range t.definedEachCommit {
		mean += value / float64(len(t.definedEachCommit))
	}
	fmt.Printf("%s\n  dangling_reference or stale_call  %s\n  missing_partner or unchanged_twin %s\n", name, t.broken, t.asked)
	fmt.Printf("  called functions shown at %d    %s, mean of commits %.3f\n", tightBudget, t.defined, mean)
	if slices.Sort(t.oneLineTokens); len(t.oneLineTokens) > 0 {
		fmt.Printf("  median one-line change            %d tokens beside its rules (%d changes)\n", t.oneLineTokens[len(t.oneLineTokens)/2], len(t.oneLineTokens))
	}
}

func (t *tally) addCommit(ctx context.Context, commit replay.Commit) error {
	c, err := t.repo.Change(ctx, commit.Parent, commit.ID, nil)
	if err != nil {
		return err
	}
	part, err := t.repo.Dossier(ctx, c, tightBudget)
	if err != nil {
		return err
	}
	var broken, asked bool
	for _, alert := range part.Alerts {
		broken = broken || alert.Kind == alerts.DanglingReference.Name || alert.Kind == alerts.StaleCall.Name
		asked = asked || alert.Kind == alerts.MissingPartner.Name || alert.Kind == alerts.UnchangedTwin.Name
		fmt.Fprintf(t.details, "%.8s %s %s:%d %s\n", commit.ID, alert.Kind, alert.Path, alert.Line, alert.Message)
	}
	t.broken.add(broken)
	t.asked.add(asked)
	return t.addDefinitions(ctx, commit, c, part.Packed.Items)
}

func (t *tally) addDefinitions(ctx context.Context, commit replay.Commit, c *change.Change, items []pack.Item) error {
	view, err := t.repo.Last.View(ctx)
	if err != nil {
		return err
	}
	g := graph.New(view)
	var here share
	for _, symbol := range calledFunctions(g, c) {
		def := g.Definition(symbol)
		source, err := c.New.Text(symbol.Path)
		if err != nil {
			return err
		}
		line := strings.TrimSpace(text.Lines(source)[def.Line-1])
		shown := slices.ContainsFunc(items, func(item pack.Item) bool {
			return pack.Kind(item.Kind) != pack.Map && item.Path == symbol.Path && item.StartLine <= def.Line && def.Line <= item.EndLine && strings.Contains(item.Text, line)
		})
		if !shown {
			fmt.Fprintf(t.details, "%.8s not shown %s:%d %s\n", commit.ID, symbol.Path, def.Line, def.Qualified())
		}
		here.add(shown)
		t.defined.add(shown)
	}
	if here.of > 0 {
		t.definedEachCommit = append(t.definedEachCommit, float64(here.held)/float64(here.of))
	}
	return nil
}

// calledFunctions lists, once each, the project's functions that added lines call.
func calledFunctions(g *graph.Graph, c *change.Change) (called []resolve.Symbol) {
	seen := map[resolve.Symbol]bool{}
	for _, file := range c.Files {
		added := map[int]bool{}
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				added[line.New] = line.Op == change.Add
			}
			for _, use := range g.Uses(file.Path, facts.Span{Start: hunk.NewStart, End: hunk.NewStart + hunk.NewLines - 1}) {
				if added[use.Line] && use.Call && use.Certainty == resolve.Resolved && !seen[use.Target] && g.Definition(use.Target).Kind.Callable() {
					seen[use.Target], called = true, append(called, use.Target)
				}
			}
		}
	}
	return called
}

func isOneLiner(commit replay.Commit) bool {
	if len(commit.Files) != 1 {
		return false
	}
	file := commit.Files[0]
	return lang.Detect(file.Path) != nil && file.Modified && max(file.Added, file.Deleted) == 1
}

func (t *tally) addOneLiner(ctx context.Context, commit replay.Commit) error {
	c, err := t.repo.Change(ctx, commit.Parent, commit.ID, nil)
	if err != nil {
		return err
	}
	part, err := t.repo.Dossier(ctx, c, 0)
	if err != nil {
		return err
	}
	tokens := part.Packed.Used
	for _, item := range part.Packed.Items {
		if pack.Kind(item.Kind) == pack.Standard {
			tokens -= item.Tokens
		}
	}
	t.oneLineTokens = append(t.oneLineTokens, tokens)
	return nil
}
