package related

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/review/impact"
)

const (
	mostSnippets = 20
	// hugeReach is how many lines either side of a change stand for a huge function.
	hugeReach = 100
)

// Match is code that resembles the change.
type Match struct {
	search.Match
	Like string // the changed code that it resembles
}

// StartSimilar searches in the background, while the caller resolves references. The result waits for the answer.
func StartSimilar(ctx context.Context, im *impact.Impact, searcher *search.Searcher, limit int, least float64) func() ([]Match, error) {
	snippets, names := snippetsOf(im)
	isChanged := func(path string, span facts.Span) bool {
		file := im.File(path)
		return file != nil && (file.Shown.Overlaps(span) || slices.ContainsFunc(file.Definitions, func(def *impact.Definition) bool {
			return def.Kind.Callable() && facts.Spans{def.Span}.Overlaps(span)
		}))
	}
	find := sync.OnceValues(func() ([]Match, error) {
		if limit == 0 || len(snippets) == 0 {
			return nil, nil
		}
		found, err := searcher.Similar(ctx, snippets, search.SimilarOptions{Limit: limit, Min: least, Exclude: isChanged})
		return convert.All(found, func(match search.Match) Match { return Match{match, names[match.Snippet]} }), err
	})
	go func() { _, _ = find() }() // the result is kept for those who ask
	return find
}

// snippetsOf picks the changed code to look for, with a name for each piece.
// Tests resemble each other by design, so they count only if nothing else changed.
func snippetsOf(im *impact.Impact) (snippets []search.Snippet, names []string) {
	add := func(file *impact.File, span facts.Span, name string) {
		if len(snippets) < mostSnippets {
			snippets = append(snippets, search.Snippet{Path: file.Path, Span: span, Text: im.New.Text(file.Path, span)})
			names = append(names, name)
		}
	}
	for _, file := range byWeight(im.Files) {
		aside := classify.Test(file.Path) || classify.Prose(file.Path)
		if im.New.File(file.Path) == nil || file.MachineWritten != "" || aside && len(snippets) > 0 || classify.Changelog(file.Path) {
			continue
		}
		for _, def := range file.Definitions {
			if def.CodeChanged && (def.Kind.Callable() || def.Kind == facts.TestCase || def.Kind == facts.Variable) {
				span := def.Span
				if span.Len() > impact.HugeDefinition {
					span = span.Around(def.Touched[0], hugeReach)
				}
				add(file, span, cmp.Or(def.Label(), file.Path))
			}
		}
		if len(file.Definitions) == 0 {
			for _, span := range file.Shown {
				add(file, span.First(200), file.Path)
			}
		}
	}
	return snippets, names
}
