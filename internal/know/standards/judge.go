package standards

import (
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
)

// What a point is worth to a change. Likeness of words adds up to worthLikeness.
const (
	worthGeneral    = 3    // the lines of a general rule
	worthConfigured = 2    // it is in the config
	worthNamed      = 0.9  // it names changed code
	worthScoped     = 0.85 // its short file is for the changed paths
	worthHere       = 0.8
	worthSure       = 0.75 // from here up, a point may take more than the usual room
	worthFolder     = 0.7  // it names a changed folder
	worthAnywhere   = 0.6
	worthOwed       = 0.55 // it says what a change must come with
	worthNear       = 0.45
	worthAsked      = 0.4 // it asks for something, under no subject
	worthLikely     = 0.3 // from here up, a point is shown if there is room
	worthSpare      = 0.1 // nothing speaks for it or against it
	worthLikeness   = 0.14
	lessAsExample   = 0.25
)

// A judge weighs the points of rule files against one change.
type judge struct {
	*query
	changed  changedPaths
	areas    areaSet
	hasCode  bool
	holders  map[term]int // how many passages have each term of the change
	passages int
}

func newJudge(focus Focus, q *query, sheets []*sheet) *judge {
	j := &judge{query: q, changed: newChangedPaths(q.paths), areas: areasOf(focus), holders: map[term]int{}}
	j.hasCode = slices.ContainsFunc(focus.Paths, func(file string) bool {
		kind := classify.FormatOf(file).Kind
		return kind != classify.Settings && kind != classify.Document && kind != classify.Binary
	})
	for _, sh := range sheets {
		for _, ps := range sh.passages {
			j.passages++
			seen := map[term]bool{}
			for _, pt := range ps.points {
				for _, t := range pt.terms {
					if q.weights[t] > 0 && !seen[t] {
						seen[t] = true
						j.holders[t]++
					}
				}
			}
		}
	}
	return j
}

// isRare reports whether a term of the change tells one passage from the others.
func (j *judge) isRare(t term) bool { return j.holders[t] <= 4+j.passages/20 }

// isName reports whether the term is an identifier of the change that few passages have.
func (j *judge) isName(t term) bool {
	return t.class() == identifier && j.weights[t] > 0 && j.holders[t] <= 3
}

// isForeign reports whether the areas have a language or platform, and none that the change is in.
func (j *judge) isForeign(named areaSet) bool { return named&exclusive != 0 && named&j.areas == 0 }

// weighAll gives the general rules, and all points.
func (j *judge) weighAll(sheets []*sheet) (rules, points []offer) {
	for _, sh := range sheets {
		for _, rule := range j.weigh(sh) {
			rules = append(rules, offer{point: rule, sheet: sh})
		}
		precedence := sh.precedence()
		for _, ps := range sh.passages {
			for _, pt := range ps.points {
				if sh.priority == priorityConfig {
					pt.worth = max(pt.worth, 0) + worthConfigured
				} else if pt.worth >= worthLikely {
					pt.worth += precedence
				}
				points = append(points, offer{point: pt, sheet: sh})
			}
		}
	}
	return rules, points
}

// weigh gives each point of a sheet its worth, and returns the general rules among them.
func (j *judge) weigh(sh *sheet) (rules []*point) {
	stances := map[*passage]stance{}
	title := sh.title()
	for _, ps := range sh.passages {
		s := stances[ps.above]
		switch {
		case ps.above == nil:
			s = j.opening(sh)
		case ps != title:
			s = j.under(s, ps.title)
		}
		stances[ps] = s
		j.weighPassage(sh, ps, s)
		if !sh.isBackground() {
			rules = append(rules, j.generalRules(sh, ps, s)...)
		}
	}
	return rules
}

// opening is the stance of a file before any heading.
func (j *judge) opening(sh *sheet) stance {
	switch {
	case sh.isScoped() && sh.size <= shortFile:
		return stance{place: here}
	case sh.dialect.tool == pullRequestTemplate:
		return stance{place: procedure}
	case sh.isScoped() && sh.root().scope.Mode != always, sh.dialect == &plain && sh.size <= sectionBytes && !sh.isBackground():
		return stance{place: anywhere}
	}
	return j.under(stance{place: unplaced}, sh.topic())
}

func (j *judge) weighPassage(sh *sheet, ps *passage, s stance) {
	const longPassage = 2400
	base := [...]float64{here: worthHere, anywhere: worthAnywhere, near: worthNear}[s.place]
	switch {
	case s.place == here && sh.isScoped() && sh.size <= shortFile:
		base = worthScoped
	case s.place == here && ps.size > longPassage:
		base = worthAnywhere
	case sh.isBackground() && s.place != here:
		base = 0
	case s.place > foreign && (!sh.english || sh.size <= tinyFile && sh.importer == nil),
		s.place == unplaced && sh.kind == kindRule && sh.size <= sectionBytes:
		base = max(base, worthNear) // there is nothing to judge by, or little to save
	}
	for _, pt := range ps.points {
		j.weighPoint(sh, pt, s.place, base)
		// The first paragraph says what the passage is about.
		if first := ps.points[0]; pt.worth >= worthNamed && first.kind == markdown.Paragraph && first.worth > 0 {
			first.worth = max(first.worth, worthAnywhere)
		}
	}
}

func (j *judge) weighPoint(sh *sheet, pt *point, at place, base float64) {
	if pt.isLink() || pt.kind == markdown.Comment && (sh.kind == kindGuide || !pt.asks()) {
		return
	}
	if pt.kind == markdown.Code {
		j.weighCode(pt, base)
		return
	}
	if base < worthScoped && (pt.isProcess(true) || pt.lead.introduces() && pt.lead.isProcess(true) && !pt.has(checkable)) {
		return
	}
	if sh.kind == kindGuide && sh.english && sh.size > longRule && (at == near || at == here && !pt.asks()) {
		base = 0 // a long guide for people mostly describes
	}
	likeness, shared := j.likeness(pt.terms)
	switch byPath := j.changed.worthOf(pt.text); {
	case byPath == worthNamed || slices.ContainsFunc(pt.terms, j.isName) && at != foreign:
		pt.worth = worthNamed
	case base < worthScoped && j.isForeign(pt.names&^platforms), at == foreign:
		return
	case base > 0 || byPath > 0 && at != procedure && !sh.isBackground():
		pt.worth = max(base, byPath)
	case sh.isBackground():
	case j.hasCode && sh.saysWhatIsOwed(pt, at):
		pt.worth = worthOwed
	case sh.dialect.tool == pullRequestTemplate && pt.kind == markdown.Item && !aboutProcess(pt.text):
		pt.worth = worthLikely
	case at == procedure:
	case shared >= 3 && likeness >= 0.3:
		pt.worth = worthNear
	case at == unplaced && sh.kind == kindRule && pt.asks() && pt.kind != markdown.Table:
		pt.worth = worthAsked
	case sh.kind == kindRule:
		pt.worth = worthSpare
	}
	if pt.worth >= worthLikely {
		pt.worth += worthLikeness * likeness
	}
	if pt.lead != nil && pt.kind == markdown.Item {
		pt.worth = max(pt.worth, min(pt.lead.worth, worthAnywhere))
	}
}

// saysWhatIsOwed reports whether a point, wherever it stands, asks a change for tests, docs or compatibility.
func (sh *sheet) saysWhatIsOwed(pt *point, at place) bool {
	onChecklist := at == procedure && pt.kind == markdown.Item && sh.kind == kindGuide && (sh.size <= longRule || aboutSubmitting(pt.under.title))
	return len(pt.text) <= 2*shortRule && pt.has(checkable) && (pt.has(occasion) && pt.asks() || onChecklist) && !quotesCommand(pt.under.title+" "+pt.text)
}

// weighCode takes a code block for an example of what is above it.
func (j *judge) weighCode(pt *point, base float64) {
	written := areasWhere(func(a area) bool { return listed(a.formats, pt.language) }) & languages
	switch isCommand := listed("sh bash shell console zsh", pt.language); {
	case base >= worthScoped:
		pt.worth = base
	case isCommand && j.areas&tools == 0, j.isForeign(written) && !isCommand:
	case pt.lead == nil:
		pt.worth = base - lessAsExample
	case pt.lead.introduces() && len(pt.text) <= shortRule, pt.lead.worth == worthSpare:
		pt.worth = pt.lead.worth
	default:
		pt.worth = pt.lead.worth - lessAsExample
	}
}

// likeness, from 0 to 1, grows with the rare words that a point shares with the change. It also counts them.
func (j *judge) likeness(terms []term) (float64, int) {
	sum, shared := 0.0, 0
	for _, t := range terms {
		if j.weights[t] > 0 && j.isRare(t) {
			sum, shared = sum+(1+j.pathWords[t])*rarity(max(j.holders[t], 1), j.passages+1), shared+1
		}
	}
	// A long point, or a long change, shares some by chance.
	sum /= math.Sqrt(float64(len(terms)+4)) * max(1, math.Sqrt(float64(len(j.weights))/60))
	return sum / (1 + sum), shared
}
