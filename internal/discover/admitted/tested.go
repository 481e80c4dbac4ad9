package admitted

import (
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
)

var testLike = text.Pattern(`(?i)test|spec|fixture|golden|snapshot`)

// mayTest is wider than [classify.Test], since a new case is often a data file in a folder of the project's own naming.
func mayTest(path string) bool { return classify.Test(path) || testLike().MatchString(path) }

// creditLaterTests counts a fix as tested if its test came in a commit of its own: one beside it,
// or one within a month that changes a test named after the file and no product code.
func (p Project) creditLaterTests(fixes []*fix) {
	const beside, sameDay, month = 3, 24 * time.Hour, 30 * 24 * time.Hour
	place := map[string]int{}
	for i, m := range p.Messages {
		place[m.Commit] = i
	}
	inOwnFile := map[string]bool{} // by commit: one of its files has tests beside the code
	for _, f := range fixes {
		inOwnFile[f.Commit] = inOwnFile[f.Commit] || f.tested
	}
	for _, f := range fixes {
		f.tested = inOwnFile[f.Commit]
	}
	for _, file := range p.View.Files() {
		if !classify.Test(file.Path) {
			continue
		}
		subject := classify.Subject(file.Path)
		for _, e := range p.History.Edits(file.Path) {
			if e.Routine || p.age(e.Date) > window {
				continue
			}
			alone := !slices.ContainsFunc(e.Files, p.isProduct)
			for _, f := range fixes {
				apart, named := e.Date.Sub(f.Date).Abs(), strings.EqualFold(subject, classify.Stem(f.file))
				near := max(place[e.Commit]-place[f.Commit], place[f.Commit]-place[e.Commit]) <= beside && apart < sameDay
				f.tested = f.tested || near && (alone || named) || alone && named && apart < month
			}
		}
	}
}

// A testCase is a test as it stands today.
type testCase struct {
	path    string
	terms   []chunk.Term // of its name
	text    string
	tickets []string
}

var ticket = text.Pattern(`(?i)(?:#|issues?[/_ -]?|pull/|gh[-_]?|bug[_ -]?)(\d{3,})`)

func ticketsIn(s string) []string {
	return convert.All(ticket().FindAllStringSubmatch(s, -1), func(m []string) string { return m[1] })
}

func holdsTests(parsed *facts.File, i int) bool {
	return i+1 < len(parsed.Definitions) && parsed.Definitions[i+1].Parent == i && parsed.Definitions[i+1].Kind == facts.TestCase
}

func (s *source) testCases(parsed *facts.File) (found []testCase) {
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if d.Kind == facts.TestCase && !holdsTests(parsed, i) || d.Kind.Callable() && (classify.Test(s.path) || parsed.InTest(d.Line)) {
			whole := strings.Join(s.lines[max(d.Span.Start-3, 0):d.Span.End], "\n")
			found = append(found, testCase{s.path, termsOf(d.Name + " " + firstString(s.lines[d.Line-1])), whole, ticketsIn(whole)})
		}
	}
	return found
}

// isCovered reports whether one of today's tests seems to be about a fix: it cites the fix's ticket, expects a text that
// the fix brought, or is named like the fix's subject.
func isCovered(m mend, function string, tests []testCase) bool {
	tickets, said := ticketsIn(m.message), m.subject
	if _, after, scoped := strings.Cut(said, ": "); scoped {
		said = after
	}
	terms := termsOf(ticket().ReplaceAllString(said, ""))
	texts := convert.Filter(telling(convert.All(m.added, firstString)), func(s string) bool { return !strings.Contains(strings.Join(m.removed, " "), s) })
	return slices.ContainsFunc(tests, func(t testCase) bool {
		shared := convert.Count(terms, func(term chunk.Term) bool { return slices.Contains(t.terms, term) })
		near := shared >= 2 && (strings.EqualFold(classify.Subject(t.path), classify.Stem(m.file)) || t.path == m.file || strings.Contains(t.text, function))
		return convert.Shares(t.tickets, tickets...) || shared >= 3 && 2*shared >= len(terms) || near && 5*shared >= 2*len(terms) ||
			slices.ContainsFunc(texts, func(s string) bool { return strings.Contains(t.text, s) })
	})
}
