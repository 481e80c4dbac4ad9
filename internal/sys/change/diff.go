package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	contextLines = 3
	// exactEdits is how many edits package lcs finds before it gives up on the
	// middle of its input, which keeps it quick.
	exactEdits = 100
	// maxDepth bounds the rounds of splitting, so that the work stays linear in the file's size.
	maxDepth = 24
)

// version is one side of a text diff.
type version struct {
	lines   []string
	changed []bool
}

// token is a line that may be matched: which line, and a number for its text.
type token struct {
	line int
	id   rune
}

// diffText returns the hunks that turn one decoded text into another.
func diffText(before, after string) []Hunk {
	a, b := matchLines(before, after)
	a.slide(b)
	b.slide(a)
	return hunks(interleave(a, b))
}

// CountLines returns how many lines a diff of two decoded texts adds and removes.
func CountLines(before, after string) (added, removed int) {
	a, b := matchLines(withoutCommonLines(before, after))
	added = convert.Count(b.changed, func(changed bool) bool { return changed })
	return added, added + len(a.lines) - len(b.lines)
}

// withoutCommonLines cuts most of what two texts begin and end with, far faster than they can be split into lines.
func withoutCommonLines(a, b string) (string, string) {
	const step = 256
	n := 0
	for n+step <= min(len(a), len(b)) && a[n:n+step] == b[n:n+step] {
		n += step
	}
	n = strings.LastIndexByte(a[:n], '\n') + 1
	a, b, n = a[n:], b[n:], 0
	for n+step <= min(len(a), len(b)) && a[len(a)-n-step:len(a)-n] == b[len(b)-n-step:len(b)-n] {
		n += step
	}
	_, tail, _ := strings.Cut(a[len(a)-n:], "\n")
	return a[:len(a)-len(tail)], b[:len(b)-len(tail)]
}

func matchLines(before, after string) (a, b *version) {
	a, b = newVersion(before), newVersion(after)
	ids := make(map[string]rune, len(a.lines))
	differ{a, b}.match(a.tokens(ids), b.tokens(ids), maxDepth)
	return a, b
}

func newVersion(content string) *version {
	lines := text.Lines(content)
	return &version{lines: lines, changed: slices.Repeat([]bool{true}, len(lines))}
}

func (v *version) tokens(ids map[string]rune) []token {
	tokens := make([]token, len(v.lines))
	for i, line := range v.lines {
		id, ok := ids[line]
		if !ok {
			id = rune(len(ids))
			ids[line] = id
		}
		tokens[i] = token{i, id}
	}
	return tokens
}

// differ finds the lines that two versions share. All begin as changed.
type differ struct{ a, b *version }

func (d differ) keep(x, y []token) {
	for i := range x {
		d.a.changed[x[i].line], d.b.changed[y[i].line] = false, false
	}
}

// match keeps a longest common subsequence where lcs can find one. Where there
// are too many edits for that, it splits at lines that occur once on each side.
func (d differ) match(x, y []token, depth int) {
	for len(x) > 0 && len(y) > 0 && x[0].id == y[0].id {
		d.keep(x[:1], y)
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1].id == y[len(y)-1].id {
		d.keep(x[len(x)-1:], y[len(y)-1:])
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	if len(x) == 0 || len(y) == 0 || depth == 0 {
		return
	}
	inX, inY := count(x), count(y)
	x, y = matchable(x, inY), matchable(y, inX)
	gaps := lcs.DiffRunes(idsOf(x), idsOf(y))
	edits := 0
	for _, gap := range gaps {
		edits += gap.End - gap.Start + gap.ReplEnd - gap.ReplStart
	}
	if edits > exactEdits {
		if anchored := gapsBetweenAnchors(x, y, inX, inY); anchored != nil {
			gaps = anchored
		}
	}
	i, j := 0, 0
	for _, gap := range gaps {
		d.keep(x[i:gap.Start], y[j:])
		if edits > exactEdits {
			d.match(x[gap.Start:gap.End], y[gap.ReplStart:gap.ReplEnd], depth-1)
		}
		i, j = gap.End, gap.ReplEnd
	}
	d.keep(x[i:], y[j:])
}

func count(tokens []token) map[rune]int {
	counts := make(map[rune]int, len(tokens))
	for _, t := range tokens {
		counts[t.id]++
	}
	return counts
}

func matchable(tokens []token, other map[rune]int) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return other[t.id] == 0 })
}

func idsOf(tokens []token) []rune { return convert.All(tokens, func(t token) rune { return t.id }) }

// gapsBetweenAnchors finds the longest run of unique lines that keep their
// order, by patience sorting, and returns what lies around them; nil if there is none.
func gapsBetweenAnchors(x, y []token, inX, inY map[rune]int) []lcs.Diff {
	type anchor struct {
		i, j     int
		previous *anchor
	}
	place := map[rune]int{}
	for j, t := range y {
		if inX[t.id] == 1 && inY[t.id] == 1 {
			place[t.id] = j
		}
	}
	var piles []*anchor
	for i, t := range x {
		j, unique := place[t.id]
		if !unique {
			continue
		}
		pile, _ := slices.BinarySearchFunc(piles, j, func(top *anchor, j int) int { return cmp.Compare(top.j, j) })
		next := &anchor{i: i, j: j}
		if pile > 0 {
			next.previous = piles[pile-1]
		}
		if pile == len(piles) {
			piles = append(piles, nil)
		}
		piles[pile] = next
	}
	if len(piles) == 0 {
		return nil
	}
	var gaps []lcs.Diff
	i, j := len(x), len(y)
	for at := piles[len(piles)-1]; at != nil; at = at.previous {
		gaps = append(gaps, lcs.Diff{Start: at.i + 1, End: i, ReplStart: at.j + 1, ReplEnd: j})
		i, j = at.i, at.j
	}
	gaps = append(gaps, lcs.Diff{End: i, ReplEnd: j})
	slices.Reverse(gaps)
	return gaps
}

// interleave lists every line of both versions, removed ones before added ones.
func interleave(a, b *version) []Line {
	lines := make([]Line, 0, max(len(a.lines), len(b.lines)))
	for i, j := 0, 0; i < len(a.lines) || j < len(b.lines); {
		switch {
		case i < len(a.lines) && a.changed[i]:
			lines = append(lines, Line{Op: Remove, Old: i + 1, Text: a.lines[i]})
			i++
		case b.changed[j]:
			lines = append(lines, Line{Op: Add, New: j + 1, Text: b.lines[j]})
			j++
		default:
			lines = append(lines, Line{Op: Keep, Old: i + 1, New: j + 1, Text: b.lines[j]})
			i, j = i+1, j+1
		}
	}
	return lines
}

// hunks cuts the changed lines, with their context, out of a whole file's.
func hunks(lines []Line) []Hunk {
	var all []Hunk
	for at := 0; at < len(lines); at++ {
		if lines[at].Op == Keep {
			continue
		}
		from, last := max(0, at-contextLines), at
		for ; at < len(lines) && at <= last+2*contextLines+1; at++ {
			if lines[at].Op != Keep {
				last = at
			}
		}
		all = append(all, newHunk(slices.Clone(lines[from:min(len(lines), last+contextLines+1)])))
		at = last
	}
	return all
}

// newHunk numbers a hunk. With context around it, a side without lines is an empty file, which starts at 0.
func newHunk(lines []Line) Hunk {
	hunk := Hunk{Lines: lines}
	for _, line := range lines {
		if line.Op != Add {
			hunk.OldStart = cmp.Or(hunk.OldStart, line.Old)
			hunk.OldLines++
		}
		if line.Op != Remove {
			hunk.NewStart = cmp.Or(hunk.NewStart, line.New)
			hunk.NewLines++
		}
	}
	return hunk
}
