package verify

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

// Where a quote occurs several times, the cheapest place wins. A place costs its
// distance from the claimed line, and these, in lines.
const (
	costInHunk      = 15
	costOutside     = 50
	costPartOfLine  = 10
	costOtherIndent = 12 // when the quote has one
	costOtherSpaces = 6
	costOldSide     = 2 // when the comment names no side
	costAgainstSide = 100
	costNotInSymbol = 45 // a reviewer knows which function it means better than which line
)

// longestElision is the most lines that "..." in a quote may stand for.
const longestElision = 200

var (
	fenced   = regexp.MustCompile("(?s)^\\s*```[\\w+#-]*\n(.*?)\\s*```\\s*$|^\\s*`+(.*?)`+\\s*$")
	gutter   = regexp.MustCompile(`^\s*([-+]?)\s*(?:L?\d+\s*[:|\t→]|\d+$)`)
	ellipsis = regexp.MustCompile(`(?m)^\s*(?://|#)?\s*(?:\.\.\.|…)\s*$|…|(?:^|\s)\.\.\.(?:\s|$)|\.\.\.\s*\z`)
	unescape = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`)
	// Some models typeset the quotation marks in code.
	straight = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'")
)

// squeezed is a text without its white space.
type squeezed struct {
	text.Haystack
	lineEnds  []int  // the offset in text at which each line ends
	wordsJoin []bool // by offset: that byte goes on with the word of the one before
}

func squeeze(lines []string) *squeezed {
	s := &squeezed{}
	var all []byte
	for _, line := range lines {
		for field := range strings.FieldsFuncSeq(norm.NFC.String(straight.Replace(line)), func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' }) {
			for i := range len(field) {
				s.wordsJoin = append(s.wordsJoin, i > 0 && isWordPart(field[i-1]) && isWordPart(field[i]))
			}
			all = append(all, field...)
		}
		s.lineEnds = append(s.lineEnds, len(all))
	}
	s.Text, s.wordsJoin = string(all), append(s.wordsJoin, false)
	return s
}

// isWordPart leaves out what is not ASCII, since many scripts put no spaces between words.
func isWordPart(b byte) bool { return b < 0x80 && text.IsWordByte(b) }

func (s *squeezed) lineAt(offset int) int { return sort.SearchInts(s.lineEnds, offset+1) + 1 }

// standsApart reports whether a piece at an offset neither begins inside a word, nor ends in one unless it was cut.
func (s *squeezed) standsApart(at int, piece string, cut bool) bool {
	return !s.wordsJoin[at] && (cut || !s.wordsJoin[at+len(piece)])
}

// starts lists the offsets of the first piece from which the rarest could be reached.
func (s *squeezed) starts(pieces []string) (starts []int) {
	all, rarest := s.Offsets(pieces[0]), rarestIn(&s.Haystack, pieces)
	if rarest == 0 {
		return all
	}
	for _, at := range s.Offsets(pieces[rarest]) {
		earliest := at
		for _, piece := range slices.Backward(pieces[:rarest]) {
			earliest = s.lineStart(s.lineAt(earliest)-longestElision) - len(piece)
		}
		to := sort.SearchInts(all, at)
		starts, all = append(starts, all[min(sort.SearchInts(all, earliest), to):to]...), all[to:]
	}
	return starts
}

func (s *squeezed) lineStart(line int) int {
	if line <= 1 {
		return 0
	}
	return s.lineEnds[line-2]
}

// index finds the first place at or after from where a piece stands apart.
func (s *squeezed) index(piece string, from, to int, cut bool) int {
	for from < to {
		at := strings.Index(s.Text[from:to], piece)
		if at < 0 {
			break
		}
		if at += from; s.standsApart(at, piece, cut) {
			return at
		}
		from = at + 1
	}
	return -1
}

// match is one place where a quote occurs.
type match struct {
	side       *side
	offset     int // in the squeezed text
	span       facts.Span
	startsLine bool
	wholeLines bool
	cost       int
	rival      *match // the next best place, if that is among the changed lines too
}

// wanted is a quote to look for.
type wanted struct {
	text   string
	elided bool // "..." in it stands for code left out
	// afterMark says that a line number or a diff's mark was taken off its start. Had
	// that been code, as in `404: "gone"`, the rest would match in the middle of a line.
	afterMark bool
}

// find lists the places that hold all the pieces, in order.
func (s *side) find(pieces []string) (matches []match) {
	in := s.searchable(strings.Join(pieces, ""))
	cut := func(i int) bool { return i < len(pieces)-1 }
next:
	for _, start := range in.starts(pieces) {
		if !in.standsApart(start, pieces[0], cut(0)) {
			continue
		}
		end := start + len(pieces[0])
		for i := 1; i < len(pieces) && pieces[i] != ""; i++ {
			reach := in.lineEnds[min(in.lineAt(end-1)+longestElision, len(in.lineEnds))-1]
			at := in.index(pieces[i], end, reach, cut(i))
			if at < 0 {
				continue next
			}
			end = at + len(pieces[i])
		}
		span := facts.Span{Start: in.lineAt(start), End: in.lineAt(end - 1)}
		startsLine := start == in.lineStart(span.Start)
		matches = append(matches, match{side: s, offset: start, span: span, startsLine: startsLine, wholeLines: startsLine && end == in.lineEnds[span.End-1]})
	}
	return matches
}

// locate finds a quote on the given sides, the new one first, or gives nil. White space, a
// fence, a diff's marks, line numbers and "..." are forgiven; a changed character is not.
func locate(sides []*side, quote string, line int, statedSide string) *match {
	return eachReading(sides, quote, statedSide, func(sides []*side, reading wanted, statedSide string) *match {
		return cheapest(sides, reading, line, statedSide)
	})
}

// A searcher looks for one reading of a quote.
type searcher func(sides []*side, reading wanted, statedSide string) *match

// eachReading tries the ways to read a quote, the most literal first, until one is found.
func eachReading(sides []*side, quote, statedSide string, search searcher) *match {
	unfenced := fenced.ReplaceAllString(quote, "$1$2")
	for _, written := range slices.Compact([]string{quote, unfenced, unescape.Replace(unfenced)}) {
		for _, elided := range []bool{false, true} {
			if found := search(sides, wanted{written, elided, false}, statedSide); found != nil {
				return found
			}
			if found := locateDiff(sides, written, elided, statedSide, search); found != nil {
				return found
			}
		}
	}
	return nil
}

// locateDiff reads a quote as lines of a diff. If it has both sides, both must be true.
func locateDiff(sides []*side, quote string, elided bool, statedSide string, search searcher) *match {
	var before, after strings.Builder
	marks := map[byte]bool{}
	for row := range strings.Lines(quote) {
		row = gutter.ReplaceAllString(strings.TrimRight(row, "\r\n"), "$1 ")
		if row = strings.TrimSpace(row) + "\n"; strings.HasPrefix(row, "@@ ") {
			continue
		}
		switch marks[row[0]] = true; row[0] {
		case '-':
			before.WriteString(row[1:])
		case '+':
			after.WriteString(row[1:])
		default:
			before.WriteString(row)
			after.WriteString(row)
		}
	}
	if !marks['-'] && !marks['+'] {
		return search(sides, wanted{after.String(), elided, true}, statedSide)
	}
	var removed *match
	if marks['-'] {
		if removed = search(sides[1:], wanted{before.String(), elided, true}, Old); removed == nil || !marks['+'] {
			return removed
		}
	}
	added := search(sides[:1], wanted{after.String(), elided, true}, New)
	if added != nil && removed != nil && statedSide == Old {
		return removed
	}
	return added
}

// pieces squeezes a quote, divided at each ellipsis if it is elided. An empty last piece stands for a cut end.
func pieces(quote string, elided bool) []string {
	parts := []string{quote}
	if elided {
		parts = ellipsis.Split(quote, -1)
	}
	var kept []string
	for i, part := range parts {
		if piece := squeeze([]string{part}).Text; piece != "" || kept != nil && i == len(parts)-1 {
			kept = append(kept, piece)
		}
	}
	return kept
}

func cheapest(sides []*side, quote wanted, line int, statedSide string) *match {
	pieces := pieces(quote.text, quote.elided)
	if len(pieces) == 0 {
		return nil
	}
	// A lone bracket occurs everywhere, so it confirms a line but cannot correct one.
	telling := strings.ContainsFunc(strings.Join(pieces, ""), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	var ranked []match
	for _, s := range sides {
		found := s.placesOf(quote, pieces)
		for _, m := range s.shortlist(found, line) {
			if telling || m.span.Start == line || found.isSole && m.wholeLines {
				m.cost = m.weigh(quote, line, statedSide)
				ranked = append(ranked, m)
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b match) int { return a.cost - b.cost })
	if ranked == nil {
		return nil
	}
	best := &ranked[0]
	if i := slices.IndexFunc(ranked, func(m match) bool {
		return m.side == best.side && m.span.Start != best.span.Start && m.side.nearness(m.span) == edited
	}); i >= 0 {
		best.rival = &ranked[i]
	}
	return best
}

func (m match) weigh(quote wanted, line int, statedSide string) (cost int) {
	if statedSide != "" && statedSide != m.side.name {
		cost += costAgainstSide
	} else if statedSide == "" && m.side.name == Old {
		cost += costOldSide
	}
	if line == m.span.Start {
		return cost - costOldSide // the reviewer was right
	}
	if len(m.side.named) > 0 && !m.side.named.Overlaps(m.span) {
		cost += costNotInSymbol
	}
	if line > 0 {
		cost += max(line-m.span.Start, m.span.Start-line)
	}
	return cost + m.misfit(quote)
}

// misfit is the part of a place's cost that depends on the quote alone.
func (m match) misfit(quote wanted) (cost int) {
	if !m.wholeLines {
		cost += costPartOfLine
	}
	// White space cannot rule a place out, but it tells a line from its re-indented twin.
	quoted, _, _ := strings.Cut(strings.TrimLeft(quote.text, "\r\n"), "\n")
	actual := m.side.file.Unmasked(facts.Span{Start: m.span.Start, End: m.span.Start})
	if indent := text.Indentation(quoted); indent > 0 && indent != text.Indentation(actual) {
		cost += costOtherIndent
	}
	if !strings.Contains(actual, strings.TrimSpace(quoted)) {
		cost += costOtherSpaces
	}
	return cost + [...]int{outside: costOutside, inHunk: costInHunk, edited: 0}[m.side.nearness(m.span)]
}
