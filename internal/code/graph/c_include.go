package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

// maxIncluded bounds the headers that are followed from one file.
const maxIncluded = 2000

// includes finds headers without the build's search path, by the ends of their paths.
type includes struct {
	byBase   map[string][]string
	direct   map[string][]string
	closures map[*file]map[string]bool
}

func isCSource(file string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".cu"}, strings.ToLower(path.Ext(file)))
}

func (l *cLayout) imported(from *file, imp lang.Import) []string {
	name, angled := strings.Trim(imp.Module, "<>"), strings.HasPrefix(imp.Module, "<")
	if beside := path.Join(from.folder(), name); !angled && l.view.File(beside) != nil {
		return []string{beside}
	}
	if l.byBase == nil {
		l.byBase = map[string][]string{}
		for _, entry := range l.view.Files() {
			l.byBase[path.Base(entry.Path)] = append(l.byBase[path.Base(entry.Path)], entry.Path)
		}
	}
	tail := "/" + strings.TrimLeft(path.Clean(name), "./")
	var nearest []string
	best := -1
	for _, candidate := range l.byBase[path.Base(name)] {
		root, ok := strings.CutSuffix("/"+candidate, tail)
		// <time.h> is the system's, although some folder has a time.h.
		if !ok || angled && !strings.Contains(name, "/") && (path.Ext(name) == "" || isSystemHeader(name) && path.Base(root) != "include") {
			continue
		}
		score := 4*sharedFolders(from.path, candidate) + 2*bit(!classify.Test(candidate)) + bit(root == "" || path.Base(root) == "include")
		if score > best {
			nearest, best = nil, score
		}
		if score == best {
			nearest = append(nearest, candidate)
		}
	}
	return nearest
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// seenFrom is the set of a file and all that it includes, directly or not.
func (l *cLayout) seenFrom(f *file) map[string]bool {
	if seen, ok := l.closures[f]; ok {
		return seen
	}
	seen, queue := map[string]bool{f.path: true}, []string{f.path}
	for i := 0; i < len(queue) && len(queue) < maxIncluded; i++ {
		headers, ok := l.direct[queue[i]]
		if !ok {
			headers = l.Imports(queue[i])
			l.direct[queue[i]] = headers
		}
		for _, header := range headers {
			if !seen[header] {
				seen[header], queue = true, append(queue, header)
			}
		}
	}
	l.closures[f] = seen
	return seen
}

// reach keeps what a source file does not share to that file and the few that include it.
func (l *cLayout) reach(d def) func(string) bool {
	if !isCSource(d.file.path) || l.isShared(d) {
		return nil
	}
	includers := l.filesMentioning(classify.Stem(d.file.path))
	return func(path string) bool {
		if path == d.file.path || !isCSource(path) && l.seenFrom(d.file)[path] {
			return true
		}
		return slices.Contains(includers, l.view.File(path)) && l.file(path) != nil && l.seenFrom(l.file(path))[d.file.path]
	}
}

// isShared reports whether other files can name a definition of a source file: through the linker, a base, or as an opaque type.
func (l *cLayout) isShared(d def) bool {
	definition := d.get()
	parent, nested := d.parent()
	switch {
	case definition.Receiver != 0, definition.Kind == lang.Method && nested && len(parent.get().Bases) > 0:
		return true
	case definition.Kind == lang.Macro || nested && parent.get().Kind != lang.Module:
		return false
	}
	return definition.Exported
}

// GainsLibrary reports whether a C or C++ file includes a library's header, directly or not, that it
// did not include in an older graph. A name that the project has stopped defining may then be the library's.
func (g *Graph) GainsLibrary(path string, old *Graph, oldPath string) bool {
	before := old.includedBy(oldPath)
	for header, outside := range g.includedBy(path) {
		if _, known := before[header]; outside && !known {
			return true
		}
	}
	return false
}

// includedBy gives each header that a file sees, as it is written, and whether it is a library's.
func (g *Graph) includedBy(source string) map[string]bool {
	f := g.file(source)
	if f == nil {
		return nil
	}
	l, ok := f.layout.(*cLayout)
	if !ok {
		return nil
	}
	headers := map[string]bool{}
	for seen := range l.seenFrom(f) {
		if includer := g.file(seen); includer != nil {
			for _, imp := range includer.Imports {
				name := strings.Trim(imp.Module, "<>")
				standard := path.Ext(name) == "" || isSystemHeader(name) || strings.HasPrefix(name, "sys/")
				headers[name] = headers[name] || !standard && len(l.imported(includer, imp)) == 0
			}
		}
	}
	return headers
}
