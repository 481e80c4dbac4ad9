// Package repomap takes a view of the index and, optionally, files to start from.
// It gives the definitions that say most about the project there, ranked, and draws them as a tree.
package repomap

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

// How many lines of code are resolved to rank a map.
const (
	nearAllowance  = 5_000
	wholeAllowance = 400_000
)

// The tiers of a map, in order.
const (
	inFocusFile = iota
	usedByFocus
	inFocusFolder
	elsewhere
)

// perTurn is how many symbols of a file in each tier come before other files get theirs.
var perTurn = [...]int{inFocusFile: 12, usedByFocus: 8, inFocusFolder: 4, elsewhere: 6}

// Entry is a definition on the map, or a folder that stands for all in it.
type Entry struct {
	Path, Symbol string
	Lines        []Line // a label for each type around the definition, then its signature; none for a folder
}

// Line is a row of the map, with the number of the line that it comes from.
type Line struct {
	Number int
	Text   string
}

type mapSymbol struct {
	resolve.Symbol
	tier, turn int
	rank       float64
}

type mapper struct {
	ranker
	source *excerpt.Reader
	focus  map[string]bool
	// outlineOnly leaves out fields and values, of which a dossier shows those that the change uses.
	outlineOnly bool
}

func newMapper(view *index.View, g *graph.Graph, source *excerpt.Reader, allowance int) *mapper {
	return &mapper{ranker: ranker{view: view, graph: g, allowance: allowance, links: map[string][]link{}}, source: source, focus: map[string]bool{}}
}

// Near lists up to limit types and functions around some files, each of which has a weight; the best first.
func Near(view *index.View, g *graph.Graph, source *excerpt.Reader, seeds map[string]float64, limit int) []Entry {
	m := newMapper(view, g, source, min(nearAllowance, 20*limit*limit)) // a few entries need little ranking
	m.outlineOnly = true
	for file := range seeds {
		m.focus[file] = true
	}
	m.names = m.namesThatFill(limit)
	return convert.All(m.order(m.rank(seeds), limit), m.entry)
}

// namesThatFill gives those of the focus files' definitions if they leave no room for others, whose files then need no parse.
func (m *mapper) namesThatFill(limit int) map[string]bool {
	own, names := map[resolve.Symbol]float64{}, map[string]bool{}
	for file := range m.focus {
		m.include(own, file)
	}
	for symbol := range own {
		if m.prominence(symbol) > 0 {
			names[m.graph.Definition(symbol).Name] = true
		}
	}
	if limit > min(len(names), perTurn[inFocusFile]) {
		return nil
	}
	return names
}

// Whole lists up to limit entries of the repository's map, best first: what the
// focus files and folders define, what they use, what lies beside them, then what is most
// referenced. With a depth, files below that many levels fold into their folder.
func Whole(view *index.View, focus []string, depth, limit int) []Entry {
	m := newMapper(view, graph.New(view), excerpt.NewReader(view.Snapshot()), wholeAllowance)
	seeds := map[string]float64{}
	for _, file := range view.Files() {
		if m.mappable(file.Path) {
			seeds[file.Path] = 1 / float64(len(view.Files()))
		}
	}
	for _, name := range focus {
		if view.File(name) != nil {
			m.focus[name] = true
		}
		for _, file := range view.Snapshot().Under(name) {
			if m.mappable(file.Path) || classify.Test(name+"/") || classify.Example(name+"/") {
				m.focus[file.Path] = true
			}
		}
	}
	for path := range m.focus {
		seeds[path] = 5 / float64(len(m.focus))
	}
	ranks := m.rank(seeds)
	for path := range m.links {
		m.include(ranks, path)
	}
	var entries []Entry
	folded := map[string]bool{}
	for _, symbol := range m.order(ranks, len(ranks)) {
		if len(entries) == limit {
			break
		}
		if parts := strings.SplitAfter(symbol.Path, "/"); depth == 0 || len(parts) <= depth {
			entries = append(entries, m.entry(symbol))
		} else if folder := strings.Join(parts[:depth], ""); !folded[folder] {
			folded[folder] = true
			entries = append(entries, Entry{Path: folder})
		}
	}
	return entries
}

func (m *mapper) mappable(path string) bool {
	file := m.view.File(path)
	return file != nil && file.Language != nil && (m.focus[path] || !file.Generated && !classify.Test(path) && !classify.Example(path))
}

// include gives a file's definitions a place, even those that nothing refers to.
func (m *mapper) include(ranks map[resolve.Symbol]float64, path string) {
	if parsed := m.view.Facts(path); parsed != nil && m.mappable(path) {
		for i := range parsed.Definitions {
			ranks[resolve.Symbol{Path: path, Index: i}] += 0
		}
	}
}

// order sorts by tier, then rank, with files taking turns so that no one file fills the map.
func (m *mapper) order(ranks map[resolve.Symbol]float64, limit int) []mapSymbol {
	used, folders := map[resolve.Symbol]bool{}, map[string]bool{}
	for file := range m.focus {
		folders[path.Dir(file)] = true
		m.include(ranks, file)
		for _, l := range m.links[file] {
			used[l.target] = true
		}
	}
	for _, file := range m.view.Files() {
		if len(ranks) < 4*limit && folders[path.Dir(file.Path)] {
			m.include(ranks, file.Path)
		}
	}
	var symbols []mapSymbol
	for symbol := range maps.Keys(ranks) {
		if !m.mappable(symbol.Path) {
			continue
		}
		s := mapSymbol{Symbol: symbol, tier: elsewhere, rank: (ranks[symbol] + 1e-9) * m.prominence(symbol)}
		switch {
		case s.rank == 0:
			continue
		case m.focus[s.Path]:
			s.tier = inFocusFile
		case used[symbol]:
			s.tier = usedByFocus
		case folders[path.Dir(s.Path)]:
			s.tier = inFocusFolder
		}
		symbols = append(symbols, s)
	}
	slices.SortFunc(symbols, func(a, b mapSymbol) int {
		return cmp.Or(a.tier-b.tier, cmp.Compare(b.rank, a.rank), cmp.Compare(a.Path, b.Path), a.Index-b.Index)
	})
	taken := map[string]int{}
	for i, s := range symbols {
		symbols[i].turn = taken[s.Path] / perTurn[s.tier]
		taken[s.Path]++
	}
	slices.SortStableFunc(symbols, func(a, b mapSymbol) int { return a.turn - b.turn })
	return symbols[:min(len(symbols), limit)]
}

// prominence is how much a kind of definition says about a project's shape; 0 keeps it off the map.
func (m *mapper) prominence(symbol resolve.Symbol) float64 {
	parsed := m.view.Facts(symbol.Path)
	def := &parsed.Definitions[symbol.Index]
	for i := symbol.Index; i >= 0; i = parsed.Definitions[i].Parent {
		if outer := &parsed.Definitions[i]; outer.Kind == facts.TestCase || i != symbol.Index && (outer.Kind.Callable() || outer.Kind == facts.Variable) {
			return 0
		}
	}
	prominence := 1.0
	switch def.Kind {
	case facts.Module:
		return 0
	case facts.Field, facts.Variable, facts.Constant:
		if prominence = 0.15; m.outlineOnly {
			return 0
		}
	case facts.Class, facts.Interface:
		prominence = 1.5
	}
	if !def.Exported {
		prominence /= 2
	}
	return prominence
}

// entry is a symbol's signature under a label for each type around it.
func (m *mapper) entry(symbol mapSymbol) Entry {
	parsed := m.view.Facts(symbol.Path)
	def := &parsed.Definitions[symbol.Index]
	var lines []Line
	for i := def.Parent; i >= 0; i = parsed.Definitions[i].Parent {
		if outer := &parsed.Definitions[i]; outer.Line < def.Line && outer.Name != "" {
			lines = slices.Insert(lines, 0, Line{Number: outer.Line, Text: outer.Name + ":"})
		}
	}
	lines = append(lines, Line{Number: def.Line, Text: m.source.File(symbol.Path).Signature(def)})
	for depth := range lines {
		lines[depth].Text = strings.Repeat("  ", depth) + lines[depth].Text
	}
	return Entry{symbol.Path, def.Qualified(), lines}
}
