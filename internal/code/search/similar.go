package search

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/parse"
)

// The defaults of SimilarOptions.
const (
	DefaultMatches       = 5
	DefaultMinSimilarity = 0.5
)

// Snippet is a changed function, or a changed run of lines in other text, as it stands in the view.
type Snippet struct {
	Path string
	Span facts.Span
	Text string
}

// SimilarOptions bounds what Similar returns. Zero numbers mean the defaults.
type SimilarOptions struct {
	Limit   int
	Min     float64
	Exclude func(path string, span facts.Span) bool // applied before the limit; may be nil
}

// Match is code that resembles a snippet.
type Match struct {
	Path       string
	Span       facts.Span
	Symbol     string  // empty outside a definition
	Similarity float64 // from 0 to 1; it depends on the two texts alone
	Snippet    int     // the index of the one that it resembles most
	NearCopy   bool    // most of it is the same, names aside
}

// probe is a snippet that is worth looking for.
type probe struct {
	Snippet
	number     int
	isFunction bool
	isTest     bool
	passage    *passage
	exclude    func(path string, span facts.Span) bool
}

// excludes covers a test's neighbours too, which are meant to be alike.
func (p *probe) excludes(path string, span facts.Span) bool {
	return path == p.Path && (p.isTest || overlap(span, p.Span)) || p.exclude != nil && p.exclude(path, span)
}

func (p *probe) seeksPeers() bool { return p.isFunction && !p.isTest }

func overlap(a, b facts.Span) bool { return a.Start <= b.End && b.Start <= a.End }

// Similar finds near-copies of the snippets and code that does the same job,
// best first. It stays within a snippet's language, and on its side of the
// line between tests and the rest.
func (s *Searcher) Similar(ctx context.Context, snippets []Snippet, opts SimilarOptions) ([]Match, error) {
	limit, floor := cmp.Or(opts.Limit, DefaultMatches), cmp.Or(opts.Min, DefaultMinSimilarity)
	if limit < 0 {
		return nil, nil
	}
	var candidates []candidate
	for _, group := range s.groupProbes(snippets, opts) {
		c := s.corpus(func(file *index.File) bool {
			return family(file.Path, file.Language) == group.family && group.admits(file)
		})
		candidates = append(candidates, s.candidates(ctx, c, group.probes, limit)...)
	}
	texts := &reader{s.view, map[string]chunk.Source{}}
	var pairs, peers []*pair
	for _, candidate := range mostPromising(candidates, limit) {
		if p := candidate.compare(texts); p != nil {
			if pairs = append(pairs, p); p.arePeers() {
				peers = append(peers, p)
			}
		}
	}
	if len(peers) > 0 {
		s.withVectors(ctx, func(v *vectors) error { return v.addMeanings(ctx, peers) })
	}
	var matches []Match
	for _, p := range pairs {
		if match, ok := s.match(p, floor); ok {
			matches = append(matches, match)
		}
	}
	return bestApart(matches, limit), ctx.Err()
}

// pool says which files a snippet is compared with.
type pool struct {
	family          string
	tests, examples bool
}

type probeGroup struct {
	pool
	probes []*probe
}

func (p pool) admits(file *index.File) bool {
	return !file.Generated && classify.Test(file.Path) == p.tests && (p.examples || !classify.Example(file.Path)) &&
		!repeatsByDesign(file.Path)
}

// repeatsByDesign reports whether likeness in such a file tells a reviewer nothing.
func repeatsByDesign(file string) bool {
	return classify.Fixture(file) || classify.Changelog(file) || classify.Manifest(file) || classify.Lockfile(file) ||
		!chunk.SyntaxOf(file).IsProgram() && slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"},
			func(legal string) bool { return strings.HasPrefix(strings.ToUpper(path.Base(file)), legal) })
}

// family is the same for languages between which code is copied.
func family(file string, language *parse.Language) string {
	if language != nil {
		return language.Family
	}
	return cmp.Or(classify.FormatOf(file).Name, path.Ext(file))
}

func (s *Searcher) groupProbes(snippets []Snippet, opts SimilarOptions) []probeGroup {
	var groups []probeGroup
	for i, snippet := range snippets {
		if file := s.view.File(snippet.Path); file != nil && file.Generated || repeatsByDesign(snippet.Path) {
			continue
		}
		p := &probe{Snippet: snippet, number: i, exclude: opts.Exclude}
		parsed := s.view.Facts(snippet.Path)
		definition := definitionAt(parsed, snippet.Span)
		p.isFunction = parsed == nil && chunk.SyntaxOf(snippet.Path).IsProgram() || definition != nil && chunk.HasBody(definition)
		p.isTest = classify.Test(snippet.Path) || inTest(parsed, definition)
		p.passage = newPassage(snippet.Text, tokensOf(snippet, s.view.Syntax(snippet.Path), parsed))
		if p.passage.substance < leastSubstance || p.isTest && p.passage.substance < 2*leastSubstance {
			continue
		}
		key := pool{family(snippet.Path, s.view.Language(snippet.Path)), classify.Test(snippet.Path), classify.Example(snippet.Path)}
		at := slices.IndexFunc(groups, func(g probeGroup) bool { return g.pool == key })
		if at < 0 {
			at, groups = len(groups), append(groups, probeGroup{pool: key})
		}
		groups[at].probes = append(groups[at].probes, p)
	}
	return groups
}

// tokensOf leaves out imports, which are alike everywhere.
func tokensOf(snippet Snippet, syntax chunk.Syntax, parsed *facts.File) []chunk.Token {
	tokens := syntax.AppendTokens(nil, snippet.Text)
	var imports []facts.Span
	if parsed != nil {
		for _, imported := range parsed.Imports {
			if overlap(imported.Span, snippet.Span) {
				imports = append(imports, imported.Span)
			}
		}
	} else if syntax.IsProgram() {
		imports = likelyImports(snippet)
	}
	return slices.DeleteFunc(tokens, func(token chunk.Token) bool {
		return slices.ContainsFunc(imports, func(span facts.Span) bool { return span.Contains(snippet.Span.Start + int(token.Line)) })
	})
}

// likelyImports stands in for a parser.
func likelyImports(snippet Snippet) (imports []facts.Span) {
	number := snippet.Span.Start
	for line := range strings.Lines(snippet.Text) {
		switch first, _, _ := strings.Cut(line, " "); first {
		case "import", "from", "use", "using", "require", "#include", "#import":
			imports = append(imports, facts.At(number))
		}
		number++
	}
	return imports
}

// definitionAt finds the definition that makes up most of the span, or else the innermost one around it.
func definitionAt(parsed *facts.File, span facts.Span) (found *facts.Definition) {
	if parsed == nil {
		return nil
	}
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		whole := chunk.WithDoc(d)
		shared := min(whole.End, span.End) - max(whole.Start, span.Start) + 1
		if shared*2 > span.Len() && (found == nil || !chunk.HasBody(found) || shared == span.Len()) {
			found = d
		}
	}
	return found
}

func inTest(parsed *facts.File, d *facts.Definition) bool { return d != nil && parsed.InTest(d.Line) }

// bestApart keeps the best matches that share no line.
func bestApart(matches []Match, limit int) (kept []Match) {
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), strings.Compare(a.Path, b.Path),
			a.Span.Start-b.Span.Start, a.Span.End-b.Span.End, a.Snippet-b.Snippet)
	})
	for _, match := range matches {
		shown := slices.ContainsFunc(kept, func(m Match) bool { return m.Path == match.Path && overlap(m.Span, match.Span) })
		if !shown && len(kept) < limit {
			kept = append(kept, match)
		}
	}
	return kept
}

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
	hits := convert.All(matches, func(m Match) Hit { return Hit{m.Path, m.Span, m.Symbol, m.Similarity} })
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
		if file.Syntax().IsProgram() && query.keeps(file) {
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
