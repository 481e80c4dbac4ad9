package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Bounds on the search for the product's use of a file in a folder of tests.
const mostUsersTried, mostNamesTried, mostNeighbours = 8, 20, 30

// IsTest reports whether the line is in a file of tests, or in a test that lives in the file that it tests.
func (s *Side) IsTest(path string, line int) bool {
	if s.IsTestFile(path) {
		return true
	}
	parsed := s.Facts(path)
	return parsed != nil && parsed.InTest(line)
}

// IsTestFile is [classify.Test], corrected by what the code says: a module may be
// compiled for tests alone, and a folder named test may hold part of the product.
func (s *Side) IsTestFile(file string) bool {
	return remembered(s.testFiles, file, func(file string) bool {
		if folder := classify.DoubtfulTestFolder(file); folder != "" {
			return !s.isProduct(file, folder, map[string]bool{})
		}
		return classify.Test(file) || s.isTestModule(file)
	})
}

// isTestModule follows the declarations of a module upwards, to one that holds only for tests.
func (s *Side) isTestModule(file string) bool {
	conventions := lang.ConventionsOf(file)
	if !conventions.DeclaresModules {
		return false
	}
	s.testFiles[file] = false // modules may declare one another
	if parsed := s.Facts(file); parsed != nil && parsed.TestOnly {
		return true
	}
	name, folder := classify.Stem(file), path.Dir(file)
	if slices.Contains(conventions.FolderFiles, name) {
		name, folder = path.Base(folder), path.Dir(folder)
	}
	declared := false
	for _, parent := range s.Mentioning(name) {
		if parent.Language == nil || !strings.HasPrefix(folder+"/", strings.TrimPrefix(path.Dir(parent.Path)+"/", "./")) || s.Facts(parent.Path) == nil {
			continue
		}
		for _, imported := range s.Facts(parent.Path).Imports {
			if imported.Flags&facts.Submodule == 0 || !slices.Contains(s.Graph.Imported(parent.Path, imported), file) {
				continue
			}
			if declared = true; imported.Flags&facts.ForTests == 0 && !s.IsTest(parent.Path, imported.Span.Start) {
				return false
			}
		}
	}
	return declared
}

// isProduct reports whether a file in a folder of that name has no tests, and the product uses it, perhaps by way of its neighbours.
func (s *Side) isProduct(file, folder string, tried map[string]bool) bool {
	parsed := s.Facts(file)
	if parsed == nil || tried[file] || len(tried) >= mostUsersTried || slices.ContainsFunc(parsed.Definitions, isTestCase) {
		return false
	}
	tried[file] = true
	names := namesOf(file, parsed)
	mayUse := func(user *index.File) bool {
		return user.Language != nil && user.Language.Family == s.File(file).Language.Family && slices.ContainsFunc(names, user.Mentions)
	}
	left := mostUsersTried
	for _, user := range s.productNaming(path.Base(folder)) {
		if left > 0 && mayUse(user) && !s.IsTestFile(user.Path) {
			if left--; s.usesOutsideTests(user.Path, file, names) {
				return true
			}
		}
	}
	neighbours := s.Snapshot().Under(folder)
	return len(neighbours) <= mostNeighbours && slices.ContainsFunc(neighbours, func(entry snapshot.File) bool {
		user := s.File(entry.Path)
		return user != nil && !tried[user.Path] && classify.DoubtfulTestFolder(user.Path) != "" && mayUse(user) &&
			s.usesOutsideTests(user.Path, file, names) && s.isProduct(user.Path, folder, tried)
	})
}

// productNaming lists the product's files that hold a folder's name, as any must that reaches into it.
func (s *Side) productNaming(folder string) []*index.File {
	return remembered(s.naming, folder, func(name string) []*index.File {
		files := convert.Unique(slices.Concat(s.Mentioning(name), s.Mentioning(strings.ToUpper(name[:1])+name[1:])))
		return convert.Filter(files, func(file *index.File) bool {
			return file.Language != nil && !classify.Test(file.Path) && !classify.Example(file.Path) && !classify.Tooling(file.Path)
		})
	})
}

func isTestCase(def facts.Definition) bool {
	return def.Kind == facts.TestCase || def.Is(facts.Test) || def.Kind.Callable() && strings.HasPrefix(def.Name, "test_")
}

// namesOf lists names by which others may reach a file.
func namesOf(file string, parsed *facts.File) []string {
	names := []string{classify.Stem(file)}
	for _, def := range parsed.Definitions {
		if def.Owner == "" && def.Kind != facts.Module && len(names) < mostNamesTried && (def.Parent < 0 || parsed.Definitions[def.Parent].Kind == facts.Module) {
			names = append(names, def.Name)
		}
	}
	return names
}

func (s *Side) usesOutsideTests(user, file string, names []string) bool {
	parsed := s.Facts(user)
	if parsed == nil {
		return false
	}
	for _, r := range parsed.References {
		if slices.Contains(names, r.Name) && !parsed.InTest(r.Line) {
			for _, use := range s.Graph.Uses(user, facts.At(r.Line)) {
				if use.Target.Path == file && use.Certainty == resolve.Resolved {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(parsed.Imports, func(imported facts.Import) bool {
		return imported.Flags&facts.ForTests == 0 && !parsed.InTest(imported.Span.Start) && slices.Equal(s.Graph.Imported(user, imported), []string{file})
	})
}
