package secrets

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

const kubernetesRule = "kubernetes-secret-yaml"

// indentOf gives a line's indentation, or -1 if it holds nothing or only a comment.
func indentOf(line string) int {
	n := forward(line, 0, isBlank)
	if n == len(line) || strings.IndexByte("\r\n#", line[n]) >= 0 {
		return -1
	}
	return n
}

func opensBlock(value string) bool {
	return text.HasAnyPrefix(value, "|", ">") && every(strings.TrimSpace(value[1:until(value, 0, "#")]), func(c byte) bool {
		return c == '-' || c == '+' || isDigit(c)
	})
}

// blockEnd gives the end of the lines after the line end at i that are indented beyond indent.
func blockEnd(text string, i, indent int) int {
	end := i
	for i < len(text) {
		next := endOfLine(text, i+1)
		if n := indentOf(text[i+1 : next]); n > indent {
			end = next
		} else if n >= 0 {
			break
		}
		i = next
	}
	return end
}

// addBlock masks the block scalar after the line end at i, and gives its end.
func (s *scanner) addBlock(i, indent int, rule string) int {
	end := blockEnd(s.text, i, indent)
	block := s.text[i:end]
	// A key block keeps its armour, which tells a reader what it is.
	if value := strings.TrimSpace(block); !isPlaceholder(value[:endOfLine(value, 0)]) && !text.HasAnyPrefix(value, "-----BEGIN") {
		s.add(i+strings.Index(block, value), end, rule, false)
	}
	return end
}

func opensData(line string) bool {
	line = strings.TrimSpace(line)
	return line == "data:" || line == "stringData:"
}

func isSeparator(line string) bool {
	return strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "----")
}

// kubernetesSecrets masks all the data of each document of kind Secret, whatever its names.
func (s *scanner) kubernetesSecrets() {
	if !strings.Contains(s.text, "Secret") {
		return
	}
	var data []int
	at, kindIndent := 0, -1
	endDocument := func() {
		for _, start := range data {
			if end := endOfLine(s.text, start); indentOf(s.text[start:end]) == kindIndent {
				s.addValues(end, blockEnd(s.text, end, kindIndent))
			}
		}
		data, kindIndent = nil, -1
	}
	for line := range strings.Lines(s.text) {
		kind, isKind := strings.CutPrefix(strings.TrimLeft(line, " -"), "kind:")
		switch {
		case isSeparator(line):
			endDocument()
		case opensData(line):
			data = append(data, at)
		case isKind && kindIndent < 0 && strings.Trim(kind[:until(kind, 0, "#")], " \t\r\n\"'") == "Secret":
			kindIndent = strings.Index(line, "kind:")
		}
		at += len(line)
	}
	endDocument()
}

// addValues masks the values of the mapping between two line ends.
func (s *scanner) addValues(i, end int) {
	for i < end {
		line := s.text[i+1 : endOfLine(s.text, i+1)]
		i += 1 + len(line)
		_, rest, _ := strings.Cut(line, ":")
		rest = strings.TrimLeft(rest, " \t\"'")
		value := strings.TrimRight(rest, " \t\r\"'")
		switch indent := indentOf(line); {
		case indent < 0:
		case value == "" || value[0] == '#' || opensBlock(value):
			i = s.addBlock(i, indent, kubernetesRule)
		case !isPlaceholder(value):
			s.add(i-len(rest), i-len(rest)+len(value), kubernetesRule, false)
		}
	}
}

// widenForYAML extends lines start..end to the block scalar that they begin in,
// and to whole documents if they may hold a Secret's data.
func widenForYAML(lines []string, start, end int) (int, int) {
	hasData := slices.ContainsFunc(lines[start:end], opensData)
	for i, inner := start, math.MaxInt; i >= 0 && inner > 0; i-- {
		if indent := indentOf(lines[i]); indent >= 0 && indent < inner {
			inner = indent
			hasData = hasData || opensData(lines[i])
			if _, value, _ := strings.Cut(lines[i], ": "); opensBlock(strings.TrimSpace(value)) {
				start = i
			}
		}
	}
	for hasData && start > 0 && !isSeparator(lines[start]) {
		start--
	}
	for hasData && end < len(lines) && !isSeparator(lines[end]) {
		end++
	}
	return start, end
}
