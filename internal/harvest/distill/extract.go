package distill

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// The most that an entry holds.
const (
	maxSentences = 3
	maxPoints    = 5
	maxCodeLines = 9
	// maxScriptLines is for commands, of which a part would be no procedure.
	maxScriptLines  = 16
	maxMessageLines = 4
	maxRows         = 20
	// MaxLines bounds even a procedure, which is otherwise kept whole.
	MaxLines = 150
	// longestStatement is in bytes. Past it a line is data, not a sentence.
	longestStatement = 1200
)

// remarkEnd closes each line that an entry has about what it leaves out.
const remarkEnd = " the reference.)"

// Remark makes a line of ours for an entry.
func Remark(said string) string { return "(" + said + "; see" + remarkEnd }

// IsRemark reports whether a line of an entry is ours, and not the summary's.
func IsRemark(line string) bool {
	return strings.HasPrefix(line, "(") && strings.HasSuffix(line, remarkEnd)
}

// extractor writes an entry from the pieces of a section. It adds no words but labels and what it says of cuts.
type extractor struct {
	*reader
	kind   knowledge.Kind
	source origin
	lines  []string
	last   *piece
	// underStep says that the last line belongs to the point of a step.
	underStep bool
}

// extract gives an entry's body, and whether it leaves out more than noise.
func extract(n *node, r *reader, kind knowledge.Kind, source origin) (lines []string, shortened bool) {
	e := &extractor{reader: r, kind: kind, source: source}
	if n.stepped && kind == knowledge.Guide || kind == knowledge.Guide && !slices.ContainsFunc(r.pieces, func(p *piece) bool { return p.form == steps || p.noise != "" }) {
		e.whole(n.blocks, "")
		for _, p := range r.pieces {
			p.kept = true
		}
	} else {
		shortened = e.choose()
		for _, p := range r.pieces {
			if p.kept && !p.isFiller() {
				before := len(e.lines)
				e.write(p)
				e.underStep = p.isStep() || e.underStep && !slices.Contains(e.lines[before:], "")
				e.last = p
			}
		}
	}
	if len(e.lines) > MaxLines {
		return []string{fmt.Sprintf("(Too long to quote, and a part would mislead: lines %d-%d of"+remarkEnd, n.from, n.to)}, true
	}
	return e.lines, shortened
}

// isFiller knows a label such as "Changes made:" in a cure, which says no more than the cure's own.
func (p *piece) isFiller() bool {
	label, _ := cutLabel(p.text)
	cues := headingCues(label)
	return p.role == remedy && p.form == leadIn && isBareLabel(p) && cues != 0 && cues&^(diary|general) == 0 && !convert.Shares(words.Split(label), "before", "after", "why")
}

// tabular reports whether the points are all names with their meanings, which a lookup keeps as a table.
func (e *extractor) tabular() bool {
	points := convert.Count(e.pieces, func(p *piece) bool { return p.form == point && p.noise == "" })
	return e.kind == knowledge.Lookup && points > maxPoints && points == convert.Count(e.pieces, func(p *piece) bool { _, _, ok := asRow(p); return ok && p.noise == "" })
}

func (e *extractor) gap() {
	if len(e.lines) > 0 && e.lines[len(e.lines)-1] != "" {
		e.lines = append(e.lines, "")
	}
}

func (e *extractor) paragraph(lines ...string) {
	e.gap()
	e.lines = append(e.lines, lines...)
}

func (e *extractor) write(p *piece) {
	newPart := p.role.has(story) && (e.last == nil || e.last.role != p.role)
	if newPart {
		label := p.label
		if _, foreign := englishLabels().within(words.Split(label)); foreign == 0 && e.kind == knowledge.Error {
			label = partNames[p.role]
		}
		e.paragraph("**" + e.tidy(label) + "**:")
	}
	follows := func(f form) bool { return !newPart && e.last != nil && e.last.form == f }
	switch b := p.blocks[0]; p.form {
	case sentence, leadIn:
		said := e.tidy(p.text)
		if p.form == leadIn && strings.HasSuffix(said, ":") && !slices.ContainsFunc(e.pieces, func(q *piece) bool { return q.kept && q.needs == p }) {
			// What it brought in is left out, and so are the words that led there.
			fields := strings.Fields(strings.TrimSuffix(said, ":"))
			for len(fields) > 1 && slices.Contains([]string{"because", "with", "to", "that", "for", "including", "by", "as", "from"}, fields[len(fields)-1]) {
				fields = fields[:len(fields)-1]
			}
			said = strings.TrimRight(strings.Join(fields, " "), ",") + "."
		}
		if newPart || follows(sentence) && e.last.blocks[0].From == b.From {
			e.lines[len(e.lines)-1] += " " + said
		} else if follows(point) && e.last == p.step && !isBareLabel(p) {
			e.lines[len(e.lines)-1] += ": " + said
		} else {
			e.paragraph(said)
		}
	case point:
		if name, said, _ := asRow(p); e.tabular() {
			if !follows(point) {
				e.paragraph("| Item | Description |", "|---|---|")
			}
			e.lines = append(e.lines, "| "+strings.ReplaceAll(name, "|", `\|`)+" | "+strings.ReplaceAll(e.tidy(said), "|", `\|`)+" |")
		} else if p.step != nil && !p.isStep() && !newPart && e.underStep {
			e.lines = append(e.lines, "  - "+e.tidy(p.text))
		} else if follows(point) || p.isStep() && !newPart && e.underStep {
			e.lines = append(e.lines, "- "+e.tidy(p.text))
		} else {
			e.paragraph("- " + e.tidy(p.text))
		}
	default:
		e.gap()
		e.whole(p.blocks, "")
	}
}

var englishLabels = newLexicon(map[cue]string{story: `symptom*, issue*, problem*, error*, bug*, failure, what was wrong, cause, causes, multiples, solution*, fix*, critical, resolution, prevention, lesson*,
	the, root, original, identified, implemented, applied, description, statement, message, analysis, learned, summary, details, observed, found, encountered,
	why it happened, why it happens, why this happened, why this happens, what was fixed, what we fixed, how it was fixed, reported, actual, console, final, quick, permanent, working`})

// whole writes blocks with nothing left out, but for code that is too long, which leaves a pointer.
func (e *extractor) whole(blocks []markdown.Block, indent string) {
	for i, b := range blocks {
		if b.Kind != markdown.Item || i == 0 && indent == "" || i > 0 && blocks[i-1].Kind != markdown.Item {
			e.gap()
		}
		var lines []string
		marker := "- "
		switch b.Kind {
		case markdown.Heading:
			lines = []string{"### " + e.tidy(b.Text)}
		case markdown.Paragraph:
			lines = []string{e.tidy(b.Text)}
		case markdown.Item:
			if b.Numbered {
				marker = strconv.Itoa(b.Number) + ". "
			}
			lines = []string{marker + e.tidy(b.Text)}
		case markdown.Table:
			lines = e.table(b)
		case markdown.Code:
			lines = e.code(b)
		}
		for _, line := range lines {
			e.lines = append(e.lines, indent[:len(indent)*min(1, len(line))]+line)
		}
		e.whole(b.Children, indent+strings.Repeat(" ", len(marker)))
	}
}

func (e *extractor) table(b markdown.Block) []string {
	lines := convert.All(b.Lines[:min(len(b.Lines), 1+maxRows)], e.relocatable)
	lines = slices.Insert(lines, 1, "|"+strings.Repeat("---|", len(markdown.Cells(b.Lines[0]))))
	if more := len(b.Lines) - 1 - maxRows; more > 0 {
		lines = append(lines, "", "("+text.Count(more, "more row")+" in"+remarkEnd)
	}
	return lines
}

func quotable(b markdown.Block) bool {
	return (len(b.Lines) <= maxCodeLines || hasOwnCommand(b)) && len(strings.Join(b.Lines, "")) <= maxCodeLines*longestStatement
}

func (e *extractor) code(b markdown.Block) []string {
	if message := messageOf(b); isMessage(b) && len(b.Lines) > maxMessageLines && len(message) > 0 {
		return []string{strings.Join(convert.All(message, markdown.CodeSpan), " … ")}
	}
	if quotable(b) {
		return markdown.Fenced(strings.ReplaceAll(b.Language, "`", ""), b.Lines)
	}
	for _, asTable := range []func(markdown.Block) []string{commandTable, treeTable} {
		if rows := asTable(b); rows != nil && e.kind == knowledge.Lookup {
			return rows
		}
	}
	what := cmp.Or(strings.Join(words.Split(b.Language), ""), "text")
	if i := slices.IndexFunc(b.Lines, tellsWhat); i >= 0 && !isOutput(b) {
		what += " with " + markdown.CodeSpan(strings.TrimSpace(b.Lines[i]))
	}
	return []string{fmt.Sprintf("(%d lines of %s, too long to quote: lines %d-%d of"+remarkEnd, len(b.Lines), what, b.From, b.To)}
}

// tellsWhat knows a line that declares or calls something, by which a block can be recognised.
func tellsWhat(line string) bool {
	const longest = 100
	line = strings.TrimSpace(line)
	return strings.Contains(line, "(") && len(line) <= longest && text.IsWordByte(line[0]) && !strings.HasPrefix(line, "import")
}

// commandTable turns a script that is only commands, each under its comment, into rows. Every command stays, in order.
func commandTable(b markdown.Block) []string {
	lines := slices.DeleteFunc(slices.Clone(b.Lines), markdown.IsBlank)
	if !isShell(b) || len(lines)%2 != 0 || len(lines) > 2*maxRows {
		return nil
	}
	rows := []string{"| To | Command |", "|---|---|"}
	for pair := range slices.Chunk(lines, 2) {
		comment, isComment := strings.CutPrefix(pair[0], "# ")
		if !isComment || strings.HasPrefix(pair[1], "#") || strings.ContainsAny(pair[0]+pair[1], "|<") || strings.HasSuffix(pair[1], `\`) {
			return nil
		}
		rows = append(rows, "| "+comment+" | "+markdown.CodeSpan(pair[1])+" |")
	}
	return rows
}

// treeTable gives the commented entries of a drawn tree, or of as many of its top levels as fit, by their whole paths.
func treeTable(b markdown.Block) []string {
	var best []string
	for deepest := 1; isTree(b) && deepest < 6; deepest++ {
		var rows, folders []string
		for _, line := range b.Lines {
			entry := strings.TrimLeft(line, "│├└─ \u00a0")
			depth := (utf8.RuneCountInString(line) - utf8.RuneCountInString(entry) + 2) / 4
			name, comment, _ := strings.Cut(entry, " ")
			if name == "" || depth > len(folders) {
				continue
			}
			folders = append(folders[:depth], strings.TrimSuffix(name, "/")+"/")
			if comment = markdown.Undecorated(strings.TrimLeft(comment, " #←-/")); comment != "" && depth <= deepest && !strings.ContainsAny(line, "|<") {
				rows = append(rows, "| "+markdown.CodeSpan(strings.Join(folders[:depth], "")+name)+" | "+comment+" |")
			}
		}
		if len(rows) > 1 && len(rows) <= maxRows {
			best = append([]string{"| Path | Holds |", "|---|---|"}, rows...)
		}
	}
	return best
}

// tidy makes a line fit to stand in another file, where it must start no block of its own.
func (e *extractor) tidy(s string) string {
	if !e.crosses {
		s = markdown.Undecorated(s)
	}
	if s = e.relocatable(s); markdown.OpeningFence(s) != "" || markdown.HeadingLevel(s) > 0 || markdown.IsRule(s) || !knowledge.Shown(s) {
		return `\` + s
	}
	return s
}

// relocatable turns links to files, which would break when moved, into paths from the root, and opens no comment.
func (e *extractor) relocatable(s string) string {
	s = markdown.MapLinks(s, func(link markdown.Link) string {
		file := link.File()
		switch {
		case link.Image || strings.HasPrefix(link.Destination, "#"):
			return link.Text
		case file == "":
			return s[link.From:link.To]
		}
		if file = e.source.resolve(file); strings.Contains(link.Text, path.Base(file)) {
			return markdown.CodeSpan(file)
		}
		return link.Text + " (" + markdown.CodeSpan(file) + ")"
	})
	return markdown.MapProse(s, func(prose string) string { return strings.ReplaceAll(prose, "<!--", "&lt;!--") })
}
