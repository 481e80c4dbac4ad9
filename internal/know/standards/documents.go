package standards

import (
	"cmp"
	"slices"
)

// Limits on what is not a rule, since irrelevant context makes reviews worse.
const (
	maxOpened        = 12 // documents of one kind, beyond those named for a changed file
	maxNamedSections = 8  // of one document
)

// maxBearing is how many sections the documents of a kind may add on the evidence of their words alone.
func maxBearing(k kind) int { return [...]int{kindGuide: 6, kindSpec: 3, kindProposal: 2}[k] }

// documentSections gives the sections of guides, specs and proposals that bear on the focus.
func (s *Set) documentSections(chosen []choice, q *query, points *checklist, kinds ...kind) []part {
	var kept []part
	for _, k := range kinds {
		var bearing []part
		for _, c := range worthOpening(chosen, k) {
			parts := c.parts(parsePage(s.text(c.entry), false))
			if c.named {
				kept = append(kept, q.bestOf(parts)...)
				continue
			}
			for _, part := range parts {
				why, strength := q.bears(part)
				if part.Score = scoreCraft + relevanceRange*strength; why != "" {
					part.Reason, part.Score = c.reason+": "+why, scoreBearing+relevanceRange*strength
				}
				switch whole := len(parts) == 1; {
				case k == kindGuide && part.onCraft(whole) && part.entry.priority != priorityAdditional && teachesGit(part.Text):
					kept = append(kept, points.thin(part, false)...)
				case k == kindGuide && part.onCraft(whole):
					kept = append(kept, part)
				case k == kindGuide && part.onSubmitting(whole):
					kept = append(kept, points.thin(part, whole)...)
				case why != "":
					bearing = append(bearing, part)
				}
			}
		}
		slices.SortStableFunc(bearing, byScore)
		kept = append(kept, bearing[:min(len(bearing), maxBearing(k))]...)
	}
	return kept
}

func byScore(a, b part) int { return cmp.Compare(b.Score, a.Score) }

// worthOpening picks the documents of a kind by their cached terms, so that few are read.
func worthOpening(chosen []choice, k kind) []choice {
	var sure, others []choice
	for _, c := range chosen {
		switch {
		case c.kind != k:
		case c.named || c.dialect.kind == kindGuide:
			sure = append(sure, c)
		case k == kindGuide || c.match.similarity > 0:
			others = append(others, c)
		}
	}
	promise := func(c choice) float64 {
		if k == kindGuide && aboutCraft(subject(c.name)) {
			return 1 + c.match.strength()
		}
		return c.match.strength()
	}
	promises := map[*entry]float64{}
	for _, c := range others {
		promises[c.entry] = promise(c)
	}
	slices.SortStableFunc(others, func(a, b choice) int { return cmp.Compare(promises[b.entry], promises[a.entry]) })
	return append(sure, others[:min(len(others), maxOpened)]...)
}

// bestOf keeps all of a short document about a changed file; of a long one, the
// opening and the sections that come near the best.
func (q *query) bestOf(parts []part) []part {
	const nearBest, leastStrength, fewSections, shortDocument = 0.55, 0.08, 4, 3 * sectionBytes
	best, size := 0.0, 0
	for i := range parts {
		_, parts[i].Score = q.bears(parts[i])
		best, size = max(best, parts[i].Score), size+len(parts[i].Text)
	}
	if len(parts) > 0 {
		parts[0].Score = best
	}
	slices.SortStableFunc(parts, byScore)
	var kept []part
	for i, part := range parts {
		if size <= shortDocument || i < fewSections || i < maxNamedSections && part.Score >= max(nearBest*best, leastStrength) {
			part.Score = scoreNamed + relevanceRange*part.Score
			kept = append(kept, part)
		}
	}
	return kept
}

// bears returns why the section bears on the focus, if it does, and how strongly.
func (q *query) bears(p part) (string, float64) {
	m := q.match(termsOf(p.Heading + "\n" + p.Text))
	why, strength := m.why(), m.strength()
	if p.entry.kind == kindGuide && slices.ContainsFunc(p.trail, q.headsChangedArea) {
		return "on the changed area", (1 + strength) / 2
	}
	return why, strength
}

// headsChangedArea reports whether a heading below the title is largely a changed file's or folder's name.
func (q *query) headsChangedArea(heading line) bool {
	const enough = 0.33
	words := wordsOf(heading.title())
	return heading.level > 1 && q.covers(words, inText) >= enough &&
		slices.ContainsFunc(words, func(t term) bool { return q.pathWords[t] >= inFolderName })
}

// onCraft reports whether a guide's section is about how code is written.
func (p part) onCraft(whole bool) bool {
	if p.entry.priority == priorityAdditional && (whole || aboutCraft(subject(p.Path))) {
		return true
	}
	return p.entry.dialect.tool != pullRequestTemplate && p.under(aboutCraft)
}

// onSubmitting reports whether a guide's section may mix rules for code with the project's process.
func (p part) onSubmitting(whole bool) bool {
	return p.entry.dialect.tool == pullRequestTemplate || whole && p.entry.importer == nil || p.under(aboutSubmitting)
}

func (p part) under(about func(title string) bool) bool {
	return slices.ContainsFunc(p.trail, func(heading line) bool { return about(heading.title()) })
}
