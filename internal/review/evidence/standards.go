package evidence

import (
	"strings"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/pack"
)

// offerStandards offers the sections of the project's rules that govern the subject.
func offerStandards(in *Input, out *Offers) {
	rules := excerpt.NewReader(in.Rules)
	for _, section := range in.Standards.Sections(standards.Focus{Paths: in.Paths(), Text: in.Intent + "\n" + focusText(in)}) {
		out.add(pack.Candidate{
			Kind: pack.Standard, Path: section.Path, Symbol: section.Heading, Reason: section.Reason, Language: "markdown",
			Score: section.Score, Forms: []pack.Form{prose(section.Path, section.Text, section.StartLine)},
			Margin: marginAbove(rules.File(section.Path), section.StartLine),
		})
	}
}

// marginAbove counts the blank lines and horizontal rules just above a line.
func marginAbove(file *excerpt.File, line int) (margin int) {
	for line--; line > 0 && file.Err == nil && strings.Trim(file.Unmasked(facts.At(line)), "-*_ \t") == ""; line-- {
		margin++
	}
	return margin
}

// focusText is the words of the subject, unmasked, to match documents against.
func focusText(in *Input) string {
	const mostBytes = 200 << 10
	var words strings.Builder
	if in.Change != nil {
		for _, message := range in.Change.Messages {
			words.WriteString(withoutCredits(message.Text) + "\n")
		}
	}
	for _, file := range in.Files {
		if words.Len() > mostBytes {
			break
		}
		for _, def := range file.Definitions {
			words.WriteString(def.Label() + "\n")
		}
		for _, span := range file.Lines {
			words.WriteString(in.New.Text(file.Path, span) + "\n")
		}
		for _, span := range file.OldLines {
			words.WriteString(in.Old.Text(file.Change.OldPath, span) + "\n")
		}
	}
	return words.String()[:min(words.Len(), mostBytes)]
}
