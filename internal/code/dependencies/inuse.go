package dependencies

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// Span is the versions from one up to, and without, another, each by its numbers.
type Span struct{ From, Below []int }

// Overlaps reports whether a version lies in both spans.
func (s Span) Overlaps(other Span) bool {
	less := func(a, b []int) bool {
		order, _ := number{parts: a}.compare(number{parts: b})
		return order < 0
	}
	return less(s.From, other.Below) && less(other.From, s.Below)
}

// Since is all versions from one on.
func Since(version string) Span { return Span{integers(version), []int{math.MaxInt}} }

// Before is all versions below one.
func Before(version string) Span { return Span{nil, integers(version)} }

// Through is all versions up to the last that begins with these numbers.
func Through(version string) Span { return Span{nil, after(integers(version))} }

func after(parts []int) []int {
	if len(parts) == 0 {
		return []int{math.MaxInt}
	}
	return append(slices.Clone(parts[:len(parts)-1]), min(parts[len(parts)-1], math.MaxInt-1)+1)
}

// Use is a package as one file has it.
type Use struct {
	Name, Version, File string
	Span                Span // the versions that may be installed; all, where that cannot be told
}

// InUse lists a tree's packages. What a lockfile settles is not listed again for a manifest.
func InUse(tree Tree) (uses []Use) {
	for _, e := range convert.Unique(convert.All(formats, func(f format) *ecosystem { return f.ecosystem })) {
		s := newSide(tree, e)
		lockedIn := map[string][]string{}
		for _, locked := range []bool{true, false} {
			for _, file := range convert.Filter(s.Paths, func(file string) bool { return s.listing(file).locked == locked }) {
				for _, entry := range s.entries(file) {
					key := e.key(entry.name)
					if locked {
						lockedIn[key] = append(lockedIn[key], scope(file))
					} else if e.central && entry.version == "" || slices.ContainsFunc(lockedIn[key], func(folder string) bool { return within(file, folder) }) {
						continue
					}
					uses = append(uses, Use{entry.name, shown(entry.version), file, spanOf(shown(entry.version), e == cargo && !locked)})
				}
			}
		}
	}
	return uses
}

// spanOf errs towards too wide a span.
func spanOf(version string, bareIsCaret bool) Span {
	all := numbers(version)
	if len(all) == 0 || text.HasAny(version, "|", "!=", "[", "(", " - ") {
		return Since("")
	}
	first, last := all[0].parts, all[len(all)-1].parts
	switch {
	case strings.HasPrefix(version, "<") && len(all) == 1:
		return Span{nil, after(last)}
	case strings.Contains(version, "<="):
		return Span{first, after(last)}
	case strings.Contains(version, "<"):
		return Span{first, last}
	case text.HasAnyPrefix(version, "^", "~") || bareIsCaret && version[0]-'0' < 10:
		return Span{first, after(first[:1])}
	case strings.Contains(version, ">"):
		return Span{first, Since("").Below}
	}
	return Span{first, after(first)}
}
