package harvest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const (
	// maxAbout bounds the files and symbols that an entry records.
	maxAbout = 12
	// previewLength is in characters.
	previewLength = 60
)

type planner struct {
	Plan
	dir    *knowledgeDir
	code   *knowledge.Code
	number int // of the last ID
}

// Analyse makes the plan. The view, which an empty scan does without, need hold no documents.
func Analyse(scan *Scan, view *index.View) (*Plan, error) {
	p := &planner{Plan: Plan{Skipped: scan.skipped}}
	if scan.Empty() {
		return &p.Plan, nil
	}
	var err error
	if p.dir, err = openKnowledgeDir(scan.workspace); err != nil {
		return nil, err
	}
	p.code = knowledge.NewCode(view)
	var naming []string
	for _, file := range view.Mentioning("md") {
		if !strings.HasPrefix(file.Path, ".") || file.Language != nil { // not an ignore file or a tool's log
			naming = append(naming, file.Path)
		}
	}
	scan.noteLinks(naming)
	// What "all" takes comes first, so that nothing in it is skipped as a repeat of something outside it.
	for _, covered := range []bool{true, false} {
		for _, s := range scan.sources {
			if s.covered() == covered {
				p.addSource(s)
			}
		}
	}
	p.Files = convert.All(scan.sources, func(s *source) File { return s.File })
	return &p.Plan, nil
}

func (p *planner) addSource(s *source) {
	items := make([]Item, len(s.summary.Sections))
	var about []string
	for i, section := range s.summary.Sections {
		if items[i] = p.newItem(s, section); section.Skip == "" {
			about = append(about, items[i].About...)
		}
	}
	category := p.dir.category(s.summary.Topic, about)
	for i := range items {
		p.decide(&items[i], category)
	}
	p.Items = append(p.Items, items...)
	p.Todos = append(p.Todos, s.summary.Todos...)
}

func (p *planner) newItem(s *source, section *distill.Section) Item {
	item := Item{
		ID: p.nextID(), Source: s.Path, StartLine: section.From, EndLine: section.To, Title: section.Title,
		Kind: string(section.Kind), Skip: section.Skip, Topic: cmp.Or(s.summary.Topic, section.Title), Shortened: section.Shortened,
		Fingerprint: fingerprint(s.document.Lines[section.From-1 : section.To]),
	}
	if len(section.Body) == 0 {
		return item
	}
	heading := "## "
	if section.Kind == knowledge.Error {
		heading += "Error: "
	}
	if words := words.Split(section.Title); section.Kind == knowledge.Guide && len(words) > 2 && (words[0] == "how" || strings.HasSuffix(words[0], "ing")) {
		item.Topic = section.Title // a guide is looked for by what it does
	}
	item.Text, item.Preview = heading+section.Title+"\n\n"+strings.Join(section.Body, "\n"), preview(section.Body)
	mentions := s.document.Between(section.From, section.To)
	item.About = p.about(mentions, s.Path)
	if len(item.About) == 0 {
		item.About = p.about(section.Above, s.Path)
	}
	const few = 3 // more, and no one of them is this section's subject
	if len(item.About) == 0 && len(s.summary.Touched) <= 2*few {
		if touched := p.about(s.summary.Touched, s.Path); len(touched) <= few {
			item.About = touched
		}
	}
	for _, m := range mentions {
		note := m.Path + " is not in the repository"
		if m.NamesFile() && strings.Contains(item.Text, m.Path) && len(p.code.Find(m.Path, s.Path)) == 0 && !slices.Contains(item.Notes, note) {
			item.Notes = append(item.Notes, note)
		}
	}
	return item
}

// about leaves out documents that are themselves summaries, since those are about to move.
func (p *planner) about(mentions []knowledge.Mention, from string) []string {
	var names []string
	for _, symbol := range p.code.About(mentions, from) {
		moves := isMarkdown(symbol.Path) && (nameSign(symbol.Path).weight > 0 || inScratch(symbol.Path))
		if len(names) < maxAbout && !moves {
			names = append(names, symbol.String())
		}
	}
	return names
}

// decide skips what is known, and finds the rest a file.
func (p *planner) decide(item *Item, category string) {
	blocks := markdown.Parse(text.Lines(item.Text))
	where, repeats := p.dir.duplicates.find(item.Fingerprint, blocks)
	switch {
	case repeats && (item.Skip == "" || !strings.HasPrefix(where, "item ")):
		item.Kind, item.Skip, item.Text = SkipKind, "duplicate, already in "+where, ""
	case item.Skip != "" && item.Text != "":
		item.Kind, item.Guess = SkipKind, item.Kind
	case item.Skip != "":
		item.Kind = SkipKind
	default:
		if where != "" {
			item.Notes = append(item.Notes, "close to "+where)
		}
		p.dir.duplicates.add("item "+item.ID, item.Fingerprint, blocks)
		p.dir.place(item, knowledge.Kind(item.Kind), category, where)
	}
}

// nextID counts A to Z, then AA, and passes over the words that answer for all items.
func (p *planner) nextID() string {
	p.number++
	id := ""
	for n := p.number; n > 0; n = (n - 1) / 26 {
		id = string(rune('A'+(n-1)%26)) + id
	}
	if id == "ALL" || id == "NONE" {
		return p.nextID()
	}
	return id
}

func preview(body []string) string {
	var words []string
	for _, line := range body {
		if markdown.OpeningFence(line) == "" && strings.Trim(line, "|-") != "" && len(words) < previewLength {
			words = append(words, strings.Fields(markdown.Plain(strings.TrimPrefix(line, "- ")))...)
		}
	}
	letters := []rune(strings.Join(words, " "))
	if len(letters) > previewLength {
		return string(letters[:previewLength]) + "…"
	}
	return string(letters)
}
