package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/lang"
)

// arguments is the shape of a call.
type arguments struct {
	count     int
	keywords  []string
	spread    bool
	namesRest bool // a parameter that repeats can be given by name
	lenient   bool // extra arguments are ignored
}

func argumentsOf(f *file, list []lang.ExprID) arguments {
	args := arguments{namesRest: f.overloads}
	for _, id := range list {
		switch e := &f.Exprs[id]; {
		case e.Op != lang.OpEntry:
			args.count++
		case e.Name == "":
			args.spread = true
		default:
			args.keywords = append(args.keywords, e.Name)
		}
	}
	return args
}

func (g *Graph) argumentsAt(f *file, r *lang.Reference) arguments {
	args := arguments{count: int(r.Args), spread: r.Spread, namesRest: f.overloads}
	switch extra := &f.Exprs[r.Extra]; extra.Op {
	case lang.OpRecord, lang.OpCall:
		args.keywords = argumentsOf(f, extra.List).keywords
	case lang.OpTuple:
		for _, v := range g.contents(g.evalAll(thunk{file: f}, extra.List)) {
			if v.is(lang.OpTuple) {
				args.count = len(v.expr().List)
			} else if v.kind <= externalKind && !v.concrete && v.name == "" {
				args.spread = true
			}
		}
	}
	return args
}

// misfit says why the arguments cannot fit the parameters, or returns "".
func (a arguments) misfit(params []lang.Param) string {
	var positions, required int
	var anyCount, anyName bool
	var lacking []string
	if i := slices.Index(a.keywords, lang.Trailing); i >= 0 && len(params) > 0 {
		a.keywords, params = slices.Delete(slices.Clone(a.keywords), i, i+1), params[:len(params)-1]
	} else if i >= 0 {
		return "passes a lambda; it takes none"
	}
	for _, p := range params {
		given := !p.KeywordOnly && positions < a.count || slices.Contains(a.keywords, p.Name)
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
	for _, keyword := range a.keywords {
		if !anyName && !slices.ContainsFunc(params, func(p lang.Param) bool { return p.Name == keyword && (!p.Variadic || a.namesRest) }) {
			return fmt.Sprintf("passes %s, which is not a parameter", keyword)
		}
	}
	passes := "passes " + text.Count(a.count, "argument")
	switch {
	case a.count > positions && !anyCount && !a.lenient:
		return fmt.Sprintf("%s; it takes %d", passes, positions)
	case len(lacking) == 0 || a.spread:
		return ""
	case len(a.keywords) == 0 && a.count < required:
		return fmt.Sprintf("%s; it needs %d", passes, required)
	}
	return "does not pass " + strings.Join(lacking, ", ")
}

// Misfit returns "" if the arguments of the call at a reference can fit the
// parameters of target or one of its overloads. Otherwise it says what is
// wrong, as in "passes 2 arguments; it needs 3".
func (g *Graph) Misfit(path string, refIndex int, target Symbol) string {
	f, r := g.reference(path, refIndex)
	d, ok := g.def(target)
	if r == nil || !ok || r.Use != lang.Call {
		return ""
	}
	forms := g.overloadsOf(d)
	if d.isType() {
		forms = g.constructors(&value{kind: instanceKind, def: d}).defs()
	}
	reason := ""
	for _, form := range slices.Backward(forms) {
		if reason = g.misfit(f, r, form); reason == "" {
			break
		}
	}
	return reason
}

func (g *Graph) overloadsOf(d def) []def {
	if owner, ok := g.owner(d); ok && d.get().Kind != lang.Constructor {
		if forms := g.ownMembers(owner, d.get().Name); slices.Contains(forms, d) {
			return forms
		}
	}
	return slices.DeleteFunc(slices.Clone(d.file.named(d.get().Name)), func(other def) bool {
		return other.get().Parent != d.get().Parent || other.get().Owner != d.get().Owner
	})
}

func (g *Graph) misfit(f *file, r *lang.Reference, d def) string {
	reason := g.plainMisfit(f, r, d)
	if l, ok := f.layout.(excusing); ok && reason != "" && l.excuses(f, r, d) {
		return ""
	}
	return reason
}

// MisfitAsWritten is [Graph.Misfit] for a function that is called with the
// parameters written in it, whatever its decorators or declared type.
func (g *Graph) MisfitAsWritten(path string, refIndex int, target Symbol) string {
	f, r := g.reference(path, refIndex)
	d, ok := g.def(target)
	if r == nil || !ok {
		return ""
	}
	return g.writtenMisfit(f, r, d)
}

func (g *Graph) plainMisfit(f *file, r *lang.Reference, d def) string {
	if d.get().Is(lang.Wrapped) {
		return ""
	}
	return g.writtenMisfit(f, r, d)
}

func (g *Graph) writtenMisfit(f *file, r *lang.Reference, d def) string {
	definition := d.get()
	if r.Use != lang.Call || !definition.Kind.Callable() || definition.Is(lang.Property) {
		return ""
	}
	args := g.argumentsAt(f, r)
	args.lenient = isJavaScript(f.path) || isJavaScript(d.file.path)
	e := &f.Exprs[r.Target]
	if definition.Is(lang.Extension) && slices.ContainsFunc(g.eval(thunk{file: f, id: r.Target}), func(v *value) bool { return v.bound != nil }) {
		return args.misfit(definition.Params[min(1, len(definition.Params)):])
	}
	if !f.explicitSelf || !d.isMember() || definition.Is(lang.Static) || r.Name != definition.Name {
		return args.misfit(definition.Params)
	}
	// Through its type, a method takes the receiver first.
	direct, throughType := args.misfit(definition.Params), args
	throughType.count = max(0, args.count-1)
	owners := unknown
	if e.Op == lang.OpMember {
		owners = g.read(thunk{file: f, id: e.A})
	}
	switch {
	case owners.has(namedKind) || owners.has(metaKind):
		return throughType.misfit(definition.Params)
	case e.Op != lang.OpMember && throughType.misfit(definition.Params) == "":
		return ""
	}
	return direct
}
