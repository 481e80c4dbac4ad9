package ingest

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

var (
	troubleStems = strings.Fields(`bug broke crash panic fail leak slow wrong incorrect inconsist missing lack
		cannot unable deadlock corrupt vulnerab insecure unsafe overflow regress flak outdated obsolete stale
		problem limitation defect risk todo fixme workaround untested unbounded complain confus silently
		bottleneck mismatch expensive ignores drops loses forgets twice`)
	troubleWords = strings.Fields(`hang hangs race races lost never doesn isn won`)
	// reportWords in a file's name say that it is about problems.
	reportWords = strings.Fields(`issue issues bug bugs problem problems finding findings todo feedback backlog audit postmortem incident incidents
		risks complaints debt research ideas`)
)

// statesProblem reports whether a text says that something is wrong or wanting.
func statesProblem(s string) bool {
	words := letterRuns(s)
	for i, word := range words {
		if slices.Contains(troubleWords, word) || i > 0 && word == "not" && slices.Contains([]string{"does", "do", "is", "are"}, words[i-1]) ||
			i > 0 && word == "no" && slices.Contains([]string{"has", "have", "is"}, words[i-1]) ||
			slices.ContainsFunc(troubleStems, func(stem string) bool { return strings.HasPrefix(word, stem) }) {
			return true
		}
	}
	return false
}

// isPraise knows a text that says only that something is good.
func isPraise(s string) bool {
	words := letterRuns(s)
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"is", "are", "works", "work", "looks"}, words[i-1]) &&
			slices.Contains([]string{"clean", "solid", "great", "excellent", "good", "well", "fine"}, words[i]) {
			return !statesProblem(s) && !slices.ContainsFunc(words, func(word string) bool {
				return slices.Contains([]string{"but", "however", "except", "although", "only", "not", "no", "unless", "until", "should"}, word)
			}) && len(words) < 60
		}
	}
	return false
}

// keepProblems drops what only describes, from a document that nobody named. Most
// sections of a report state a problem somewhere. A manual's sections mention
// failures in passing, so there only one that opens with a problem counts.
func (r *result) keepProblems(name string) {
	if slices.ContainsFunc(letterRuns(path.Base(name)), func(word string) bool { return slices.Contains(reportWords, word) }) {
		return
	}
	const opening = 600 // bytes
	before := len(r.claims)
	r.claims = slices.DeleteFunc(r.claims, func(c Claim) bool {
		return c.Priority == 0 && !statesProblem(c.Category+" "+text.Clip(c.Text(), opening))
	})
	if 2*len(r.claims) < before {
		r.claims = slices.DeleteFunc(r.claims, func(c Claim) bool { return c.Priority == 0 && !statesProblem(c.Summary+" "+firstSentence(c.Detail)) })
	}
	if left := before - len(r.claims); left > 0 {
		r.note = "left out " + text.Count(left, "section") + " with no problem stated; name the file to read all"
	}
}
