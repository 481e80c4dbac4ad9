package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/change"
)

// A focusFile is a changed or named file.
type focusFile struct {
	path     string
	change   *change.File // nil for a named file
	whole    bool         // named without a range
	lines    []facts.Span // added or named, in order
	oldLines []facts.Span // removed, on the old side
	shown    []facts.Span // what the diff or the selection shows of it
	machine  string       // why nobody wrote it, if so: it then takes one line
	weight   float64      // how much its part of the change matters
	defs     []*focusDef
	removed  []resolve.Symbol // in the old graph: definitions that the file no longer has
}

// A focusDef is a definition that the change touches, or that a selection covers.
type focusDef struct {
	*facts.Definition
	file      *focusFile
	symbol    resolve.Symbol
	old       *facts.Definition // nil if it is new or only named
	oldSymbol resolve.Symbol
	touched   []int // its changed lines; for a removal, the line next to it
	code      bool  // more than comments changed
	// signature and returns say that callers may notice the change.
	signature, returns bool
	trials             []trial // nil until they are asked for
}

func (g *gatherer) findFocus() {
	changed := g.ChangedFiles()
	for i := range changed {
		g.focusOnChange(&changed[i])
	}
	for _, selection := range g.Named {
		g.focusOnSelection(selection)
	}
}

func (g *gatherer) focusFile(path string) *focusFile {
	if g.byPath[path] == nil {
		g.byPath[path] = &focusFile{path: path, weight: roleWeight(path)}
		g.files = append(g.files, g.byPath[path])
	}
	return g.byPath[path]
}

// roleWeight puts production code before what only describes or exercises it.
func roleWeight(path string) float64 {
	switch {
	case classify.Fixture(path):
		return 0.3
	case classify.Prose(path):
		return 0.45
	case classify.Test(path), classify.Example(path):
		return 0.55
	case lang.Detect(path) == nil:
		return 0.75
	}
	return 1
}

func (g *gatherer) focusOnSelection(selection Selection) {
	file, span := g.focusFile(selection.Path), selection.Span
	file.weight = 1
	if span.Len() == 0 {
		file.whole, span = true, g.source.File(file.path).All()
	}
	file.lines = mergeSpans(append(file.lines, span))
	file.shown = file.lines
	for line := span.Start; line <= span.End; line++ {
		g.touch(file, line)
	}
}

func (g *gatherer) focusOnChange(changed *change.File) {
	file := g.focusFile(changed.Path)
	file.change, file.machine = changed, g.machineWritten(changed)
	g.byOldPath[changed.OldPath] = file
	for _, hunk := range changed.Hunks {
		if hunk.NewLines > 0 {
			file.shown = append(file.shown, facts.Span{Start: hunk.NewStart, End: hunk.NewStart + hunk.NewLines - 1})
		}
		previous := hunk.NewStart
		for _, line := range hunk.Lines {
			previous = cmp.Or(line.New, previous)
			switch {
			case file.machine != "":
			case line.Op == change.Add:
				file.lines = append(file.lines, at(line.New))
				g.touch(file, line.New)
			case line.Op == change.Remove:
				file.oldLines = append(file.oldLines, at(line.Old))
				g.touchRemoved(file, line, previous)
			}
		}
	}
	file.lines, file.oldLines = mergeSpans(file.lines), mergeSpans(file.oldLines)
	g.compareSides(file)
}

// touch notes the definition around a line of the new side.
func (g *gatherer) touch(file *focusFile, line int) {
	parsed := g.View.Facts(file.path)
	content := g.source.File(file.path).Unmasked(at(line))
	if i := unitAt(parsed, line); i >= 0 && strings.TrimSpace(content) != "" {
		g.touchDefinition(file, i, line).mark(content, parsed.Definitions[i].Doc.Contains(line))
	}
}

// touchRemoved notes the definition that lost a line; near is the closest line of the new side.
func (g *gatherer) touchRemoved(file *focusFile, line change.Line, near int) {
	parsed, oldFacts := g.View.Facts(file.path), g.OldView.Facts(file.change.OldPath)
	old := unitAt(oldFacts, line.Old)
	if old < 0 || parsed == nil || strings.TrimSpace(line.Text) == "" {
		return
	}
	oldDef := &oldFacts.Definitions[old]
	i := unitAt(parsed, near)
	if i < 0 || parsed.Definitions[i].Qualified() != oldDef.Qualified() {
		if oldDef.Kind == facts.TestCase {
			return // it has no name to be found by
		}
		i = counterpart(oldFacts, old, g.oldSource.File(file.change.OldPath), parsed, g.source.File(file.path))
	}
	if i >= 0 {
		span := parsed.Definitions[i].Span
		g.touchDefinition(file, i, min(max(near, span.Start), span.End)).mark(line.Text, oldDef.Doc.Contains(line.Old))
	}
}

func (g *gatherer) touchDefinition(file *focusFile, i, line int) *focusDef {
	position, found := slices.BinarySearchFunc(file.defs, i, func(d *focusDef, i int) int { return d.symbol.Index - i })
	if !found {
		symbol := resolve.Symbol{Path: file.path, Index: i}
		file.defs = slices.Insert(file.defs, position, &focusDef{Definition: g.graph.Definition(symbol), file: file, symbol: symbol})
	}
	def := file.defs[position]
	def.touched = append(def.touched, line)
	return def
}

func (d *focusDef) mark(line string, inDoc bool) {
	if line = strings.TrimSpace(line); !inDoc && !isBlankOrComment(line) {
		d.code = true
		d.returns = d.returns || strings.HasPrefix(line+" ", "return ")
	}
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line) + " "
	return slices.ContainsFunc([]string{" ", "//", "/*", "* ", "*/", "# "}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// compareSides finds what became of each definition whose lines were removed, and what each touched one was.
func (g *gatherer) compareSides(file *focusFile) {
	oldPath := file.change.OldPath
	parsed, oldFacts := g.View.Facts(file.path), g.OldView.Facts(oldPath)
	if oldFacts == nil || file.machine != "" {
		return
	}
	source, oldSource := g.source.File(file.path), g.oldSource.File(oldPath)
	for _, def := range file.defs {
		if old := counterpart(parsed, def.symbol.Index, source, oldFacts, oldSource); old >= 0 {
			def.old, def.oldSymbol = &oldFacts.Definitions[old], resolve.Symbol{Path: oldPath, Index: old}
			def.signature = def.Kind != facts.TestCase && source.Signature(def.Definition) != oldSource.Signature(def.old)
		}
	}
	for i, old := range oldFacts.Definitions {
		if old.Kind == facts.TestCase || !covers(file.oldLines, old.Line) {
			continue
		}
		if now := counterpart(oldFacts, i, oldSource, parsed, source); now < 0 || standsAlone(oldFacts, i) && !standsAlone(parsed, now) {
			file.removed = append(file.removed, resolve.Symbol{Path: oldPath, Index: i})
		}
	}
}

// counterpart finds a definition in another version of its file, or gives -1.
// Of overloads it prefers the same signature, then the nearest line.
func counterpart(parsed *facts.File, i int, source *excerpt.File, other *facts.File, otherSource *excerpt.File) int {
	if other == nil {
		return -1
	}
	def := &parsed.Definitions[i]
	var namesakes []int
	for j := range other.Definitions {
		if o := &other.Definitions[j]; o.Name == def.Name && o.Owner == def.Owner && parentName(other, o) == parentName(parsed, def) {
			namesakes = append(namesakes, j)
		}
	}
	if len(namesakes) == 0 {
		return -1
	}
	distance := func(j int) int {
		o := &other.Definitions[j]
		d := max(o.Line-def.Line, def.Line-o.Line)
		if def.Kind != facts.TestCase && otherSource.Signature(o) != source.Signature(def) {
			d += 1 << 20
		}
		return d
	}
	return slices.MinFunc(namesakes, func(a, b int) int { return distance(a) - distance(b) })
}

func parentName(parsed *facts.File, def *facts.Definition) string {
	if def.Parent < 0 {
		return ""
	}
	return parsed.Definitions[def.Parent].Name
}

// unitAt is the definition that a reader would say a line is in, or -1: the
// innermost test case, else the outermost function, else the innermost definition.
func unitAt(parsed *facts.File, line int) int {
	if parsed == nil {
		return -1
	}
	unit := parsed.DefinitionAt(line)
	for i := unit; i >= 0; i = parsed.Definitions[i].Parent {
		switch kind := parsed.Definitions[i].Kind; {
		case kind == facts.TestCase:
			return i
		case kind.Callable():
			unit = i
		}
	}
	return unit
}

// inFocus reports whether the diff or the selection already shows the line.
func (g *gatherer) inFocus(path string, line int) bool {
	file := g.byPath[path]
	return file != nil && covers(file.shown, line)
}

// inChangedLines reports whether the line itself was added or named.
func (g *gatherer) inChangedLines(path string, line int) bool {
	file := g.byPath[path]
	return file != nil && covers(file.lines, line)
}

// isTest also knows tests that live in a module of the file that they test.
func (g *gatherer) isTest(path string, line int) bool {
	if classify.Test(path) {
		return true
	}
	parsed := g.View.Facts(path)
	if parsed == nil {
		return false
	}
	for i := parsed.DefinitionAt(line); i >= 0; i = parsed.Definitions[i].Parent {
		if def := &parsed.Definitions[i]; def.Kind == facts.TestCase || def.Kind == facts.Module && (def.Name == "tests" || def.Name == "test") {
			return true
		}
	}
	return false
}

// urgency is how likely the change is to matter to those who use the definition.
func (d *focusDef) urgency() float64 {
	urgency := 0.7
	switch {
	case d.signature:
		urgency = 1.2
	case d.returns && d.old != nil:
		urgency = 0.9
	case d.file.whole:
		urgency = 0.3
	}
	if !d.Kind.Callable() {
		urgency *= 0.7
	}
	return urgency * d.file.weight
}

// changedCode lists the definitions outside tests whose code changed, the most urgent first.
func (g *gatherer) changedCode() []*focusDef {
	var defs []*focusDef
	for _, file := range g.files {
		for _, def := range file.defs {
			if def.code && def.Kind != facts.Module && !g.isTest(file.path, def.Line) {
				defs = append(defs, def)
			}
		}
	}
	slices.SortStableFunc(defs, func(a, b *focusDef) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return defs
}

// size is the number of changed or named lines, by which the optional sections grow.
func (g *gatherer) size() (lines int) {
	for _, file := range g.files {
		lines += max(countLines(file.lines), countLines(file.oldLines))
	}
	return lines
}
