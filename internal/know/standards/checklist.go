package standards

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
)

// checklist thins what guides say about submitting a change to the points that
// a reviewer can check in it, each once.
type checklist struct{ said [][]term }

// items parts a text into paragraphs and list items.
func (p *page) items() []span {
	return p.cut(span{0, len(p.lines)}, func(i int) bool {
		l, above := p.lines[i], p.lines[i-1]
		return !l.fenced && !markdown.IsBlank(l.text) && (markdown.IsListItem(l.text) || markdown.IsBlank(above.text) || above.level > 0 || strings.TrimSpace(l.text) == "-->")
	})
}

// note remembers the points of a section that is shown whole.
func (c *checklist) note(content string) {
	p := parsePage(content, false)
	for _, item := range p.items() {
		c.said = append(c.said, wordsOf(p.text(item)))
	}
}

// thin gives the runs of a section's points that are worth showing.
func (c *checklist) thin(section part, whole bool) []part {
	p := parsePage(section.Text, false)
	var runs []span
	dropped := -1 // the indent of the last point left out, while its sub-points follow
	for _, item := range p.items() {
		content, indent := p.text(item), markdown.Indent(p.lines[item.from].text)
		orphan := dropped >= 0 && indent > dropped
		if !orphan {
			dropped = -1
		}
		if !p.says(item) || aboutProcess(content) || !constrainsCode(content) && (orphan || !markdown.IsListItem(content) && (!whole || len(section.Text) > tinyFile)) || c.repeats(content) {
			if !orphan && markdown.IsListItem(content) {
				dropped = indent
			}
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].to == item.from {
			runs[last].to = item.to
		} else {
			runs = append(runs, item)
		}
	}
	parts := make([]part, len(runs))
	for i, run := range runs {
		run = p.trim(run)
		parts[i] = section
		parts[i].Text, parts[i].StartLine = p.text(run), section.StartLine+run.from
	}
	return parts
}

// repeats reports whether most of a point's words were said together before, and notes it.
func (c *checklist) repeats(point string) bool {
	words := wordsOf(point)
	repeated := slices.ContainsFunc(c.said, func(before []term) bool {
		shared := 0
		for _, t := range words {
			if has(before, t) {
				shared++
			}
		}
		return shared*3 >= len(words)*2 && shared*3 >= len(before)
	})
	c.said = append(c.said, words)
	return repeated || len(words) == 0
}

func aboutSubmitting(title string) bool {
	return hasPhrase(title, " checklist ", " pull request", " merge request", " pr ", " prs ", " code review")
}

// teachesGit knows a section that walks a newcomer through git's commands.
func teachesGit(content string) bool {
	return hasPhrase(content, " git config ", " git push ", " git clone ", " git remote ", " git add ")
}

func constrainsCode(point string) bool {
	return hasPhrase(point, " test", " doc ", " docs ", " documented ", " comments ", " changelog", " changeset", " benchmark",
		" style", " convention", " compatib", " must ", " never ")
}

func aboutProcess(point string) bool {
	return hasPhrase(point, " thank", " welcome", " contributing ", " branch", " squash", " rebase", " fork", " sign ", " cla ", " dco ",
		" irc ", " slack ", " discord ", " mailing ", " reviewer", " template", " tests pass", " pass tests", " passes ", " run ", " title ",
		" conduct ", " license", " describe ", " description ", " screenshot", " fixes issue", " closes ", " open ", " opening ",
		" following requirements", " refer to ", " amend ", " go back ") ||
		hasPhrase(point, " issue", " ticket") && !hasPhrase(point, " test", " changelog", " entry ")
}
