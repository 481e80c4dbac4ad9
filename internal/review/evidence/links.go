package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// offerLinks offers the other ends of the names that no compiler checks, and the tests that reach a changed function by its route.
func offerLinks(in *Input, out *Offers) {
	const mostDue = 12
	due := 0
	for _, join := range in.Joins() {
		tests, others := endsOutside(in, join.There)
		what := "the " + join.Here.Kind.Noun + " " + join.Here.Name
		for _, s := range tests[:min(len(tests), testsEach*convert.Bit(join.Here.Kind == links.Route && join.How != impact.Beside))] {
			out.tie(tie{kind: pack.Test, reason: "requests " + what, due: 0.8}.at(s))
		}
		for i, s := range others[:min(len(others), mostUsers)] {
			t := tie{kind: pack.Link, clue: Joined, strength: rarity(len(others)), reason: "uses " + what}
			if join.Here.Role == links.Uses {
				t.reason = "defines " + what
			}
			if join.How == impact.Beside || join.Here.IsPlain() && join.Here.Kind.Certainty == links.Loose {
				t.strength /= 3
			} else if i < 2 && due < mostDue && len(others) <= commonName/3 {
				t.due, due = 0.75, due+1
			}
			out.tie(t.at(s))
		}
	}
	offerCrossings(in, out)
}

func endsOutside(in *Input, ends []links.End) (tests, others []impact.Site) {
	ends = convert.Filter(ends, func(end links.End) bool { return !in.Shows(end.Path, end.Line) })
	sites := in.New.Sites(convert.All(ends, func(end links.End) graph.Reference { return graph.Reference{Path: end.Path, Line: end.Line, Index: -1} }))
	isTest := func(s impact.Site) bool {
		return classify.Test(s.Path) && classify.FormatOf(s.Path).Kind != classify.Settings
	}
	return convert.Filter(sites, isTest), convert.Filter(sites, func(s impact.Site) bool { return !isTest(s) })
}

// offerCrossings reads the files in other languages that belong most with the change, for the lines that share its names.
func offerCrossings(in *Input, out *Offers) {
	const mostFiles, mostLines = 6, 40
	byFile, scores := map[string][]*impact.Crossing{}, map[string]float64{}
	for _, c := range in.Crossings() {
		for _, file := range c.Holders {
			if links.Counts(file) && !links.IsMigration(file.Path) {
				byFile[file.Path] = append(byFile[file.Path], c)
				scores[file.Path] += c.Nearness * rarity(c.Users) * (0.05 + in.Related.Score(file.Path))
			}
		}
	}
	paths := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b)) })
	for _, path := range paths[:min(len(paths), mostFiles)] {
		lines := linesByShape(in.New.Source.File(path).UnmaskedLines(), byFile[path])
		for _, c := range byFile[path] {
			references := convert.All(lines[words.Shape(c.Name)], func(line int) graph.Reference { return graph.Reference{Path: path, Line: line, Index: -1} })
			sites := sitesOutside(in, references[:len(references)*convert.Bit(len(references) <= mostLines)])
			for _, s := range sites {
				strength := c.Nearness * rarity(c.Users) * rarity(len(sites)) * (0.05 + in.Related.Score(path))
				out.tie(tie{kind: pack.Link, clue: Crosses, strength: strength, reason: "also names " + c.Name}.at(s))
			}
		}
	}
}

func linesByShape(lines []string, wanted []*impact.Crossing) map[uint32][]int {
	found := map[uint32][]int{}
	for _, c := range wanted {
		found[words.Shape(c.Name)] = nil
	}
	for i, line := range lines {
		note := func(name string) bool {
			shape := words.Shape(name)
			if numbers, ok := found[shape]; ok && !slices.Contains(numbers, i+1) && len(line) < 400 && !impact.IsBlankOrComment(line) {
				found[shape] = append(numbers, i+1)
			}
			return true
		}
		words.Compounds(line)(note)
		text.Identifiers(line)(note)
	}
	return found
}
