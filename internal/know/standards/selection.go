package standards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/tokens"
)

// Room is how many tokens the rules for a change may take.
type Room struct {
	Usual int // for all that is likely to bear
	Most  int // where general rules, and those that surely bear, need more
}

// Selection is what a change gets of the rules.
type Selection struct {
	Sections []Section // best first
	Left     []Left    // the files that lost most come first
	Crowded  bool      // some of what was left out may bear, and lacked room
}

// Left is a file that is not shown whole.
type Left struct {
	Path     string
	Partly   bool      // some of it is shown
	Headings []Heading // then, those of the longest passages that are not
	size     int
}

// Heading is where a passage starts.
type Heading struct {
	Title string
	Line  int
}

// An offer is a point of a sheet, or a section of a spec.
type offer struct {
	*point
	sheet   *sheet
	section *Section
}

// selector spends the room.
type selector struct {
	Selection
	spent int
	seen  map[string]bool
	said  checklist
}

// Select keeps the rules that bear on a change and the short general ones, and says where the others are.
func (s *Set) Select(focus Focus, room Room) Selection {
	chosen, q := s.choose(focus)
	sel := &selector{seen: map[string]bool{}}
	var sheets []*sheet
	opened, unopened := likeliestRules(ruleFiles(chosen))
	for c, p := range s.rulePages(opened) {
		if c.isFolderReadme() {
			sel.Left = append(sel.Left, Left{Path: c.file.Path})
		} else {
			sheets = append(sheets, newSheet(c, p))
		}
	}
	for _, c := range worthOpening(chosen, kindGuide) {
		sheets = append(sheets, newSheet(c, parsePage(s.text(c.entry), false)))
	}
	rules, offers := newJudge(focus, q, sheets).weighAll(sheets)
	for _, part := range s.documentSections(chosen, q, nil, kindSpec, kindProposal) {
		worth := worthNear
		if part.Score >= scoreNamed {
			worth = worthSure
		}
		offers = append(offers, offer{point: &point{text: part.Text, worth: worth + part.Score/1000}, section: &part.Section})
	}

	// The config's review rules are never left out.
	sel.Sections = severitySections(s.config.Guidance)
	for _, section := range sel.Sections {
		sel.spent += tokens.Count(section.Text)
		sel.said.note(section.Text)
	}
	sel.spend(rules, offers, room)
	for _, c := range unopened {
		sel.Left, sel.Crowded = append(sel.Left, Left{Path: c.file.Path}), true
	}
	return sel.finish(sheets)
}

// mostRuleFiles are read for one change. Even if each has a single rule, they fill the room.
const mostRuleFiles = 100

// likeliestRules picks, by their cached terms, the scoped files, the first few others and those that have most of the change's words.
func likeliestRules(rules []choice) (opened, unopened []choice) {
	const firstFew = 20
	if len(rules) <= mostRuleFiles {
		return rules, nil
	}
	promises, general := map[*entry]float64{}, 0
	for _, c := range rules {
		if promises[c.entry] = c.match.strength(); c.nearness > 0 {
			promises[c.entry]++
		} else if general++; general <= firstFew {
			promises[c.entry] += 2
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(rules), func(a, b choice) int { return cmp.Compare(promises[b.entry], promises[a.entry]) })
	for _, c := range ranked[mostRuleFiles:] {
		delete(promises, c.entry)
	}
	return slices.DeleteFunc(rules, func(c choice) bool { _, kept := promises[c.entry]; return !kept }), ranked[mostRuleFiles:]
}

func (sel *selector) spend(rules, offers []offer, room Room) {
	for _, list := range [][]offer{rules, offers} {
		slices.SortStableFunc(list, func(a, b offer) int { return cmp.Compare(b.worth, a.worth) })
	}
	next := func(least float64) (taken []offer) {
		n := 0
		for n < len(offers) && offers[n].worth >= least {
			n++
		}
		taken, offers = offers[:n], offers[n:]
		return taken
	}
	configured, sure, likely := next(worthConfigured), next(worthSure), next(worthLikely)

	// However many general rules there are, they leave some room to the rules that surely bear.
	unpaid := sel.take(configured, sel.spent+room.Most/2, 0)
	rules = sel.take(rules, room.Most-room.Usual/2, worthGeneral)
	usual := min(max(room.Usual, sel.spent+room.Usual/2), room.Most)
	sel.Crowded = len(slices.Concat(unpaid, sel.take(sure, room.Most, 0), sel.take(rules, room.Most, worthGeneral), sel.take(likely, usual, 0))) > 0

	// Saying where a few lines are would cost as much as they do.
	const fewBytes, spareBytes = 400, 1200
	rest := slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return o.sheet.kind != kindRule })
	if spare := next(worthSpare); sizeOf(rest) <= fewBytes {
		sel.take(rest, usual, worthSpare)
	} else if sizeOf(spare) <= spareBytes {
		sel.take(spare, usual, worthSpare)
	}
}

func sizeOf(offers []offer) (size int) {
	for _, o := range offers {
		if first := o.pieces[0]; !o.sheet.shown[first.line].covers(first.span) {
			size += len(o.text)
		}
	}
	return size
}

// take shows the offers that fit under the limit, and returns the others. Their lines get at least the given worth.
func (sel *selector) take(offers []offer, limit int, least float64) (unpaid []offer) {
	for _, o := range offers {
		var pieces []piece
		if o.sheet != nil {
			if pieces = o.sheet.unshown(o.point); len(pieces) == 0 || o.isLeadOnly() {
				continue
			}
		}
		switch cost, fits := o.price(pieces, limit-sel.spent); {
		case !fits:
			unpaid = append(unpaid, o)
		case sel.repeats(o, least == worthGeneral):
		case o.sheet == nil:
			sel.spent += cost
			sel.Sections = append(sel.Sections, *o.section)
		default:
			sel.spent += cost
			o.sheet.show(pieces, max(o.worth, least))
		}
	}
	return unpaid
}

// price is the tokens that the offer's pieces add to a dossier, with its marks of elision and a heading for a new file.
func (o offer) price(pieces []piece, room int) (cost int, fits bool) {
	const perGap, perFile = 9, 30
	const mostPerToken = 8 // bytes; a cheap bound, so that little is counted once the room is full
	content := o.text
	if o.sheet != nil {
		content = o.sheet.page.joined(pieces)
	}
	if cost = len(pieces); o.sheet == nil || !o.sheet.opened {
		cost += perFile
	}
	if cost+len(content)/mostPerToken > room {
		return 0, false
	}
	if cost += tokens.Count(content); o.sheet != nil {
		cost += perGap * o.sheet.gaps(pieces)
	}
	return cost, cost <= room
}

// repeats reports whether the same words are shown already or, of a guide's point, nearly the same.
func (sel *selector) repeats(o offer, isGeneral bool) bool {
	const leastBytes = 40 // a shorter one means little without what is around it
	if len(o.text) >= leastBytes && !firstTime(sel.seen, strings.TrimLeft(o.text, "-*+ ")) {
		return true
	}
	return o.sheet != nil && o.kind != markdown.Code && sel.said.repeats(o.text) && o.sheet.kind == kindGuide && !isGeneral
}

func (sel *selector) finish(sheets []*sheet) Selection {
	for _, sh := range sheets {
		sel.Sections = append(sel.Sections, sh.sections()...)
		if left := sh.left(); left.size > 0 {
			sel.Left = append(sel.Left, left)
		}
	}
	slices.SortStableFunc(sel.Left, func(a, b Left) int { return cmp.Compare(b.size, a.size) })
	sel.Sections = bestFirst(sel.Sections)
	return sel.Selection
}
