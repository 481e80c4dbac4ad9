package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// Bounds on tracing a parameter to its callers.
const (
	maxTracing     = 2
	maxTracedFiles = 8
	maxTracedCalls = 12
)

// passed finds what callers give a parameter that declares no type.
func (g *Graph) passed(function def, name string) values {
	d := function.get()
	position := slices.IndexFunc(d.Params, func(p lang.Param) bool { return p.Name == name })
	if position < 0 || g.tracing == maxTracing || function.file.isPrelude {
		return nil
	}
	g.tracing++
	defer func() { g.tracing-- }()
	called := d.Name
	if d.Kind == lang.Constructor {
		called = d.Owner
	}
	var found values
	calls := 0
	for _, f := range g.nearestMentioning(called, function) {
		for i := range f.References {
			r := &f.References[i]
			if r.Name != called && (r.Name != d.Name || f.Exprs[f.Exprs[r.Target].A].Op != lang.OpSuper) || f.Exprs[r.Extra].Op != lang.OpCall {
				continue
			}
			if calls++; calls > maxTracedCalls {
				return found
			}
			if arg := argumentFor(f, r, position, d.Params[position]); arg != 0 && slices.Contains(g.meaningOf(f, r).targets, function) {
				found = found.with(g.read(thunk{file: f, id: arg}).filter(func(v *value) bool { return v.kind > externalKind }))
			}
		}
	}
	return found
}

// nearestMentioning gives the file of d, then a few others that hold the word.
func (g *Graph) nearestMentioning(word string, d def) []*file {
	files := []*file{d.file}
	for f := range g.mentioning(word, d) {
		if f != d.file {
			if files = append(files, f); len(files) == maxTracedFiles {
				break
			}
		}
	}
	return files
}

// argumentFor is the argument that a call gives the parameter at a position, or 0.
func argumentFor(f *file, call *lang.Reference, position int, p lang.Param) lang.ExprID {
	for i, id := range f.Exprs[call.Extra].List {
		e := &f.Exprs[id]
		if e.Op == lang.OpEntry && e.Name == p.Name || e.Op != lang.OpEntry && i == position && !p.KeywordOnly && !call.Spread {
			return id
		}
	}
	return 0
}

// closestOverloads keeps the overloads whose parameters best match the types of a call's arguments.
func (g *Graph) closestOverloads(call thunk, forms []def) []def {
	if call.expr().Op != lang.OpCall || len(forms) < 2 {
		return forms
	}
	scores, best := map[def]int{}, 2*mismatch*len(call.expr().List)
	for _, d := range forms {
		if !d.get().Kind.Callable() {
			continue
		}
		s := signature{params: d.get().Params}
		for i, arg := range call.expr().List {
			scores[d] += g.closeness(g.read(call.at(arg)), thunk{file: d.file, id: s.paramFor(i, &call.file.Exprs[arg])})
		}
		// A form that takes just these arguments is tried before one that takes any number.
		if !slices.ContainsFunc(s.params, func(p lang.Param) bool { return p.Variadic }) && scores[d] > 0 {
			scores[d]++
		}
		best = max(best, scores[d])
	}
	return slices.DeleteFunc(slices.Clone(forms), func(d def) bool { return d.get().Kind.Callable() && scores[d] < best })
}

// How well an argument matches a parameter. Where nothing is known, it is zero.
const (
	sameType = 4
	subtype  = 2
	mismatch = -100
)

func (g *Graph) closeness(args values, param thunk) int {
	wanted := g.read(param)
	if len(args) != 1 || len(wanted) != 1 || param.expr().Op == lang.OpTypeParam {
		return 0
	}
	a, p := args[0], wanted[0]
	ours := p.kind == instanceKind && !p.def.file.isPrelude
	switch {
	case a.kind == instanceKind && p.kind == instanceKind && a.def == p.def,
		a.kind == externalKind && p.kind == externalKind && a.name != "" && lastPart(a.name) == lastPart(p.name),
		a.kind == structureKind && p.kind == structureKind && a.expr().Op == p.expr().Op:
		return sameType
	case a.kind == instanceKind && p.kind == instanceKind && g.descends(a.def, p.def):
		return subtype
	case ours && (a.kind == instanceKind || a.kind == externalKind && a.concrete && a.name != ""):
		return mismatch
	}
	return 0
}
