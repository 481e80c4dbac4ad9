package dependencies

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// Step is what happened to a package.
type Step uint8

// The steps, those that are likeliest to break something first.
const (
	Major Step = iota // or a minor step below 1.0
	Downgrade
	Removed
	Added
	Resourced // the same version, from another repository or revision
	Minor
	Patch
	Changed // in a way that the numbers do not rank
)

func (s Step) String() string {
	return [...]string{"major", "downgrade", "removed", "added", "other source", "minor", "patch", "changed"}[s]
}

// A number is a version as far as all ecosystems agree on it.
type number struct {
	parts   []int
	preview string // "rc.1"; empty for a release
}

var (
	numbered = text.Pattern(`(<=?|!=)?\s*v?(\d+(?:\.\d+)*)([\w.-]*)`)
	preview  = text.Pattern(`(?i)^(?:-\d|[.-]?(?:alpha|beta|rc|cr|pre|dev|next|canary|snapshot|[abm]\d))`)
	digits   = text.Pattern(`\d+`)
)

// numbers lists the versions in a range: those that it starts from, and then its upper bounds.
func numbers(version string) []number {
	var lower, upper []number
	for _, m := range numbered().FindAllStringSubmatch(version, -1) {
		n := number{parts: integers(m[2])}
		if preview().MatchString(m[3]) {
			n.preview = strings.ToLower(strings.TrimLeft(m[3], ".-"))
		}
		if m[1] == "" {
			lower = append(lower, n)
		} else if m[1] != "!=" {
			upper = append(upper, n)
		}
	}
	return append(lower, upper...)
}

func integers(s string) []int {
	return convert.All(digits().FindAllString(s, -1), func(run string) int {
		n, _ := strconv.Atoi(run) // too many digits give the largest int, which still ranks
		return n
	})
}

func (n number) part(i int) int {
	if i < len(n.parts) {
		return n.parts[i]
	}
	return 0
}

// compare also gives the first part that differs, or -1.
func (n number) compare(other number) (order, part int) {
	for i := range max(len(n.parts), len(other.parts)) {
		if order := cmp.Compare(n.part(i), other.part(i)); order != 0 {
			return order, i
		}
	}
	stage := func(n number) string { return n.preview[:strings.IndexAny(n.preview+"0", "0123456789")] }
	return cmp.Or(convert.Bit(n.preview == "")-convert.Bit(other.preview == ""), cmp.Compare(stage(n), stage(other)),
		slices.Compare(integers(n.preview), integers(other.preview))), -1
}

func (n number) stepTo(to number) Step {
	const firstYear = 1990
	switch order, part := n.compare(to); {
	case order > 0:
		return Downgrade
	case part < 0 || n.part(0) >= firstYear: // a date promises nothing
		return Changed
	case part == 0 || part == 1 && n.part(0) == 0:
		return Major
	case part == 1:
		return Minor
	}
	return Patch
}

// stepBetween ranks a move from one version or range to another.
func stepBetween(from, to string) Step {
	before, after := numbers(from), numbers(to)
	if len(before) == 0 || len(after) == 0 {
		return Changed
	}
	if strings.HasPrefix(from, "<") != strings.HasPrefix(to, "<") && len(before)+len(after) == 2 { // a floor and a ceiling
		return Changed
	}
	// A range that keeps its floor may still let the next major version in.
	step := before[0].stepTo(after[0])
	if step == Changed && !strings.Contains(to, "<") == !strings.Contains(from, "<") && before[len(before)-1].stepTo(after[len(after)-1]) == Major {
		return Major
	}
	return step
}

// stepAmong ranks a move between sorted lists of versions by its greatest step.
func stepAmong(from, to []string) Step {
	step := stepBetween(from[len(from)-1], to[len(to)-1])
	for i := range min(len(from), len(to)) {
		// One more copy at a lower version takes nothing back.
		if other := stepBetween(from[i], to[i]); other != Downgrade || len(from) == len(to) {
			step = min(step, other)
		}
	}
	return step
}

func compareVersions(a, b string) int {
	first, second := append(numbers(a), number{}), append(numbers(b), number{})
	order, _ := first[0].compare(second[0])
	return cmp.Or(order, cmp.Compare(a, b))
}
