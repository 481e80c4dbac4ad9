package change

import (
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// maxSlide bounds the places that are weighed for one run of lines.
const maxSlide = 100

// run is a maximal stretch of changed lines, after a number of unchanged ones.
type run struct {
	*version
	start, end, kept int
}

// slide moves each run of changed lines that could stand in several places to
// where it reads best: facing a change in the other version, or else at the
// edges of a block, so that a new function is not shown from the brace before it.
func (v *version) slide(other *version) {
	facing := other.runsByKept()
	for r := (run{version: v}); r.end < len(v.lines); {
		if !v.changed[r.end] {
			r.end++
			r.kept++
			continue
		}
		r.start = r.end
		r.absorbBelow()
		highest := r.gather()
		for best := r.bestEnd(highest, facing); r.end > best; {
			r.up()
		}
	}
}

// runsByKept tells, for each number of unchanged lines, whether a run follows that many.
func (v *version) runsByKept() map[int]bool {
	runs, kept := map[int]bool{}, 0
	for _, changed := range v.changed {
		if changed {
			runs[kept] = true
		} else {
			kept++
		}
	}
	return runs
}

// gather joins the run with all that it can reach. It leaves the run as low as
// it goes, and returns the end that it has when as high.
func (r *run) gather() (highest int) {
	for size := 0; size != r.end-r.start; {
		size = r.end - r.start
		for r.start > 0 && r.lines[r.start-1] == r.lines[r.end-1] {
			r.up()
		}
		highest = r.end
		for r.end < len(r.lines) && r.lines[r.start] == r.lines[r.end] {
			r.changed[r.start], r.changed[r.end] = false, true
			r.start++
			r.kept++
			r.absorbBelow()
		}
	}
	return highest
}

func (r *run) up() {
	r.end--
	r.kept--
	r.changed[r.start-1], r.changed[r.end] = true, false
	for r.start > 0 && r.changed[r.start-1] {
		r.start--
	}
}

func (r *run) absorbBelow() {
	for r.end < len(r.lines) && r.changed[r.end] {
		r.end++
	}
}

// bestEnd chooses among the run's places. Of equal ones it takes the lowest.
func (r *run) bestEnd(highest int, facing map[int]bool) int {
	if highest == r.end {
		return r.end
	}
	best, least := r.end, 0
	for shift := 0; shift <= min(r.end-highest, maxSlide); shift++ {
		if facing[r.kept-shift] {
			return r.end - shift
		}
		if cost := r.cutCost(r.start-shift) + r.cutCost(r.end-shift); shift == 0 || cost < least {
			best, least = r.end-shift, cost
		}
	}
	return best
}

// cutCost is how badly a cut just above a line reads. The best is after a blank
// line and before a line that is little indented and does not close a block.
func (v *version) cutCost(at int) int {
	const (
		perColumn    = 2
		noBlankAbove = 6
		blankBelow   = 3
		insideBlock  = 8
		lookAround   = 20
	)
	cost, below := 0, at
	for below < min(len(v.lines), at+lookAround) && markdown.IsBlank(v.lines[below]) {
		below++
	}
	if at > 0 && !markdown.IsBlank(v.lines[at-1]) {
		cost += noBlankAbove
		if below > at || below == len(v.lines) {
			cost = blankBelow
		}
	} else if below > at {
		cost += blankBelow
	}
	if below == len(v.lines) {
		return cost
	}
	next := v.lines[below]
	if strings.IndexAny(strings.TrimSpace(next), "})]") == 0 || below == at && at > 0 && !markdown.IsBlank(v.lines[at-1]) && text.Indentation(next) > text.Indentation(v.lines[at-1]) {
		cost += insideBlock
	}
	return cost + perColumn*text.Indentation(next)
}
