package graph

import (
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

// Library gives the top-level module outside the project that a reference leads into, or "".
func (g *Graph) Library(path string, refIndex int) string {
	f, r := g.reference(path, refIndex)
	if r == nil {
		return ""
	}
	found := g.eval(thunk{file: f, id: r.Target})
	if len(found) != 1 || found[0].kind != externalKind {
		return ""
	}
	module, _, _ := strings.Cut(found[0].name, ".")
	return module
}

// Imported lists the project's files that one of a file's imports leads to.
func (g *Graph) Imported(path string, imp lang.Import) []string {
	if f := g.file(path); f != nil {
		return f.layout.imported(f, imp)
	}
	return nil
}
