package impact

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/change"
)

// Bounds on the files, and on the names in them, that are followed out of their language.
const mostLinkedFiles, mostJoins, mostCrossings = 20, 40, 160

// A Join is a link of a known kind that has one end in the changed code.
type Join struct {
	Here   links.End
	There  []links.End // in the new side
	How    How
	Serves bool // Here is the route of a changed function
}

// Joins lists the links on the changed lines, those of a changed template, and the routes that lead to a changed function.
func (im *Impact) Joins() []Join {
	if im.joins != nil {
		return im.joins
	}
	im.joins = []Join{}
	var joins []Join
	for _, file := range im.linkedFiles() {
		for _, end := range im.New.Links.Ends(file.Path, file.Shown) {
			if end.Name == file.Path && len(file.Definitions) > 0 && !links.IsTemplate(file.Path) {
				continue // a build lists every source
			} else if file.Lines.Covers(end.Line) || end.Name == file.Path {
				joins = append(joins, Join{Here: end, How: Starts})
			} else if file.Shown.Covers(end.Line) {
				joins = append(joins, Join{Here: end, How: Beside})
			}
		}
		if file.Change != nil {
			for _, end := range im.Old.Links.Ends(file.Change.OldPath, file.OldLines) {
				if file.OldLines.Covers(end.Line) && end.Name != end.Path || end.Name == file.Change.OldPath && file.Change.Status != change.Modified {
					joins = append(joins, Join{Here: end, How: Stops})
				}
			}
		}
	}
	joins = slices.Concat(im.routesServed(), joins)
	// Any name in a program may be a template's variable, so those are left to the crossings.
	joins = convert.Filter(joins, func(j Join) bool { return j.Here.Kind != links.Variable || j.Here.Role == links.Uses && j.How == Stops })
	slices.SortStableFunc(joins, func(a, b Join) int { return cmp.Compare(a.How, b.How) })
	joins = convert.UniqueBy(joins, func(j Join) links.End { return links.End{Kind: j.Here.Kind, Role: j.Here.Role, Name: j.Here.Name} })
	for _, join := range joins[:min(len(joins), mostJoins)] {
		most := commonShape * (1 + 20*convert.Bit(join.How != Beside && join.Here.Kind.Certainty > links.Loose))
		if len(im.New.Links.Holders(join.Here.Needle())) > most {
			continue
		}
		if join.Here.Role == links.Uses {
			join.There, _ = im.New.Links.Definers(join.Here)
		} else {
			join.There = im.New.Links.Users(join.Here)
		}
		if len(join.There) > 0 {
			im.joins = append(im.joins, join)
		}
	}
	return im.joins
}

func (im *Impact) linkedFiles() []*File {
	files := convert.Filter(im.Files, func(file *File) bool {
		return file.MachineWritten == "" && (file.Weight > 0.7 || classify.FormatOf(file.Path).Kind == classify.Settings && !classify.Fixture(file.Path)) && !links.IsOtherLocale(file.Path)
	})
	return files[:min(len(files), mostLinkedFiles)]
}

// routesServed finds a route above a changed function's name, around it, or on a line that refers to it.
func (im *Impact) routesServed() (joins []Join) {
	traced, _ := im.Traced()
	add := func(path string, span facts.Span) {
		for _, end := range im.New.Links.EndsOfKind(links.Route, path, facts.Spans{span}) {
			if end.Role == links.Defines {
				joins = append(joins, Join{Here: end, Serves: true})
			}
		}
	}
	for _, def := range convert.Filter(traced, func(def *Definition) bool { return def.Kind.Callable() && !def.File.Whole }) {
		add(def.File.Path, facts.Span{Start: def.Span.Start, End: def.Line})
		references, _ := im.New.ReferencesTo(def)
		for _, r := range references[:min(len(references), mostJoins)] {
			if r.Certainty == resolve.Resolved && !classify.Test(r.Path) && im.New.Facts(r.Path).References[max(r.Index, 0)].Use != facts.Call {
				add(r.Path, facts.At(r.Line))
			}
		}
	}
	for _, file := range im.linkedFiles() {
		for _, span := range file.Lines[:min(len(file.Lines), mostJoins)] {
			add(file.Path, facts.At(im.opener(file.Path, span.Start)))
		}
	}
	return joins
}

// opener is the nearest line above that passes a block to a call with a path, as a route with a nameless handler does.
func (im *Impact) opener(path string, line int) int {
	const reach = 80
	lines := im.New.Source.File(path).UnmaskedLines()
	for depth, i := 1<<20, min(line, len(lines))-1; i >= max(line-reach, 0) && depth > 0; i-- {
		if indent := text.Indentation(lines[i]); indent < depth && indent < len(lines[i]) {
			if depth = indent; text.HasAny(lines[i], `("/`, `('/`) {
				return i + 1
			}
		}
	}
	return line
}

// commonShape is the most files that a name may be in and still tie two of them together.
const commonShape = 25

// A Crossing is a name in or near the changed lines that a file in another language has too, whatever it is the name of.
type Crossing struct {
	Name     string
	File     *File
	Nearness float64 // 1 on a changed line
	Holders  []*index.File
	Users    int // all the files that have it
}

// Crossings lists them, the nearest first.
func (im *Impact) Crossings() []*Crossing {
	if im.crossings != nil {
		return im.crossings
	}
	im.crossings = []*Crossing{}
	var all []*Crossing
	for _, file := range im.linkedFiles() {
		if !classify.Manifest(file.Path) { // whose names are packages
			all = append(all, im.namesNear(file)...)
		}
	}
	slices.SortStableFunc(all, func(a, b *Crossing) int { return cmp.Compare(b.Nearness, a.Nearness) })
	type key struct {
		shape  uint32
		medium string
	}
	all = convert.UniqueBy(all, func(c *Crossing) key { return key{words.Shape(c.Name), links.Medium(c.File.Path)} })
	for _, c := range all[:min(len(all), mostCrossings)] {
		holders := im.New.Links.Holders(c.Name)
		if len(holders) > 4*commonShape {
			continue
		}
		holders = convert.Filter(holders, func(file *index.File) bool {
			return !classify.Prose(file.Path) && !classify.Lockfile(file.Path) && !classify.Test(file.Path) && !links.IsOtherLocale(file.Path)
		})
		medium := links.Medium(c.File.Path)
		c.Users, c.Holders = len(holders), convert.Filter(holders, func(file *index.File) bool {
			return links.Medium(file.Path) != medium && links.Crosses(c.Name, c.File.Path, file.Path)
		})
		if c.Users <= commonShape && len(c.Holders) > 0 {
			im.crossings = append(im.crossings, c)
		}
	}
	return im.crossings
}

// namesNear takes every word of a changed line, and the compound names around it.
func (im *Impact) namesNear(file *File) (names []*Crossing) {
	const reach, half, mostLines = 40, 4.0, 300
	add := func(line string, nearness float64) {
		if len(line) > 600 || IsBlankOrComment(line) {
			return
		}
		for name := range words.Compounds(line) {
			names = append(names, &Crossing{Name: name, File: file, Nearness: nearness})
		}
		for name := range text.Identifiers(line) {
			if nearness > 0.7 && len(name) > 3 && !words.IsCompound(name) {
				names = append(names, &Crossing{Name: name, File: file, Nearness: nearness / 3})
			}
		}
	}
	for _, span := range file.OldLines {
		for _, line := range text.Lines(im.Old.Text(file.Change.OldPath, span.First(mostLines))) {
			add(line, 1)
		}
	}
	lines := im.New.Source.File(file.Path).UnmaskedLines()
	for _, hunk := range file.Shown[:min(len(file.Shown), mostJoins)] {
		for number := max(hunk.Start-reach, 1); number <= min(hunk.First(mostLines).End+reach, len(lines)); number++ {
			distance := max(hunk.Start-number, number-hunk.End, 0) + 2*convert.Bit(!file.Lines.Covers(number))
			add(lines[number-1], half/(half+float64(distance)))
		}
	}
	return names
}
