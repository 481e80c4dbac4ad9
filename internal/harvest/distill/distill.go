// Package distill takes an agent's summary. It gives its sections, each sorted into a kind of knowledge or noise
// and cut to its minimum.
//
// It only selects: every sentence, point and line of code that comes out went in. Structure (tables, code,
// numbered steps, checkboxes, labels) decides in any language. Word lists refine that in nine.
package distill

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const longestTitle = 100

// Summary is what a file holds.
type Summary struct {
	Topic    string // its subject; empty if its title and name say only that it is a summary
	Sections []*Section
	Todos    []Todo
	Touched  []knowledge.Mention // what its lists of changed files name

	plain  bool // none of its headings has a known word
	source origin
}

// Section is one piece of knowledge, or of noise.
type Section struct {
	Title     string
	From, To  int
	Kind      knowledge.Kind // for a skipped one, the best guess
	Skip      string         // why it is not worth keeping
	Body      []string       // the entry, without its heading; may be empty for a skipped one
	Shortened bool
	Chosen    bool // a model took it for knowledge
	Mentions  []knowledge.Mention
	Above     []knowledge.Mention // what the headings over it, and their openings, name

	node   *node
	reader *reader
	plain  bool
	source origin
}

// Read analyses a document, whose secrets are already masked. exists knows the project's files and folders, by path from the root.
func Read(d *knowledge.Document, exists func(name string) bool) *Summary {
	root := outline(d.Blocks)
	s := &Summary{Topic: cmp.Or(topicOf(cleanTitle(root.title, d)), topicOf(titleOfName(d.Path)))}
	s.plain, s.source = !root.hasCues(), origin{path.Dir(d.Path), exists}
	s.visit(root, d, nil)
	s.findTodos(root, d.Path, 0)
	return s
}

func (s *Summary) visit(n *node, d *knowledge.Document, above []knowledge.Mention) {
	own := d.Between(n.from, n.to)
	if n.cues.has(files) {
		s.Touched = append(s.Touched, d.Between(n.from, n.end())...)
	}
	if len(n.blocks) > 0 {
		section := &Section{Title: s.titleOf(n, d), From: n.from, To: n.to, Above: above, node: n, reader: piecesOf(n), plain: s.plain, source: s.source}
		section.Mentions = d.Between(n.from, n.from)
		for _, b := range n.blocks { // a story's parts may lie far apart
			section.Mentions = append(section.Mentions, d.Between(max(b.From, n.from+convert.Bit(n.title != "")), b.To)...)
		}
		// A closing summary tells the story again.
		if section.cut(); section.Kind == knowledge.Error && n.cues == general && slices.ContainsFunc(s.Sections, func(told *Section) bool { return told.Kind == knowledge.Error && told.Skip == "" }) {
			section.Skip = cmp.Or(section.Skip, skipAgain)
		}
		s.add(section, d)
	}
	for _, child := range n.children {
		s.visit(child, d, slices.Concat(above, own))
	}
}

// cut judges the section by the pieces that stand, and writes its body.
func (s *Section) cut() {
	p := profileOf(s.node, s.reader.pieces, s.plain)
	s.Kind, s.Skip = p.verdict()
	if s.Body, s.Shortened = extract(s.node, s.reader, s.Kind, s.source); len(s.Body) == 0 {
		s.Skip = cmp.Or(s.Skip, skipThin)
	} else if s.Kind != knowledge.Guide && len(s.Body) == 1 && IsRemark(s.Body[0]) || s.Kind == knowledge.Guide && len(s.Body) > 1 && slices.ContainsFunc(s.Body, func(line string) bool { return IsRemark(strings.TrimSpace(line)) }) {
		if s.Skip == "" && p.telling > 0 && s.Kind == knowledge.Guide {
			s.Reclassify(knowledge.Concept) // its warnings stand without it
		} else {
			s.Skip = cmp.Or(s.Skip, skipLong)
		}
	}
}

// add makes one item of the parts of a heading that is noise throughout.
func (s *Summary) add(section *Section, d *knowledge.Document) {
	group := section.node.parent
	for group != nil && !group.cues.has(noise) {
		group = group.parent
	}
	if last := len(s.Sections) - 1; group != nil && section.Skip == noiseOf(group.cues) && last >= 0 && s.Sections[last].From >= group.from && s.Sections[last].Skip == section.Skip {
		s.Sections[last].To, s.Sections[last].Title = section.To, cleanTitle(group.title, d)
	} else {
		s.Sections = append(s.Sections, section)
	}
}

// ReportMarks counts the kinds of section by which a report of work is known: open tasks,
// changed files, status, an account of what was tried. A few in a long manual count for nothing.
func (s *Summary) ReportMarks() int {
	reporting := convert.Filter(s.Sections, func(section *Section) bool {
		return slices.Contains([]string{skipTodo, skipFiles, skipStatus, skipDiary, skipTrial}, section.Skip)
	})
	if 6*len(reporting) < len(s.Sections) {
		return 0
	}
	return len(convert.UniqueBy(reporting, func(section *Section) string { return section.Skip }))
}

// Reclassify takes another's word for what the section is, and cuts it accordingly.
func (s *Section) Reclassify(kind knowledge.Kind) {
	if body, shortened := extract(s.node, s.reader, kind, s.source); len(body) > 0 {
		s.Kind, s.Skip, s.Body, s.Shortened = kind, "", body, shortened
	}
}

// titleOf gives a title that says something away from its file.
func (s *Summary) titleOf(n *node, d *knowledge.Document) string {
	title := cleanTitle(n.title, d)
	if n.parent == nil || n.parent.parent == nil && n.title == n.parent.title {
		return cmp.Or(s.Topic, title, titleOfName(d.Path), "Notes")
	}
	if roleOf(title).has(story) && n.parent.parent == nil { // a bare "Problem" is that of the whole summary
		return cmp.Or(s.Topic, title)
	}
	const telling = 3
	if above := n.parent; above.parent != nil && above.title != n.title && length(words.Split(title)) < telling && above.cues&^howTo == 0 {
		if group := cleanTitle(above.title, d); length(words.Split(group)) <= telling {
			title = group + ": " + title
		}
	}
	if s.Topic != "" && (n.cues == general && n.parent.cues&^general == 0 || namesNoSubject(title)) {
		title = text.Clip(s.Topic+": "+title, longestTitle)
	}
	return cmp.Or(title, "Notes")
}

var isStock = words.Set(`known current key technical important why this it works happens what we was discovered learned root cause problem the limitations insights lessons
	decisions design notes details quick start commands reference install use usage setup steps deployment environment variables troubleshooting how to
	i fixed issue issues resolved happened happening these bug bugs occurred existed matters critical instructions configuration required`)

// namesNoSubject knows a heading that any summary may have, such as "Known limitations".
func namesNoSubject(title string) bool {
	return !slices.ContainsFunc(words.Split(title), func(word string) bool { return !isStock(word) })
}

var verdictWords = words.Set("fixed done resolved solved complete completed enhanced improved increased updated new added applied implemented identified")

// isVerdict knows a word that says only how far the work got.
func isVerdict(word string) bool { return verdictWords(strings.ToLower(word)) }

// isKindWord knows the words of a label such as "Critical bug fix:", which the entry's kind says already.
var isKindWord = words.Set("error bug bugfix issue problem fix gotcha example guide concept critical urgent")

// cleanTitle drops numbering, decoration, verdicts such as "(FIXED)", and shouting.
func cleanTitle(title string, d *knowledge.Document) string {
	title = strings.TrimRight(withoutNumber(markdown.Plain(strings.Replace(title, "\ufe0f\u20e3", ".", 1))), ":：! ")
	if open := strings.LastIndex(title, " ("); open > 0 && strings.HasSuffix(title, ")") && isVerdict(strings.TrimSpace(title[open+2:len(title)-1])) {
		title = title[:open]
	}
	if dash := strings.LastIndex(title, " - "); dash > 0 && isVerdict(title[dash+len(" - "):]) {
		title = title[:dash]
	}
	if rest, shouts := strings.CutSuffix(title, " FIXED"); shouts {
		title = strings.TrimRight(rest, " -")
	}
	if label, rest := cutLabel(title); rest != "" && isVerdict(label) {
		title = rest
	}
	if label, rest := cutLabel(title); rest != "" && label != "" && !slices.ContainsFunc(words.Split(label), func(word string) bool { return !isKindWord(word) }) {
		title = rest
	}
	if !strings.ContainsFunc(title, unicode.IsLower) && !strings.Contains(title, "`") {
		title = withoutCapitals(title, d)
	}
	return text.Clip(text.OneLine(strings.ReplaceAll(title, "<!--", "")), longestTitle)
}

// withoutCapitals keeps in capitals only the words that the text itself writes so.
func withoutCapitals(title string, d *knowledge.Document) string {
	fields := strings.Fields(title)
	for i, word := range fields {
		acronym := len(fields) == 1 && len(word) <= 4 || strings.ContainsFunc(word, words.Unspaced) || slices.ContainsFunc(d.Lines, func(line string) bool {
			return strings.Contains(line, word) && !strings.HasPrefix(line, "#") && strings.ContainsFunc(line, unicode.IsLower)
		})
		if letters := []rune(word); !acronym {
			first := min(1, max(0, 1-i))
			fields[i] = string(letters[:first]) + strings.ToLower(string(letters[first:]))
		}
	}
	return strings.Join(fields, " ")
}

func titleOfName(name string) string {
	fields := words.Split(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	if len(fields) > 1 && (fields[0] == "session" || fields[0] == "context") {
		fields = fields[1:]
	}
	title := []rune(strings.Join(fields, " "))
	if len(title) > 0 {
		title[0] = unicode.ToUpper(title[0])
	}
	return string(title)
}

var fillerWords = newLexicon(map[cue]string{general: `summary, session, sessions, notes, note, overview, report, implementation, complete, completed, completion, final, status, update,
	context, work, progress, handoff, analysis, fixes, changes, for, of, the, and, on, from, tmp, scratch, january, february, march, april, may, june, july, august, september, october,
	november, december, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, zusammenfassung, sitzung, notizen, résumé, resumen, sesión, de, la, resumo, sessão,
	项目概览, 概览, 总结, 会话, 报告, 概要, まとめ, 요약`})

// topicOf takes from both ends of a title the fields and dates that any summary has.
func topicOf(title string) string {
	if open := strings.LastIndex(title, " ("); open > 0 {
		title = title[:open]
	}
	for _, mark := range []string{": ", " - ", " — "} { // as in "Fix summary: stale cache"
		before, after, found := strings.Cut(title, mark)
		if label := words.Split(before); found && len(label) <= 3 && slices.Contains(label, "summary") && !slices.Contains(words.Split(after), "summary") && topicOf(after) != "" {
			title = after
		} else if label = words.Split(after); found && len(label) <= 3 && slices.Contains(label, "summary") && label[0] == "summary" {
			title = before
		}
	}
	fields := strings.Fields(title)
	filler := func(word string) bool {
		_, others := fillerWords().within(slices.DeleteFunc(words.Split(word), func(part string) bool { return part[0] <= '9' }))
		return others == 0
	}
	if i := slices.IndexFunc(fields, func(word string) bool { return strings.EqualFold(word, "summary") }); i >= 0 && i+2 < len(fields) && slices.Contains([]string{"for", "of"}, fields[i+1]) {
		fields = fields[i+2:]
	}
	// "Session storage" and "Status page" are subjects, so a word goes from the start only with others like it.
	opening := 0
	for opening < len(fields) && filler(fields[opening]) {
		opening++
	}
	if opening > 1 || opening == len(fields) || opening == 1 && (endsInColon(fields[0]) || !unicode.IsLetter([]rune(fields[0])[0])) {
		fields = fields[opening:]
	}
	for len(fields) > 0 && filler(fields[len(fields)-1]) {
		fields = fields[:len(fields)-1]
	}
	return strings.TrimRight(strings.Join(fields, " "), ":,")
}
