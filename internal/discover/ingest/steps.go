package ingest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// standingSize is the length, in bytes, from which a document that is not named like a report is taken for one that
// describes the project. It speaks of faults all through, most of them mended or accepted.
const standingSize = 12000

var (
	// asksForChange leaves out the verbs with which a manual tells its reader what to do, such as "use", "run" and "set".
	asksForChange = text.Pattern(`^(?:(?:TODO|FIXME|Action|Follow-up|Next step|Recommend\w+(?: \w+)?): +\S|(?:We (?:should|need to|must) |Still to do: )\w|` +
		`(?:Add (?:an? )?(?:\S+ ){0,3}(?:tests?|checks?|limit|cap|parameter|guard)|Fix|Tighten|Enforce|Reject|Implement|Refactor|Deprecate|Parameteri[sz]e) )`)
	// forOthers knows where a text turns to the project's users, or to what may never be.
	forOthers = text.Pattern(`(?i)\b(?:users?|operators?|callers?):|\b(?:you|your|if|consider|maybe)\b`)
)

// keepSteps replaces each section by the steps in it, unless it states a priority.
func (r *result) keepSteps() {
	var kept []Claim
	for _, c := range r.claims {
		if c.InPassing = c.Priority == 0; c.InPassing {
			kept = append(kept, c.steps()...)
		} else {
			kept = append(kept, c)
		}
	}
	r.claims, r.partial = kept, true
	r.note = "is long, so only the steps that it asks for were read; name the file to read all"
}

// steps gives a claim for each paragraph, item or table row of a section that asks for a change to something which it names as code.
func (c Claim) steps() (found []Claim) {
	const leastWords = 6
	for paragraph := range strings.SplitSeq(strings.NewReplacer("\n|", "\n\n|", "\n- ", "\n\n").Replace(c.Detail), "\n\n") {
		cells := []string{strings.TrimPrefix(paragraph, "- ")}
		if strings.HasPrefix(paragraph, "|") {
			cells = markdown.Cells(paragraph)
		}
		for _, sentence := range sentences(cells[len(cells)-1]) {
			if asksForChange().MatchString(sentence) && !forOthers().MatchString(sentence) && wordCount(sentence) >= leastWords && strings.Contains(sentence, "`") {
				step := c
				step.Summary, step.Detail = sentence, text.Squeeze(strings.Join(cells, " – "))
				if at := slices.IndexFunc(cells[:len(cells)-1], func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }); at >= 0 {
					step.Summary = firstSentence(cells[at]) + ": " + sentence // what the row is about
				}
				found = append(found, step)
				break
			}
		}
	}
	return found
}
