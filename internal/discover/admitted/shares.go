package admitted

// A tally is how many of a category's findings could be acted on, of those that were labelled.
type tally struct{ good, all float64 }

// labelled has the first three sets of bench/discover/first_ten.tsv.
var labelled = map[string]tally{
	DuplicateTest: {14, 16}, CommentedCode: {2, 2}, ObsoleteCode: {1, 1}, DeadLink: {1, 1}, StaleComment: {18, 23}, UnusedCode: {8, 12}, Typo: {1, 2},
	UntestedFix: {29, 48}, SkippedTest: {10, 24}, RepeatedFixes: {1, 6}, Note: {6, 28}, RevertedFix: {0, 3},
}

// share estimates how often a category can be acted on. One with few labels is drawn towards its family: the flaws, or the rest.
func share(category string) float64 {
	const pull = 4 // labels
	var family tally
	for other, t := range labelled {
		if isFlaw(other) == isFlaw(category) {
			family.good, family.all = family.good+t.good, family.all+t.all
		}
	}
	own := labelled[category]
	return (own.good + pull*family.good/family.all) / (own.all + pull)
}

// IsDependable reports whether most findings of a category can be acted on.
func IsDependable(category string) bool { return Has(category) && share(category) > 0.5 }

// even is the worth of a finding that is as likely as not to be worth reading.
const even = 0.6

// ceilingOf is the most that a category is worth.
func ceilingOf(category string) float64 { return even + 0.22*share(category) }

// due is the worth of a note or skip whose reason has gone. Like a guard for an old version, it needs no decision.
func due() float64 { return ceilingOf(ObsoleteCode) }

// atMost bounds a worth, and keeps the order of those above the bound.
func atMost(ceiling, worth float64) float64 { return min(worth, ceiling+(worth-ceiling)/20) }
