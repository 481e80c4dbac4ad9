package pack

import (
	"cmp"
	"slices"
	"strings"
)

// growth is how much less a fuller form is worth than the one before it, so
// that a strong candidate's body outranks a weak candidate's signature.
const growth = 0.6

// A step moves a candidate to one of its forms.
type step struct {
	candidate *Candidate
	form      int
	priority  float64
}

// orderSteps lists each section's steps, the most valuable first.
func orderSteps(candidates []*Candidate, floor float64) map[Section][]step {
	steps := map[Section][]step{}
	for _, c := range candidates {
		section, priority := c.Kind.layout().section, c.Score
		for form := len(c.Forms) - 1; form >= len(c.Worth); form-- {
			steps[section] = append(steps[section], step{c, form, priority})
			priority *= growth
		}
		steps[section] = append(steps[section], stepsByWorth(c, floor)...)
	}
	for _, list := range steps {
		slices.SortStableFunc(list, func(a, b step) int { return cmp.Compare(b.priority, a.priority) })
	}
	return steps
}

// stepsByWorth goes on each time to the form that adds the most worth for its tokens.
// The forms on the way are steps too, for a budget that holds no more.
func stepsByWorth(c *Candidate, floor float64) (steps []step) {
	const heading = 25 // tokens
	held, worth, size := len(c.Worth), 0.0, -heading
	if held < len(c.Forms) {
		size = c.Forms[held].size()
	}
	for held > 0 {
		best, yield := 0, -1.0
		for form := range held {
			if y := (c.Worth[form] - worth) / float64(max(c.Forms[form].size()-size, 1)); y > yield {
				best, yield = form, y
			}
		}
		if yield < floor {
			break
		}
		if len(steps) > 0 {
			yield = min(yield, steps[len(steps)-1].priority)
		}
		for held--; held >= best; held-- {
			if c.Forms[held].size() > size {
				steps = append(steps, step{c, held, yield})
			}
		}
		held, worth, size = best, c.Worth[best], max(size, c.Forms[best].size())
	}
	return steps
}

// size is about how many tokens a form takes, which is enough to rank it.
func (f Form) size() (tokens int) {
	for _, line := range f {
		tokens += 4 + len(strings.TrimSpace(line.Text))/4
	}
	return tokens
}
