package distill

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// pointsOut is how a writer marks the line that matters.
var pointsOut = text.Pattern(`(?://|#|--|/\*).*(?:✅|←|\b(?:NEW|FIX|FIXED|ADDED|CHANGED)\b)`)

// excerptCures cuts the code of a cure that is too long to quote down to what changed in it.
func (r *reader) excerptCures() {
	for _, p := range r.pieces {
		if p.form != code || p.old || p.role != remedy || isOutput(p.blocks[0]) || isShell(p.blocks[0]) {
			continue
		}
		lines := p.blocks[0].Lines
		switch half := slices.IndexFunc(lines, startsNew); {
		case quotable(p.blocks[0]) && (p.before == nil || quotable(p.before.blocks[0])):
		case p.before != nil:
			if was, is := difference(p.before.blocks[0].Lines, lines); p.cutTo(is) {
				p.before.cutTo(was)
			}
		case half > 0 && marksOld(lines[0]):
			was, is := difference(lines[1:half], lines[half+1:])
			if !slices.ContainsFunc(was, isStatement) || !p.cutTo(slices.Concat(lines[:1], was, lines[half:half+1], is)) {
				p.cutTo(slices.Concat(lines[half:half+1], is))
			}
		case half <= 0:
			p.cutTo(pointedOut(lines))
		}
	}
}

// cutTo gives the piece these lines, if they can be quoted.
func (p *piece) cutTo(lines []string) bool {
	b := p.blocks[0]
	if b.Lines = lines; !slices.ContainsFunc(lines, isStatement) || !quotable(b) {
		return false
	}
	p.blocks, p.excerpt = []markdown.Block{b}, true
	return true
}

func isStatement(line string) bool {
	line = strings.Trim(line, " \t{}()[];,")
	return line != "" && !text.HasAnyPrefix(line, "//", "#", "--", "/*", "<!--", "...")
}

// difference leaves out what both versions start and end with, but for a line that says where.
func difference(was, is []string) (_, _ []string) {
	was, is = slices.DeleteFunc(slices.Clone(was), markdown.IsBlank), slices.DeleteFunc(slices.Clone(is), markdown.IsBlank)
	for min(len(was), len(is)) > 1 && slices.Equal(was[:2], is[:2]) {
		was, is = was[1:], is[1:]
	}
	if min(len(was), len(is)) > 0 && was[0] == is[0] && !isStatement(is[0]) {
		was, is = was[1:], is[1:]
	}
	for min(len(was), len(is)) > 1 && slices.Equal(was[len(was)-2:], is[len(is)-2:]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return was, is
}

// pointedOut gives the lines from the first that is marked to the last. A comment on its own line marks the next.
func pointedOut(lines []string) []string {
	first, end := -1, 0
	for i, line := range lines {
		if !pointsOut().MatchString(line) {
			continue
		}
		if first < 0 {
			first = i
		}
		if end = i + 1; !isStatement(line) {
			end = min(i+2, len(lines))
		}
	}
	if first < 0 || text.HasAnySuffix(strings.TrimSpace(lines[end-1]), "{", "(", "[", ":") {
		return nil // it marks a whole block
	}
	return lines[first:end]
}
