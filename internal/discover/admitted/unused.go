package admitted

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
)

// isInternal knows a function that is exported, but not to other projects.
func isInternal(file string, d *facts.Definition) bool {
	return d.Parent < 0 && d.Owner == "" && (d.Kind == facts.Function || path.Ext(file) != ".go") && path.Ext(file) != ".rs" && forOwnUse().MatchString(file) && !classify.Test(file)
}

var forOwnUse = text.Pattern(`(?:^|/)(?:internal/|_[a-z]\w*/|(?:utils?|helpers?|constants)(?:/[\w/-]+)?\.[jt]s$)`)

var (
	// handsOn knows the start of a definition that is a value, and goes by whatever name its receiver gives it.
	handsOn   = text.Pattern(`\bexport default\b|\bexports\b[\w.]* *=|(?:[=(,:]|\breturn) *(?:async +)?(?:function\b|class )`)
	exportAll = text.Pattern(`export \*(?: as \w+)? from ['"][^'"]*?([\w-]+)(?:\.[cm]?[jt]s)?['"]`)
)

// isOffered knows a definition of JavaScript or TypeScript that other code can use without its name standing in the project.
func (p Project) isOffered(s *source, d *facts.Definition) bool {
	if !text.IsListed(path.Ext(s.path), " .js .jsx .mjs .cjs .ts .tsx .mts .cts ") {
		return false
	}
	line := s.lines[d.Line-1]
	before, _, _ := strings.Cut(line, d.Name)
	if handsOn().MatchString(before) || strings.Contains(path.Base(s.path), ".d.") && (text.Indentation(line) > 0 || d.Exported) {
		return true
	}
	return d.Exported && slices.ContainsFunc(p.View.Files(), func(file *index.File) bool {
		if classify.Stem(file.Path) != "index" {
			return false
		}
		content, _ := p.View.Snapshot().Text(file.Path)
		return slices.ContainsFunc(exportAll().FindAllStringSubmatch(content, -1), func(m []string) bool {
			return m[1] == classify.Stem(s.path) || m[1] == path.Base(path.Dir(s.path))
		})
	})
}

// isOutOfReach reports whether only code that names a private definition can use it, so that no history has to show that it had a use.
// In other languages a framework or a base class may call it.
func (s *source) isOutOfReach(d *facts.Definition) bool {
	from := max(d.Span.Start-2, 0)
	if excused().MatchString(strings.Join(s.lines[from:d.Line], "\n")) || d.Name[0] == '_' || d.Name == "main" || d.Name == "init" {
		return false
	}
	if isInternal(s.path, d) {
		return true
	}
	switch path.Ext(s.path) {
	case ".go":
		return d.Kind == facts.Function
	case ".java", ".kt", ".cs", ".php", ".ts", ".swift":
		// Tests and serializers read fields by reflection.
		return text.HasIdentifier(s.lines[d.Line-1], "private") && (d.Kind.Callable() || d.Name == strings.ToUpper(d.Name)) && (d.Parent == 0 || !classify.Test(s.path))
	}
	return false
}

// excused knows an annotation, a directive to a linter, and the methods that serialization calls.
var excused = text.Pattern(`(?m)^\s*(?:@|#?\[)|(?i:unused|nolint|linkname|export )|\b(?:read|write)(?:Object|Resolve|Replace)`)

func unusedFlaw(l leftover, proof string) flaw {
	return flaw{
		category: UnusedCode, subject: path.Base(l.path) + " " + l.name, path: l.path, line: l.line, proof: "is the only place that names it" + proof,
		summary: fmt.Sprintf("The %s %s in %s is not used", l.unused.Kind, l.unused.Qualified(), l.path),
	}
}

// unusedImports reads the languages in which importing a name does nothing else.
func (s *source) unusedImports(parsed *facts.File) (found []flaw) {
	if extension := path.Ext(s.path); extension != ".java" && extension != ".php" {
		return nil
	}
	for _, imported := range parsed.Imports {
		name := cmp.Or(imported.Alias, imported.Name)
		if name == "" || name == facts.Wildcard || imported.Span.Start < 1 || imported.Span.End > len(s.lines) {
			continue
		}
		line := s.lines[imported.Span.Start-1]
		if rest := s.content[:s.starts[imported.Span.Start-1]] + s.content[s.starts[imported.Span.End-1]+len(s.lines[imported.Span.End-1]):]; text.HasAnyPrefix(line, "import ", "use ") && strings.HasSuffix(strings.TrimSpace(line), name+";") && !text.HasIdentifier(rest, name) {
			found = append(found, flaw{
				category: UnusedCode, subject: "imports", summary: fmt.Sprintf("%s imports %s, and does not use it", path.Base(s.path), name),
				path: s.path, line: imported.Span.Start, proof: "imports " + name + ", which the file does not name again", doubt: 0.01,
			})
		}
	}
	return found
}
