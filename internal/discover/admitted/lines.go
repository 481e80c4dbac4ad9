package admitted

import (
	"context"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// source is a file that can tell its comments and strings from its code. Its lines count from 0.
type source struct {
	path    string
	content string
	lines   []string
	starts  []int
	tokens  []chunk.Token
}

func newSource(name, content string, syntax chunk.Syntax) *source {
	s := &source{path: name, content: content, lines: strings.Split(content, "\n"), tokens: syntax.AppendTokens(nil, content)}
	at := 0
	for _, line := range s.lines {
		s.starts, at = append(s.starts, at), at+len(line)+1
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

func (s *source) hasCode(line int) bool {
	if line < 0 || line >= len(s.lines) {
		return false
	}
	distance, found := s.tokenFrom(line, 0)
	return found && distance < len(s.lines[line])
}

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

// A reading is what files hold that may become findings.
type reading struct {
	notes     []note
	skips     []skip
	leftovers []leftover
	bodies    []body
	tests     []testCase

	misdocumented []*findings.Finding
	pointers      []leftover // paths in comments
}

// readCode goes once through the code that people write.
func (p Project) readCode(ctx context.Context) (all reading) {
	files := slices.DeleteFunc(slices.Clone(p.View.Files()), func(file *index.File) bool {
		return !file.Syntax().IsProgram() || file.Generated || classify.Fixture(file.Path) || classify.Example(file.Path) || strings.HasPrefix(file.Path, "docs/")
	})
	each := make([]reading, len(files))
	snapshot.InParallel(len(files), func(i int) {
		if ctx.Err() == nil {
			each[i] = p.readFile(files[i])
		}
	})
	for _, r := range each {
		all = reading{append(all.notes, r.notes...), append(all.skips, r.skips...), append(all.leftovers, r.leftovers...), append(all.bodies, r.bodies...), append(all.tests, r.tests...),
			append(all.misdocumented, r.misdocumented...), append(all.pointers, r.pointers...)}
	}
	return all
}

func (p Project) readFile(file *index.File) (r reading) {
	content, _ := p.View.Snapshot().Text(file.Path) // what cannot be read admits nothing
	s := newSource(file.Path, content, file.Syntax())
	r.notes = s.notes()
	if classify.Test(file.Path) || strings.Contains(content, "#[ignore") {
		r.skips = s.skips()
	}
	parsed := p.View.Facts(file.Path)
	if parsed == nil || slices.ContainsFunc(parsed.Definitions, func(d facts.Definition) bool { return d.Span.End > len(s.lines) }) { // it is being edited
		return r
	}
	r.tests = s.testCases(parsed)
	if p.isMaintained(file.Path) && !parsed.Partial {
		r.leftovers, r.misdocumented = p.leftovers(s, parsed), p.misdocumented(s, parsed)
		for i, line := range s.lines {
			if own := pointers(s.path, s.comment(i), line, i+1); own != nil && s.speaksOfToday(i) {
				r.pointers = append(r.pointers, own...)
			}
		}
	}
	if p.isProduct(file.Path) && !parsed.Partial {
		r.bodies = s.bodies(parsed)
	}
	return r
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
