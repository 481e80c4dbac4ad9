package query

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/project"
)

const (
	defaultResults = 10
	longestQuery   = 1 << 20 // bytes
)

// SearchRequest asks for code. It has a Query or a Like, not both.
type SearchRequest struct {
	// Query is prose, a name ("Cart.Total") or, if it has several lines, a snippet of code.
	Query string
	// Like takes the snippet from the repository: FILE:FROM-TO, FILE:LINE for the definition there, or FILE.
	Like      string
	Limit     int      // the most results to give; 0 means 10
	In        []string // search only these folders and files
	Languages []string // search only these, by name ("python") or extension ("py")
}

// SearchResults is the chunks that answer a request, best first.
type SearchResults struct {
	Schema  int            `json:"schema"`
	Results []SearchResult `json:"results"`
	Notes   []string       `json:"notes"` // what went wrong with the embeddings model or Qdrant
}

// SearchResult is a definition, a piece of a long one, or a run of other lines.
type SearchResult struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Symbol    string `json:"symbol"`
	// Score runs from 0 to 1 and orders the results. For a snippet, a score of
	// 0.5 or more is a similarity, which means the same in every repository.
	Score float64 `json:"score"`
	Text  string  `json:"text"`
}

// Search finds code in the working tree by its words and names and, if the
// user has an embeddings model, by its meaning.
func Search(ctx context.Context, c *project.Checkout, req SearchRequest) (*SearchResults, error) {
	switch {
	case (strings.TrimSpace(req.Query) == "") == (req.Like == ""):
		return nil, usage.Errorf("give either a query or the lines to find the like of")
	case len(req.Query) > longestQuery:
		return nil, usage.Errorf("the query is over 1 MiB; give a shorter snippet")
	case req.Limit < 0:
		return nil, usage.Errorf("the limit is %d; give a positive one", req.Limit)
	}
	p, view, err := c.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	searcher := search.Open(view, p.Git)
	hits, err := find(ctx, p, view, searcher, req)
	if err != nil {
		return nil, err
	}
	if searcher.Model(ctx) == "" && len(searcher.Notes()) == 0 {
		tipOnce(p, view, `searching by words alone; "dossier model pull" adds a model that also searches by meaning`)
	}
	source := excerpt.NewReader(view.Snapshot())
	return &SearchResults{project.Schema, convert.All(hits, func(hit search.Hit) SearchResult {
		lines := text.Visible(strings.Join(source.File(hit.Path).Lines(hit.Span), "\n"))
		return SearchResult{hit.Path, hit.Span.Start, hit.Span.End, hit.Symbol, toFourPlaces(hit.Score), lines}
	}), convert.OrEmpty(searcher.Notes())}, nil
}

func find(ctx context.Context, p *project.Project, view *index.View, searcher *search.Searcher, req SearchRequest) ([]search.Hit, error) {
	keep, err := searchFilter(p, view, req)
	if err != nil {
		return nil, err
	}
	query := search.Query{Text: strings.TrimSpace(req.Query), Limit: cmp.Or(req.Limit, defaultResults), Keep: keep}
	switch {
	case req.Like != "":
		snippet, err := snippet(p, view, req.Like)
		if err != nil {
			return nil, err
		}
		return searcher.Like(ctx, snippet, query)
	case strings.Contains(query.Text, "\n"):
		return searcher.Like(ctx, search.Snippet{Text: req.Query}, query)
	}
	return searcher.Search(ctx, query)
}

func snippet(p *project.Project, view *index.View, like string) (search.Snippet, error) {
	selection, err := p.Select(like)
	if err != nil {
		return search.Snippet{}, err
	}
	file, span := excerpt.NewReader(view.Snapshot()).File(selection.Path), selection.Span
	switch facts := view.Facts(file.Path); {
	case span.Len() == 0:
		span = file.All()
	case span.Len() == 1 && facts != nil && facts.DefinitionAt(span.Start) >= 0:
		span = chunk.WithDoc(&facts.Definitions[facts.DefinitionAt(span.Start)])
	}
	return search.Snippet{Path: file.Path, Span: span, Text: file.Unmasked(span)}, nil
}

func searchFilter(p *project.Project, view *index.View, req SearchRequest) (func(*index.File) bool, error) {
	folders := make([]string, len(req.In))
	for i, name := range req.In {
		var err error
		if folders[i], err = p.Locate(name); err != nil {
			return nil, err
		}
	}
	for _, language := range req.Languages {
		if !slices.ContainsFunc(view.Files(), func(file *index.File) bool { return isIn(file, language) }) {
			return nil, fmt.Errorf("no indexed file is in the language %q; give an extension, or a name that \"dossier index\" lists", language)
		}
	}
	return func(file *index.File) bool {
		holds := func(folder string) bool {
			rest, ok := strings.CutPrefix(file.Path, folder)
			return folder == "." || ok && (rest == "" || rest[0] == '/')
		}
		return (len(folders) == 0 || slices.ContainsFunc(folders, holds)) &&
			(len(req.Languages) == 0 || slices.ContainsFunc(req.Languages, func(language string) bool { return isIn(file, language) }))
	}, nil
}

func isIn(file *index.File, language string) bool {
	language = strings.ToLower(strings.TrimPrefix(language, "."))
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(file.Path), "."))
	name := "text"
	if file.Language != nil {
		name = file.Language.Name
	}
	return language == extension || language == name || language != "" && language == classify.FormatOf(file.Path).Language()
}

// tipOnce gives a tip unless this repository's cache says that it was given.
func tipOnce(p *project.Project, view *index.View, tip string) {
	if key := "tip/" + tip; p.Options.Notify != nil && view.Cache().Get(key) == nil {
		view.Cache().Put(key, []byte{1})
		p.Notify(tip)
	}
}
