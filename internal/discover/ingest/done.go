package ingest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// closedStates are squashed.
var closedStates = strings.Fields(`closed resolved fixed done shipped rejected wontfix wontdo complete completed finished implemented merged released
	cancelled canceled declined dismissed autodismissed duplicate invalid obsolete notplanned notabug cannotreproduce deleted removed archived tombstone gone`)

func isClosedState(s string) bool { return slices.Contains(closedStates, keyOf(s)) }

// isClosed knows an entry that is done, declined or deleted.
func isClosed(entry *node) bool {
	if entry == nil || entry.fields == nil {
		return isMarkedDone(entry.String())
	}
	isSet := func(key string) bool {
		return slices.Contains([]string{"true", "yes", "x", "1"}, keyOf(entry.get(key).String()))
	}
	state := entry.get("status", "state")
	return isClosedState(state.String()) || isMarkedDone(state.String()) || isClosedState(entry.get("statuscategory").String()) || isClosedState(entry.get("resolution").String()) ||
		slices.ContainsFunc([]string{"done", "closed", "completed", "resolved", "fixed", "deleted", "archived"}, isSet) ||
		entry.get("deletedat") != nil || state == nil && entry.get("closedat", "closedatutc", "resolvedat", "resolutiondate", "completedat") != nil ||
		convert.Shares(labelsOf(entry), "wontfix", "duplicate", "invalid") || isMarkedDone(entry.get("title", "summary").String())
}

var doneMark = sync.OnceValue(func() *regexp.Regexp {
	const (
		word  = `(?:done|fixed|closed|resolved|completed?|shipped|implemented|merged|won['’]?t ?(?:fix|do)|cancell?ed|obsolete|duplicate)`
		when  = `(?:[ ,:]+(?:in|on|by|of|via) [^()\[\]|]*|[ ,:]+[#v]?\d[^()\[\]|]*)?`
		tick  = `[✅✔✓☑]\x{fe0f}?`
		start = `^[\s>#*_+-]*(?:\d+[.)]\s*)?[\s*_]*`
	)
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		start + `(?:\[[x✓✔-]\]|` + tick + `|:(?:white_check_mark|heavy_check_mark):|(?:\[ \] )?(?:~~|<s>|<del>)|` + word + `[*_]*(?::| [-–—] ))`,
		`[(\[][*_]*` + word + when + `[*_]*[)\]](?:[^(]|$)`,
		`(?:` + tick + `[\s*_]*(?:` + word + when + `)?|(?: [-–—]|status[*_]*:)[\s*_]+` + word + when + `|(?-i: (?:DONE|FIXED|RESOLVED)))[\s*_.!]*$`,
		`\|[\s*_]*(?:~~|(?:` + tick + `\s*)?` + word + `[\s*_]*\||` + tick + `\s*\|)`,
	}, "|"))
})

// isMarkedDone knows a line of Markdown that is ticked, struck out or labelled as done.
func isMarkedDone(line string) bool { return doneMark().MatchString(line) }

// isDoneHeading knows one such as "Done" or "Resolved issues", over what is no longer open.
func isDoneHeading(heading string) bool {
	words := slices.DeleteFunc(letterRuns(withoutNumber(heading)), func(word string) bool {
		return slices.Contains([]string{"recently", "already", "issues", "bugs", "items", "tasks", "work", "findings", "problems"}, word)
	})
	return slices.Contains([]string{"done", "completed", "closed", "resolved", "fixed", "finished", "shipped", "wontfix"}, strings.Join(words, ""))
}

// namesWorkSummary knows by its name an account of finished work, whose problems are solved.
func namesWorkSummary(name string) bool {
	words := letterRuns(classify.Stem(name))
	return convert.Shares(words, "summary", "session", "handoff", "complete", "completed") && !convert.Shares(words, "audit", "findings", "issues", "bugs", "feedback", "research")
}

var finishedWork = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)\b(?:all (?:\d+ )?tests (?:now |are )?pass|\d+ tests pass|(?:it|they) now \w+|successfully (?:implemented|completed|fixed)|(?:i|we) (?:have )?(?:fixed|implemented))|` +
		`^#+\W*(?:changes made|files (?:changed|modified|created)|what (?:was|i|we) (?:done|did|changed|fixed|implemented)|(?:fix|fixes|solution) (?:applied|implemented))|` +
		`^\W*status\W+(?:done|completed?|fixed|implemented)\b`)
})

// isWorkSummary knows one by its words: it says more than once that the work is done, or says so under such a title.
// A list of problems may say that of some.
func isWorkSummary(name, content string) bool {
	title, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
	words := letterRuns(classify.Stem(name) + " " + text.Clip(title, 200))
	signs := len(finishedWork().FindAllString(content, 2))
	if convert.Shares(words, "summary", "implementation", "fix", "completion", "walkthrough") {
		return signs > 0 && !convert.Shares(words, "audit", "todo", "backlog")
	}
	return signs > 1 && !convert.Shares(words, reportWords...)
}
