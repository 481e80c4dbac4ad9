package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/tokens"
)

// MinBudget is the least budget that holds a frame shrunk to counts.
const MinBudget = 500

// Options says how much room there is and how to use it.
type Options struct {
	Budget int  // at least MinBudget
	XML    bool // in place of Markdown
	// Shares replaces a section's share with a number; 0 turns it off.
	// The diff can only be turned off.
	Shares map[Section]int
	// WholeDiff pays for the diff before any share, however much that takes.
	WholeDiff bool
	// Floor is the least worth for a token at which code is shown, even where there is room.
	Floor float64
}

// DefaultFloor shows a hundred tokens if one reviewer in this many changes needs them.
const DefaultFloor = 1.0 / 100 / 150

func (o Options) off(section Section) bool {
	n, fixed := o.Shares[section]
	return fixed && n == 0
}

// format renders the pieces of a dossier.
type format interface {
	document(title, notice, body string) string
	section(title, body string) string
	block(b block) string
	row(r row) string
	escape(body string) string
}

type packer struct {
	input      Input
	options    Options
	format     format
	candidates []*Candidate
	enclosing  map[string][]*Candidate // by path
	steps      map[Section][]step
	counts     map[string]int
}

func newPacker(input Input, options Options) *packer {
	p := &packer{input: input, options: options, format: markdownFormat{}, counts: map[string]int{}, enclosing: map[string][]*Candidate{}}
	if options.XML {
		p.format = xml{}
	}
	for _, c := range input.Candidates {
		if !options.off(c.Kind.layout().section) && len(c.Forms) > 0 {
			p.candidates = append(p.candidates, c.cleaned())
		}
	}
	for _, c := range p.candidates {
		if c.Kind == Enclosing {
			p.enclosing[c.Path] = append(p.enclosing[c.Path], c)
		}
	}
	p.steps = orderSteps(p.candidates, options.Floor)
	return p
}

// count remembers, since each plan prices mostly the same pieces.
func (p *packer) count(piece string) int {
	n, ok := p.counts[piece]
	if !ok {
		n = tokens.Count(piece)
		p.counts[piece] = n
	}
	return n
}

// Pack renders the most useful part of the input that fits in the budget.
// Within a kind, files appear in the order of their first candidate.
func Pack(input Input, options Options) Dossier {
	p := newPacker(input, options)
	f := p.newFrame(options.Budget)
	room := options.Budget - p.count(p.format.document(f.title, "", f.alerts+f.changed+f.related+f.coverage))
	// Pieces are priced apart, and the list of cuts is known only afterwards,
	// so the whole is counted and the room corrected until it fits.
	for attempt := 1; ; attempt++ {
		chosen := p.allocate(max(room, 0), min(max(room, 0), options.Budget*intentShare/100))
		d := chosen.render(f)
		over := d.Used - options.Budget
		if over <= 0 || room <= 0 {
			return d
		}
		spent := 0
		for _, used := range chosen.used {
			spent += used
		}
		room = min(room, spent) - over*attempt
	}
}

func (p *plan) render(f frame) Dossier {
	d := Dossier{Cuts: p.cuts()}
	var body strings.Builder
	body.WriteString(f.alerts)
	for _, l := range layouts {
		switch l.kind {
		case Standard:
			body.WriteString(f.changed)
		case Map:
			body.WriteString(f.related)
		case Instructions:
			body.WriteString(f.coverage + p.cutList(d.Cuts, p.options.Budget))
		}
		var blocks strings.Builder
		for _, b := range p.blocks(l.kind) {
			switch {
			case l.kind == Diff:
				woven := p.weave(b)
				blocks.WriteString(p.format.block(woven))
				d.Items, d.Shown = append(d.Items, p.wovenItems(b)...), append(d.Shown, woven.items()...)
			case p.isWoven(b):
				d.Items = append(d.Items, block{{Candidate: b[0].Candidate, lines: p.whole(b[0]), cost: b[0].cost}}.items()...)
			default:
				blocks.WriteString(p.format.block(b))
				items := b.items()
				d.Items, d.Shown = append(d.Items, items...), append(d.Shown, items...)
			}
		}
		if blocks.Len() > 0 {
			body.WriteString(p.format.section(p.input.titleOf(l.kind), blocks.String()))
		}
	}
	d.Text = p.format.document(f.title, p.notice(), body.String())
	d.Used = tokens.Count(d.Text)
	d.Sections = p.usage(d)
	return d
}

// notice is the warning that the diff is incomplete, if it is.
func (p *plan) notice() string {
	shown, all := 0, 0
	for _, c := range p.candidates {
		if c.Kind == Diff {
			if all++; p.entries[c] != nil {
				shown++
			}
		}
	}
	if shown == all {
		return ""
	}
	return fmt.Sprintf("%d of %d hunks shown", shown, all)
}

func (b block) items() []Item {
	item := func(part block) Item {
		i := Item{Kind: string(part[0].Kind), Reason: part[0].Reason, Text: strings.TrimSuffix(part.body(false), "\n")}
		for _, e := range part {
			i.Tokens += e.cost
		}
		return i
	}
	if b[0].Kind == Map {
		return []Item{item(b)}
	}
	items := make([]Item, len(b))
	for i, e := range b {
		items[i] = item(b[i : i+1])
		items[i].Path, items[i].Symbol, items[i].LineNumbers = e.Path, e.Symbol, e.numbers()
		items[i].StartLine, items[i].EndLine = e.span()
	}
	return items
}

// cuts sums what was dropped by kind and file, the diff first. The map, which
// is always an excerpt, is one cut.
func (p *plan) cuts() []Omitted {
	var cuts []Omitted
	position := map[Omitted]int{}
	for _, c := range p.candidates {
		cost, dropped := p.cut[c]
		if !dropped {
			continue
		}
		key := Omitted{Kind: string(c.Kind), Path: c.Path}
		if c.Kind == Map {
			key.Path = ""
		}
		if _, ok := position[key]; !ok {
			position[key], cuts = len(cuts), append(cuts, key)
		}
		cuts[position[key]].Tokens += cost
	}
	order := sectionOrder()
	slices.SortStableFunc(cuts, func(a, b Omitted) int {
		return cmp.Compare(slices.Index(order, Kind(a.Kind).layout().section), slices.Index(order, Kind(b.Kind).layout().section))
	})
	return cuts
}

func sectionOrder() []Section {
	order := []Section{FrameSection, DiffSection}
	for _, s := range shared {
		order = append(order, s.section)
	}
	return order
}

// usage gives the frame whatever the other sections do not account for.
func (p *plan) usage(d Dossier) []SectionUsage {
	order := sectionOrder()
	usage := make([]SectionUsage, len(order))
	rest := d.Used
	for i, section := range order {
		usage[i].Section = string(section)
		if section != FrameSection {
			usage[i].Used = p.used[section]
			rest -= p.used[section]
		}
	}
	usage[0].Used = max(rest, 0)
	for _, cut := range d.Cuts {
		usage[slices.Index(order, Kind(cut.Kind).layout().section)].Cut += cut.Tokens
	}
	return usage
}

// Cost is what a candidate's fullest form takes under a heading of its own.
func Cost(c Candidate, options Options) int {
	p := newPacker(Input{}, options)
	clean := c.cleaned()
	return p.count(p.format.block(block{{Candidate: clean, lines: clean.Forms[0]}}))
}

// Overflows reports whether the hunks are far too many lines for the budget, which saves packing them to find out.
func Overflows(candidates []Candidate, budget int) bool {
	const leastTokens = 2 // a line's number, and its mark or its end
	for _, c := range candidates {
		if c.Kind == Diff {
			budget -= leastTokens * len(c.Forms[len(c.Forms)-1])
		}
	}
	return budget < 0
}
