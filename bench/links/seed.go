package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// An outcome is what the dossier made of one breakage.
type outcome struct {
	breakage
	repository      string
	alerted, quoted bool
}

// seed builds a dossier for each breakage of a repository.
func (b *benchmark) seed(ctx context.Context, repo *replay.Repo, r repository) error {
	before, err := snapshot.Commit(ctx, repo.Git, r.Commit)
	if err != nil {
		return err
	}
	for _, broken := range r.Breakages {
		part, err := brokenDossier(ctx, repo, r.Commit, before, broken)
		if err != nil {
			return fmt.Errorf("%s: %w", broken, err)
		}
		o := outcome{
			breakage:   broken,
			repository: r.Name,
			alerted:    slices.ContainsFunc(part.Alerts, isBreakage),
			quoted:     slices.ContainsFunc(broken.Other, func(p place) bool { return quotes(part.Packed.Items, broken.moved(p)) }),
		}
		b.seeded = append(b.seeded, o)
		if miss := o.miss(); miss != "" {
			fmt.Fprintf(b.details, "%s, %s in %s: %s\n    other end: %v\n", miss, o.Kind, r.Name, broken, o.Other)
		}
	}
	return nil
}

func brokenDossier(ctx context.Context, repo *replay.Repo, commit string, before *snapshot.Snapshot, b breakage) (review.Part, error) {
	after, err := b.apply(before)
	if err != nil {
		return review.Part{}, err
	}
	c, err := replay.Between(ctx, commit, before, after)
	if err != nil {
		return review.Part{}, err
	}
	return repo.Dossier(ctx, c, 0)
}

func isBreakage(a alerts.Alert) bool {
	return a.Kind == brokenLink || a.Kind == alerts.DanglingReference.Name
}

// quotes reports whether an item shows that very line: an elided one does not count.
func quotes(items []pack.Item, p place) bool {
	return slices.ContainsFunc(items, func(item pack.Item) bool {
		return pack.Kind(item.Kind) != pack.Map && item.Path == p.path && slices.Contains(item.LineNumbers, p.line)
	})
}

func (o outcome) miss() string {
	switch {
	case !o.alerted && !o.quoted:
		return "no alert, not quoted"
	case !o.alerted:
		return "no alert"
	case !o.quoted:
		return "not quoted"
	}
	return ""
}
