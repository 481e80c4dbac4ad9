package admitted

import (
	"path"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
)

// source is a file that can tell its comments and strings from its code. Its lines count from 0.
type source struct {
	path    string
	content string
	lines   []string
	starts  []int
	tokens  []chunk.Token
	coded   []bool // by line: a token lies on it
}

func newSource(name, content string, syntax chunk.Syntax) *source {
	s := &source{path: name, content: content, lines: strings.Split(content, "\n"), tokens: syntax.AppendTokens(nil, content)}
	at := 0
	for _, line := range s.lines {
		s.starts, at = append(s.starts, at), at+len(line)+1
	}
	s.coded = make([]bool, len(s.lines))
	next := 0
	for i, start := range s.starts {
		for next < len(s.tokens) && int(s.tokens[next].To) <= start {
			next++
		}
		s.coded[i] = next < len(s.tokens) && int(s.tokens[next].From) < start+len(s.lines[i])
	}
	return s
}

// tokenFrom gives the first token that ends after a place, and how far after the place it starts.
func (s *source) tokenFrom(line, column int) (distance int, found bool) {
	offset := s.starts[line] + column
	i := sort.Search(len(s.tokens), func(i int) bool { return int(s.tokens[i].To) > offset })
	if i == len(s.tokens) {
		return 0, false
	}
	return int(s.tokens[i].From) - offset, true
}

func (s *source) inComment(line, column int) bool {
	distance, found := s.tokenFrom(line, column)
	return !found || distance > 0
}

func (s *source) startsToken(line, column int) bool {
	distance, found := s.tokenFrom(line, column)
	return found && distance == 0
}

func (s *source) hasCode(line int) bool { return line >= 0 && line < len(s.lines) && s.coded[line] }

// comment is the words of a line that holds nothing but a comment.
func (s *source) comment(line int) string {
	if line < 0 || line >= len(s.lines) || s.hasCode(line) {
		return ""
	}
	return withoutMarks(s.lines[line])
}

// paragraph is a comment's line with the few that run on around it.
func (s *source) paragraph(line int) string {
	const reach = 6
	said := s.comment(line)
	for _, step := range []int{-1, 1} {
		for i := 1; i <= reach && s.comment(line+step*i) != ""; i++ {
			said += " " + s.comment(line+step*i)
		}
	}
	return said
}

func withoutMarks(comment string) string {
	comment, _, _ = strings.Cut(comment, "*/")
	comment, _, _ = strings.Cut(comment, "-->")
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(strings.TrimSpace(comment), "/*#!-"), `"""`))
}

// around names the definition that holds a line, counted from 1, or else the file.
func (p Project) around(file string, line int) string {
	if parsed := p.View.Facts(file); parsed != nil {
		for at := parsed.DefinitionAt(line); at >= 0; at = parsed.Definitions[at].Parent {
			if d := &parsed.Definitions[at]; d.Label() != "" && !strings.Contains(d.Label(), " ") && d.Kind != facts.Module {
				return d.Label()
			}
		}
	}
	return path.Base(file)
}

func (p Project) inTest(file string, line int) bool {
	parsed := p.View.Facts(file)
	return classify.Test(file) || parsed != nil && parsed.InTest(line)
}
