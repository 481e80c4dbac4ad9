package admitted

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/git"
)

// fixedFunctions finds the functions that were fixed again and again, or lately and without a test.
func (p Project) fixedFunctions(ctx context.Context) ([]*findings.Finding, error) {
	fixes := p.recentFixes()
	if len(fixes) == 0 {
		return nil, nil
	}
	mends, err := p.mendsOf(ctx, fixes)
	if err != nil {
		return nil, err
	}
	p.creditLaterTests(fixes)
	// A missing test is news only where fixes come with one.
	const leastFixes = 5
	tested := convert.Count(fixes, func(f *fix) bool { return f.tested })
	expectsTests := len(fixes) >= leastFixes && 3*tested >= len(fixes)

	var found []*findings.Finding
	told := map[string]bool{} // the ids of untested fixes that stand in a longer story
	for _, file := range convert.Unique(convert.All(fixes, func(f *fix) string { return f.file })) {
		parsed := p.View.Facts(file)
		content, _ := p.View.Snapshot().Text(file)
		for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
			d := &parsed.Definitions[i]
			own := mends[function{file, d.Qualified()}]
			if len(own) == 0 || !d.Kind.Callable() || d.Is(facts.Declaration) {
				continue
			}
			lines := text.Lines(content)
			body := convert.All(lines[min(d.Span.Start-1, len(lines)):min(d.Span.End, len(lines))], text.Squeeze)
			own = lasting(own, body)
			days := convert.UniqueBy(own, func(m mend) string { return m.Date.Format(time.DateOnly) })
			untested := slices.IndexFunc(own, func(m mend) bool { return !m.tested && convert.Shares(telling(m.added), body...) })
			switch {
			case len(days) >= 3 && (untested >= 0 || shareAWord(days, file, d.Name)) || len(days) >= 2 && refixes(days) > 0:
				found = append(found, p.repeatedFixes(d, own))
				for _, m := range own {
					told[findings.ID(UntestedFix, m.subject)] = true
				}
			case expectsTests && untested >= 0:
				f := p.untestedFix(d, own[untested])
				f.Detail = fmt.Sprintf("Of the last %d fixes to files here, %d came with a test. No test changed with this one or beside it, so the bug may return unseen.", len(fixes), tested)
				found = append(found, f)
			}
		}
	}
	return slices.DeleteFunc(found, func(f *findings.Finding) bool { return told[f.ID] }), nil
}

// lasting keeps the mends whose lines are in today's body, or were rewritten by one that is kept.
// The others were to code that has moved or gone, or to a namesake.
func lasting(newestFirst []mend, body []string) (kept []mend) {
	for _, m := range newestFirst {
		if convert.Shares(telling(m.added), body...) {
			kept, body = append(kept, m), slices.Concat(body, m.removed)
		}
	}
	return kept
}

// shareAWord reports whether two of the fixes are about the same thing, beyond the place that they are in.
func shareAWord(mends []mend, place ...string) bool {
	seen := map[chunk.Term]int{}
	for _, m := range mends {
		_, said, found := strings.Cut(m.subject, ": ")
		if !found {
			said = m.subject
		}
		for _, term := range termsOf(said) {
			seen[term]++
		}
	}
	for _, term := range termsOf(strings.Join(place, " ")) {
		delete(seen, term)
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(seen)), func(n int) bool { return n > 1 })
}

// telling drops the lines that any code has.
func telling(lines []string) []string {
	const shortest = 12
	return convert.Filter(lines, func(line string) bool { return len(line) >= shortest })
}

// refixes counts the mends that rewrote a line of an older one.
func refixes(newestFirst []mend) (n int) {
	for i, m := range newestFirst {
		n += convert.Bit(slices.ContainsFunc(newestFirst[i+1:], func(older mend) bool { return convert.Shares(telling(m.removed), older.added...) }))
	}
	return n
}

func (f *fix) evidence(line int) findings.Evidence {
	said := fmt.Sprintf("%s %s %s", f.Date.Format(time.DateOnly), git.Short(f.Commit), f.subject)
	if !f.tested {
		said += " (no test)"
	}
	return findings.Evidence{Kind: findings.History, Path: f.file, Line: line, Text: said}
}

// repeatedFixes is surer where the fixes undo each other, lack tests, are recent, and crowd into few lines.
func (p Project) repeatedFixes(d *facts.Definition, mends []mend) *findings.Finding {
	const mostShown, longFunction = 8, 150
	n, again, untested := len(mends), refixes(mends), convert.Count(mends, func(m mend) bool { return !m.tested })
	name := p.around(mends[0].file, d.Line)
	why := fmt.Sprintf("has %s, and %d fixes", text.Count(d.Span.Len(), "line"), n)
	if again > 0 {
		why += fmt.Sprintf("; %d rewrote what an earlier fix wrote", again)
	}
	if untested > 0 {
		why += fmt.Sprintf("; %d came without a test", untested)
	}
	f := &findings.Finding{
		ID: findings.ID(RepeatedFixes, path.Base(mends[0].file), name), Category: RepeatedFixes,
		Summary:  fmt.Sprintf("%s in %s was fixed %d times since %s", name, mends[0].file, n, mends[n-1].Date.Format("January 2006")),
		Detail:   "Its bugs are found one at a time, after they are committed. The fixes show which kinds of input it and its tests miss.",
		Evidence: []findings.Evidence{{Kind: findings.History, Path: mends[0].file, Line: d.Line, Commits: n, Text: why}},
	}
	for _, m := range mends[:min(n, mostShown)] {
		f.Evidence = append(f.Evidence, m.evidence(d.Line))
	}
	f.Parts.Relevance = 0.52 + 0.06*float64(min(n, 5)) + 0.07*float64(min(again, 2)) + 0.05*float64(min(untested, 2)) -
		0.05*float64(p.age(mends[0].Date))/float64(year) - 0.1*min(float64(d.Span.Len())/longFunction, 2)
	f.Parts.Impact = impactOf(strings.Join(convert.All(mends, func(m mend) string { return m.subject }), "\n"), 0.55)
	return f
}

var untestedClues = []clue{
	{grave, 0.1},
	{anyOf(`regression|when|if|with|empty|nil|null|invalid`), 0.06}, // it names the case to test
	// A test would need another machine, or luck.
	{anyOf(`windows|win32|msvc|mingw|cygwin|macos|darwin|\w+bsd|solaris|aix|android|ios|safari|firefox|32.bit|races?|flak\w+|leak\w*|potential|possible|\d+\.\d+`), -0.2},
}

func (p Project) untestedFix(d *facts.Definition, m mend) *findings.Finding {
	worth := 0.75 + weigh(untestedClues, m.subject) - 0.025*float64(p.age(m.Date))/float64(year)
	worth += 0.001 * float64(min(len(m.added), 10)) // of one fix's functions, that with most of it stands for it
	if len(strings.Fields(m.subject)) < 5 {
		worth -= 0.15
	}
	return &findings.Finding{
		ID: findings.ID(UntestedFix, m.subject), Category: UntestedFix,
		Summary:  fmt.Sprintf("A fix to %s came without a test: %s", p.around(m.file, d.Line), m.subject),
		Evidence: []findings.Evidence{m.evidence(d.Line)},
		Parts:    findings.Parts{Relevance: worth, Impact: impactOf(m.subject, 0.45)},
	}
}
