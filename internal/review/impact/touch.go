package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/change"
)

// RoleWeight puts production code before what only describes or exercises it.
func RoleWeight(path string) float64 { return roleWeight(path, classify.Test(path)) }

// RoleWeight also knows what the code says of a file's role.
func (s *Side) RoleWeight(path string) float64 { return roleWeight(path, s.IsTestFile(path)) }

func roleWeight(path string, isTest bool) float64 {
	switch {
	case classify.Fixture(path):
		return 0.3
	case classify.Prose(path):
		return 0.45
	case isTest, classify.Example(path):
		return 0.55
	case lang.Detect(path) == nil:
		return 0.75
	}
	return 1
}

func (im *Impact) addSelection(selection project.Selection) {
	file, span := im.add(selection.Path), selection.Span
	file.Weight = 1
	if span.Len() == 0 {
		file.Whole, span = true, im.New.Source.File(file.Path).All()
	}
	file.Lines = facts.Merge(append(file.Lines, span))
	file.Shown = file.Lines
	for line := span.Start; line <= span.End; line++ {
		im.touch(file, line)
	}
}

func (im *Impact) addChange(changed *change.File) {
	file := im.add(changed.Path)
	file.Change, file.MachineWritten = changed, im.machineWritten(changed)
	im.byOldPath[changed.OldPath] = file
	for _, hunk := range changed.Hunks {
		if hunk.NewLines > 0 {
			file.Shown = append(file.Shown, facts.Span{Start: hunk.NewStart, End: hunk.NewStart + hunk.NewLines - 1})
		}
		previous := hunk.NewStart
		for _, line := range hunk.Lines {
			previous = cmp.Or(line.New, previous)
			switch {
			case file.MachineWritten != "":
			case line.Op == change.Add:
				file.Lines = append(file.Lines, facts.At(line.New))
				im.touch(file, line.New)
			case line.Op == change.Remove:
				file.OldLines = append(file.OldLines, facts.At(line.Old))
				im.touchRemoved(file, line, previous)
			}
		}
	}
	file.Lines, file.OldLines = facts.Merge(file.Lines), facts.Merge(file.OldLines)
	im.compareSides(file)
}

// touch notes the definition around a line of the new side.
func (im *Impact) touch(file *File, line int) {
	parsed := im.New.Facts(file.Path)
	content := im.New.Text(file.Path, facts.At(line))
	if i := parsed.UnitAt(line); i >= 0 && strings.TrimSpace(content) != "" {
		im.touchDefinition(file, i, line).mark(content, parsed.Definitions[i].Doc.Contains(line))
	}
}

// touchRemoved notes the definition that lost a line; near is the closest line of the new side.
func (im *Impact) touchRemoved(file *File, line change.Line, near int) {
	parsed, oldFacts := im.New.Facts(file.Path), im.Old.Facts(file.Change.OldPath)
	old := oldFacts.UnitAt(line.Old)
	if old < 0 || parsed == nil || strings.TrimSpace(line.Text) == "" {
		return
	}
	oldDef := &oldFacts.Definitions[old]
	i := parsed.UnitAt(near)
	if i < 0 || parsed.Definitions[i].Qualified() != oldDef.Qualified() {
		if oldDef.Kind == facts.TestCase {
			return // it has no name to be found by
		}
		i = im.Old.Counterpart(resolve.Symbol{Path: file.Change.OldPath, Index: old}, im.New, file.Path)
	}
	if i >= 0 {
		span := parsed.Definitions[i].Span
		im.touchDefinition(file, i, min(max(near, span.Start), span.End)).mark(line.Text, oldDef.Doc.Contains(line.Old))
	}
}

func (im *Impact) touchDefinition(file *File, i, line int) *Definition {
	position, found := slices.BinarySearchFunc(file.Definitions, i, func(d *Definition, i int) int { return d.Symbol.Index - i })
	if !found {
		symbol := resolve.Symbol{Path: file.Path, Index: i}
		file.Definitions = slices.Insert(file.Definitions, position, &Definition{Definition: im.New.Graph.Definition(symbol), File: file, Symbol: symbol})
	}
	def := file.Definitions[position]
	def.Touched = append(def.Touched, line)
	return def
}

func (d *Definition) mark(line string, inDoc bool) {
	if line = strings.TrimSpace(line); !inDoc && !IsBlankOrComment(line) {
		d.CodeChanged = true
		d.ReturnChanged = d.ReturnChanged || strings.HasPrefix(line+" ", "return ")
	}
}

func (im *Impact) add(path string) *File {
	if im.byPath[path] == nil {
		im.byPath[path] = &File{Path: path, Weight: im.New.RoleWeight(path)}
		im.Files = append(im.Files, im.byPath[path])
	}
	return im.byPath[path]
}
