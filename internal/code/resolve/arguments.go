package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Bounds on tracing a parameter to its callers.
const (
	maxTracing     = 2
	maxTracedFiles = 8
	maxTracedCalls = 12
)

// passedByCallers finds what callers give a parameter that declares no type.
func (c *Calls) passedByCallers(function Def, name string) Values {
	d := function.Get()
	position := slices.IndexFunc(d.Params, func(p facts.Param) bool { return p.Name == name })
	if position < 0 || c.tracing == maxTracing || function.File.IsPrelude {
		return nil
	}
	c.tracing++
	defer func() { c.tracing-- }()
	called := d.Name
	if d.Kind == facts.Constructor {
		called = d.Owner
	}
	var found Values
	calls := 0
	for _, f := range c.nearestMentioning(called, function) {
		for i := range f.References {
			r := &f.References[i]
			if r.Name != called && (r.Name != d.Name || f.Exprs[f.Exprs[r.Target].A].Op != facts.OpSuper) || f.Exprs[r.Extra].Op != facts.OpCall {
				continue
			}
			if calls++; calls > maxTracedCalls {
				return found
			}
			if arg := argumentFor(f, r, position, d.Params[position]); arg != 0 && slices.Contains(c.Resolve(f, r).Targets, function) {
				found = found.With(c.Eval.Read(f.At(arg)).Filter(func(v *Value) bool { return v.Kind > ExternalKind }))
			}
		}
	}
	return found
}

// nearestMentioning gives the file of d, then a few others that hold the word.
func (c *Calls) nearestMentioning(word string, d Def) []*File {
	files := []*File{d.File}
	for f := range c.Files.reaching(word, d) {
		if f != d.File {
			if files = append(files, f); len(files) == maxTracedFiles {
				break
			}
		}
	}
	return files
}

// argumentFor is the argument that a call gives the parameter at a position, or 0.
func argumentFor(f *File, call *facts.Reference, position int, p facts.Param) facts.ExprID {
	for i, id := range f.Exprs[call.Extra].List {
		e := &f.Exprs[id]
		if e.Op == facts.OpEntry && e.Name == p.Name || e.Op != facts.OpEntry && i == position && !p.KeywordOnly && !call.Spread {
			return id
		}
	}
	return 0
}

// closestOverloads keeps the overloads whose parameters best match the types of a call's arguments.
func (c *Calls) closestOverloads(call Expr, forms []Def) []Def {
	if call.Get().Op != facts.OpCall || len(forms) < 2 {
		return forms
	}
	scores, best := map[Def]int{}, 2*mismatch*len(call.Get().List)
	for _, d := range forms {
		if !d.IsCallable() {
			continue
		}
		s := Signature{Params: d.Get().Params}
		for i, arg := range call.Get().List {
			scores[d] += c.closeness(c.Eval.Read(call.At(arg)), d.File.At(s.ParamFor(i, &call.File.Exprs[arg])))
		}
		// A form that takes just these arguments is tried before one that takes any number.
		if !slices.ContainsFunc(s.Params, func(p facts.Param) bool { return p.Variadic }) && scores[d] > 0 {
			scores[d]++
		}
		best = max(best, scores[d])
	}
	return slices.DeleteFunc(slices.Clone(forms), func(d Def) bool { return d.Get().Kind.Callable() && scores[d] < best })
}

// How well an argument matches a parameter. Where nothing is known, it is zero.
const (
	sameType = 4
	subtype  = 2
	mismatch = -100
)

func (c *Calls) closeness(args Values, param Expr) int {
	wanted := c.Eval.Read(param)
	if len(args) != 1 || len(wanted) != 1 || param.Get().Op == facts.OpTypeParam {
		return 0
	}
	a, p := args[0], wanted[0]
	ours := p.Kind == InstanceKind && !p.Def.File.IsPrelude
	switch {
	case a.Kind == InstanceKind && p.Kind == InstanceKind && a.Def == p.Def,
		a.Kind == ExternalKind && p.Kind == ExternalKind && a.Name != "" && LastPart(a.Name) == LastPart(p.Name),
		a.Kind == structureKind && p.Kind == structureKind && a.Expr().Op == p.Expr().Op:
		return sameType
	case a.Kind == InstanceKind && p.Kind == InstanceKind && c.Hierarchy.Descends(a.Def, p.Def):
		return subtype
	case ours && (a.Kind == InstanceKind || a.Kind == ExternalKind && a.Concrete && a.Name != ""):
		return mismatch
	}
	return 0
}
