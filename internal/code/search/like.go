package search

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
)

// Like searches for a snippet. What Similar finds comes first, with its
// similarity as the score. Chunks that only share its words follow, with
// scores under any similarity. A snippet from no file has no path.
func (s *Searcher) Like(ctx context.Context, snippet Snippet, query Query) ([]Hit, error) {
	snippets := []Snippet{snippet}
	if snippet.Path == "" {
		snippets = s.inEachLanguage(snippet.Text, query)
	}
	matches, err := s.Similar(ctx, snippets, SimilarOptions{Limit: query.Limit, Exclude: func(path string, _ facts.Span) bool {
		return !query.keeps(s.view.File(path))
	}})
	if err != nil {
		return nil, err
	}
	var hits []Hit
	for _, match := range matches {
		hits = append(hits, Hit{match.Path, match.Span, match.Symbol, match.Similarity})
	}
	shown := append(slices.Clone(hits), Hit{Path: snippet.Path, Span: snippet.Span})
	query.Text, query.Limit = snippet.Text, query.Limit-len(hits)
	query.exclude = func(path string, span facts.Span) bool {
		return slices.ContainsFunc(shown, func(hit Hit) bool { return hit.Path == path && overlap(hit.Span, span) })
	}
	rest, err := s.Search(ctx, query)
	for _, hit := range rest {
		hit.Score *= 0.9 * DefaultMinSimilarity
		hits = append(hits, hit)
	}
	return hits, err
}

// inEachLanguage reads a text as each of the programming languages that are searched.
func (s *Searcher) inEachLanguage(text string, query Query) (snippets []Snippet) {
	extensions := map[string]string{}
	for _, file := range s.view.Files() {
		if chunk.SyntaxOf(file.Path).IsProgram() && query.keeps(file) {
			extensions[family(file.Path, file.Language)] = path.Ext(file.Path)
		}
	}
	span := facts.Span{Start: 1, End: strings.Count(text, "\n") + 1}
	for _, extension := range slices.Sorted(maps.Values(extensions)) {
		// No file has this path.
		snippets = append(snippets, Snippet{"/snippet" + extension, span, text})
	}
	return snippets
}
