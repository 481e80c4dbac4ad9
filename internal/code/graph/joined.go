package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Joined tells whether either of two files imports the other, uses it through
// a re-export, or shares a package with it and so needs no import.
func Joined(view *index.View) func(a, b string) bool {
	g := New(view)
	used := map[string]map[string]bool{}
	uses := func(from, to string) bool {
		if used[from] == nil && view.Facts(from) != nil && view.Facts(to) != nil {
			used[from] = map[string]bool{}
			for _, use := range g.Uses(from, facts.Span{Start: 1, End: view.File(from).Lines}) {
				used[from][use.Target.Path] = used[from][use.Target.Path] || use.Certainty == resolve.Resolved
			}
		}
		return used[from][to]
	}
	return func(a, b string) bool {
		return lang.SharePackage(a, b) || slices.Contains(g.Imports(a), b) || slices.Contains(g.Imports(b), a) || uses(a, b) || uses(b, a)
	}
}
