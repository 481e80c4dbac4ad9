package admitted

import (
	"context"
	"fmt"
	"path"
	"sort"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

// A body is a function that is long enough to be worth sharing.
type body struct {
	path string
	*facts.Definition
	digest uint64 // of its tokens
	lines  int    // that have code
}

func (s *source) bodies(parsed *facts.File) (found []body) {
	const leastLines, leastTokens, prime = 12, 60, 1099511628211
	for _, i := range parsed.Outlined() {
		d := &parsed.Definitions[i]
		if d.Kind != facts.Function && d.Kind != facts.Method || d.Span.Len() < leastLines || parsed.InTest(d.Line) || strings.Contains(strings.ToLower(s.commentsOf(d)), "deprecated") {
			continue
		}
		b, n, line := body{path: s.path, Definition: d}, 0, int32(-1)
		for _, token := range s.tokens[sort.Search(len(s.tokens), func(i int) bool { return int(s.tokens[i].From) >= d.Signature.To }):] {
			if int(token.Line) >= d.Span.End {
				break
			}
			b.digest, n = (b.digest^uint64(token.Text))*prime, n+1
			b.lines, line = b.lines+convert.Bit(token.Line != line && int(token.Line) >= d.Line), token.Line
		}
		if n >= leastTokens && b.lines >= leastLines {
			found = append(found, b)
		}
	}
	return found
}

// commentsOf is what stands above a definition's name.
func (s *source) commentsOf(d *facts.Definition) string {
	from := d.Span.Start
	if d.Doc.Start > 0 {
		from = min(from, d.Doc.Start)
	}
	return strings.Join(s.lines[from-1:d.Line], "\n")
}

// copyFindings gives the functions of one folder that have the same body.
func (p Project) copyFindings(ctx context.Context, all []body) (found []*findings.Finding) {
	type key struct {
		folder string
		digest uint64
	}
	keyOf, groups := func(b body) key { return key{path.Dir(b.path), b.digest} }, map[key][]body{}
	for _, b := range all {
		groups[keyOf(b)] = append(groups[keyOf(b)], b)
	}
	const mostPlaces = 6
	for _, first := range convert.UniqueBy(all, keyOf) {
		// Namesakes are overloads, or stand for each other on different systems.
		group := convert.UniqueBy(groups[keyOf(first)], func(b body) string { return b.Qualified() })
		if len(group) < 2 || len(found) == mostDated {
			continue
		}
		names := convert.All(group, func(b body) string { return b.Qualified() })
		f := &findings.Finding{
			ID: findings.ID(CopiedCode, strings.Join(names, " ")), Category: CopiedCode,
			Summary: fmt.Sprintf("%s have the same body of %d lines", text.Some(names, 3), first.lines),
			Detail:  "Each change must be made to every copy, and nothing says so.",
			Parts:   findings.Parts{Relevance: 0.65 + 0.002*float64(min(first.lines, 40)), Impact: 0.35},
		}
		for _, b := range group[:min(len(group), mostPlaces)] {
			f.Evidence = append(f.Evidence, findings.Evidence{Kind: findings.File, Path: b.path, Line: b.Line, Text: "defines " + b.Qualified()})
		}
		if edit, both := p.changedAlike(ctx, group[0], group[1]); both {
			f.Parts.Relevance += 0.05
			f.Evidence[0].Text += fmt.Sprintf("; %s on %s had to change both alike", git.Short(edit.Commit), edit.Date.Format(time.DateOnly))
		}
		f.Parts.Relevance = atMost(talkCeiling, f.Parts.Relevance)
		found = append(found, f)
	}
	return found
}

// changedAlike finds a commit that brought a line to both copies, after both were written.
func (p Project) changedAlike(ctx context.Context, a, b body) (history.Edit, bool) {
	const mostLines = 12
	existed := func(b body, e history.Edit) bool {
		before := p.History.Text(ctx, e.Before)
		return text.HasIdentifier(before, b.Name) && strings.Contains(before, b.Owner)
	}
	content, _ := p.View.Snapshot().Text(a.path)
	lines := text.Lines(content)
	lines = convert.Unique(telling(convert.All(lines[min(a.Line, len(lines)):min(a.Span.End, len(lines))], text.Squeeze)))
	for _, line := range lines[:min(len(lines), mostLines)] {
		own, other := p.History.EditsWith(ctx, a.path, line), p.History.EditsWith(ctx, b.path, line)
		if len(own) == 0 || len(other) == 0 {
			continue
		}
		first, second := own[len(own)-1], other[len(other)-1]
		if first.Commit == second.Commit && !first.Routine && existed(a, first) && existed(b, second) {
			return first, true
		}
	}
	return history.Edit{}, false
}
