package admitted

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/git"
)

const longFunction = 150 // lines

// fixedFunctions finds the functions that were fixed again and again, or lately and without a test.
func (p Project) fixedFunctions(ctx context.Context, tests []testCase) ([]*findings.Finding, error) {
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
	expectsTests := len(fixes) >= leastFixes && 5*tested >= len(fixes)

	testedLanguages := map[string]bool{}
	for _, t := range tests {
		testedLanguages[classify.FormatOf(t.path).Language()] = true
	}

	var found []*findings.Finding
	told := map[string]bool{} // the ids of untested fixes that stand in a longer story
	for _, file := range convert.Unique(convert.All(fixes, func(f *fix) string { return f.file })) {
		parsed := p.View.Facts(file)
		content, _ := p.View.Snapshot().Text(file)
		if p.isSynced(file, content) {
			continue
		}
		lines := text.Lines(content)
		for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
			d := &parsed.Definitions[i]
			own := mends[function{file, d.Qualified()}]
			if len(own) == 0 || !d.Kind.Callable() || d.Is(facts.Declaration) {
				continue
			}
			body := convert.All(lines[min(d.Span.Start-1, len(lines)):min(d.Span.End, len(lines))], text.Squeeze)
			own = lasting(own, body)
			for _, m := range own {
				m.tested = m.tested || isCovered(m, d.Name, tests)
			}
			days := convert.UniqueBy(own, func(m mend) string { return m.Date.Format(time.DateOnly) })
			untested := convert.Filter(own, func(m mend) bool { return !m.tested && convert.Shares(telling(m.added), body...) })
			var single *findings.Finding
			if expectsTests && len(untested) > 0 && testedLanguages[classify.FormatOf(file).Language()] {
				home := p.homeOf(file, d, tests)
				single = slices.MaxFunc(convert.All(untested, func(m mend) *findings.Finding { return p.untestedFix(d, m, body, home) }),
					func(a, b *findings.Finding) int { return cmp.Compare(a.Parts.Relevance, b.Parts.Relevance) })
				single.Detail += fmt.Sprintf(" Of the last %d fixes to files here, %d came with a test. No test changed with this one or beside it, and none is named after it.", len(fixes), tested)
			}
			// In a long function, fixes meet by chance.
			byChance := single != nil && d.Span.Len() > longFunction && refixes(days) < 2
			if !byChance && (len(days) >= 3 && (len(untested) > 0 || shareAWord(days, file, d.Name)) || len(days) >= 2 && refixes(days) > 0) {
				if single != nil && told[single.ID] { // another function's story has it
					single = nil
				}
				found = append(found, startingWith(single, p.repeatedFixes(d, own)))
				for _, m := range own {
					told[findings.ID(UntestedFix, m.subject)] = true
				}
			} else if single != nil {
				found = append(found, single)
			}
		}
	}
	return slices.DeleteFunc(found, func(f *findings.Finding) bool { return told[f.ID] }), nil
}

// startingWith gives a function's story a first step, if one of its fixes plainly lacks a test. It is then worth at least that step.
func startingWith(untested, story *findings.Finding) *findings.Finding {
	if untested != nil {
		story.Detail += fmt.Sprintf(" Start with %s. %s", strings.TrimSuffix(untested.Evidence[0].Text, " (no test)"), untested.Detail)
		story.Evidence = slices.Insert(story.Evidence, 1, untested.Evidence...)
		story.Evidence = convert.UniqueBy(story.Evidence, func(e findings.Evidence) string { return e.Text })
		story.Parts.Relevance, story.Parts.Impact = max(story.Parts.Relevance, untested.Parts.Relevance), max(story.Parts.Impact, untested.Parts.Impact)
	}
	return story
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

// repeatedFixes is surer where the fixes lack tests, which leaves something plain to do. It also counts that they undo
// each other, are recent, and crowd into few lines.
func (p Project) repeatedFixes(d *facts.Definition, mends []mend) *findings.Finding {
	const mostShown = 8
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
	if untested > 0 {
		f.Summary += fmt.Sprintf(", %d of them without a test", untested)
	}
	untestedFirst := slices.SortedStableFunc(slices.Values(mends), func(a, b mend) int { return convert.Bit(a.tested) - convert.Bit(b.tested) })
	for _, m := range untestedFirst[:min(n, mostShown)] {
		f.Evidence = append(f.Evidence, m.evidence(d.Line))
	}
	testable := convert.Count(mends, func(m mend) bool { return !m.tested && !hardToTest().MatchString(m.subject) })
	f.Parts.Relevance = 0.5 + 0.015*float64(min(n, 5)) + 0.02*float64(min(again, 2)) + 0.2*float64(testable)/float64(n) + 0.04*float64(min(testable, 2)) -
		0.03*float64(p.age(mends[0].Date))/float64(year) - 0.06*min(float64(d.Span.Len())/longFunction, 2)
	if testable == 0 {
		f.Parts.Relevance, f.Parts.Impact = min(f.Parts.Relevance, 0.6), 0.35
		return f
	}
	f.Parts.Relevance = atMost(ceilingOf(RepeatedFixes), f.Parts.Relevance)
	f.Parts.Impact = impactOf(strings.Join(convert.All(mends, func(m mend) string { return m.subject }), "\n"), 0.45)
	return f
}

// hardToTest knows a fix whose test would need another machine, an eye or luck, or could see no difference.
var hardToTest = anyOf(systems + `|icons?|css|layout|padding|races?|flak\w+|leak\w*|potential|possible|duplicate|redundant|unnecessary|log|logs|\d+\.\d+`)

const systems = `windows|win32|msvc|mingw|cygwin|macos|darwin|\w+bsd|solaris|aix|android|ios|wasm|webassembly|safari|firefox|browsers?|32.bit|mssql|oracle|hosting`

var elsewhere = anyOf(systems)
