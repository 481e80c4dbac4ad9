package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/pack"
)

// offerStandards offers the sections of the project's rules that govern the subject. A change gets those that bear on it.
func offerStandards(in *Input, out *Offers) {
	focus := standards.Focus{Paths: in.Paths(), Text: in.Intent + "\n" + focusText(in)}
	var selection standards.Selection
	if in.isBrowsing() || in.AllRules {
		selection.Sections = in.Standards.Sections(focus)
	} else {
		selection = in.Standards.Select(focus, roomForRules(len(focus.Paths)))
	}
	rules := excerpt.NewReader(in.Rules)
	for _, section := range selection.Sections {
		out.add(pack.Candidate{
			Kind: pack.Standard, Path: section.Path, Symbol: section.Heading, Reason: section.Reason, Language: "markdown",
			Score: section.Score, Forms: []pack.Form{abridged(section)},
			Margin: marginAbove(rules.File(section.Path), section.StartLine),
		})
	}
	if len(selection.Left) > 0 {
		out.note(rulesLeftOut(selection))
	}
}

// abridged cuts a section after masking it, since a secret may be known by what stands before it.
func abridged(section standards.Section) (form pack.Form) {
	for i, line := range prose(section.Path, section.Text, section.StartLine) {
		short, isCut := section.Abridged[i]
		if isCut && short == "" {
			continue
		}
		isMasked := func(part string) bool { return !strings.Contains(line.Text, strings.TrimSpace(part)) }
		if isCut && !slices.ContainsFunc(strings.Split(short, standards.Ellipsis), isMasked) {
			line.Text = short
		}
		form = append(form, line)
	}
	return form
}

// roomForRules grows with a change of many files, which more rules bear on.
func roomForRules(files int) standards.Room {
	const usual, most, smallChange, perFile, mostAdded = 2200, 5400, 5, 150, 4500
	added := min(max(files-smallChange, 0)*perFile, mostAdded)
	return standards.Room{Usual: usual + added, Most: most + added}
}

// rulesLeftOut says in one line where the other rules are.
func rulesLeftOut(selection standards.Selection) string {
	const mostFiles, mostDetailed, longestTitle = 6, 2, 40
	var places []string
	for i, left := range selection.Left[:min(len(selection.Left), mostFiles)] {
		place := left.Path
		if left.Partly {
			place = "parts of " + place
		}
		if i < mostDetailed && len(left.Headings) > 0 {
			place += " (such as " + strings.Join(convert.All(left.Headings, func(h standards.Heading) string {
				title := strings.ReplaceAll(markdown.Plain(secrets.Mask(left.Path, h.Title)), "`", "")
				return fmt.Sprintf("%q at line %d", text.Clip(title, longestTitle), h.Line)
			}), ", ") + ")"
		}
		places = append(places, place)
	}
	if more := len(selection.Left) - len(places); more > 0 {
		places = append(places, text.Count(more, "more file"))
	}
	why := "on process or on other subjects"
	if selection.Crowded {
		why = "on process, on other subjects or for lack of room"
	}
	return "Rules left out, " + why + ": " + strings.Join(places, "; ") + ". The command dossier standards prints them."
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
