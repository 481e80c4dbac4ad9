package search

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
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
		worth[term] = r.q.weights[term] * Rarity(n, r.totals.files)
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
		whole[h.file] += worth[h.term] * Saturation(h.count, float64(r.tables[h.file].FileLength())/mean)
		if h.inHead {
			head[h.file] += r.shares[h.term]
		}
	}
	return whole, head
}

// mostRankedFiles bounds the files whose chunks are read for the sake of their words.
const mostRankedFiles = 1000

// narrow keeps, of a large corpus, the files that are best as wholes, those
// that define a name of the query, and those with a near chunk, which it renumbers.
func (r *ranking) narrow(near []scored, most int) {
	if len(r.files) <= most {
		return
	}
	whole, holders := r.scoreFiles(r.q.set, func(term int) float64 { return r.q.weights[term] })
	kept := make([]bool, len(r.files))
	for _, file := range slices.Concat(leading(r.promising(whole), most), near) {
		kept[file.file] = true
	}
	for _, name := range r.q.names {
		for _, f := range r.defining(name) {
			kept[f] = true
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
	r.corpus, r.priors, r.elsewhere = narrowed, priors, holders
	for _, count := range r.view.Counts(r.files, r.q.set) {
		r.elsewhere[count.Term]--
	}
}

// promising scores files by their words and paths. The words stand in for those of the best chunk too.
func (r *ranking) promising(whole []float64) (files []scored) {
	r.scale(whole)
	paths := pathMatcher{question: r.q}
	for f, file := range r.files {
		if ofQuery, ofName := paths.match(file.Path); whole[f] > 0 || ofName > 0 {
			files = append(files, scored{file: f, score: ((1+fileWeight)*whole[f] + pathWeight*ofQuery) * r.priors[f]})
		}
	}
	return files
}

const (
	// centralFiles is how many of the leading files have their centrality weighed.
	centralFiles = 20
	// centralNames is how many of a file's definitions stand for it.
	centralNames = 6
	// votingFiles is a sample large enough to tell a hub from a leaf.
	votingFiles = 400
)

// centrality is a file's in-degree in the graph of names, from 0 to 1 on a log
// scale: the other files that mention one of its main definitions. A mention
// of a name that several files define is split between them.
func centrality(view *index.View, file *index.File) float64 {
	names := mainNames(view.Facts(file.Path))
	if len(names) == 0 {
		return 0
	}
	shares := convert.All(names, func(name string) float64 { return 1 / float64(max(1, len(view.MayDefine(name)))) })
	files := view.Files()
	step, degree := 1+len(files)/votingFiles, 0.0
	for f := 0; f < len(files); f += step {
		vote := 0.0
		for i, name := range names {
			if shares[i] > vote && files[f] != file && files[f].Language != nil && files[f].Mentions(name) {
				vote = shares[i]
			}
		}
		degree += vote * float64(step)
	}
	return min(1, math.Log1p(degree)/math.Log1p(float64(len(files))))
}

// mainNames lists the longest exported definitions that are not members.
func mainNames(parsed *facts.File) []string {
	var main []*facts.Definition
	for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
		d := &parsed.Definitions[i]
		if d.Exported && d.Kind != facts.Module && (d.Parent < 0 && d.Owner == "" || d.Parent >= 0 && parsed.Definitions[d.Parent].Kind == facts.Module && d.Kind != facts.Method) {
			main = append(main, d)
		}
	}
	slices.SortStableFunc(main, func(a, b *facts.Definition) int { return b.Span.Len() - a.Span.Len() })
	return convert.All(main[:min(len(main), centralNames)], func(d *facts.Definition) string { return d.Name })
}

// lowerOldVersions lowers api/v1 where there is an api/v2, unless the query names it.
func (r *ranking) lowerOldVersions() {
	newest := map[string]int{}
	for _, file := range r.files {
		for parent, version := range versionFolders(file.Path) {
			newest[parent] = max(newest[parent], version)
		}
	}
	for f := 0; len(newest) > 0 && f < len(r.files); f++ {
		for parent, version := range versionFolders(r.files[f].Path) {
			named := func(w pathWord) bool { return w.text == "v"+strconv.Itoa(version) }
			if version < newest[parent] && !r.q.past && !slices.ContainsFunc(r.q.words, named) {
				r.priors[f] = min(r.priors[f], lesserFactor)
			}
		}
	}
}

// versionFolders yields each folder of a path that is named like v2, as its parent and its number.
func versionFolders(file string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := 0; ; {
			folder, _, isFolder := strings.Cut(file[at:], "/")
			if !isFolder {
				return
			}
			if len(folder) > 1 && folder[0] == 'v' && folder[1] <= '9' {
				if version, err := strconv.Atoi(folder[1:]); err == nil && !yield(file[:at], version) {
					return
				}
			}
			at += len(folder) + 1
		}
	}
}
