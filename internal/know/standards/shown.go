package standards

import (
	"cmp"
	"slices"
	"strings"
)

// shownLine is what a change gets of a line.
type shownLine struct {
	worth float64
	bytes []span // in order; none if the line is left out
}

func (l shownLine) covers(s span) bool {
	return slices.ContainsFunc(l.bytes, func(have span) bool { return have.from <= s.from && s.to <= have.to })
}

// unshown lists what showing a point would add, with its heading and what leads up to it.
func (sh *sheet) unshown(pt *point) []piece {
	var pieces []piece
	for above := pt; above != nil; above = above.lead {
		pieces = slices.Concat(above.pieces, pieces)
	}
	pieces = slices.Compact(slices.Concat(pt.under.head, pieces))
	return slices.DeleteFunc(pieces, func(pc piece) bool { return sh.shown[pc.line].covers(pc.span) })
}

func (sh *sheet) show(pieces []piece, worth float64) {
	for _, pc := range pieces {
		l := &sh.shown[pc.line]
		l.worth, l.bytes, sh.opened = max(l.worth, worth), append(l.bytes, pc.span), true
		slices.SortFunc(l.bytes, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	}
}

// gaps counts how many more elisions showing the pieces would make. Filling one makes fewer.
func (sh *sheet) gaps(pieces []piece) (added int) {
	isShown := func(i int, withPieces bool) bool {
		return sh.shown[i].bytes != nil || withPieces && slices.ContainsFunc(pieces, func(pc piece) bool { return pc.line == i })
	}
	adjoins := func(i, step int, withPieces bool) bool {
		for i += step; i >= 0 && i < len(sh.shown); i += step {
			if isShown(i, withPieces) {
				return true
			}
			if !sh.page.lines[i].isLayout() {
				return false
			}
		}
		return step < 0
	}
	for _, pc := range pieces {
		if !isShown(pc.line, false) && !adjoins(pc.line, -1, true) {
			added++
		}
		if !isShown(pc.line, false) && adjoins(pc.line, 1, false) {
			added--
		}
	}
	return added
}

func (l line) isLayout() bool { return !l.says() && l.level == 0 }

// abridged is what is shown of a line, with a mark for each gap.
func (sh *sheet) abridged(i int) string {
	var out strings.Builder
	content, at := sh.page.lines[i].text, 0
	skip := func(to int) {
		if gap := content[at:to]; strings.TrimSpace(gap) == "" {
			out.WriteString(gap)
		} else if at == 0 {
			out.WriteString(Ellipsis)
		} else {
			out.WriteString(" " + Ellipsis)
		}
	}
	for _, s := range sh.shown[i].bytes {
		if s.to > at {
			skip(max(s.from, at))
			out.WriteString(content[max(s.from, at):s.to])
			at = s.to
		}
	}
	skip(len(content))
	return out.String()
}

// sections gives what is shown, in the sections that the whole file would have.
func (sh *sheet) sections() (sections []Section) {
	if !sh.opened {
		return nil
	}
	isOut := func(i int) bool { return sh.shown[i].bytes == nil }
	var spans []span
	for _, s := range sh.page.sections() {
		if sh.leftOut(s) == 0 && sh.page.says(s) { // with the headings above it, too
			spans = append(spans, s)
			continue
		}
		for s.from < s.to && isOut(s.from) {
			s.from++
		}
		for s.from < s.to && isOut(s.to-1) {
			s.to--
		}
		if s.from < s.to {
			spans = append(spans, s)
		}
	}
	for n, part := range sh.partsAt(sh.page, spans) {
		worth := 0.0
		part.Abridged = map[int]string{}
		for _, run := range sh.page.cut(spans[n], func(i int) bool { return isOut(i) != isOut(i-1) }) {
			for i, says := run.from, sh.page.says(run); i < run.to && says; i++ {
				if worth = max(worth, sh.shown[i].worth); isOut(i) {
					part.Abridged[i-spans[n].from] = ""
				} else if content := sh.abridged(i); content != sh.page.lines[i].text {
					part.Abridged[i-spans[n].from] = content
				}
			}
		}
		part.Score = sh.scoreFor(worth)
		sections = append(sections, part.Section)
	}
	return sections
}

// scoreFor places a section in the order of payment, which counts where the dossier's budget is short.
func (sh *sheet) scoreFor(worth float64) float64 {
	score := scoreCraft + relevanceRange*min(worth, 1)
	if sh.kind == kindRule {
		score = sh.score(sh.size > longRule && sh.priority != priorityConfig, func() float64 { return min(worth, 1) })
	}
	if worth >= worthGeneral {
		return max(score, scoreRule)
	}
	return score
}

// leftOut counts the bytes that the lines say and that are not shown.
func (sh *sheet) leftOut(s span) (size int) {
	for i := s.from; i < s.to; i++ {
		if l := sh.page.lines[i]; l.says() && sh.shown[i].bytes == nil {
			size += len(l.text)
		} else if l.says() {
			size += max(len(l.text)-len(sh.abridged(i)), 0)
		}
	}
	return size
}

// left names the longest passages of which nothing is shown.
func (sh *sheet) left() Left {
	const mostHeadings = 3
	left := Left{Path: sh.file.Path, size: sh.leftOut(span{0, len(sh.shown)}), Partly: sh.opened}
	if !sh.opened || sh.inline != "" {
		return left
	}
	gone := slices.DeleteFunc(slices.Clone(sh.passages), func(ps *passage) bool {
		return ps.level < 2 || ps.size == 0 || ps.head == nil || sh.shown[ps.head[0].line].bytes != nil
	})
	slices.SortStableFunc(gone, func(a, b *passage) int { return cmp.Compare(b.size, a.size) })
	for _, ps := range gone[:min(len(gone), mostHeadings)] {
		left.Headings = append(left.Headings, Heading{ps.title, ps.head[0].line + 1})
	}
	slices.SortFunc(left.Headings, func(a, b Heading) int { return cmp.Compare(a.Line, b.Line) })
	return left
}
