package forge

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Limits, in bytes.
const (
	longestComment     = 60_000 // GitHub takes 65,536 characters, and the others as many or more
	longestMessage     = 4000
	longestNote        = 400
	longestHeadline    = 100
	longestReplacement = 6000
	longestRecord      = 500 // of a message that is kept only to be recognised
)

const mostListed = 15

// acts matches code that a block could not keep from acting: bots and older GitLabs read commands line by line, whatever the fence.
var acts = text.Pattern("(?m)^\\s*/[A-Za-z]|```")

func inert(s string, limit int) string { return markdown.Inert(text.Clip(s, limit)) }

// inertBlocks keeps a message's paragraphs, list items and code apart. The first is prose, since a label stands before it.
func inertBlocks(message string) []string {
	blocks, lines := []string{""}, text.Lines(message)
	for i := 0; i < len(lines); i++ {
		fence := markdown.OpeningFence(lines[i])
		end := i + 1
		for end < len(lines) && (fence != "" && !markdown.Closes(lines[end], fence) ||
			fence == "" && !markdown.IsBlank(lines[end]) && !markdown.IsListItem(lines[end]) && markdown.OpeningFence(lines[end]) == "") {
			end++
		}
		prose := markdown.Inert(strings.Join(lines[i:end], " "))
		switch code := text.Visible(strings.Join(lines[i+1:end], "\n")); {
		case fence != "" && acts().MatchString(code):
			blocks, i = append(blocks, markdown.Inert(code)), end
		case fence != "":
			// The model's own word for the language could be "suggestion".
			blocks, i = append(blocks, strings.Join(markdown.Fenced("text", strings.Split(code, "\n")), "\n")), end
		case i == 0:
			blocks[0], i = prose, end-1
		case prose != "":
			blocks, i = append(blocks, prose), end-1
		}
	}
	return blocks
}

func (e *entry) label() string {
	label := "**" + inert(e.Severity, longestNote) + "**"
	if e.Kind != "" {
		label += " " + markdown.AsCode(e.Kind)
	}
	return label
}

// paragraphs is all of a remark but its label and its place. A suggestion is the forge's word for one, if it can be applied there.
func (e *entry) paragraphs(suggestion string) []string {
	all := inertBlocks(text.Clip(e.Message, longestMessage))
	for _, note := range e.Notes[:min(len(e.Notes), 5)] {
		all = append(all, inert(note, longestNote))
	}
	before, after := strings.Join(e.Before, "\n"), text.Visible(e.Replacement)
	switch {
	case after == "" || len(before)+len(after) > longestReplacement:
		return all
	case suggestion != "" && after == e.Replacement && !acts().MatchString(after):
		return append(all, "```"+suggestion+"\n"+after+"\n```")
	}
	diff := "-" + strings.ReplaceAll(text.Visible(before), "\n", "\n-") + "\n+" + strings.ReplaceAll(after, "\n", "\n+")
	return append(all, strings.Join(markdown.Fenced("diff", strings.Split(diff, "\n")), "\n"))
}

// inlineBody offers a suggestion only if the comment stands on exactly the lines that it replaces.
func (c *Client) inlineBody(e *entry, exact bool) string {
	var suggestion string
	if exact && c.kind.suggestion != nil {
		suggestion = c.kind.suggestion(e.EndLine - e.Line + 1)
	}
	return e.label() + ": " + strings.Join(e.paragraphs(suggestion), "\n\n") + "\n\n" + c.marker(remarkMarker, e.stored())
}

func (c *Client) mendedBody(e *entry, head string) string {
	return fmt.Sprintf("**Mended** as of %s.\n\n%s\n\n%s", git.Short(head), strings.TrimSpace(markerLine().ReplaceAllString(e.thread.body, "")), c.marker(remarkMarker, e.stored()))
}

// stored is the entry without what will not be shown again.
func (e *entry) stored() *entry {
	kept := *e
	if kept.Message = text.Clip(e.Message, longestMessage); e.Inline || e.State != open {
		kept.Message, kept.Notes, kept.Replacement, kept.Before = text.Clip(e.Message, longestRecord), nil, "", nil
	}
	return &kept
}

// link is a remark's place, and leads there if the head has it.
func (c *Client) link(e *entry, head string) string {
	place, fragment := text.Clip(e.Path, longestNote), ""
	if e.Line > 0 {
		place, fragment = fmt.Sprintf("%s:%d", place, e.Line), fmt.Sprintf("#L%d", e.Line)
	}
	switch {
	case e.Path == "":
		return "the change"
	case e.Side == verify.Old:
		return "removed code at " + markdown.AsCode(place)
	case e.Line == 0 || !e.stands:
		return markdown.AsCode(place)
	}
	path := strings.Join(convert.All(strings.Split(e.Path, "/"), url.PathEscape), "/")
	return fmt.Sprintf("[%s](%s/%s/%s/%s/%s%s)", markdown.AsCode(place), c.site, c.repository, c.kind.files, head, path, fragment)
}

// summary gives the comment, with as many entries as fit. Those that matter least are neither shown nor stored.
func (c *Client) summary(l *ledger, report Report) string {
	entries := slices.Clone(l.Entries)
	states := []string{open, waved, dismissed, mended}
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(slices.Index(states, a.State)-slices.Index(states, b.State), byGravity(a.Remark, b.Remark))
	})
	kept := *l
	kept.Overview, kept.Latest = text.Clip(l.Overview, longestMessage), text.Clip(l.Latest, longestMessage)
	kept.Unreviewed = l.Unreviewed[:min(len(l.Unreviewed), 10*mostListed)]
	if len(c.marker(summaryMarker, kept.Edits)) > longestComment/2 {
		kept.Edits = edits{}
	}
	for fit := len(entries); ; fit = fit * 3 / 4 {
		kept.Entries = convert.All(entries[:fit], (*entry).stored)
		unlisted := convert.Count(entries[fit:], func(e *entry) bool { return e.State == open && !e.Inline })
		body := c.page(&kept, report, tally(entries), unlisted) + "\n\n" + c.marker(summaryMarker, kept)
		if len(body) <= longestComment || fit == 0 {
			return body
		}
	}
}

func tally(entries []*entry) string {
	count := func(state string) int {
		return convert.Count(entries, func(e *entry) bool { return e.State == state })
	}
	line := "No open remarks"
	if n := count(open); n > 0 {
		line = text.Count(n, "open remark")
	}
	if n := count(mended); n > 0 {
		line += fmt.Sprintf(", %d mended", n)
	}
	if n := count(dismissed); n > 0 {
		line += fmt.Sprintf(", %d resolved or dismissed", n)
	}
	if n := count(waved); n > 0 {
		line += fmt.Sprintf(", %d resolved by the author but still counted by a gate", n)
	}
	return line
}

func (c *Client) page(l *ledger, report Report, tally string, unlisted int) string {
	head, blocks := report.Change.Head, []string{"## Dossier"}
	add := func(format, words string) {
		if words != "" {
			blocks = append(blocks, fmt.Sprintf(format, words))
		}
	}
	add("> **%s**", inert(l.Problem, longestMessage/4))
	add("%s", markdown.Inert(l.Overview))
	add("**In the last push:** %s", markdown.Inert(l.Latest))
	status := fmt.Sprintf("**%s** at %s.", tally, git.Short(head))
	if l.Reviewed == "" {
		status += " These are the checks that need no model."
	} else if l.Reviewed != head {
		status += " A model last reviewed " + git.Short(l.Reviewed) + "."
	}
	add("%s", status)

	var onLines, others, done []string
	for _, e := range l.Entries {
		heading := e.label() + " in " + c.link(e, head)
		switch {
		case e.State == open && e.Inline:
			onLines = append(onLines, "- "+heading+": "+inert(e.Message, longestHeadline))
		case e.State == open:
			paragraphs := e.paragraphs("")
			paragraphs[0] = fmt.Sprintf("- [ ] %s: %s <!-- %s -->", heading, paragraphs[0], e.ID)
			others = append(others, strings.ReplaceAll(strings.Join(paragraphs, "\n\n"), "\n", "\n  "))
		case e.State == mended && !e.Inline:
			done = append(done, fmt.Sprintf("- %s: %s", markdown.AsCode(cmp.Or(e.Path, "the change")), inert(e.Message, longestNote)))
		}
	}
	add("### Commented on the diff\n\n%s", strings.Join(onLines, "\n"))
	add("### Elsewhere\n\nTick a remark to dismiss it.\n\n%s", strings.Join(others, "\n"))
	if unlisted > 0 {
		add("There is no room for %s. The run's own output has them all.", text.Count(unlisted, "more remark"))
	}
	add("### Mended\n\n%s", strings.Join(done, "\n"))
	add("### Ignore comments\n\n%s", shortList(report.Ignores, func(r Remark) (string, string) { return fmt.Sprintf("%s:%d", r.Path, r.Line), r.Message }))
	add("### Not reviewed\n\n%s", shortList(l.Unreviewed, func(s snapshot.Skip) (string, string) { return s.Path, s.Reason }))
	add("<sub>%s</sub>", inert(l.Footer, longestNote))
	return strings.Join(blocks, "\n\n")
}

func shortList[T any](all []T, describe func(T) (place, words string)) string {
	rows := convert.All(all[:min(len(all), mostListed)], func(element T) string {
		place, words := describe(element)
		return "- " + markdown.AsCode(text.Clip(place, longestNote/2)) + ": " + inert(words, longestNote/2)
	})
	if len(all) > mostListed {
		rows = append(rows, "- and more, which the run's own output lists")
	}
	return strings.Join(rows, "\n")
}
