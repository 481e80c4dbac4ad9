// Package task stands in for a diff before there is one. The text of a task goes in, as people paste it;
// the files that it will have to change come out, with the places in them and the past commit most like it.
package task

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Longest bounds a task, in bytes.
const Longest = 64 << 10

// mostOfASort bounds the frames, names, phrases and routes that are followed.
const mostOfASort = 60

// Task is a task's text, taken apart.
type Task struct {
	Text  string // without what an issue's template adds
	Title string // its first line that says something
	Body  string // the rest, without frames and addresses

	frames  []frame  // the innermost first, then the paths that stand alone
	names   []string // that look like code, such as Total or Cart.Total
	phrases []phrase // that the project may spell out
	routes  []string
	commits []string
}

// A frame is a path as the task spells it, which may be from another machine.
type frame struct {
	path string
	line int // 0 if it has none
}

type phrase struct {
	words  []string
	quoted bool
}

var (
	unseen = text.Pattern(`(?s)<!--.*?-->`)
	// boilerplate is what a form, a template or git adds: ticked promises, unanswered questions and credits.
	boilerplate = text.Pattern(`(?i)^\s*(?:[-*] \[[ x]\] (?:I|I've|My|This)\b.*|_no response_|[\w-]+-by: .*|-{3,}|</?details>|<summary>.*|!\[.*\]\(.*\)|git-svn-id: .*)\s*$`)
	// prompt is a template's heading or label, which says nothing of this task.
	prompt = text.Pattern(`(?i)^\W*(?:(?:describe|expected|actual|current|additional|steps|to reproduce|how to reproduce|what|which|is your|relevant|bug|feature|problem|` +
		`description|summary|environment|screenshots?|versions?|logs?|context|checklist|reproduction)\b[\w ,'/]{0,45})\W*$`)
	address    = text.Pattern(`\bhttps?://([^\s/]+)(/[^\s)>"'` + "`" + `]*)?`)
	placed     = text.Pattern(`(?:at (?:\S+/)?([\w.$]+)\.[\w$<>]+\()?((?:[A-Za-z]:)?[\w./\\@~+\[\]-]*\w\.[A-Za-z]\w{0,7})(?:"?,? (?:on )?line |:line |:|\(|#L)(\d+)`)
	request    = text.Pattern(`(?:^|[\s"'(` + "`" + `])(/[\w{:][\w./{}:%-]*)`)
	quotation  = text.Pattern(`"([^"]{3,200})"|“([^”]{3,200})”|(?:^|\W)'([^']{3,200})'(?:\W|$)|` + "`([^`]{3,200})`")
	commitName = text.Pattern(`\b[0-9a-f]{7,40}\b`)
)

// Read takes a task apart.
func Read(pasted string) *Task {
	t := &Task{}
	var kept, said []string
	for _, line := range text.Lines(unseen().ReplaceAllString(text.Pasted(pasted), "")) {
		if boilerplate().MatchString(line) || markdown.IsBlank(line) && (len(kept) == 0 || markdown.IsBlank(kept[len(kept)-1])) {
			continue
		}
		kept = append(kept, line)
		isLabel := markdown.HeadingLevel(line) > 0 || strings.HasPrefix(line, "**") || strings.HasSuffix(line, ":")
		if !markdown.IsBlank(line) && markdown.OpeningFence(line) == "" && (!isLabel || !prompt().MatchString(line)) {
			if rest := t.readLine(line); strings.TrimSpace(rest) != "" {
				said = append(said, rest)
			}
		}
	}
	t.Text = strings.TrimSpace(strings.Join(kept, "\n"))
	if len(said) > 0 {
		t.Title, t.Body = said[0], strings.Join(said[1:], "\n")
	}
	if strings.Contains(pasted, "most recent call last") {
		slices.Reverse(t.frames)
	}
	slices.SortStableFunc(t.frames, func(a, b frame) int { return min(b.line, 1) - min(a.line, 1) })
	t.frames, t.routes, t.commits = first(convert.Unique(t.frames)), first(convert.Unique(t.routes)), first(convert.Unique(t.commits))
	t.names = first(convert.Unique(t.names))
	slices.SortStableFunc(t.phrases, func(a, b phrase) int { return convert.Bit(b.quoted) - convert.Bit(a.quoted) })
	t.phrases = first(convert.UniqueBy(t.phrases, func(p phrase) string { return strings.Join(p.words, " ") }))
	return t
}

func first[T any](list []T) []T { return list[:min(len(list), mostOfASort)] }

// readLine notes what can be followed exactly, and gives the words that are left to be searched for.
func (t *Task) readLine(line string) string {
	line = placed().ReplaceAllStringFunc(line, func(match string) string {
		groups := placed().FindStringSubmatch(match)
		number, _ := strconv.Atoi(groups[3])
		// The JVM gives a file's name alone, and its folders as a package.
		folders := strings.ReplaceAll(groups[1][:strings.LastIndexByte(groups[1], '.')+1], ".", "/")
		t.frames = append(t.frames, frame{folders + strings.ReplaceAll(groups[2], `\`, "/"), max(number, 1)})
		return " "
	})
	line = address().ReplaceAllStringFunc(line, func(match string) string {
		groups := address().FindStringSubmatch(match)
		if _, file, isSource := strings.Cut(groups[2], "/blob/"); isSource {
			t.frames = append(t.frames, frame{path: file})
		} else if !text.HasAnyPrefix(groups[1], "github.", "gitlab.", "codeberg.") {
			return " " + groups[2]
		}
		return " "
	})
	for _, groups := range request().FindAllStringSubmatch(line, -1) {
		t.routes = append(t.routes, strings.TrimRight(groups[1], ".:"))
	}
	for _, m := range mention.Find(line) {
		if m.Path != "" {
			t.frames = append(t.frames, frame{path: m.Path})
		}
		if m.Name != "" && (m.Called || m.Setting >= mention.InCommand || mention.Compound(m.Name)) {
			t.names = append(t.names, m.Name)
		}
	}
	for compound := range words.Compounds(line) {
		t.names = append(t.names, compound)
	}
	for _, groups := range quotation().FindAllStringSubmatch(line, -1) {
		t.phrases = append(t.phrases, phrase{words.Split(strings.Join(groups[1:], "")), true})
	}
	t.phrases = append(t.phrases, phrase{words: words.Split(line)})
	t.commits = append(t.commits, commitName().FindAllString(line, -1)...)
	return line
}
