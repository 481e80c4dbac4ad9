package admitted

import (
	"fmt"

	"github.com/dossier/dossier/internal/know/findings"
)

// A flaw is a fault at one line that the repository proves, and whose cure is plain.
type flaw struct {
	category string
	subject  string // flaws of a category with the same subject are one finding
	summary  string
	path     string
	line     int
	proof    string
	doubt    float64 // taken off its category's worth
}

// cures has, for each category of flaw, its impact and what to do.
var cures = map[string]struct {
	impact float64
	step   string
}{
	StaleComment:  {0.4, "The text does not match the code, and misleads whoever reads it. Give it today's name, or take that part out."},
	DeadLink:      {0.45, "Whoever follows it finds nothing. Point it at today's place, or take it out."},
	StaleSetting:  {0.4, "The entry matches nothing. Give it today's path, or take it out."},
	UnusedCode:    {0.4, "Delete it, unless its use was dropped by mistake."},
	DuplicateTest: {0.45, "One of them checks nothing of its own. Make it test what its name says, or delete it."},
	HiddenTest:    {0.6, "What it checks can break unseen. Give it a name and a mark that the runner finds, or delete it."},
	EmptyCheck:    {0.55, "The test passes whatever the code does there. Make it assert what it was meant to."},
	ObsoleteCode:  {0.45, "No supported version needs it. Keep only what the supported versions run."},
	CommentedCode: {0.35, "Git has it. Delete it, or bring it back if it was switched off by mistake."},
	Typo:          {0.35, "Correct each."},
}

func isFlaw(category string) bool { return cures[category].step != "" }

// flawFindings gives one for each subject, with the places as evidence.
func flawFindings(flaws []flaw) (found []*findings.Finding) {
	const mostPlaces = 8
	byID, places := map[string]*findings.Finding{}, map[string]int{}
	for _, w := range flaws {
		id, cure := findings.ID(w.category, w.subject), cures[w.category]
		if byID[id] == nil {
			byID[id] = &findings.Finding{ID: id, Category: w.category, Summary: w.summary, Detail: cure.step, Parts: findings.Parts{Relevance: ceilingOf(w.category) - w.doubt, Impact: cure.impact}}
			found = append(found, byID[id])
		}
		if places[id]++; places[id] <= mostPlaces {
			byID[id].Evidence = append(byID[id].Evidence, findings.Evidence{Kind: findings.File, Path: w.path, Line: w.line, Text: w.proof})
		}
	}
	for _, f := range found {
		if places[f.ID] > 1 {
			f.Summary += fmt.Sprintf(" (and %d more)", places[f.ID]-1)
		}
	}
	return found
}
