package c

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// maxIncluded bounds the headers that are followed from one file.
const maxIncluded = 2000

// includes finds headers without the build's search path, by the ends of their paths.
type includes struct {
	byBase   map[string][]string
	direct   resolve.Memo[string, []string]
	closures resolve.Memo[*resolve.File, map[string]bool]
}

func isSourceFile(file string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".cu"}, strings.ToLower(path.Ext(file)))
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	name, angled := strings.Trim(imp.Module, "<>"), strings.HasPrefix(imp.Module, "<")
	if beside := path.Join(from.Folder(), name); !angled && l.Source.Has(beside) {
		return []string{beside}
	}
	if l.byBase == nil {
		l.byBase = map[string][]string{}
		for _, entry := range l.Source.Files() {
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
		score := 4*resolve.SharedFolders(from.Path, candidate) + 2*convert.Bit(!classify.Test(candidate)) + convert.Bit(root == "" || path.Base(root) == "include")
		if score > best {
			nearest, best = nil, score
		}
		if score == best {
			nearest = append(nearest, candidate)
		}
	}
	return nearest
}

// seenFrom is the set of a file and all that it includes, directly or not.
func (l *layout) seenFrom(f *resolve.File) map[string]bool {
	return l.closures.Get(f, func() map[string]bool {
		seen, queue := map[string]bool{f.Path: true}, []string{f.Path}
		for i := 0; i < len(queue) && len(queue) < maxIncluded; i++ {
			for _, header := range l.direct.Get(queue[i], func() []string { return l.Files.Imports(queue[i]) }) {
				if !seen[header] {
					seen[header], queue = true, append(queue, header)
				}
			}
		}
		return seen
	})
}

// seenWith gives those of the files that f sees which may hold a word.
func (l *layout) seenWith(f *resolve.File, word string) iter.Seq[*resolve.File] {
	return l.Files.Parsed(f.Family, word, func(path string) bool { return l.seenFrom(f)[path] })
}

// Reach keeps what a source file does not share to that file and the few that include it.
func (l *layout) Reach(d resolve.Def) func(string) bool {
	if !isSourceFile(d.File.Path) || l.isShared(d) {
		return nil
	}
	includers := l.Files.Mentioning(classify.Stem(d.File.Path))
	return func(path string) bool {
		if path == d.File.Path || !isSourceFile(path) && l.seenFrom(d.File)[path] {
			return true
		}
		return slices.ContainsFunc(includers, func(includer resolve.Entry) bool { return includer.Path == path }) && l.Files.File(path) != nil && l.seenFrom(l.Files.File(path))[d.File.Path]
	}
}

// isShared reports whether other files can name a definition of a source file: through the linker, a base, or as an opaque type.
func (l *layout) isShared(d resolve.Def) bool {
	definition := d.Get()
	parent, nested := d.Parent()
	switch {
	case definition.Receiver != 0, definition.Kind == facts.Method && nested && len(parent.Get().Bases) > 0:
		return true
	case definition.Kind == facts.Macro || nested && parent.Get().Kind != facts.Module:
		return false
	}
	return definition.Exported
}

// NowFromLibrary holds if the file includes a library's header, directly or not, that it did not before;
// or if the name was taken for that of a header which the file never saw.
func (l *layout) NowFromLibrary(f *resolve.File, r *facts.Reference, before *resolve.File, _ []string) bool {
	var had map[string]bool
	if before != nil && before.Language.Family == f.Language.Family {
		old := before.Layout.(*layout)
		isSeen := func(d resolve.Def) bool {
			return d.IsMember() && !f.IsBare(r) || isSourceFile(d.File.Path) || old.seenFrom(before)[d.File.Path]
		}
		if meant := before.Meant(f, r); len(meant) > 0 && !slices.ContainsFunc(meant, isSeen) {
			return true
		}
		had = old.includedBy(before)
	}
	for header, outside := range l.includedBy(f) {
		if wasOutside, known := had[header]; outside && (!known || !wasOutside && l.FromLibrary(f, facts.Import{Module: header})) {
			return true
		}
	}
	return false
}

// FromLibrary holds for a header that the build makes from a template, and for one in angle brackets of which no folder is left.
func (l *layout) FromLibrary(f *resolve.File, imp facts.Import) bool {
	name := strings.Trim(imp.Module, "<>")
	folder, _, nested := strings.Cut(name, "/")
	isTemplate := func(file snapshot.File) bool { return strings.HasPrefix(path.Base(file.Path), path.Base(name)+".") }
	inFolder := func(entry resolve.Entry) bool {
		return entry.In(f.Family) && strings.Contains("/"+entry.Path, "/"+folder+"/")
	}
	return name != imp.Module && (!nested || !slices.ContainsFunc(l.Source.Files(), inFolder)) || slices.ContainsFunc(l.Source.Snapshot().Files(), isTemplate)
}

// includedBy gives each header that a file sees, as it is written, and whether it is a library's.
func (l *layout) includedBy(f *resolve.File) map[string]bool {
	headers := map[string]bool{}
	for seen := range l.seenFrom(f) {
		if includer := l.Files.File(seen); includer != nil {
			for _, imp := range includer.Imports {
				name := strings.Trim(imp.Module, "<>")
				standard := path.Ext(name) == "" || isSystemHeader(name) || builtins.Has(parse.StandardModule, name) || strings.HasPrefix(name, "sys/")
				headers[imp.Module] = headers[imp.Module] || !standard && len(l.Imported(includer, imp)) == 0
			}
		}
	}
	return headers
}
