package search

import (
	"slices"

	"github.com/dossier/dossier/internal/code/index"
)

// mostRankedFiles bounds the files whose chunks are read for the sake of their words.
const mostRankedFiles = 1000

// narrow keeps, of a large corpus, the files that are best as wholes, those
// that define a name of the query, and those with a near chunk, which it renumbers.
func (r *ranking) narrow(near []scored, most int) {
	if len(r.files) <= most {
		return
	}
	counts := r.view.Counts(r.files, r.q.set)
	kept := make([]bool, len(r.files))
	for _, file := range slices.Concat(leading(r.promising(counts), most), near) {
		kept[file.file] = true
	}
	for _, name := range r.q.names {
		for _, f := range r.defining(name) {
			kept[f] = true
		}
	}
	for _, count := range counts {
		if !kept[count.File] {
			r.elsewhere[count.Term]++
		}
	}
	narrowed, numbers := &corpus{view: r.view}, make([]int, len(r.files))
	var priors []float64
	for f, file := range r.files {
		if kept[f] {
			numbers[f], narrowed.files, priors = len(priors), append(narrowed.files, file), append(priors, r.priors[f])
		}
	}
	for i := range near {
		near[i].file = numbers[near[i].file]
	}
	r.corpus, r.priors = narrowed, priors
}

// promising scores files by their words and paths. The words stand in for those of the best chunk too.
func (r *ranking) promising(counts []index.Count) (files []scored) {
	whole := r.scoreFiles(counts, r.worthInFiles(holdersOf(counts, len(r.q.set.Terms))))
	r.scale(whole)
	paths := pathMatcher{question: r.q}
	for f, file := range r.files {
		if ofQuery, ofName := paths.match(file.Path); whole[f] > 0 || ofName > 0 {
			files = append(files, scored{file: f, score: ((1+fileWeight)*whole[f] + pathWeight*ofQuery) * r.priors[f]})
		}
	}
	return files
}
