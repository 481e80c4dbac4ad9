package search

import (
	"math"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
)

// pair is a probe and a candidate whose texts have been compared.
type pair struct {
	candidate
	passage *passage
	isWhole bool
	likeness
}

// compare reads the candidate, and returns nil if nothing of it is fit to show.
func (c candidate) compare(texts *reader) *pair {
	source, ok := texts.source(c.file.Path)
	if !ok {
		return nil
	}
	p := &pair{candidate: c}
	if p.Span, p.passage, p.isWhole = c.passage(source); p.passage.substance < leastSubstance || c.probe.excludes(c.file.Path, p.Span) {
		return nil
	}
	p.likeness = compare(c.probe.passage, p.passage)
	return p
}

// arePeers reports whether both are whole functions of the product, which might do the same job.
func (p *pair) arePeers() bool { return p.probe.seeksPeers() && p.isWhole }

func (p *pair) similarity() float64 {
	switch {
	case p.arePeers():
		return max(p.asCopies(), p.asPeers())
	case !p.probe.isFunction || p.file.Language != nil && !p.isFunction():
		return p.asWritten()
	case p.probe.isTest:
		return p.asTests()
	}
	return p.asPart()
}

func (s *Searcher) match(p *pair, floor float64) (Match, bool) {
	similarity := math.Round(p.similarity()*100) / 100
	if similarity < floor {
		return Match{}, false
	}
	match := Match{Path: p.file.Path, Span: p.Span, Similarity: similarity, Snippet: p.probe.number, NearCopy: p.isNearCopy(similarity)}
	parsed := s.view.Facts(p.file.Path)
	definition := definitionAt(parsed, p.Span)
	if definition != nil {
		match.Symbol = definition.Qualified()
	}
	return match, classify.Test(p.file.Path) || inTest(parsed, definition) == p.probe.isTest
}

// passage is the candidate as a whole if it is a function of about the probe's
// size, and otherwise the lines in and around it that are most like the probe.
func (c candidate) passage(source chunk.Source) (span facts.Span, p *passage, isWhole bool) {
	span = c.surroundings()
	text := source.Slice(span)
	tokens := tokensOf(Snippet{c.file.Path, span, text}, nil)
	isWhole = c.isFunction() && len(tokens) <= 2*len(c.probe.passage.tokens)
	if !isWhole {
		if tokens = c.probe.passage.window(tokens); len(tokens) > 0 {
			last := tokens[len(tokens)-1]
			span = facts.Span{
				Start: span.Start + int(tokens[0].Line),
				End:   span.Start + int(last.Line) + strings.Count(strings.TrimSuffix(text[last.From:last.To], "\n"), "\n"),
			}
		}
	}
	return span, newPassage(text, tokens), isWhole
}

// surroundings widens a chunk of text that is not parsed, since a copy may lie across its ends.
func (c candidate) surroundings() facts.Span {
	own := c.Span
	if c.file.Language != nil {
		return own
	}
	probe := c.probe.Span
	span := facts.Span{Start: max(1, own.Start-probe.Len()), End: own.End + probe.Len()}
	switch {
	case c.file.Path != c.probe.Path:
	case own.Start > probe.End:
		span.Start = max(span.Start, probe.End+1)
	default:
		span.End = min(span.End, probe.Start-1)
	}
	return span
}

// reader reads each file once.
type reader struct {
	view    *index.View
	sources map[string]chunk.Source
}

func (s *Searcher) newReader() *reader { return &reader{s.view, map[string]chunk.Source{}} }

// source is false for a file that can no longer be read, which costs that file alone.
func (r *reader) source(path string) (chunk.Source, bool) {
	source, ok := r.sources[path]
	if !ok {
		text, err := r.view.Snapshot().Text(path)
		if err != nil {
			return source, false
		}
		source = chunk.NewSource(text)
		r.sources[path] = source
	}
	return source, true
}
