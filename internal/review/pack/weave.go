package pack

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// A changed function is paid for in pieces, as hunks and as the lines around them, and is shown whole:
// in the text as one hunk, and among the items as enclosing code beside its bare changes.

// around lists the lines of enclosing code that are shown of a file, if it also has hunks.
func (p *plan) around(path string) (lines Form) {
	for _, c := range p.enclosing[path] {
		if e := p.entries[c]; e != nil && p.headed[blockKey{kind: Diff, path: path}] {
			lines = append(lines, e.lines...)
		}
	}
	slices.SortFunc(lines, func(a, b Line) int { return a.Number - b.Number })
	return lines
}

// isWoven reports whether a block's lines stand among its file's hunks.
func (p *plan) isWoven(b block) bool {
	return b[0].Kind == Enclosing && len(b[0].lines) > 0 && p.headed[blockKey{kind: Diff, path: b[0].Path}]
}

// weave widens a file's hunks by the enclosing code, joining those that then meet.
func (p *plan) weave(hunks block) block {
	around := p.around(hunks[0].Path)
	if len(around) == 0 || slices.ContainsFunc(hunks, func(e *entry) bool { return len(e.lines) < 2 }) {
		return hunks
	}
	var lines []hunkLine
	shift := 0 // from a line's number to its old one
	keep := func(before int) {
		for ; len(around) > 0 && around[0].Number < before; around = around[1:] {
			n := around[0].Number
			lines = append(lines, hunkLine{Line{Number: n, Old: n + shift, Mark: ' ', Text: around[0].Text}, n + shift, n, ""})
		}
	}
	for _, e := range hunks {
		own := hunkLines(e)
		shift = own[0].old - own[0].new
		keep(own[0].new)
		lines = append(lines, own...)
		oldEnd, newEnd := own[len(own)-1].next()
		shift = oldEnd - newEnd
	}
	keep(math.MaxInt)
	runs := runsOf(hunks[0].Candidate, lines)
	for _, run := range runs {
		run.cost = p.count(block{run}.body(true))
	}
	return runs
}

// wovenItems gives a file's hunks without the unchanged lines that its enclosing items hold.
func (p *plan) wovenItems(hunks block) (items []Item) {
	held := map[int]bool{}
	for _, c := range p.enclosing[hunks[0].Path] {
		for _, line := range p.whole(p.entries[c]) {
			held[line.Number] = true
		}
	}
	for _, e := range hunks {
		own := hunkLines(e)
		runs := slices.DeleteFunc(runsOf(e.Candidate, slices.DeleteFunc(own, func(l hunkLine) bool { return l.Mark == ' ' && held[l.Number] })), func(run *entry) bool {
			return !slices.ContainsFunc(run.lines, Line.isChanged)
		})
		for _, run := range runs {
			run.cost = e.cost / len(runs)
		}
		if len(runs) > 0 {
			items = append(items, runs.items()...)
		}
	}
	return items
}

// whole is an enclosing entry's lines, with those that hunks show.
func (p *plan) whole(e *entry) Form {
	if e == nil || len(e.lines) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Forms[e.form]), func(line Line) bool {
		owner := p.owners[fileLine{e.Path, line.Number}]
		return owner != e.Candidate && (owner == nil || owner.Kind != Diff)
	})
}

// A hunkLine knows where it stands on both sides, even on the one that lacks it.
type hunkLine struct {
	Line
	old, new int
	symbol   string
}

func (l Line) isChanged() bool { return l.Mark == '+' || l.Mark == '-' }

func (l hunkLine) next() (oldLine, newLine int) {
	return l.old + convert.Bit(l.Mark != '+'), l.new + convert.Bit(l.Mark != '-')
}

func hunkLines(e *entry) (lines []hunkLine) {
	oldLine, newLine := e.lines[0].Old, e.lines[0].Start
	for _, line := range e.lines[1:] {
		lines = append(lines, hunkLine{line, oldLine, newLine, e.Symbol})
		oldLine, newLine = lines[len(lines)-1].next()
	}
	return lines
}

// runsOf makes a hunk of each run of lines that follow each other.
func runsOf(c *Candidate, lines []hunkLine) (runs block) {
	for len(lines) > 0 {
		n, run := 1, *c
		for ; n < len(lines); n++ {
			if oldLine, newLine := lines[n-1].next(); lines[n].old != oldLine || lines[n].new != newLine {
				break
			}
		}
		run.Symbol = cmp.Or(convert.All(lines[:n], func(l hunkLine) string { return l.symbol })...)
		form := Hunk(convert.All(lines[:n], func(l hunkLine) Line { return l.Line }), lines[0].old, lines[0].new, run.Symbol)
		runs, lines = append(runs, &entry{Candidate: &run, lines: form}), lines[n:]
	}
	return runs
}

// Hunk puts a header on the lines of a diff, whose first stands at these numbers on the two sides.
func Hunk(lines Form, oldStart, newStart int, symbol string) Form {
	var olds, news int
	for _, line := range lines {
		olds, news = olds+convert.Bit(line.Mark != '+'), news+convert.Bit(line.Mark != '-')
	}
	// An empty side starts at the line before it, as in a unified diff.
	header := fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", max(oldStart-convert.Bit(olds == 0), 0), olds, newStart-convert.Bit(news == 0), news, symbol)
	return append(Form{{Old: oldStart, Start: newStart, Text: text.OneLine(strings.TrimSuffix(header, " "))}}, lines...)
}
