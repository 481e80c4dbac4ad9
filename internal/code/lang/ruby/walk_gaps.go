package ruby

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/code/parse"
)

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Mend: mendNestedHeredocs, Sign: "<<"},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(&&|\|\||and\b|or\b)`), Text: ""},                              // an operator that starts its line
		{Pattern: regexp.MustCompile(`\bdef [\w.?!]+(?:\([^()\n]*\))? = [\w.]+[?!]?( )["\x27:@\w]`), Text: "+"}, // an endless method of a call without parentheses
	}
})

var heredocStart = regexp.MustCompile(`<<(?:[~-]["']?|["']|\b)([A-Za-z_]\w*)["']?`)

// heredoc is one whose end has not been met.
type heredoc struct {
	name   string
	braces int  // that its interpolations have left open
	quoted bool // it is nested, and its lines stand where code does
	begun  bool
}

// mendNestedHeredocs turns a heredoc that starts in the interpolation of another into an empty string.
// Its lines become the outer one's, or a string in backquotes if the interpolation goes on past them.
func mendNestedHeredocs(code []byte) {
	var open []heredoc
	at := 0
	for line := range bytes.Lines(code) {
		at += len(line)
		if len(open) > 0 && open[len(open)-1].takes(line) {
			open = open[:len(open)-1]
			continue
		}
		for _, match := range slices.Backward(heredocsIn(line)) {
			inner := heredoc{name: string(line[match[2]:match[3]])}
			if !bytes.Contains(code[at:], []byte(inner.name+"\n")) || line[match[0]+2] >= 'a' && line[match[0]+2] != '~' { // list <<item
				continue
			}
			if outer := slices.IndexFunc(open, func(h heredoc) bool { return h.begun }); outer >= 0 {
				braces := open[len(open)-1].braces
				if braces == 0 && !bytes.Contains(line[:match[0]], []byte("#{")) {
					continue // it is only text
				}
				parse.Overwrite(line[match[0]:match[1]], `""`)
				inner.quoted = braces > 0
			}
			open = append(open, inner)
		}
	}
}

func heredocsIn(line []byte) [][]int {
	if !bytes.Contains(line, []byte("<<")) || bytes.HasPrefix(bytes.TrimSpace(line), []byte("# ")) {
		return nil
	}
	return heredocStart.FindAllSubmatchIndex(line, -1)
}

// takes reads one more line of the heredoc, and reports whether that ends it.
func (h *heredoc) takes(line []byte) (ends bool) {
	ends = string(bytes.TrimSpace(line)) == h.name
	for i, c := range line {
		if c == '{' && (h.braces > 0 || i > 0 && line[i-1] == '#') {
			h.braces++
		} else if c == '}' && h.braces > 0 {
			h.braces--
		}
	}
	if h.quoted {
		parse.Replacing("`", " ")(line)
		switch {
		case ends && h.begun:
			parse.Overwrite(line, "`")
		case ends:
			parse.Overwrite(line, "")
		case !h.begun && len(line) == 1:
			return false
		case !h.begun:
			line[0] = '`'
		}
	}
	h.begun = true
	return ends
}
