// Package query answers for one kind of evidence on its own. A name, a path or some words go in,
// and an outline, a map, references, search results, rules or a report on history come out.
package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/project"
)

// longestQuote bounds a reference's line, in bytes.
const longestQuote = 300

// mostDefinitions bounds those of one name that are searched for, since each use of the name is judged for each.
const mostDefinitions = 300

// RefsRequest asks who uses a definition, or what it calls.
type RefsRequest struct {
	// Symbol is a name ("Total"), a qualified name ("Cart.Total") or the FILE:LINE of a name.
	// It may also be a name that only strings hold, such as a route, a translation key or a template.
	Symbol  string
	Callees bool // what the definition calls, not what refers to it
	Limit   int  // the most references to give; 0 gives all
}

// Refs is the definitions that a request names, and their references.
type Refs struct {
	Schema      int          `json:"schema"`
	Definitions []Definition `json:"definitions"`
	References  []Reference  `json:"references"` // resolved before possible, production code before tests
	Resolved    int          `json:"resolved"`   // how many there are, whatever the limit
	Possible    int          `json:"possible"`
	// Partial lists the files that hold the name but were not fully parsed, and so may hold more references.
	Partial []string `json:"partial"`
}

// Definition is where a name is defined.
type Definition struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
	Kind   string `json:"kind"`
}

// Reference is one use of a definition.
type Reference struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Kind string `json:"kind"` // call, use, import or dispatch
	// Certainty is "resolved" with evidence, or "possible" for a name match that nothing rules out.
	Certainty string     `json:"certainty"`
	Text      string     `json:"text"`
	Target    Definition `json:"target"` // what it refers to
}

// FindRefs finds a definition's references in the working tree.
func FindRefs(ctx context.Context, c *project.Checkout, req RefsRequest) (*Refs, error) {
	if req.Symbol == "" || req.Limit < 0 {
		return nil, usage.Errorf("give a name or FILE:LINE, and a limit of 0 or more")
	}
	p, view, err := c.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	g := graph.New(view)
	source := excerpt.NewReader(view.Snapshot())
	symbols, err := findSymbols(p, view, g, req.Symbol)
	refs := &Refs{Schema: project.Schema, Definitions: []Definition{}, References: []Reference{}, Partial: partlyRead(view, g, symbols, req.Callees)}
	if err != nil && (req.Callees || len(g.Lookup(req.Symbol)) > 0 || !refs.addLinks(view, links.NewFinder(view, source), source, req.Symbol)) {
		return nil, err
	}
	for _, symbol := range symbols {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		refs.Definitions = append(refs.Definitions, newDefinition(g, symbol))
		if req.Callees {
			refs.References = append(refs.References, callees(g, symbol)...)
		} else {
			refs.References = append(refs.References, referencesTo(g, symbol)...)
		}
	}
	refs.rank(req)
	for i, reference := range refs.References {
		refs.References[i].Text = text.Visible(text.Clip(source.File(reference.Path).Line(reference.Line), longestQuote))
	}
	return refs, nil
}

func findSymbols(p *project.Project, view *index.View, g *graph.Graph, query string) ([]resolve.Symbol, error) {
	name, span, err := project.CutLines(query)
	if err != nil {
		return nil, err
	}
	if span.Len() == 0 {
		if symbols := g.Lookup(query); len(symbols) > mostDefinitions {
			first := newDefinition(g, symbols[0])
			return nil, usage.Errorf("%q has %d definitions; qualify it by its owner or path, or give FILE:LINE, as in %s:%d", query, len(symbols), first.Path, first.Line)
		} else if len(symbols) > 0 {
			return symbols, nil
		}
		if view.File(query) != nil {
			return nil, fmt.Errorf("%q is a file; give a name or FILE:LINE, which \"dossier outline\" lists", query)
		}
		return nil, fmt.Errorf("no definition named %q in the indexed files; \"dossier search\" finds near names", query)
	}
	path, err := p.Locate(name)
	if err != nil {
		return nil, err
	}
	facts := view.Facts(path)
	if facts == nil {
		return nil, fmt.Errorf("%q is not parsed; \"dossier index\" lists the languages and the skipped files", name)
	}
	if symbols := g.At(path, span.Start); len(symbols) > 0 {
		return symbols, nil
	}
	if i := facts.DefinitionAt(span.Start); i >= 0 {
		def := &facts.Definitions[i]
		return nil, fmt.Errorf("no definition has its name on %s; the one around it is %s, at %s:%d", query, def.Qualified(), path, def.Line)
	}
	return nil, fmt.Errorf("no definition has its name on %s; \"dossier outline\" lists the file's lines", query)
}

// partlyRead lists the files where a syntax error or a limit may hide a part of the answer.
func partlyRead(view *index.View, g *graph.Graph, symbols []resolve.Symbol, callees bool) []string {
	paths := []string{}
	for _, symbol := range symbols {
		home := view.File(symbol.Path)
		files := []*index.File{home}
		if !callees {
			files = view.Mentioning(g.Definition(symbol).Name)
		}
		for _, file := range files {
			if file.Language != nil && file.Language.Family == home.Language.Family && file.Partial() {
				paths = append(paths, file.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func newDefinition(g *graph.Graph, symbol resolve.Symbol) Definition {
	def := g.Definition(symbol)
	return Definition{symbol.Path, def.Line, def.Qualified(), def.Kind.String()}
}

func referencesTo(g *graph.Graph, symbol resolve.Symbol) []Reference {
	target := newDefinition(g, symbol)
	return convert.All(g.References(symbol), func(r graph.Reference) Reference {
		return Reference{Path: r.Path, Line: r.Line, Kind: string(r.Kind), Certainty: string(r.Certainty), Target: target}
	})
}

func callees(g *graph.Graph, symbol resolve.Symbol) []Reference {
	calls := slices.DeleteFunc(slices.Clone(g.Uses(symbol.Path, g.Definition(symbol).Span)), func(use graph.Use) bool { return !use.Call })
	return convert.All(calls, func(use graph.Use) Reference {
		return Reference{
			Path: symbol.Path, Line: use.Line, Kind: string(graph.KindCall), Certainty: string(use.Certainty), Target: newDefinition(g, use.Target),
		}
	})
}

// rank merges the references of several definitions, counts them and applies the limit.
func (refs *Refs) rank(req RefsRequest) {
	resolved := func(r Reference) bool { return r.Certainty == string(resolve.Resolved) }
	tier := func(r Reference) int { return 2*convert.Bit(!resolved(r)) + convert.Bit(classify.Test(r.Path)) }
	slices.SortStableFunc(refs.References, func(a, b Reference) int { return cmp.Compare(tier(a), tier(b)) })
	refs.References = convert.OrEmpty(convert.UniqueBy(refs.References, func(r Reference) Reference {
		key := Reference{Path: r.Path, Line: r.Line}
		if req.Callees {
			key.Target = r.Target
		}
		return key
	}))
	refs.Resolved = convert.Count(refs.References, resolved)
	refs.Possible = len(refs.References) - refs.Resolved
	if req.Limit > 0 {
		refs.References = refs.References[:min(req.Limit, len(refs.References))]
	}
}
