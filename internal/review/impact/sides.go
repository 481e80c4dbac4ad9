package impact

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// compareSides finds what became of each definition whose lines were removed, and what each touched one was.
func (im *Impact) compareSides(file *File) {
	oldPath := file.Change.OldPath
	parsed, oldFacts := im.New.Facts(file.Path), im.Old.Facts(oldPath)
	// A file that is no longer indexed may still have all its definitions.
	if oldFacts == nil || file.MachineWritten != "" || im.New.whySkipped(file.Path) != "" {
		return
	}
	source, oldSource := im.New.Source.File(file.Path), im.Old.Source.File(oldPath)
	for _, def := range file.Definitions {
		if old := im.New.Counterpart(def.Symbol, im.Old, oldPath); old >= 0 {
			def.Old, def.OldSymbol = &oldFacts.Definitions[old], resolve.Symbol{Path: oldPath, Index: old}
			def.SignatureChanged = def.Kind != facts.TestCase && source.Signature(def.Definition) != oldSource.Signature(def.Old)
			def.MarksChanged = source.Marks(def.Definition) != oldSource.Marks(def.Old)
		}
	}
	for i, old := range oldFacts.Definitions {
		if old.Kind == facts.TestCase || !file.OldLines.Covers(old.Line) {
			continue
		}
		symbol := resolve.Symbol{Path: oldPath, Index: i}
		if now := im.Old.Counterpart(symbol, im.New, file.Path); now < 0 || oldFacts.StandsAlone(i) && !parsed.StandsAlone(now) {
			file.Removed = append(file.Removed, symbol)
		}
	}
}

// Counterpart finds a definition of this side in a file of the other, or gives -1.
// Of overloads it prefers the same signature, then the nearest line.
func (s *Side) Counterpart(symbol resolve.Symbol, side *Side, path string) int {
	parsed, other := s.Facts(symbol.Path), side.Facts(path)
	if other == nil {
		return -1
	}
	def := &parsed.Definitions[symbol.Index]
	var namesakes []int
	for _, j := range other.DefinitionsNamed(def.Name) {
		if o := &other.Definitions[j]; o.Owner == def.Owner && parentName(other, o) == parentName(parsed, def) && isBlock(o) == isBlock(def) {
			namesakes = append(namesakes, j)
		}
	}
	if len(namesakes) == 0 {
		return -1
	}
	distance := func(j int) int {
		o := &other.Definitions[j]
		d := max(o.Line-def.Line, def.Line-o.Line)
		if def.Kind != facts.TestCase && side.Source.File(path).Signature(o) != s.Source.File(symbol.Path).Signature(def) {
			d += 1 << 20
		}
		return d
	}
	return slices.MinFunc(namesakes, func(a, b int) int { return distance(a) - distance(b) })
}

// isBlock reports whether a definition only adds members to the type whose name it has.
func isBlock(def *facts.Definition) bool { return def.Kind == facts.Module && def.Receiver != 0 }

func parentName(parsed *facts.File, def *facts.Definition) string {
	if def.Parent < 0 {
		return ""
	}
	return parsed.Definitions[def.Parent].Name
}

// SymbolNow finds a definition of the old side on the new one.
func (im *Impact) SymbolNow(old resolve.Symbol) (resolve.Symbol, bool) {
	path := old.Path
	if im.New.File(path) == im.Old.File(path) {
		return old, true
	}
	if file := im.OldFile(path); file != nil {
		path = file.Path
	}
	i := im.Old.Counterpart(old, im.New, path)
	return resolve.Symbol{Path: path, Index: i}, i >= 0
}
