package parse

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

const maxBlockDepth = 32

// codeLine is a line that holds more than space and comments.
type codeLine struct {
	facts.Extent
	indent int
	opens  [2]int // how many more braces, and other brackets, it opens than it closes
}

// blankUnbalanced overwrites the smallest indented blocks whose brackets do not
// pair up. One missing brace otherwise takes the rest of its class with it.
func blankUnbalanced(source, comment string) string {
	lines := codeLines(source, comment)
	repaired := []byte(source)
	var search func(lines []codeLine, depth int)
	search = func(lines []codeLine, depth int) {
		for len(lines) > 0 {
			block := lines[:blockLength(source, lines)]
			lines = lines[len(block):]
			inner := slices.DeleteFunc(slices.Clone(block), func(line codeLine) bool { return line.indent <= block[0].indent })
			extent := facts.Extent{From: block[0].From, To: block[len(block)-1].To}
			switch excess := unpaired(block); {
			case excess == [2]int{}:
			case unpaired(inner) == excess && depth < maxBlockDepth:
				search(inner, depth+1)
			case depth > 0 && (len(block) == 1 || 2*(extent.To-extent.From) < len(source)):
				Overwrite(repaired[extent.From:extent.To], "")
			}
		}
	}
	search(lines, 0)
	return string(repaired)
}

// blockLength is the number of lines that belong with the first: those indented further, and its brackets.
func blockLength(source string, lines []codeLine) int {
	for i, line := range lines[1:] {
		if line.indent <= lines[0].indent && !strings.Contains("{})]", source[line.From+line.indent:][:1]) {
			return i + 1
		}
	}
	return len(lines)
}

func unpaired(lines []codeLine) (sum [2]int) {
	for _, line := range lines {
		sum[0], sum[1] = sum[0]+line.opens[0], sum[1]+line.opens[1]
	}
	return sum
}

// codeLines reads source whose strings are written as in C or Python.
func codeLines(source, comment string) []codeLine {
	var lines []codeLine
	for at := 0; at < len(source); at++ {
		line := codeLine{Extent: facts.Extent{From: at}, indent: -1}
		for ; at < len(source) && source[at] != '\n'; at++ {
			c := source[at]
			if line.indent < 0 && c != ' ' && c != '\t' && c != '/' && c != '#' {
				line.indent = at - line.From
			}
			switch c {
			case '{', '(', '[':
				line.opens[convert.Bit(c != '{')]++
			case '}', ')', ']':
				line.opens[convert.Bit(c != '}')]--
			case '/', '"', '\'', '`', '#':
				at += quotedLength(source[at:], comment, line.indent < 0) - 1
			}
		}
		if line.To = at; line.indent >= 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// GroupLength is that of the brackets that text starts with, and all inside them. It is 0 if they are never closed.
func GroupLength(text, comment string) int {
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		case '/', '"', '\'', '`', '#':
			at += quotedLength(text[at:], comment, false) - 1
		}
	}
	return 0
}

// quotedLength is that of the comment, string or directive that text starts with, or 1 if there is none.
func quotedLength(text, comment string, startsLine bool) int {
	through := func(skip int, end string) int {
		if i := strings.Index(text[skip:], end); i >= 0 {
			return skip + i + len(strings.TrimSuffix(end, "\n"))
		}
		return len(text)
	}
	switch {
	case strings.HasPrefix(text, comment) || text[0] == '#' && startsLine:
		return through(1, "\n")
	case strings.HasPrefix(text, "/*"):
		return through(2, "*/")
	case strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''"):
		return through(3, text[:3])
	case text[0] == '`':
		return through(1, "`")
	case text[0] == '/' || text[0] == '#':
		return 1
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}
