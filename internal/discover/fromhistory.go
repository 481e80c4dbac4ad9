package discover

import (
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/discover/admitted"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
)

// The sources of the findings that a project gives about itself.
const (
	historySource = "git history"
	codeSource    = "the code"
)

func isOwn(f *findings.Finding) bool { return f.Source == historySource || f.Source == codeSource }

// minesCode reports whether the run looks for what the code admits, which would crowd out a source that was asked for.
func (r *run) minesCode() bool { return len(r.Request.Sources) == 0 }

func (r *run) findAdmissions(ctx context.Context) (err error) {
	p := admitted.Project{Name: filepath.Base(r.Options.Root), View: r.View, History: r.History, Messages: r.messages}
	if r.Head != "" {
		const tags = "refs/tags/"
		refs, err := r.Git.Refs(ctx, tags)
		if err != nil {
			return err
		}
		p.Tags = convert.All(slices.Sorted(maps.Keys(refs)), func(name string) string { return strings.TrimPrefix(name, tags) })
	}
	r.admissions, err = admitted.Find(ctx, p)
	return err
}

// mostOwn bounds the pairs and the hotspots. Those that are shipped or rejected make room for the next.
const mostOwn = 10

// ownFindings are what the code admits, hidden coupling, and hotspots that no test reaches.
func (r *run) ownFindings() []*candidate {
	stored := map[string]*findings.Finding{}
	for _, f := range r.queue.All {
		stored[f.ID] = f
	}
	var found []*candidate
	waiting := map[string]int{} // by category
	offer := func(f findings.Finding) {
		old := stored[f.ID]
		if r.queue.Unreadable[f.ID] != nil || !r.Focus.Holds(&f) {
			return
		} else if old == nil || old.Status.Active() {
			waiting[f.Category]++
		}
		if f.Status, f.Source, f.Parts.Novelty = findings.New, historySource, 1; f.Evidence[0].Kind == findings.File {
			f.Source = codeSource
		}
		f.Sources = []findings.Mention{{Source: f.Source, Summary: f.Summary, Digest: f.ID}}
		if old != nil {
			updated := *old
			updated.Summary, updated.Detail, updated.Evidence, updated.Parts = f.Summary, f.Detail, f.Evidence, f.Parts
			f = updated
		}
		found = append(found, newCandidate(f, old))
	}
	for _, f := range r.admissions {
		if f.Parts.Relevance >= RetryThreshold {
			offer(*f)
		}
	}
	for _, f := range couplingFindings(r.Activity.Pairs) {
		if waiting[hiddenCoupling] < mostOwn {
			offer(*f)
		}
	}
	for _, file := range r.Activity.Files {
		if file.Hot && !classify.Tooling(file.Path) && file.Commits >= leastShared && waiting[untestedHotspot] < mostOwn && r.tests().misses(file.Path) {
			offer(hotspotFinding(file, r.Activity))
		}
	}
	return found
}

// The categories of the code's own findings.
const (
	hiddenCoupling  = "hidden_coupling"
	untestedHotspot = "untested_hotspot"
)

// couplingFindings gives one for each family of files that move together: its strongest pair, with the others as evidence.
func couplingFindings(pairs []history.Pair) []*findings.Finding {
	const largestFamily = 6
	var found []*findings.Finding
	about := map[string]*findings.Finding{}
	for _, pair := range pairs {
		switch a, b := about[pair.A], about[pair.B]; {
		case !pair.Hidden:
		case a == nil && b == nil:
			f := couplingFinding(pair)
			found, about[pair.A], about[pair.B] = append(found, &f), &f, &f
		case a == nil && len(b.Evidence) < largestFamily:
			b.Evidence, about[pair.A] = append(b.Evidence, changedWith(pair.A, pair.B, pair.Shared, pair.CommitsA)), b
		case b == nil && len(a.Evidence) < largestFamily:
			a.Evidence, about[pair.B] = append(a.Evidence, changedWith(pair.B, pair.A, pair.Shared, pair.CommitsB)), a
		}
	}
	return found
}

func changedWith(path, other string, shared, commits int) findings.Evidence {
	return findings.Evidence{
		Kind: findings.History, Path: path, Commits: shared, Text: fmt.Sprintf("changed with %s in %d of its %s", other, shared, text.Count(commits, "commit")),
	}
}

// couplingFinding is surer the more often, the more lately and the more exclusively the two changed together.
func couplingFinding(pair history.Pair) findings.Finding {
	aToB, bToA := pair.Confidences()
	return findings.Finding{
		ID: findings.ID(hiddenCoupling, pair.A, "and", pair.B), Category: hiddenCoupling,
		Summary:  fmt.Sprintf("%s and %s change together, but neither imports the other", pair.A, pair.B),
		Detail:   "Nothing in the code says that these files depend on each other, so whoever changes one can miss the other.",
		Evidence: []findings.Evidence{changedWith(pair.A, pair.B, pair.Shared, pair.CommitsA), changedWith(pair.B, pair.A, pair.Shared, pair.CommitsB)},
		Parts:    findings.Parts{Relevance: 0.4 + 0.3*pair.Weight/(pair.Weight+0.7), Impact: 0.3 * math.Sqrt(aToB*bToA)},
	}
}

func hotspotFinding(file Churn, activity Activity) findings.Finding {
	return findings.Finding{
		ID: findings.ID(untestedHotspot, file.Path), Category: untestedHotspot,
		Summary: file.Path + " changes often, and no test reaches it",
		Detail: "No test refers to what this file defines, directly or through other code. " +
			"A test that runs the built program, or that loads the file by name, is not seen.",
		Evidence: []findings.Evidence{{
			Kind: findings.History, Path: file.Path, Commits: file.Commits,
			Text: fmt.Sprintf("has %s, and is in the busiest tenth of %s", text.Count(file.Commits, "commit"), text.Count(len(activity.Files), "source file")),
		}},
		Parts: findings.Parts{Relevance: 0.47 + 0.2*file.Activity/(file.Activity+3), Impact: 0.3 + 0.2*float64(file.Lines)/float64(file.Lines+300)},
	}
}
