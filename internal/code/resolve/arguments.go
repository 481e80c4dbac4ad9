package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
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
	for f := range c.Files.reaching(word, d, nil) {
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

// Arguments is the shape of a call.
type Arguments struct {
	Count     int
	Keywords  []string
	spread    bool
	namesRest bool // a parameter that repeats can be given by name
	labels    bool // see [Dialect.Labels]
	Lenient   bool // extra arguments are ignored
}

// ArgumentsOf counts the arguments of a call expression.
func ArgumentsOf(f *File, list []facts.ExprID) Arguments {
	args := Arguments{namesRest: f.Overloads, labels: f.Labels}
	for _, id := range list {
		switch e := &f.Exprs[id]; {
		case e.Op != facts.OpEntry:
			args.Count++
		case e.Name == "":
			args.spread = true
		default:
			args.Keywords = append(args.Keywords, e.Name)
		}
	}
	return args
}

// ArgumentsAt counts the arguments of the call that a reference makes.
func (c *Calls) ArgumentsAt(f *File, r *facts.Reference) Arguments {
	args := Arguments{Count: int(r.Args), spread: r.Spread, namesRest: f.Overloads, labels: f.Labels}
	switch extra := &f.Exprs[r.Extra]; extra.Op {
	case facts.OpRecord, facts.OpCall:
		args.Keywords = ArgumentsOf(f, extra.List).Keywords
	case facts.OpTuple:
		for _, v := range c.Eval.Contents(c.Eval.NamedAll(f.At(0), extra.List)) {
			if v.Is(facts.OpTuple) {
				args.Count = len(v.Expr().List)
			} else if v.Kind <= ExternalKind && !v.Concrete && v.Name == "" {
				args.spread = true
			}
		}
	}
	return args
}

// Misfit says why the arguments cannot fit the parameters, or returns "".
func (a Arguments) Misfit(params []facts.Param) string {
	var positions, required int
	var anyCount, anyName bool
	var lacking []string
	if i := slices.Index(a.Keywords, facts.Trailing); i >= 0 {
		taker := a.lambdaTaker(params)
		if taker < 0 {
			return "passes a lambda; it takes none"
		}
		a.Keywords, params = slices.Delete(slices.Clone(a.Keywords), i, i+1), slices.Delete(slices.Clone(params), taker, taker+1)
	}
	for _, p := range params {
		given := !p.KeywordOnly && positions < a.Count || slices.Contains(a.Keywords, p.Name)
		switch {
		case p.Variadic:
			anyName, anyCount = anyName || p.KeywordOnly, anyCount || !p.KeywordOnly
			continue
		case !p.Optional && !given:
			lacking = append(lacking, p.Name)
		}
		if !p.KeywordOnly {
			if positions++; !p.Optional {
				required = positions
			}
		}
	}
	for _, keyword := range a.Keywords {
		if !anyName && !slices.ContainsFunc(params, func(p facts.Param) bool { return p.Name == keyword && (!p.Variadic || a.namesRest) }) {
			return fmt.Sprintf("passes %s, which is not a parameter", keyword)
		}
	}
	passes := "passes " + text.Count(a.Count, "argument")
	switch {
	case a.Count > positions && !anyCount && !a.Lenient:
		return fmt.Sprintf("%s; it takes %d", passes, positions)
	case len(lacking) == 0 || a.spread:
		return ""
	case len(a.Keywords) == 0 && a.Count < required:
		return fmt.Sprintf("%s; it needs %d", passes, required)
	}
	return "does not pass " + strings.Join(lacking, ", ")
}

// lambdaTaker is the position of the parameter that takes a lambda after the parentheses, or -1.
func (a Arguments) lambdaTaker(params []facts.Param) int {
	if !a.labels {
		return len(params) - 1
	}
	taker, unlabeled := -1, 0
	for i, p := range params {
		unlabeled += convert.Bit(!p.KeywordOnly)
		given := p.KeywordOnly && slices.Contains(a.Keywords, p.Name) || !p.KeywordOnly && unlabeled <= a.Count
		if !given && (taker < 0 || params[taker].Optional || !p.Optional) {
			taker = i
		}
	}
	return taker
}

// OverloadsOf lists d and the definitions of its name beside it.
func (c *Calls) OverloadsOf(d Def) []Def {
	if owner, ok := c.Hierarchy.Owner(d); ok && d.Get().Kind != facts.Constructor {
		if forms := c.Members.OwnMembers(owner, d.Get().Name); slices.Contains(forms, d) {
			return forms
		}
	}
	return slices.DeleteFunc(slices.Clone(d.File.Named(d.Get().Name)), func(other Def) bool {
		return other.Get().Parent != d.Get().Parent || other.Get().Owner != d.Get().Owner
	})
}

// Misfit says why the call at a reference cannot fit d, or returns "".
func (c *Calls) Misfit(f *File, r *facts.Reference, d Def) string {
	if reason := c.MisfitAsDeclared(f, r, d); reason != "" && !f.Layout.AllowsMisfit(f, r, d) {
		return reason
	}
	return ""
}

// MisfitAsDeclared is Misfit without the exceptions of [Layout.AllowsMisfit].
func (c *Calls) MisfitAsDeclared(f *File, r *facts.Reference, d Def) string {
	if d.Get().Is(facts.Wrapped) {
		return ""
	}
	return c.MisfitAsWritten(f, r, d)
}

// MisfitAsWritten is MisfitAsDeclared even where a decorator or a declared type may give d other parameters.
func (c *Calls) MisfitAsWritten(f *File, r *facts.Reference, d Def) string {
	definition := d.Get()
	if r.Use != facts.Call || !definition.Kind.Callable() || definition.Is(facts.Property) {
		return ""
	}
	args := c.ArgumentsAt(f, r)
	args.Lenient = f.Lenient != nil && (f.Lenient(f.Path) || f.Lenient(d.File.Path))
	e := &f.Exprs[r.Target]
	if definition.Is(facts.Extension) && slices.ContainsFunc(c.Eval.Named(f.At(r.Target)), func(v *Value) bool { return v.Bound != nil }) {
		return args.Misfit(definition.Params[min(1, len(definition.Params)):])
	}
	if !f.ExplicitSelf || !d.IsMember() || definition.Is(facts.Static) || r.Name != definition.Name {
		return args.Misfit(definition.Params)
	}
	// Through its type, a method takes the receiver first.
	direct, throughType := args.Misfit(definition.Params), args
	throughType.Count = max(0, args.Count-1)
	owners := Unknown
	if e.Op == facts.OpMember {
		owners = c.Eval.Read(f.At(e.A))
	}
	switch {
	case owners.Has(NamedKind) || owners.Has(MetaKind):
		return throughType.Misfit(definition.Params)
	case e.Op != facts.OpMember && throughType.Misfit(definition.Params) == "":
		return ""
	}
	return direct
}
