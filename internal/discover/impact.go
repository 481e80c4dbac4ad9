package discover

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/know/findings"
)

// problemKind is a category, its impact, and the starts of the words that give it away.
type problemKind struct {
	category string
	impact   float64
	signs    []string
}

var problemKinds = sync.OnceValue(func() []problemKind {
	signs := func(list string) []string { return strings.Split(list, ",") }
	return []problemKind{
		{"documentation", 0.2, signs("typo ,typos ,spelling,readme,docstring")},
		{"security", 0.9, signs("vulnerab,cve ,ghsa ,sql inject,command inject,header inject,xss ,csrf ,ssrf ,traversal,insecure,exploit,denial of service,redos ,privilege,security")},
		{"reliability", 0.75, signs("crash,panic,segfault,deadlock,hang ,hangs ,data loss,corrupt,race ,races ,leak,overflow,out of memory")},
		{"performance", 0.55, signs("slow,latency,quadratic,bottleneck,performance,allocations")},
		{"correctness", 0.55, signs("wrong,incorrect,fail,broke,breaks ,regress,bug ,ignore,drops ,loses ,twice,throws,raises")},
		{"documentation", 0.3, signs("docs ,documentation,undocumented")},
		{"testing", 0.4, signs("flaky,untested,tests ,coverage")},
		{"dependency", 0.4, signs("deprecat,outdated,upgrad,end of life")},
	}
})

func problemKindOf(s string) problemKind {
	said := " " + strings.Join(words.Split(s), " ") + " "
	for _, h := range problemKinds() {
		if slices.ContainsFunc(h.signs, func(sign string) bool { return strings.Contains(said, " "+sign) }) {
			return h
		}
	}
	return problemKind{category: findings.Uncategorized, impact: 0.4}
}

// impactOf is the priority that the source states, or else what its words suggest. Each further source adds to it.
func impactOf(claim *ingest.Claim, mentions []findings.Mention) float64 {
	const eachSource, mostSources = 0.1, 3
	impact := claim.Priority
	if impact == 0 {
		h := problemKindOf(claim.Category + " " + claim.Summary)
		if impact = h.impact; h.signs == nil { // a word far down says less
			impact = (impact + problemKindOf(claim.Detail).impact) / 2
		}
	}
	var sources []string
	for _, m := range mentions {
		if !slices.Contains(sources, m.Source) {
			if sources = append(sources, m.Source); len(sources) == mostSources {
				break
			}
		}
	}
	return min(impact+eachSource*float64(len(sources)-1), 1)
}
