package evidence

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	// A name in more files than commonName is looked for only where it is defined and changed.
	commonName = 30
	// mostUsers is where the users of a name stop saying anything.
	mostUsers = 60
	// mostRelays bounds the functions whose own callers are looked up, at each step.
	mostRelays = 6
	// thinWrapper is the longest function that only hands on, in lines.
	thinWrapper = 9
)

// A userFinder looks up the users of definitions, within an allowance of files for all of them.
type userFinder struct {
	*Input
	filesLeft int
}

// find gives the production code outside the diff that surely uses a definition, and about how many users it has.
func (f *userFinder) find(symbol resolve.Symbol, changed string) (sites []impact.Site, users int) {
	def := f.New.Graph.Definition(symbol)
	var references []graph.Reference
	if files := len(f.New.Mentioning(def.Name)); files <= min(commonName, f.filesLeft) {
		references, f.filesLeft = f.New.References(symbol), f.filesLeft-files
	} else {
		users = files / 4
		for _, path := range f.likeliestFiles(symbol, changed) {
			references = append(references, f.New.Graph.ReferencesIn(path, symbol)...)
		}
	}
	sites = sitesOutside(f.Input, slices.DeleteFunc(slices.Clone(references), func(r graph.Reference) bool {
		return r.Certainty != resolve.Resolved && !isLikely(f.New, r.Path, symbol)
	}))
	if users += len(sites); len(sites) > mostUsers {
		return nil, users
	}
	return sites, users
}

// likeliestFiles is where a common name is looked for: in its own file and the changed
// one, in the few that belong with the change, and in those that know its type, if they are few.
func (f *userFinder) likeliestFiles(symbol resolve.Symbol, changed string) []string {
	const mostRelated = 5
	def, paths := f.New.Graph.Definition(symbol), []string{changed, symbol.Path}
	mentions := func(file *index.File) bool {
		return file != nil && file.Mentions(def.Name) && !f.New.IsTestFile(file.Path)
	}
	for _, related := range f.Related[:min(len(f.Related), mostRelated)] {
		if mentions(f.New.File(related.Path)) {
			paths = append(paths, related.Path)
		}
	}
	if knowing := f.New.Mentioning(def.Owner); len(knowing) <= 4*commonName {
		if knowing = convert.Filter(knowing, mentions); len(knowing) <= min(commonName/2, f.filesLeft) {
			paths, f.filesLeft = append(paths, convert.All(knowing, func(file *index.File) string { return file.Path })...), f.filesLeft-len(knowing)
		}
	}
	return convert.Unique(paths)
}

// sitesOutside groups the references that lie in production code which the diff does not show.
func sitesOutside(in *Input, references []graph.Reference) []impact.Site {
	references = slices.DeleteFunc(slices.Clone(references), func(r graph.Reference) bool {
		return r.Kind == graph.KindImport || in.New.IsTestFile(r.Path) || in.Shows(r.Path, r.Line)
	})
	return slices.DeleteFunc(in.New.Sites(references), func(s impact.Site) bool { return in.New.IsTest(s.Path, s.Line) })
}

func isThin(def *facts.Definition) bool { return def.Kind.Callable() && def.Span.Len() <= thinWrapper }

// followCallers ties the callers of the functions that the strongest ties are in. Those of a thin wrapper
// stand in its place, and are followed in turn.
func (f *userFinder) followCallers(out *Offers, relays []tie) {
	followed := map[*facts.Definition]bool{}
	for step := 0; step < 4 && len(relays) > 0; step++ {
		slices.SortStableFunc(relays, func(a, b tie) int { return cmp.Compare(b.strength, a.strength) })
		var next []tie
		for _, relay := range relays[:min(len(relays), mostRelays)] {
			if followed[relay.unit] {
				continue
			}
			followed[relay.unit] = true
			sites, users := f.find(resolve.Symbol{Path: relay.path, Index: f.New.Facts(relay.path).UnitAt(relay.lines[0])}, relay.path)
			for _, s := range sites {
				t := tie{kind: pack.Caller, clue: CallsOnward, strength: relay.strength * rarity(users), origin: cmp.Or(relay.origin, relay.reason)}.at(s)
				if t.reason = s.Verb() + " " + relay.unit.Qualified() + ", which " + t.origin; relay.origin != "" {
					t.reason = s.Verb() + " " + relay.unit.Qualified() + ", which leads to code that " + t.origin
				}
				if isThin(relay.unit) || step > 0 {
					t.clue = CallsWrapper
				}
				if s.Unit != nil && s.Unit.Qualified() == relay.unit.Qualified() {
					// An overload is the same function to its callers.
					next = append(next, relay.at(s))
					continue
				}
				if out.tie(t); s.Unit != nil && isThin(s.Unit) {
					next = append(next, t)
				}
			}
		}
		relays = next
	}
}
