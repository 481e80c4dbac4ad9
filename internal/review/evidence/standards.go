package evidence

import (
	"strings"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/pack"
)

// addStandards offers the sections of the project's rules that govern the subject.
func (g *gatherer) addStandards() {
	rules := excerpt.NewReader(g.Rules)
	for _, section := range g.Standards.Sections(standards.Focus{Paths: g.paths(), Text: g.Intent + "\n" + g.focusText()}) {
		g.offer(pack.Candidate{
			Kind: pack.Standard, Path: section.Path, Symbol: section.Heading, Reason: section.Reason, Language: "markdown",
			Score: section.Score, Forms: []pack.Form{prose(section.Path, section.Text, section.StartLine)},
			Margin: marginAbove(rules.File(section.Path), section.StartLine),
		})
	}
}

// marginAbove counts the blank lines and horizontal rules just above a line.
func marginAbove(file *excerpt.File, line int) (margin int) {
	for line--; line > 0 && file.Err == nil && strings.Trim(file.Unmasked(at(line)), "-*_ \t") == ""; line-- {
		margin++
	}
	return margin
}

// paths lists the subject's files; a renamed one was also governed where it came from.
func (g *gatherer) paths() []string {
	var paths []string
	for _, file := range g.files {
		paths = append(paths, file.path)
		if file.change != nil && file.change.OldPath != "" && file.change.OldPath != file.path {
			paths = append(paths, file.change.OldPath)
		}
	}
	return paths
}

// focusText is the words of the subject, unmasked, to match documents against.
func (g *gatherer) focusText() string {
	const mostBytes = 200 << 10
	var words strings.Builder
	if g.Change != nil {
		for _, message := range g.Change.Messages {
			words.WriteString(withoutCredits(message.Text) + "\n")
		}
	}
	for _, file := range g.files {
		if words.Len() > mostBytes {
			break
		}
		for _, def := range file.defs {
			words.WriteString(label(def.Definition) + "\n")
		}
		for _, span := range file.lines {
			words.WriteString(g.source.File(file.path).Unmasked(span) + "\n")
		}
		for _, span := range file.oldLines {
			words.WriteString(g.oldSource.File(file.change.OldPath).Unmasked(span) + "\n")
		}
	}
	return words.String()[:min(words.Len(), mostBytes)]
}
