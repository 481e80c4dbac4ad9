package snapshot

import (
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
)

// Vendored reports whether a path, which need not exist, lies in a copy of another project's code.
func (s *Snapshot) Vendored(path string) bool {
	if !classify.Vendored(path) {
		return false
	}
	s.findOwn.Do(func() {
		s.own = classify.FindOwnFolders(convert.All(s.files, func(file File) string { return file.Path }))
	})
	return s.own.Vendored(path)
}
