package harvest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/llm"
)

const (
	// maxAbout bounds the files and symbols that an entry records.
	maxAbout = 8
	// previewLength is in characters.
	previewLength = 60
)

// A draft is an item while the plan is being made.
type draft struct {
	Item
	number     int // its place among all drafts
	source     *source
	section    *distill.Section
	into       *draft // that took it in
	reversedBy *draft
	fate       fate
	lostCure   bool // a check took it out
	signals    distill.Signals
	chance     float64 // of being worth keeping
	low        bool    // it is under the floor
}

type planner struct {
	*truth
	dir    *knowledgeDir
	number int // of the last ID
}

// analyse makes the plan of a scan that found something. The model may be nil.
func analyse(ctx context.Context, scan *Scan, t *truth, model *llm.Client) (*Plan, error) {
	dir, err := openKnowledgeDir(scan.workspace)
	if err != nil {
		return nil, err
	}
	p, plan := &planner{truth: t, dir: dir}, &Plan{Skipped: scan.skipped}
	var naming []string
	for _, file := range t.view.Mentioning("md") {
		if !strings.HasPrefix(file.Path, ".") || file.Language != nil { // not an ignore file or a tool's log
			naming = append(naming, file.Path)
		}
	}
	scan.noteLinks(naming)
	t.date(scan.sources)
	var drafts []*draft
	for _, s := range scan.sources {
		plan.Files, plan.Todos = append(plan.Files, s.File), append(plan.Todos, s.summary.Todos...)
		for _, section := range s.summary.Sections {
			drafts = append(drafts, newDraft(s, section, len(drafts)))
		}
	}
	p.sift(ctx, drafts)
	if model != nil {
		if err := condense(ctx, model, offered(drafts)); err != nil {
			return nil, err
		}
	}
	for _, d := range drafts {
		if remark := d.remark(); remark != "" && d.Text != "" && d.Extends == "" {
			d.Text += "\n\n" + distill.Remark(remark)
		}
	}
	plan.Items, plan.signals = p.order(drafts), map[string]distill.Signals{}
	for _, d := range drafts {
		if d.signals != nil && d.Text != "" {
			plan.signals[d.ID] = d.signals
		}
	}
	return plan, ctx.Err()
}

func newDraft(s *source, section *distill.Section, number int) *draft {
	return &draft{number: number, source: s, section: section, Item: Item{
		Source: s.Path, StartLine: section.From, EndLine: section.To, Title: section.Title, Topic: cmp.Or(s.summary.Topic, section.Title),
		Fingerprint: fingerprint(s.document.Lines[section.From-1 : section.To]),
	}}
}

func offered(drafts []*draft) []*draft {
	return convert.Filter(drafts, func(d *draft) bool { return d.Skip == "" && d.section.Skip == "" })
}

// sift leaves on offer what is still true and not yet known, with one draft for each subject.
func (p *planner) sift(ctx context.Context, drafts []*draft) {
	later := newReversals(drafts)
	p.check(ctx, offered(drafts))
	later.check(offered(drafts))
	p.checkWork(ctx, offered(drafts))
	p.rank(offered(drafts))
	for _, d := range drafts {
		p.write(d)
	}
	known := p.dir.harvested()
	later.supersede(known)
	p.merge(offered(drafts), known)
	// What was taken back is a source of what replaced it, so that no later run offers it by itself.
	for _, d := range drafts {
		if by := d.reversedBy; by != nil && d.Text != "" && d.source.covered() {
			if by = by.last(); by.Skip == "" {
				by.Also = append(by.Also, d.origin())
			}
		}
	}
	for _, d := range offered(drafts) {
		if d.low && d.Extends == "" && d.Replaces == nil { // what corrects the knowledge is always offered
			d.skip(unlikely+": "+d.whyLow(), true)
		}
	}
}

// last is the draft that holds this one's knowledge after all merging.
func (d *draft) last() *draft {
	for d.into != nil {
		d = d.into
	}
	return d
}

func (d *draft) withdraw(object func(distill.Claim) string) {
	cured := !d.section.LacksCure()
	if objections := d.section.Withdraw(object); objections != nil && d.section.Skip == "" {
		d.lostCure = d.lostCure || cured && d.section.LacksCure()
		d.Notes = append(d.Notes, "a part is left out: "+strings.Join(objections, ", "))
	}
}

// skip takes the draft off the offer. If it keeps its text, it can still be approved by its letter.
func (d *draft) skip(why string, keepsText bool) {
	if d.Kind, d.Skip, d.Guess = SkipKind, why, string(d.section.Kind); !keepsText || d.Text == "" {
		d.Guess, d.Text = "", ""
	}
}

// write gives the draft its text and its code, and skips it if the knowledge has that already.
func (p *planner) write(d *draft) {
	section := d.section
	if d.Kind, d.Shortened = string(section.Kind), section.Shortened; len(section.Body) > 0 {
		heading := "## "
		if section.Kind == knowledge.Error {
			heading += "Error: "
		}
		if words := words.Split(d.Title); section.Kind == knowledge.Guide && len(words) > 2 && (words[0] == "how" || strings.HasSuffix(words[0], "ing")) {
			d.Topic = d.Title // a guide is looked for by what it does
		}
		d.Text, d.About = heading+d.Title+"\n\n"+strings.Join(section.Body, "\n"), p.subjectOf(d)
		p.withNewPaths(d)
	}
	switch where, repeats := p.dir.duplicates.find(d.Fingerprint, markdown.Parse(text.Lines(d.Text))); {
	case repeats:
		d.skip("duplicate, already in "+where, false)
	case section.Skip != "":
		d.skip(section.Skip, true)
	case where != "":
		d.Notes = append(d.Notes, "close to "+where)
	}
}

// subjectOf gives the code that a section names, or else that which its surroundings name.
func (p *planner) subjectOf(d *draft) []string {
	for _, mentions := range [][]knowledge.Mention{d.section.Mentions, d.section.Above} {
		if about := p.about(mentions, d.Source); about != nil {
			return about
		}
	}
	const few = 3 // more, and no one of them is this section's subject
	if touched := d.source.summary.Touched; len(touched) <= 2*few {
		if about := p.about(touched, d.Source); len(about) <= few {
			return about
		}
	}
	return nil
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

// order gives the first letters to what "all" takes, best first, so that a range approves the best.
func (p *planner) order(drafts []*draft) []Item {
	rank := func(d *draft) int { return 2*convert.Bit(d.source.covered()) + convert.Bit(d.Skip == "") }
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Or(rank(b)-rank(a), compareChance(a, b)) })
	for _, d := range drafts {
		if d.ID = p.nextID(); d.Text != "" {
			d.Preview = preview(text.Lines(d.Text)[1:])
		}
	}
	for _, covered := range []bool{true, false} { // what "all" leaves out has no say in the files of the rest
		chosen := convert.Filter(offered(drafts), func(d *draft) bool { return d.source.covered() == covered })
		p.dir.placeAll(convert.All(chosen, func(d *draft) *Item { return &d.Item }))
	}
	return convert.All(drafts, func(d *draft) Item {
		if d.into != nil {
			d.Skip = "duplicate, merged into item " + d.last().ID
		}
		return d.Item
	})
}

// nextID counts A to Z, then AA, and passes over the words that an approval can have.
func (p *planner) nextID() string {
	p.number++
	id := ""
	for n := p.number; n > 0; n = (n - 1) / 26 {
		id = string(rune('A'+(n-1)%26)) + id
	}
	if id == "ALL" || id == "BUT" || id == "NONE" {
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
