package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/skim"
)

const (
	// leastResemblance and leastCoverage are well below what a match has, since both are estimates.
	leastResemblance = 0.25
	leastCoverage    = 0.35
)

// candidate is a chunk that, going by the index alone, may resemble a probe.
type candidate struct {
	probe *probe
	file  *index.File
	chunk.Chunk
	promise float32
	place   int // on its shortlist
}

func (c candidate) isFunction() bool { return c.Kind == chunk.Function }

func (c candidate) same(other candidate) bool {
	return c.probe == other.probe && c.file == other.file && c.Span == other.Span
}

// shortlist keeps the most promising candidates; of equals, the first.
type shortlist struct {
	floor      float32
	size       int
	candidates []candidate
}

func (l *shortlist) offer(c candidate) {
	if c.probe.excludes(c.file.Path, c.Span) || slices.ContainsFunc(l.candidates, c.same) {
		return
	}
	at := len(l.candidates)
	for at > 0 && l.candidates[at-1].promise < c.promise {
		at--
	}
	if l.candidates = slices.Insert(l.candidates, at, c); len(l.candidates) >= l.size {
		l.candidates = l.candidates[:l.size]
		l.floor = l.candidates[l.size-1].promise
	}
}

func newShortlists(probes []*probe, floor float32, size int) []shortlist {
	return slices.Repeat([]shortlist{{floor: floor, size: size}}, len(probes))
}

// candidates shortlists, for each probe, code of the same shape, code with the
// same rare words and, given a model, functions that mean the same.
func (s *Searcher) candidates(ctx context.Context, c *corpus, probes []*probe, limit int) (all []candidate) {
	terms := c.rarest(skim.Terms, convert.All(probes, func(p *probe) []chunk.Term { return p.passage.words }), tellingTerms)
	likely := c.likeliest(probes, terms)
	lists := slices.Concat(likely.byShape(probes, limit+5), likely.byTerms(probes, terms, limit+1))
	seekers := slices.DeleteFunc(slices.Clone(probes), func(p *probe) bool { return !p.seeksPeers() })
	if len(seekers) > 0 {
		s.withVectors(ctx, func(v *vectors) error {
			more, err := v.byMeaning(ctx, c, seekers, limit)
			lists = append(lists, more...)
			return err
		})
	}
	for _, list := range lists {
		for place, candidate := range list.candidates {
			candidate.place = place
			all = append(all, candidate)
		}
	}
	return all
}

// mostPromising bounds the files that are read, and gives each shortlist its turn.
func mostPromising(candidates []candidate, limit int) (chosen []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(min(a.place, 1)-min(b.place, 1), cmp.Compare(b.promise, a.promise))
	})
	for _, c := range candidates {
		if c.place > 0 && len(chosen)/12 >= limit {
			break
		}
		if !slices.ContainsFunc(chosen, c.same) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

func (c *corpus) byShape(probes []*probe, size int) []shortlist {
	lists := newShortlists(probes, leastResemblance, size)
	sketches := convert.All(probes, func(p *probe) chunk.Sketch { return chunk.NewSketch(p.passage.tokens) })
	for f, table := range c.view.Chunks(c.files) {
		for unit, sketch := range table.Units {
			for p := range probes {
				if promise := sketch.Resemblance(&sketches[p]); promise > lists[p].floor {
					lists[p].offer(candidate{probe: probes[p], file: c.files[f], Chunk: unit, promise: promise})
				}
			}
		}
	}
	return lists
}

func (c *corpus) byTerms(probes []*probe, terms clues, size int) []shortlist {
	lists := newShortlists(probes, leastCoverage, size)
	var coverage []float32 // by chunk, then probe
	for f, table := range c.view.Chunks(c.files) {
		coverage = append(coverage[:0], make([]float32, table.Len()*len(probes))...)
		for term, postings := range table.Find(terms.set) {
			for posting := range postings.All {
				for _, s := range terms.shares[term] {
					coverage[posting.Chunk*len(probes)+s.probe] += s.worth
				}
			}
		}
		for at, covered := range coverage {
			if covered <= leastCoverage {
				continue
			}
			// A long chunk holds many words by chance.
			i, p := at/len(probes), at%len(probes)
			excess := float64(table.Length(i)) / float64(4*len(probes[p].passage.words))
			if promise := covered / float32(math.Sqrt(math.Sqrt(max(1, excess)))); promise > lists[p].floor && table.Kind(i) != chunk.Imports {
				lists[p].offer(candidate{probe: probes[p], file: c.files[f], Chunk: table.Whole(i), promise: promise})
			}
		}
	}
	return lists
}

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
	tokens := tokensOf(Snippet{c.file.Path, span, text}, c.file.Syntax(), nil)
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
