package search

import (
	"math"
	"slices"

	"github.com/dossier/dossier/internal/code/chunk"
)

// headChunks is how many chunks open a file, where its comment says what it is for.
const headChunks = 2

func (r *ranking) sumFiles() {
	r.sums = make([]float64, len(r.files))
	for f := range r.files {
		for _, score := range r.scoresOf(f) {
			r.sums[f] += score
		}
	}
}

// addFiles adds what each chunk's file says: by all its chunks, as one text, by its opening and by its path.
func (r *ranking) addFiles() {
	whole, head := r.asWholes()
	r.scale(r.sums)
	r.scale(whole)
	paths := pathMatcher{question: r.q}
	for f, file := range r.files {
		scores := r.scoresOf(f)
		ofQuery, ofName := paths.match(file.Path)
		if len(scores) == 0 {
			continue
		}
		if ofName > 0 && slices.Max(scores) == 0 {
			scores[0] = math.SmallestNonzeroFloat32 // found by its name alone
		}
		gain := sumWeight*math.Sqrt(r.sums[f]) + fileWeight*whole[f] + headWeight*head[f] + pathWeight*ofQuery + fileNameWeight*ofName*ofName
		for i, score := range scores {
			if score == 0 {
				continue
			}
			if r.tables[f].Kind(i) == chunk.Imports {
				score *= importsFactor
			}
			scores[i] = (score + gain) * r.priors[f]
		}
	}
}

// scale gives 1 to the best file, going by its prior too, and to any above it.
func (r *ranking) scale(byFile []float64) {
	most := math.SmallestNonzeroFloat64
	for f, value := range byFile {
		most = max(most, value*r.priors[f])
	}
	for f, value := range byFile {
		byFile[f] = min(1, value/most)
	}
}

func (r *ranking) worthInFiles(holders []int) []float64 {
	worth := make([]float64, len(holders))
	for term, n := range holders {
		worth[term] = r.q.weights[term] * rarity(n, r.totals.files)
	}
	return worth
}

// asWholes gives each file's BM25 score as one text, and the share of the query that is in its opening.
func (r *ranking) asWholes() (whole, head []float64) {
	holders := slices.Clone(r.elsewhere)
	for _, h := range r.found {
		holders[h.term]++
	}
	worth := r.worthInFiles(holders)
	whole, head = make([]float64, len(r.files)), make([]float64, len(r.files))
	mean := r.totals.mean(r.totals.files)
	for _, h := range r.found {
		whole[h.file] += worth[h.term] * saturation(h.count, float64(r.tables[h.file].FileLength())/mean)
		if h.inHead {
			head[h.file] += r.shares[h.term]
		}
	}
	return whole, head
}
