package graph

import "github.com/dossier/dossier/internal/code/lang"

// Receiver gives the file that defines what a member is selected from: where
// the member would belong, if it is missing.
func (g *Graph) Receiver(path string, refIndex int) (string, bool) {
	f, r := g.reference(path, refIndex)
	if r == nil || f.Exprs[r.Target].Op != lang.OpMember {
		return "", false
	}
	for _, receiver := range g.read(thunk{file: f, id: f.Exprs[r.Target].A}) {
		if home := receiver.def.file; home != nil && !home.isPrelude {
			return home.path, true
		}
	}
	return "", false
}
