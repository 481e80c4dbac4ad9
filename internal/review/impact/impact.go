// Package impact is the first stage of a dossier. A change or named files go in, and what they
// do comes out: the lines and definitions that are touched, added and removed, on both sides.
package impact

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/change"
)

// Subject is what a dossier is about: a change, or else named files.
type Subject struct {
	Change *change.Change
	Named  []project.Selection
	Intent string // the author's description, in place of commit messages
	// Likely, for a task, is the files that it will likely change. Named is then the likeliest lines.
	Likely []string
	// Part, if set, is the files and hunks of Change to attend to.
	Part []change.File
}

// ChangedFiles lists the files that the dossier is about; none for named files.
func (s Subject) ChangedFiles() []change.File {
	if s.Part != nil || s.Change == nil {
		return s.Part
	}
	return s.Change.Files
}

// Impact is what the subject does to the code. It is not safe for concurrent use.
type Impact struct {
	Subject
	New, Old *Side // Old is nil for named files
	Files    []*File

	byPath, byOldPath map[string]*File
	// These are nil until they are asked for.
	codeByName   map[string][]*Definition
	uses         []*Use
	joins        []Join
	crossings    []*Crossing
	dependencies []Dependencies
}

// File is a changed or named file.
type File struct {
	Path           string
	Change         *change.File // nil for a named file
	Whole          bool         // named without a range
	Lines          facts.Spans  // added or named
	OldLines       facts.Spans  // removed, on the old side
	Shown          facts.Spans  // what the diff or the selection shows of it
	MachineWritten string       // why nobody wrote it, if so: it then takes one line
	Weight         float64      // how much its part of the change matters
	Definitions    []*Definition
	Removed        []resolve.Symbol // on the old side: definitions that the file no longer has
}

// Definition is one that the change touches, or that a selection covers.
type Definition struct {
	*facts.Definition
	File        *File
	Symbol      resolve.Symbol
	Old         *facts.Definition // nil if it is new or only named
	OldSymbol   resolve.Symbol
	Touched     []int // its changed lines; for a removal, the line next to it
	CodeChanged bool  // more than comments changed
	// SignatureChanged and ReturnChanged say that callers may notice the change.
	SignatureChanged, ReturnChanged bool
	MarksChanged                    bool // its decorators, annotations or attributes

	tests []Test // nil until they are asked for
}

// Of works out the impact of a subject. The old side is nil for named files.
// The parts of one change may share its sides, so that nothing is read or resolved twice.
func Of(subject Subject, now, old *Side) *Impact {
	im := &Impact{Subject: subject, New: now, Old: old, byPath: map[string]*File{}, byOldPath: map[string]*File{}}
	changed := subject.ChangedFiles()
	focus := slices.Concat(subject.Likely, convert.All(subject.Named, func(s project.Selection) string { return s.Path }))
	for _, file := range changed {
		focus = append(focus, file.Path, cmp.Or(file.OldPath, file.Path))
	}
	if now.Graph.Focus(focus); old != nil {
		old.Graph.Focus(focus)
	}
	for i := range changed {
		im.addChange(&changed[i])
	}
	for _, selection := range subject.Named {
		im.addSelection(selection)
	}
	return im
}

// OfGuess is the impact of lines that may change, each file's with some chance.
func OfGuess(subject Subject, code *Side, chance func(path string) float64) *Impact {
	im := Of(subject, code, nil)
	for _, file := range im.Files {
		file.Weight = chance(file.Path)
	}
	return im
}

// File is the subject's file at a path, or nil.
func (im *Impact) File(path string) *File { return im.byPath[path] }

// OldFile is the changed file that had a path, or nil.
func (im *Impact) OldFile(path string) *File { return im.byOldPath[path] }

// Shows reports whether the diff or the selection already shows the line.
func (im *Impact) Shows(path string, line int) bool {
	return im.File(path) != nil && im.File(path).Shown.Covers(line)
}

// Adds reports whether the line itself was added or named.
func (im *Impact) Adds(path string, line int) bool {
	return im.File(path) != nil && im.File(path).Lines.Covers(line)
}

// Paths lists the subject's files, a renamed one under both its names.
func (im *Impact) Paths() (paths []string) {
	for _, file := range im.Files {
		if paths = append(paths, file.Path); file.PastPath() != file.Path {
			paths = append(paths, file.PastPath())
		}
	}
	return convert.Unique(append(paths, im.Likely...))
}

// ChangedCode lists the definitions outside tests whose code changed, the most urgent first.
func (im *Impact) ChangedCode() (defs []*Definition) {
	for _, file := range im.Files {
		for _, def := range file.Definitions {
			if def.CodeChanged && def.Kind != facts.Module && !im.New.IsTest(file.Path, def.Line) {
				defs = append(defs, def)
			}
		}
	}
	slices.SortStableFunc(defs, func(a, b *Definition) int { return cmp.Compare(b.Urgency(), a.Urgency()) })
	return defs
}

// ChangedCodeNamed lists those of [Impact.ChangedCode] that have a name, or whose owner has.
func (im *Impact) ChangedCodeNamed(name string) []*Definition {
	if im.codeByName == nil {
		im.codeByName = map[string][]*Definition{}
		for _, def := range im.ChangedCode() {
			im.codeByName[def.Name] = append(im.codeByName[def.Name], def)
			im.codeByName[def.Owner] = append(im.codeByName[def.Owner], def)
		}
	}
	return im.codeByName[name]
}

// NewMembers lists the definitions outside tests that the change adds to a file, or to a type, which was there before.
func (im *Impact) NewMembers() (members []*Definition) {
	for _, file := range im.Files {
		parsed := im.New.Facts(file.Path)
		if parsed == nil || file.Change == nil || file.Change.Status == change.Added {
			continue
		}
		for i := range parsed.Definitions {
			def, symbol := &parsed.Definitions[i], resolve.Symbol{Path: file.Path, Index: i}
			if file.Lines.Covers(def.Line) && (def.Parent < 0 || !file.Lines.Covers(parsed.Definitions[def.Parent].Line)) &&
				!im.New.IsTest(file.Path, def.Line) && im.New.Counterpart(symbol, im.Old, file.Change.OldPath) < 0 {
				members = append(members, &Definition{Definition: def, File: file, Symbol: symbol})
			}
		}
	}
	return members
}

// HugeDefinition is the length, in lines, beyond which only what is near the change is read of a definition.
const HugeDefinition = 3000

// MostTraced bounds the definitions whose references are looked up.
const MostTraced = 60

// Traced lists the changed definitions whose references are looked up: functions,
// and what else had a value, a signature or a decorator that others may have relied on.
func (im *Impact) Traced() (traced []*Definition, passedOver int) {
	traced = slices.DeleteFunc(im.ChangedCode(), func(def *Definition) bool {
		switch {
		case def.Kind.Callable():
			return false
		case def.File.Change == nil:
			return def.File.Whole
		}
		return def.Old == nil || !def.SignatureChanged && !def.MarksChanged && def.Kind != facts.Constant && def.Kind != facts.Variable && def.Kind != facts.Macro
	})
	return traced[:min(len(traced), MostTraced)], max(len(traced)-MostTraced, 0)
}

// PastPath is the name under which history knows the file.
func (f *File) PastPath() string {
	if f.Change == nil {
		return f.Path
	}
	return cmp.Or(f.Change.OldPath, f.Path)
}

// Urgency is how likely the change is to matter to those who use the definition.
func (d *Definition) Urgency() float64 {
	urgency := 0.7
	switch {
	case d.SignatureChanged:
		urgency = 1.2
	case d.ReturnChanged && d.Old != nil:
		urgency = 0.9
	case d.File.Whole:
		urgency = 0.3
	}
	if !d.Kind.Callable() {
		urgency *= 0.7
	}
	return urgency * d.File.Weight
}
