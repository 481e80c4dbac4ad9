package discover

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/discover/claimgraph"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// candidate is one problem, with every claim of this run that reports it.
type candidate struct {
	*findings.Finding                   // as it would be stored
	stored            *findings.Finding // as it is, if it is
	claims            []*ingest.Claim
	likeness          float64      // to the nearest problem that was known before it
	opposes           []*candidate // by their words, or as a model sees it
	requires          []*candidate // as a model sees it
	mergedInto        *candidate
	mentioned         map[[2]string]bool // by source and digest
}

func newCandidate(f findings.Finding, stored *findings.Finding) *candidate {
	f.Sources, f.History = slices.Clip(f.Sources), slices.Clip(f.History) // appending leaves the stored lists alone
	c := &candidate{Finding: &f, stored: stored, mentioned: map[[2]string]bool{}}
	for _, m := range f.Sources {
		c.mentioned[[2]string{m.Source, m.Digest}] = true
	}
	return c
}

func digestOf(claim *ingest.Claim) string {
	return findings.ID(slices.Concat([]string{claim.Summary, claim.Detail}, slices.Sorted(slices.Values(claim.Paths)))...)
}

func (c *candidate) take(claim *ingest.Claim) {
	c.claims = append(c.claims, claim)
	if key := [2]string{claim.Source, digestOf(claim)}; !c.mentioned[key] {
		c.mentioned[key] = true
		c.Sources = append(c.Sources, findings.Mention{
			Source: claim.Source, Line: claim.Line, Page: claim.Page, URL: claim.URL, StatedID: claim.StatedID, Summary: claim.Summary, Digest: key[1],
		})
	}
}

// absorb merges two candidates, unless each is stored already.
func absorb(a, b *candidate) {
	if a, b = a.final(), b.final(); b.stored != nil {
		a, b = b, a
	}
	if a == b || b.stored != nil {
		return
	}
	for _, claim := range b.claims {
		a.take(claim)
	}
	a.opposes, a.requires, b.mergedInto = append(a.opposes, b.opposes...), append(a.requires, b.requires...), a
	a.Evidence = joinEvidence(a.Evidence, b.Evidence)
}

func (c *candidate) final() *candidate {
	for c.mergedInto != nil {
		c = c.mergedInto
	}
	return c
}

func statementOf(f *findings.Finding) *claimgraph.Statement {
	named := convert.Filter(f.Evidence, func(e findings.Evidence) bool { return e.Kind == findings.File })
	return claimgraph.NewStatement(f.Summary, f.Detail, convert.All(named, func(e findings.Evidence) string { return e.Path }))
}

// group is the claims of one run that say the same. The first gives it its words.
type group struct {
	claims    []*ingest.Claim
	statement *claimgraph.Statement
	likeness  float64
	opposes   []int
}

// groupsOf looks at the claims alone and never at the queue, so that a second run groups them as the first did.
func groupsOf(claims []*ingest.Claim) []*group {
	statements := make([]*claimgraph.Statement, len(claims))
	snapshot.InParallel(len(claims), func(i int) {
		statements[i] = claimgraph.NewStatement(claims[i].Summary, claims[i].Detail, claims[i].Paths)
	})
	var groups []*group
	var index claimgraph.Index
	byDigest := map[string]*group{}
	for i, claim := range claims {
		digest := digestOf(claim)
		if byDigest[digest] == nil {
			if match := index.Match(statements[i]); match.Same >= 0 {
				byDigest[digest] = groups[match.Same]
			} else {
				byDigest[digest] = &group{statement: statements[i], likeness: match.Similarity, opposes: match.Opposed}
				groups = append(groups, byDigest[digest])
				index.Add(statements[i])
			}
		}
		byDigest[digest].claims = append(byDigest[digest].claims, claim)
	}
	return groups
}

func statementsOf(list []*findings.Finding) []*claimgraph.Statement {
	statements := make([]*claimgraph.Statement, len(list))
	snapshot.InParallel(len(list), func(i int) { statements[i] = statementOf(list[i]) })
	return statements
}

// merge gives a candidate for each stored finding and for each new problem among the claims.
func merge(queue *findings.Queue, claims []*ingest.Claim) []*candidate {
	stored := convert.Filter(queue.All, func(f *findings.Finding) bool { return !isOwn(f) })
	var all []*candidate
	var index claimgraph.Index
	byDigest := map[string]*candidate{}
	for i, statement := range statementsOf(stored) {
		c := newCandidate(*stored[i], stored[i])
		all, byDigest[c.ID] = append(all, c), c
		for _, m := range c.Sources {
			byDigest[m.Digest] = cmp.Or(byDigest[m.Digest], c)
		}
		index.Add(statement)
	}
	groups := groupsOf(claims)
	homes := make([]*candidate, len(groups))
	for i, g := range groups {
		if slices.ContainsFunc(g.claims, func(claim *ingest.Claim) bool { return queue.Unreadable[digestOf(claim)] != nil }) {
			continue
		}
		for _, claim := range g.claims {
			homes[i] = cmp.Or(homes[i], byDigest[digestOf(claim)])
		}
		match := index.Match(g.statement)
		if first := g.claims[0]; homes[i] == nil && match.Same >= 0 {
			homes[i] = all[match.Same]
		} else if homes[i] == nil {
			homes[i] = newCandidate(findings.Finding{ID: digestOf(first), Status: findings.New, Summary: first.Summary, Detail: first.Detail, Source: first.Source}, nil)
			all, homes[i].likeness = append(all, homes[i]), max(g.likeness, match.Similarity)
		}
		for _, claim := range g.claims {
			cmp.Or(byDigest[digestOf(claim)], homes[i]).take(claim)
		}
		for _, place := range match.Opposed {
			if stored[place].Status.Active() {
				homes[i].opposes = append(homes[i].opposes, all[place])
			}
		}
		for _, place := range g.opposes {
			if homes[place] != nil {
				homes[i].opposes = append(homes[i].opposes, homes[place])
			}
		}
	}
	return all
}

// duplicatePair finds two waiting findings that say the same, as two merged branches may leave, or gives nil.
func duplicatePair(list []*findings.Finding) []*findings.Finding {
	list = convert.Filter(list, func(f *findings.Finding) bool { return !isOwn(f) && f.Status.Active() })
	var index claimgraph.Index
	for i, statement := range statementsOf(list) {
		if same := index.Match(statement).Same; same >= 0 {
			return []*findings.Finding{list[same], list[i]}
		}
		index.Add(statement)
	}
	return nil
}
