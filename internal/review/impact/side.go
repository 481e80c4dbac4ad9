package impact

import (
	"fmt"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/repomap"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Side is the code before or after a change. It remembers what several stages ask.
type Side struct {
	*index.View
	Graph  *graph.Graph
	Source *excerpt.Reader
	Links  *links.Finder

	references map[referenceQuery]foundReferences
	mentions   map[string][]*index.File
	code       map[string][]CodeLine
	testFiles  map[string]bool
	naming     map[string][]*index.File
	maps       map[string][]repomap.Entry
}

// NewSide reads nothing yet. Without a view there is no side.
func NewSide(view *index.View) *Side {
	if view == nil {
		return nil
	}
	source := excerpt.NewReader(view.Snapshot())
	return &Side{
		view, graph.New(view), source, links.NewFinder(view, source),
		map[referenceQuery]foundReferences{}, map[string][]*index.File{}, map[string][]CodeLine{}, map[string]bool{}, map[string][]*index.File{},
		map[string][]repomap.Entry{},
	}
}

func remembered[K comparable, V any](memo map[K]V, key K, compute func(K) V) V {
	value, ok := memo[key]
	if !ok {
		value = compute(key)
		memo[key] = value
	}
	return value
}

// mostSearched is the number of files in which users are looked for, if none can be broken. Few are ever quoted.
const mostSearched = 36

type referenceQuery struct {
	resolve.Symbol
	mostFiles int
}

type foundReferences struct {
	list []graph.Reference
	all  bool
}

// References lists what refers to a definition, in the likeliest files if many have its name.
func (s *Side) References(symbol resolve.Symbol) []graph.Reference {
	return s.findReferences(referenceQuery{symbol, mostSearched}).list
}

// ReferencesTo is References for a changed definition, and says whether they are all. A new signature may break any.
func (s *Side) ReferencesTo(def *Definition) (references []graph.Reference, all bool) {
	query := referenceQuery{def.Symbol, mostSearched}
	if def.SignatureChanged {
		query.mostFiles = resolve.MostRead
	}
	found := s.findReferences(query)
	return found.list, found.all
}

func (s *Side) findReferences(query referenceQuery) foundReferences {
	return remembered(s.references, query, func(query referenceQuery) (found foundReferences) {
		found.list, found.all = s.Graph.ReferencesAmong(query.Symbol, query.mostFiles)
		return found
	})
}

// Mentioning lists the files that hold an identifier.
func (s *Side) Mentioning(name string) []*index.File {
	return remembered(s.mentions, name, s.View.Mentioning)
}

// Map is [repomap.Near], which all the parts of one file ask alike.
func (s *Side) Map(seeds map[string]float64, limit int) []repomap.Entry {
	return remembered(s.maps, fmt.Sprint(seeds, limit), func(string) []repomap.Entry { return repomap.Near(s.View, s.Graph, s.Source, seeds, limit) })
}

// Code is the [CodeLines] of a whole file.
func (s *Side) Code(path string) []CodeLine {
	return remembered(s.code, path, func(path string) []CodeLine { return CodeLines(s.Text(path, s.Source.File(path).All()), 1) })
}

// Text is lines of a file with their secrets: for analysis, never for output.
func (s *Side) Text(path string, span facts.Span) string { return s.Source.File(path).Unmasked(span) }

// UnitSpan is the definition around a line, or else the line.
func (s *Side) UnitSpan(path string, line int) facts.Span {
	parsed := s.Facts(path)
	if i := parsed.UnitAt(line); i >= 0 {
		return parsed.Definitions[i].Span
	}
	return facts.At(line)
}

// A Site is the references to one definition from one function.
type Site struct {
	graph.Reference                   // the first of them
	Unit            *facts.Definition // the function; nil outside any definition
	Lines           []int
}

// Verb says what the site does with the definition.
func (s Site) Verb() string {
	if s.Kind == graph.KindUse {
		return "uses"
	}
	return "calls"
}

// Sites groups references by the function that holds them, keeping their order.
func (s *Side) Sites(references []graph.Reference) (sites []Site) {
	position := map[*facts.Definition]int{}
	for _, r := range references {
		site, parsed := Site{Reference: r, Lines: []int{r.Line}}, s.Facts(r.Path)
		if i := parsed.UnitAt(r.Line); i >= 0 {
			site.Unit = &parsed.Definitions[i]
			if earlier, ok := position[site.Unit]; ok {
				sites[earlier].Lines = append(sites[earlier].Lines, r.Line)
				continue
			}
			position[site.Unit] = len(sites)
		}
		sites = append(sites, site)
	}
	return sites
}
