package search

import (
	"math"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
)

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
	shares := make([]float64, len(names))
	for i, name := range names {
		shares[i] = 1 / float64(max(1, len(view.Defining(name))))
	}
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
func mainNames(parsed *facts.File) (names []string) {
	var main []*facts.Definition
	for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
		d := &parsed.Definitions[i]
		if d.Exported && d.Kind != facts.Module && (d.Parent < 0 && d.Owner == "" || d.Parent >= 0 && parsed.Definitions[d.Parent].Kind == facts.Module && d.Kind != facts.Method) {
			main = append(main, d)
		}
	}
	slices.SortStableFunc(main, func(a, b *facts.Definition) int { return b.Span.Len() - a.Span.Len() })
	for _, d := range main[:min(len(main), centralNames)] {
		names = append(names, d.Name)
	}
	return names
}
