// Package search takes an index and a query or a snippet of code. It gives the chunks that best match the query,
// or the code that is most like the snippet, ranked by statistics of that snapshot alone.
package search

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/skim"
	"github.com/dossier/dossier/internal/sys/git"
)

// Searcher searches one view. It is safe for concurrent use.
type Searcher struct {
	view      *index.View
	repo      *git.Repo
	mostLocal int // chunks whose vectors are kept here although there is a Qdrant server

	mu        sync.Mutex
	usesModel bool
	vectors   *vectors
	notes     []string
}

// New searches by words alone. It is cheap: records are read when a question needs them.
func New(view *index.View) *Searcher { return &Searcher{view: view} }

// corpus is the files that one question searches, in the order of their paths.
type corpus struct {
	view  *index.View
	files []*index.File
}

func (s *Searcher) corpus(keep func(*index.File) bool) *corpus {
	return &corpus{s.view, slices.DeleteFunc(slices.Clone(s.view.Files()), func(file *index.File) bool { return !keep(file) })}
}

func (c *corpus) table(f int) chunk.Table { return c.view.Chunks(c.files[f : f+1])[0] }

// number is the file's place in the corpus, or -1.
func (c *corpus) number(file *index.File) int {
	if f, ok := slices.BinarySearchFunc(c.files, file, func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) }); ok {
		return f
	}
	return -1
}

// totals counts what some files have.
type totals struct{ files, chunks, terms int }

// totalsOf leaves out the chunks, which only a parse could count.
func totalsOf(files []*index.File) totals {
	t := totals{files: len(files)}
	for _, file := range files {
		t.terms += file.Length()
	}
	return t
}

// MeanLength is that of the chunks of some files, in terms.
func MeanLength(tables []chunk.Table) float64 {
	var t totals
	for _, table := range tables {
		t.chunks, t.terms = t.chunks+table.Len(), t.terms+table.FileLength()
	}
	return t.mean(t.chunks)
}

// mean is the number of terms, divided among so many documents.
func (t totals) mean(documents int) float64 { return float64(t.terms+1) / float64(max(documents, 1)) }

// scoreFiles gives each file's BM25 score as one text, and how many files have each term.
func (c *corpus) scoreFiles(set *chunk.TermSet, weight func(term int) float64) (scores []float64, holders []int) {
	mean := totalsOf(c.files).mean(len(c.files))
	lengths := convert.All(c.files, func(file *index.File) float64 { return float64(file.Length()) / mean })
	scores = make([]float64, len(c.files))
	c.view.EachHash(c.files, skim.Terms, set.Terms, func(counts []index.Count) {
		worth := weight(len(holders)) * Rarity(len(counts), len(c.files))
		for _, count := range counts {
			scores[count.File] += worth * Saturation(int(count.Times), lengths[count.File])
		}
		holders = append(holders, len(counts))
	})
	return scores, holders
}

// Rarity is BM25's inverse document frequency.
func Rarity(holders, documents int) float64 {
	return math.Log(1 + (float64(documents-holders)+0.5)/(float64(holders)+0.5))
}

// Saturation is BM25's weight for a term's count in a document of a length relative to the mean.
func Saturation(count int, relativeLength float64) float64 {
	const k1, b = 1.2, 0.75
	return float64(count) * (k1 + 1) / (float64(count) + k1*(1-b+b*relativeLength))
}

// FileScores gives the BM25 scores of the thousand files that share the most identifiers, or parts of them, with text.
func (s *Searcher) FileScores(text string) map[string]float64 {
	set := chunk.NewTermSet(slices.Collect(chunk.Terms(text)))
	c := &corpus{s.view, s.view.Files()}
	whole, _ := c.scoreFiles(set, func(int) float64 { return 1 })
	var files []scored
	for f, score := range whole {
		if score > 0 {
			files = append(files, scored{file: f, score: score})
		}
	}
	files = leading(files, mostRankedFiles)
	scores := make(map[string]float64, len(files))
	for _, file := range files {
		scores[c.files[file.file].Path] = file.score
	}
	return scores
}
