package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const sampleSize = 20

// measureAsks counts the ranges that a dossier lacks and a model's asks bring in. Until there
// are replies it writes the prompts, of the tasks with the lowest commit ids that lack a range.
func measureAsks(ctx context.Context, tasks map[string][]task, o options) error {
	replies, _ := filepath.Glob(filepath.Join(o.asks, "*.json"))
	var all []result
	for name, list := range tasks {
		all = append(all, convert.All(list, func(t task) result { return result{task: t, repo: name} })...)
	}
	slices.SortFunc(all, func(a, b result) int { return strings.Compare(a.Commit, b.Commit) })
	var total brought
	for _, r := range all {
		reply := filepath.Join(o.asks, r.Commit[:12]+".json")
		if total.tasks == sampleSize || replies != nil && !slices.Contains(replies, reply) {
			continue
		}
		repo, err := replay.Open(ctx, filepath.Join(o.clones, path.Base(r.repo)))
		if err != nil {
			return err
		}
		if err := errors.Join(total.try(ctx, repo, r.task, reply, replies == nil, o), repo.Close()); err != nil {
			return err
		}
	}
	if replies != nil && total.tasks > 0 {
		fmt.Printf("%d tasks lack %d ranges; %d asks bring in %d, for %d tasks, of which %d then have all. A task's answers take %d tokens, and its dossier %d\n",
			total.tasks, total.lacked, total.asks, total.ranges, total.helped, total.complete, total.tokens/total.tasks, total.dossiers/total.tasks)
	}
	return nil
}

func (b *brought) try(ctx context.Context, repo *replay.Repo, t task, reply string, promptOnly bool, o options) error {
	r, err := runTask(ctx, repo, t, o.budget)
	if err != nil || !slices.Contains(r.quoted, false) {
		return err
	}
	repo.Last.Done() // the review then finds the index warm
	result, err := review.Ask(ctx, repo.Checkout, review.Request{
		Of: review.ContextRequest{Commit: t.Commit, Budget: o.budget}, LLM: project.LLM{Exec: "cat '" + reply + "'"}, DryRun: promptOnly,
	})
	if err != nil {
		return err
	}
	if promptOnly {
		b.tasks++
		return os.WriteFile(strings.TrimSuffix(reply, "json")+"txt", []byte(strings.Join(result.Payloads, "")), 0o644)
	}
	return b.add(ctx, repo, r, result.Asked, o.verbose)
}

// brought sums up what asking gave.
type brought struct{ tasks, lacked, asks, ranges, helped, complete, tokens, dossiers int }

func (b *brought) add(ctx context.Context, repo *replay.Repo, r result, asked []review.Asked, verbose bool) error {
	files, err := snapshot.Commit(ctx, repo.Git, r.Commit)
	if err != nil {
		return err
	}
	items := slices.Clone(r.items)
	for _, ask := range asked {
		b.asks, b.tokens = b.asks+convert.Bit(ask.Tokens > 0), b.tokens+ask.Tokens
		for _, lines := range ask.Shown {
			item := pack.Item{Path: lines.Path}
			for line := lines.StartLine; line <= lines.EndLine; line++ {
				item.LineNumbers = append(item.LineNumbers, line)
			}
			items = append(items, item)
		}
	}
	lacked, ranges := 0, 0
	for i, p := range r.Evidence {
		source, err := files.Text(p.Path)
		if err != nil {
			return err
		}
		if !r.quoted[i] {
			shown := isQuoted(p, text.Lines(source), items)
			if lacked, ranges = lacked+1, ranges+convert.Bit(shown); verbose {
				fmt.Printf("%s %s:%d-%d (%s, via %s) brought in: %v\n", r.Commit[:12], p.Path, p.From, p.To, p.Relation, p.Via, shown)
			}
		}
	}
	b.tasks, b.lacked, b.ranges, b.dossiers = b.tasks+1, b.lacked+lacked, b.ranges+ranges, b.dossiers+r.tokens
	b.helped, b.complete = b.helped+convert.Bit(ranges > 0), b.complete+convert.Bit(ranges == lacked)
	return nil
}
