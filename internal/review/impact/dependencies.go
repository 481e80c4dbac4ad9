package impact

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/dependencies"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// MostImported bounds the changed packages of an ecosystem whose importers are looked up.
const MostImported = 40

// Dependencies is what the change does to the packages of one ecosystem.
type Dependencies struct {
	*dependencies.Report
	Importers []Importers // of the first changes
}

// Importers are the files that use a package, production code first.
type Importers struct {
	Paths   []string
	Guessed bool // by a likeness of names
	AtLeast bool // there were too many files to ask them all
}

// Dependencies compares the changed manifests and lockfiles.
func (im *Impact) Dependencies() []Dependencies {
	if im.dependencies != nil {
		return im.dependencies
	}
	im.dependencies = []Dependencies{}
	var edits []dependencies.Edit
	for _, file := range im.ChangedFiles() {
		edit := dependencies.Edit{Old: file.OldPath, New: file.Path}
		if file.Status == change.Deleted {
			edit.New = ""
		}
		if dependencies.Lists(file.Path) {
			edits = append(edits, edit)
		}
	}
	if len(edits) == 0 {
		return im.dependencies
	}
	for _, report := range dependencies.Compare(treeOf(im.Change.Old), treeOf(im.Change.New), edits) {
		importers := convert.All(report.Changes[:min(len(report.Changes), MostImported)], func(c dependencies.Change) Importers {
			return im.New.importers(report, c)
		})
		im.dependencies = append(im.dependencies, Dependencies{report, importers})
	}
	return im.dependencies
}

func treeOf(snap *snapshot.Snapshot) dependencies.Tree {
	return dependencies.Tree{
		Paths: convert.All(snap.Files(), func(file snapshot.File) string { return file.Path }),
		Text: func(path string) (string, error) {
			content, err := snap.Text(path)
			if errors.Is(err, snapshot.ErrTooLarge) {
				return "", fmt.Errorf("is over %d MiB", snapshot.MaxTextSize>>20)
			} else if err != nil {
				return "", errors.New("cannot be read as text")
			}
			return content, nil
		},
	}
}

func (s *Side) importers(report *dependencies.Report, c dependencies.Change) (found Importers) {
	for _, imports := range c.Imports {
		var files []*index.File
		for _, words := range imports.Words {
			files = append(files, s.MentioningAll(words)...)
		}
		if len(imports.Words) == 0 {
			files = s.Files()
		}
		files = convert.Filter(convert.Unique(files), func(file *index.File) bool {
			return file.Language != nil && file.Language.Family == report.Family && report.Reaches(c, file.Path)
		})
		if len(files) > resolve.MostRead {
			files, found.AtLeast = files[:resolve.MostRead], true
		}
		// Most say so in their first lines, which saves a parse of the rest.
		for i, opening := range s.OpeningImports(files) {
			if path := files[i].Path; !imports.Guessed && s.provides(path, opening, imports) || s.imports(path, imports) {
				found.Paths = append(found.Paths, path)
			}
		}
		found.Guessed = imports.Guessed
	}
	rank := func(path string) float64 { return RoleWeight(path) - float64(convert.Bit(s.File(path).Generated)) }
	slices.SortFunc(found.Paths, func(a, b string) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a, b)) })
	found.Paths = slices.Compact(found.Paths)
	return found
}

func (s *Side) provides(path string, list []facts.Import, imports dependencies.Imports) bool {
	return slices.ContainsFunc(list, func(imp facts.Import) bool {
		return imports.Provides(imp.Module, imp.Name) && (!imports.Guessed || len(s.Graph.Imported(path, imp)) == 0)
	})
}

func (s *Side) imports(path string, imports dependencies.Imports) bool {
	parsed := s.Facts(path)
	if parsed == nil {
		return false
	}
	if s.provides(path, parsed.Imports, imports) {
		return true
	}
	return slices.ContainsFunc(imports.Qualifiers, func(qualifier string) bool {
		// After "use nix::errno", errno:: is not the crate of that name.
		shadows := func(imp facts.Import) bool { return strings.Contains(imp.Module+"::"+imp.Name+"::", "::"+qualifier) }
		return !slices.ContainsFunc(parsed.Imports, shadows) && strings.Contains(s.Text(path, s.Source.File(path).All()), qualifier) &&
			slices.ContainsFunc(s.Code(path), func(line CodeLine) bool { return startsName(line.Text, qualifier) })
	})
}

// startsName reports whether the qualifier stands in the line, other than at the end of a longer name or path.
func startsName(line, qualifier string) bool {
	before, _, found := strings.Cut(line, qualifier)
	before = strings.TrimSuffix(strings.TrimSuffix(before, "::"), `\`)
	return found && (before == "" || !text.IsWordByte(before[len(before)-1]))
}
