package evidence

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	mostSnippets   = 20
	longestSimilar = 50 // lines
)

type similarMatch struct {
	search.Match
	like string // the changed code that it resembles
}

// startSimilar searches while the other collectors resolve references.
func (g *gatherer) startSimilar(ctx context.Context) func() ([]similarMatch, error) {
	snippets, names := g.snippets()
	find := sync.OnceValues(func() ([]similarMatch, error) {
		if g.SimilarLimit == 0 || len(snippets) == 0 {
			return nil, nil
		}
		found, err := g.Search.Similar(ctx, snippets, search.SimilarOptions{
			Limit: g.SimilarLimit, Min: g.MinSimilarity,
			Exclude: func(path string, span facts.Span) bool {
				file := g.byPath[path]
				return file != nil && (overlaps(file.shown, span) || slices.ContainsFunc(file.defs, func(def *focusDef) bool {
					return def.Kind.Callable() && overlaps([]facts.Span{def.Span}, span)
				}))
			},
		})
		matches := make([]similarMatch, len(found))
		for i, match := range found {
			matches[i] = similarMatch{match, names[match.Snippet]}
		}
		return matches, err
	})
	go func() { _, _ = find() }() // the result is kept for those who ask
	return find
}

// snippets picks the changed code to look for, with a name for each piece.
// Tests resemble each other by design, so they count only if nothing else changed.
func (g *gatherer) snippets() (snippets []search.Snippet, names []string) {
	add := func(file *focusFile, span facts.Span, name string) {
		if len(snippets) < mostSnippets {
			snippets = append(snippets, search.Snippet{Path: file.path, Span: span, Text: g.source.File(file.path).Unmasked(span)})
			names = append(names, name)
		}
	}
	files := slices.Clone(g.files)
	slices.SortStableFunc(files, func(a, b *focusFile) int { return cmp.Compare(b.weight, a.weight) })
	for _, file := range files {
		aside := classify.Test(file.path) || classify.Prose(file.path)
		if g.View.File(file.path) == nil || file.machine != "" || aside && len(snippets) > 0 || classify.Changelog(file.path) {
			continue
		}
		for _, def := range file.defs {
			if def.code && (def.Kind.Callable() || def.Kind == facts.TestCase || def.Kind == facts.Variable) {
				add(file, def.Span, cmp.Or(label(def.Definition), file.path))
			}
		}
		if len(file.defs) == 0 {
			for _, span := range file.shown {
				add(file, firstLines(span, 200), file.path)
			}
		}
	}
	return snippets, names
}

// addSimilar offers code that resembles the change.
func (g *gatherer) addSimilar() {
	matches, _ := g.matches() // Gather reports the error
	for _, match := range matches {
		source := g.source.File(match.Path)
		g.offer(pack.Candidate{
			Kind: pack.Similar, Path: match.Path, Symbol: match.Symbol, Score: match.Similarity,
			Reason: fmt.Sprintf("similarity %.2f to %s", match.Similarity, match.like),
			Forms:  []pack.Form{quote(source, firstLines(match.Span, longestSimilar)), quote(source, firstLines(match.Span, 12))},
		})
	}
}
