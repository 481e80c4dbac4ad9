package search

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
)

// What a term counts for, where a word of the query has 1.
const (
	pairWeight     = 0.5 // two words, joined in one name
	partWeight     = 0.5 // a part of a name
	initialsWeight = 0.3 // of three words in a row
	shortWeight    = 0.2 // the start of a word
)

// The signals' weights, where the chunk with the best BM25 score has 1.
const (
	nameWeight       = 0.7 // the query's words in a name that the chunk defines
	meaningWeight    = 0.05
	codeModelWeight  = 0.4  // in its place, for a model that is named as one for code
	lackWeight       = 1.0  // of meaning too, as far as no chunk has the query's words
	symbolWeight     = 3.0  // the definition of the name that is the query
	mentionWeight    = 0.15 // the definition of a name within it
	sumWeight        = 0.8  // the file's other chunks
	fileWeight       = 1.0  // the file as one text
	headWeight       = 0.5
	pathWeight       = 1.5
	fileNameWeight   = 0.5
	centralityWeight = 0.15
)

// What a score is multiplied by.
const (
	asideFactor   = 0.3 // tests, examples, generated files
	otherFactor   = 0.5 // prose and settings
	lesserFactor  = 0.7 // files that only declare, or are kept for old callers
	importsFactor = 0.5
	furtherFactor = 0.5 // each further chunk of a file
)

// leastLength, as a share of the mean, keeps a few lines from being a better answer for being few.
const leastLength = 0.8

const (
	// nearChunks is how many chunks a model speaks for.
	nearChunks = 300
	// telling is the length in terms below which a chunk is near a query partly by chance.
	telling = 100
)

// Query is what to search for, and where.
type Query struct {
	Text  string // prose, a name or code
	Limit int
	Keep  func(*index.File) bool // may be nil

	exclude   func(path string, span facts.Span) bool // applied before the limit; may be nil
	mostFiles int                                     // in place of mostRankedFiles, unless 0
}

func (q Query) keeps(file *index.File) bool { return q.Keep == nil || q.Keep(file) }

// Hit is a chunk that answers a query.
type Hit struct {
	Path   string
	Span   facts.Span
	Symbol string  // empty outside a definition
	Score  float64 // 1 for the best hit
}

// ranking holds the signals for one question.
type ranking struct {
	*corpus
	tables    []chunk.Table
	q         *question
	first     []int     // the number of each file's first chunk, then the number of chunks
	priors    []float64 // of each file
	shares    []float64 // of the query that each term makes up
	scores    []float64 // of each chunk
	sums      []float64 // of each file's scores, before meaning
	lack      float64   // from 0, if some chunk has all of the query, to 1
	found     []found
	totals    totals // of all files, those left out too
	elsewhere []int  // for each term, the files left out that have it
}

// found is a term of the query in one file.
type found struct {
	file, term int
	postings   chunk.Postings
	count      int
	inHead     bool
}

func newRanking(c *corpus, q *question) *ranking {
	r := &ranking{corpus: c, q: q, totals: totalsOf(c.files), first: []int{0}, priors: make([]float64, len(c.files)), elsewhere: make([]int, len(q.set.Terms))}
	for f, file := range c.files {
		r.priors[f] = q.filePrior(file)
	}
	r.lowerOldVersions()
	return r
}

// Search ranks chunks by their words, the names that they define, their files
// and, given a model, their meaning.
func (s *Searcher) Search(ctx context.Context, query Query) ([]Hit, error) {
	r := newRanking(s.corpus(query.keeps), parseQuestion(query.Text))
	var near []scored
	var weight float64
	s.withVectors(ctx, func(v *vectors) (err error) {
		near, err = v.nearestTo(ctx, r.corpus, query.Text)
		weight = weightOf(v.model.ID())
		return err
	})
	r.narrow(near, cmp.Or(query.mostFiles, max(mostRankedFiles, query.Limit)))
	r.tables = s.view.Chunks(r.files)
	for f, table := range r.tables {
		r.first = append(r.first, r.first[f]+table.Len())
	}
	r.totals.chunks = int(math.Round(float64(r.totals.terms+1) / MeanLength(r.tables)))
	r.scores = make([]float64, r.first[len(r.files)])
	r.addWords()
	r.addDefinitions()
	r.sumFiles()
	r.addMeaning(near, weight+lackWeight*r.lack)
	r.addFiles()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r.best(query), nil
}

func (r *ranking) scoresOf(file int) []float64 { return r.scores[r.first[file]:r.first[file+1]] }

// addWords gives BM25, with 1 for the best chunk, and the share of the query that is in a name defined there.
func (r *ranking) addWords() {
	holders := slices.Clone(r.elsewhere)
	for f, table := range r.tables {
		for term, postings := range table.Find(r.q.set) {
			h := found{file: f, term: term, postings: postings}
			for p := range postings.All {
				holders[term]++
				h.count, h.inHead = h.count+p.Count, h.inHead || p.Chunk < headChunks
			}
			r.found = append(r.found, h)
		}
	}
	worth, total := make([]float64, len(holders)), math.SmallestNonzeroFloat32
	for term, n := range holders {
		// A guess at a term is worth little in the whole, however rare it is.
		if worth[term] = Rarity(n, max(n, r.totals.chunks)+1) * r.q.weights[term]; n > 0 && r.q.weights[term] > initialsWeight {
			total += worth[term]
		}
	}
	r.shares = convert.All(worth, func(w float64) float64 { return min(w/total, 1) })
	mean, best := r.totals.mean(r.totals.chunks), 0.0
	for _, h := range r.found {
		scores := r.scoresOf(h.file)
		for p := range h.postings.All {
			scores[p.Chunk] += worth[h.term] * Saturation(p.Count, max(leastLength, float64(r.tables[h.file].Length(p.Chunk))/mean))
			best = max(best, scores[p.Chunk])
		}
	}
	r.lack = r.q.lack(worth, best)
	for i, score := range r.scores {
		if score > 0 {
			r.scores[i] /= best
		}
	}
	for _, h := range r.found {
		for p := range h.postings.All {
			if p.Named {
				r.scoresOf(h.file)[p.Chunk] += nameWeight * r.shares[h.term]
			}
		}
	}
}

// lack compares the best BM25 score with that of a chunk that has each word once.
// A model is heard where words fail, since it is the worse judge where they do not.
func (q *question) lack(worth []float64, best float64) float64 {
	full := math.SmallestNonzeroFloat32
	for term, weight := range q.weights {
		if weight == 1 {
			full += worth[term]
		}
	}
	lack := max(0, 1-best/full)
	return lack * lack
}

// addMeaning gives the chunks nearest to the query up to so much, on a scale
// that ends at the last of them and so suits any model.
func (r *ranking) addMeaning(near []scored, weight float64) {
	floor := 0.0
	if len(near) == nearChunks {
		floor = near[nearChunks-1].score
	}
	for _, n := range near {
		if n.score > floor && n.chunk < r.tables[n.file].Len() {
			trust := math.Sqrt(min(1, float64(r.tables[n.file].Length(n.chunk))/telling))
			r.scoresOf(n.file)[n.chunk] += weight * trust * (n.score - floor) / (near[0].score - floor)
		}
	}
}

func weightOf(modelID string) float64 {
	if name, _, _ := strings.Cut(modelID, "@"); strings.Contains(strings.ReplaceAll(strings.ToLower(name), "encode", ""), "code") {
		return codeModelWeight
	}
	return meaningWeight
}

// addDefinitions favours the definitions of the names in the query.
func (r *ranking) addDefinitions() {
	for _, name := range r.q.names {
		for _, f := range r.defining(name) {
			file, parsed := r.files[f], r.view.Facts(r.files[f].Path)
			gains := map[int]float64{}
			for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
				if d := &parsed.Definitions[i]; d.Name == name {
					at := r.tables[f].At(d.Line)
					gains[at] = max(gains[at], r.q.definitionGain(file, d))
				}
			}
			for at, gain := range gains {
				if at >= 0 {
					r.scoresOf(f)[at] += gain
				}
			}
		}
	}
}

// defining gives the numbers of the files that may define a name, the product's own first.
func (r *ranking) defining(name string) (files []int) {
	// So common a name says little, and would have every one of these files decoded.
	const mostFiles = 100
	for _, file := range r.view.MayDefine(name) {
		if f := r.number(file); f >= 0 {
			files = append(files, f)
		}
	}
	worth := func(f int) float64 {
		if r.q.isQualifiedBy(r.files[f]) {
			return 2
		}
		return r.priors[f]
	}
	slices.SortStableFunc(files, func(a, b int) int { return cmp.Compare(worth(b), worth(a)) })
	return files[:min(len(files), mostFiles)]
}

// isQualifiedBy reports whether the file may be what the query has before its last dot.
func (q *question) isQualifiedBy(file *index.File) bool {
	n := len(q.qualifiers)
	return n > 0 && (file.Mentions(q.qualifiers[n-1]) || classify.Stem(file.Path) == q.qualifiers[n-1])
}

func (q *question) definitionGain(file *index.File, d *facts.Definition) float64 {
	gain := mentionWeight
	if q.isSymbol {
		gain = symbolWeight
	}
	switch n := len(q.qualifiers); {
	case n > 0 && slices.Contains([]string{d.Owner, classify.Stem(file.Path), path.Base(path.Dir(file.Path))}, q.qualifiers[n-1]):
		return gain * 2
	case d.Kind == facts.Field || d.Kind == facts.Method || d.Kind == facts.Constructor:
		return gain / 2
	}
	return gain
}

// scored is a chunk, by its file and its place there.
type scored struct {
	file, chunk int
	score       float64
}

func byScore(a, b scored) int {
	return cmp.Or(cmp.Compare(b.score, a.score), a.file-b.file, a.chunk-b.chunk)
}

// best takes the leading files, weighs in their centrality, and lets each further chunk of a file count for less.
func (r *ranking) best(query Query) []Hit {
	var leaders []scored
	for f, file := range r.files {
		scores := r.scoresOf(f)
		for i := 0; query.exclude != nil && i < len(scores); i++ {
			if scores[i] > 0 && query.exclude(file.Path, r.tables[f].Span(i)) {
				scores[i] = 0
			}
		}
		if len(scores) > 0 && slices.Max(scores) > 0 {
			leaders = append(leaders, scored{file: f, score: slices.Max(scores)})
		}
	}
	var chunks []scored
	for place, leader := range leading(leaders, max(query.Limit, centralFiles)) {
		factor, from := 1.0, len(chunks)
		if place < centralFiles {
			factor += centralityWeight * centrality(r.view, r.files[leader.file])
		}
		for i, score := range r.scoresOf(leader.file) {
			if score > 0 {
				chunks = append(chunks, scored{leader.file, i, score * factor})
			}
		}
		slices.SortFunc(chunks[from:], byScore)
		for i := range chunks[from:] {
			chunks[from+i].score *= math.Pow(furtherFactor, float64(i))
		}
	}
	slices.SortFunc(chunks, byScore)
	var hits []Hit
	for _, c := range chunks[:min(len(chunks), query.Limit)] {
		hit := Hit{Path: r.files[c.file].Path, Span: r.tables[c.file].Span(c.chunk), Score: c.score / chunks[0].score}
		if d := definitionAt(r.view.Facts(hit.Path), hit.Span); d != nil {
			hit.Symbol = d.Qualified()
		}
		hits = append(hits, hit)
	}
	return hits
}
