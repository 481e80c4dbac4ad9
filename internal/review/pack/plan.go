package pack

import (
	"cmp"
	"slices"
	"strings"
)

// What an entry adds to a block besides its lines and name: separators, or a pointer's line.
const joinCost, pointerCost = 2, 9

type fileLine struct {
	path string
	line int
}

// A plan is one choice of what to show.
type plan struct {
	*packer
	entries map[*Candidate]*entry
	used    map[Section]int
	short   map[Section]bool   // something did not fit
	cut     map[*Candidate]int // what each dropped candidate would have cost
	owners  map[fileLine]*Candidate
	headed  map[blockKey]bool
	titled  map[Kind]bool
	inTree  map[treeRow]bool
}

func (p *packer) newPlan() *plan {
	return &plan{
		packer: p, entries: map[*Candidate]*entry{}, used: map[Section]int{}, short: map[Section]bool{},
		cut: map[*Candidate]int{}, owners: map[fileLine]*Candidate{}, headed: map[blockKey]bool{},
		titled: map[Kind]bool{}, inTree: map[treeRow]bool{},
	}
}

// allocate divides room as the budget's rules say: the diff, the shares, then the heirs.
func (p *packer) allocate(room, intentRoom int) *plan {
	chosen := p.newPlan()
	chosen.fill(FrameSection, intentRoom)
	room -= chosen.used[FrameSection]
	if p.options.WholeDiff {
		chosen.fill(DiffSection, room)
	} else {
		chosen.fill(DiffSection, room/2)
	}
	limits := shares(room-chosen.used[DiffSection], p.input.Named, p.options.Shares)
	chosen.fillShared(limits)

	for _, heir := range heirs {
		if _, fixed := p.options.Shares[heir]; fixed || !chosen.short[heir] {
			continue
		}
		unused := room - chosen.used[DiffSection]
		limits[DiffSection] = chosen.used[DiffSection]
		for _, s := range shared {
			limits[s.section] = chosen.used[s.section]
			unused -= chosen.used[s.section]
		}
		limits[heir] += unused
		// A section that grows may claim lines that a later one showed, so all are chosen anew.
		chosen = p.newPlan()
		chosen.fill(FrameSection, intentRoom)
		chosen.fill(DiffSection, limits[DiffSection])
		chosen.fillShared(limits)
	}
	return chosen
}

func (p *plan) fillShared(limits map[Section]int) {
	for _, s := range shared {
		p.fill(s.section, limits[s.section])
	}
}

// fill takes a section's steps in turn, passing over those that do not fit.
func (p *plan) fill(section Section, limit int) {
	for _, s := range p.steps[section] {
		c := s.candidate
		if _, dropped := p.cut[c]; dropped {
			continue
		}
		next := &entry{Candidate: c, form: s.form, lines: p.unshown(c, c.Forms[s.form])}
		if held := p.entries[c]; len(next.lines) == 0 || held != nil && held.lines != nil && held.form < s.form {
			continue
		}
		held := p.entries[c]
		room := limit - p.used[section]
		if p.price(next, held) <= room {
			p.take(next, held)
			continue
		}
		p.short[section] = true
		if held != nil {
			continue
		}
		if pointer := (&entry{Candidate: c}); c.Kind.layout().code && c.Score > 0 && p.price(pointer, nil) <= room {
			p.take(pointer, nil)
		} else {
			p.cut[c] = next.cost
		}
	}
}

// unshown is the part of a form that no other entry shows, or only one that lies wholly inside it; nil if that says nothing.
func (p *plan) unshown(c *Candidate, form Form) Form {
	inside := p.inside(c, form)
	taken := func(line Line) bool {
		owner := p.owners[fileLine{c.Path, line.Number}]
		return owner != nil && owner != c && !inside[owner]
	}
	switch {
	case c.Kind == Map && len(form) > 0 && taken(form[len(form)-1]):
		return nil
	case c.Kind == Enclosing && p.headed[blockKey{kind: Diff, path: c.Path}]: // between hunks, a lone bracket says where a block ends
		return slices.DeleteFunc(slices.Clone(form), taken)
	case c.Kind.layout().code:
		if form = slices.DeleteFunc(slices.Clone(form), taken).trimmed(); !form.says() {
			return nil
		}
	}
	return form
}

// inside finds the entries whose every line a form has. They give way to it, so that it has no holes.
func (p *plan) inside(c *Candidate, form Form) map[*Candidate]bool {
	counts, inside := map[*Candidate]int{}, map[*Candidate]bool{}
	for _, line := range form {
		owner := p.owners[fileLine{c.Path, line.Number}]
		if owner != nil && owner != c && c.Kind.layout().section == StructureSection && owner.Kind.layout().section == StructureSection && owner.Kind != Enclosing {
			if counts[owner]++; counts[owner] == len(p.entries[owner].lines) && len(form) > counts[owner] {
				inside[owner] = true
			}
		}
	}
	return inside
}

// price sets the entry's cost and returns what it adds to its section.
func (p *plan) price(e, held *entry) int {
	if held != nil {
		e.cost = held.cost + p.count(p.format.block(block{e})) - p.count(p.format.block(block{held}))
		return e.cost - held.cost
	}
	switch headed := p.headed[e.blockKey()]; {
	case headed && e.Kind == Map:
		for row, label := range treeRows(e) {
			if !p.inTree[row] {
				e.cost += p.count(p.format.escape("  " + label + "\n"))
			}
		}
	case headed:
		e.cost = p.count(p.format.escape(block{e}.body(true))) + p.count(strings.Join(block{e}.symbols(), "")) + joinCost
		if len(e.lines) == 0 {
			e.cost += pointerCost
		}
	default:
		e.cost = p.count(p.format.block(block{e}))
	}
	if !p.titled[e.Kind] {
		e.cost += p.count(p.format.section(p.input.titleOf(e.Kind), ""))
	}
	return e.cost
}

func (p *plan) take(e, held *entry) {
	section := e.Kind.layout().section
	if held != nil {
		p.used[section] -= held.cost
		for _, line := range held.lines {
			if at := (fileLine{e.Path, line.Number}); p.owners[at] == e.Candidate {
				delete(p.owners, at)
			}
		}
	}
	for inner := range p.inside(e.Candidate, e.lines) {
		p.used[section] -= p.entries[inner].cost
		delete(p.entries, inner)
	}
	p.used[section] += e.cost
	p.entries[e.Candidate], p.headed[e.blockKey()], p.titled[e.Kind] = e, true, true
	switch {
	case e.Kind == Map:
		for row := range treeRows(e) {
			p.inTree[row] = true
		}
	case e.Kind == Diff || e.Kind.layout().code:
		// Rules are left out: they may come from another version of their file.
		for _, line := range e.lines {
			if line.Number > 0 {
				p.owners[fileLine{e.Path, line.Number}] = e.Candidate
			}
		}
	}
}

// blocks groups a kind's entries: files in the order of their first candidate, then by line.
func (p *plan) blocks(kind Kind) []block {
	var entries []*entry
	firstOfFile := map[string]int{}
	for _, c := range p.candidates {
		if e := p.entries[c]; e != nil && c.Kind == kind {
			if _, seen := firstOfFile[c.Path]; !seen {
				firstOfFile[c.Path] = len(entries)
			}
			entries = append(entries, e)
		}
	}
	if kind != Diff { // hunks come in order, and one that only removes has no line
		slices.SortStableFunc(entries, func(a, b *entry) int {
			startA, _ := a.span()
			startB, _ := b.span()
			return cmp.Or(cmp.Compare(firstOfFile[a.Path], firstOfFile[b.Path]), cmp.Compare(startA, startB))
		})
	}
	var blocks []block
	position := map[blockKey]int{}
	for _, e := range entries {
		i, ok := position[e.blockKey()]
		if !ok {
			i, blocks = len(blocks), append(blocks, nil)
			position[e.blockKey()] = i
		}
		blocks[i] = append(blocks[i], e)
	}
	return blocks
}
