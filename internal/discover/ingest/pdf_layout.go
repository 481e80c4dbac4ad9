package ingest

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const softHyphen = '\u00ad'

// Distances are in multiples of the font's size.
const (
	columnGap    = 1.6  // between words, beyond which they are not of one line
	paragraphGap = 1.25 // times the usual distance between baselines
	largerType   = 1.1  // than the body: a heading
	smallerType  = 0.87 // than the body: a footnote, or a label in a figure
	headingWords = 14
)

// pdfLine is a run of words. Positions are in points, from the page's lower left corner.
type pdfLine struct {
	text                  string
	page                  int
	left, right, baseline float64
	size                  float64 // of its largest word
	bold                  bool    // throughout
	turned                bool
}

func appendWord(lines []pdfLine, word pdfLine) []pdfLine {
	if n := len(lines); n > 0 {
		line := &lines[n-1]
		size, gap := max(line.size, word.size), word.left-line.right
		numbered := strings.Trim(line.text, "0123456789.•") == ""
		if word.turned && line.turned || math.Abs(word.baseline-line.baseline) < 0.6*size && gap > -size && (gap < columnGap*size || numbered && gap < 4*size) {
			line.text += " " + word.text
			line.right, line.size, line.bold = word.right, size, line.bold && word.bold
			return lines
		}
	}
	return append(lines, word)
}

// pdfBlocks finds headings and paragraphs, in reading order.
func pdfBlocks(pages [][]pdfLine) []block {
	body := commonest(slices.Concat(pages...), func(l pdfLine) float64 { return l.size })
	running := runningLines(pages)
	var lines []pdfLine
	for _, page := range pages {
		upright := slices.ContainsFunc(page, func(l pdfLine) bool { return !l.turned && wordCount(l.text) > leastWords })
		top, bottom := margins(page)
		page = slices.DeleteFunc(page, func(l pdfLine) bool {
			atEdge := l.baseline >= top || l.baseline <= bottom
			return l.turned && upright || l.size < smallerType*body || atEdge && (running[digitless(l.text)] || digitless(l.text) == "")
		})
		lines = append(lines, inColumns(page)...)
	}
	blocks := repairBlocks(paragraphs(lines, body))
	// Before a paper's abstract stand only its title and authors.
	abstract := slices.IndexFunc(blocks, func(b block) bool { return b.page == 1 && strings.HasPrefix(strings.ToLower(b.text), "abstract") })
	return blocks[max(abstract, 0):]
}

// commonest is the measure, to half a point, that most text has.
func commonest(lines []pdfLine, measure func(pdfLine) float64) (best float64) {
	counts := map[float64]int{}
	for _, line := range lines {
		value := math.Round(2*measure(line)) / 2
		if counts[value] += len(line.text); counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

func margins(page []pdfLine) (top, bottom float64) {
	top, bottom = math.Inf(-1), math.Inf(1)
	for _, line := range page {
		top, bottom = max(top, line.baseline-2), min(bottom, line.baseline+2)
	}
	return top, bottom
}

func digitless(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// runningLines finds what several pages repeat at their top or bottom.
func runningLines(pages [][]pdfLine) map[string]bool {
	seenOn, running := map[string]int{}, map[string]bool{}
	for _, page := range pages {
		top, bottom := margins(page)
		for _, line := range page {
			if key := digitless(line.text); line.baseline >= top || line.baseline <= bottom {
				running[key] = running[key] || seenOn[key] != 0 && seenOn[key] != line.page
				seenOn[key] = line.page
			}
		}
	}
	return running
}

// inColumns puts the left column before the right, on a page that is drawn row by row.
func inColumns(page []pdfLine) []pdfLine {
	const leastRows = 3
	rows, gutter := 0, math.Inf(1)
	for i := 1; i < len(page); i++ {
		left, right := page[i-1], page[i]
		if math.Abs(left.baseline-right.baseline) < left.size && right.left > left.right && min(wordCount(left.text), wordCount(right.text)) > leastWords {
			rows, gutter = rows+1, min(gutter, right.left-1)
		}
	}
	if rows < max(leastRows, len(page)/5) {
		return page
	}
	var ordered, right []pdfLine
	for _, line := range page {
		switch {
		case line.left >= gutter:
			right = append(right, line)
		case line.right > gutter: // it spans both, and ends the columns above it
			ordered, right = append(append(ordered, right...), line), nil
		default:
			ordered = append(ordered, line)
		}
	}
	return append(ordered, right...)
}

func paragraphs(lines []pdfLine, body float64) []block {
	var steps []pdfLine
	for i := 1; i < len(lines); i++ {
		if step := lines[i-1].baseline - lines[i].baseline; step > body/2 && step < 3*body {
			steps = append(steps, pdfLine{text: lines[i].text, size: step})
		}
	}
	leading := max(commonest(steps, func(l pdfLine) float64 { return l.size }), body)
	numbered := regexp.MustCompile(`^(\d{1,2}(\.\d{1,2})*\.?|[IVX]+\.|[A-Z]\.) +\p{Lu}\p{L}`)
	var blocks []block
	for i, line := range lines {
		b := block{text: norm.NFKC.String(line.text), page: line.page}
		capitals := strings.ToUpper(b.text) == b.text && len(digitless(b.text)) > 5
		if wordCount(b.text) <= headingWords && len(digitless(b.text)) > 2 &&
			(line.size > largerType*body || line.bold && !strings.HasSuffix(b.text, ".") || capitals && (numbered.MatchString(b.text) || wordCount(b.text) == 1)) {
			b.level = 1
		}
		if rest := strings.TrimLeft(b.text, "•◦▪●\uf0b7"); rest != b.text {
			b.text, b.item, b.level = strings.TrimSpace(rest), true, 0
		}
		if i == 0 {
			blocks = append(blocks, b)
			continue
		}
		above, last := lines[i-1], &blocks[len(blocks)-1]
		step := above.baseline - line.baseline
		near := step > -body/2 && step < paragraphGap*leading*max(line.size/body, 1) && line.page == above.page && math.Abs(line.size-above.size) < 0.1*body
		indented := line.left > above.left+0.7*body && endsSentence(above.text) && !last.item
		if near && !b.item && !indented && (last.level == b.level && (b.level == 0 || !numbered.MatchString(b.text)) || last.level == 0 && !endsSentence(last.text) && above.bold) {
			last.text = joinLines(last.text, b.text)
		} else {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func endsSentence(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `)"”’`))
	return strings.ContainsRune(".!?:。", last)
}

func joinLines(above, below string) string {
	first, _ := utf8.DecodeRuneInString(below)
	if start, ok := strings.CutSuffix(above, string(softHyphen)); ok && unicode.IsLower(first) {
		return start + below
	} else if ok || strings.HasSuffix(above, "-") {
		return above + below
	}
	return above + " " + below
}

// repairBlocks drops captions and the scraps of tables and formulas, and joins the paragraphs that a column, page or figure cut.
func repairBlocks(blocks []block) []block {
	caption := regexp.MustCompile(`(?i)^(fig\.|figure|table|listing|algorithm) ?[\dIVX]+ ?[.:]`)
	var kept []block
	for i, b := range blocks {
		first, _ := utf8.DecodeRuneInString(b.text)
		n := len(kept)
		switch prose := len(digitless(b.text)) > len(b.text)/2; {
		case caption.MatchString(b.text):
		case b.level > 0:
			if unicode.IsLower(first) || !slices.ContainsFunc(blocks[i+1:min(i+7, len(blocks))], func(next block) bool { return wordCount(next.text) > 2*leastWords }) {
				continue
			}
			kept = append(kept, b)
		case n > 0 && kept[n-1].level == 0 && !b.item && prose && !endsSentence(kept[n-1].text) && unicode.IsLower(first) && (endsSentence(b.text) || wordCount(b.text) > 2*leastWords):
			kept[n-1].text = joinLines(kept[n-1].text, b.text)
		case prose && (wordCount(b.text) > 2*leastWords || b.item || endsSentence(b.text) && wordCount(b.text) >= leastWords):
			kept = append(kept, b)
		}
	}
	for i := range kept {
		kept[i].text = strings.ReplaceAll(kept[i].text, string(softHyphen), "-")
	}
	return kept
}
