package php

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// A query is a value from outside the project that knows its model. It also stands for the records that it gives.
const (
	query  = "(query)"
	toOne  = "(relation to one)"
	toMany = "(relation to many)"
)

// Eloquent's methods, by what they give.
const (
	finders       = " create createQuietly find findOrFail findOrNew first firstOrCreate firstOrFail firstOrNew firstWhere forceCreate make sole updateOrCreate "
	queries       = " all distinct doesntHave get groupBy has having join latest leftJoin limit newQuery oldest onlyTrashed query select skip take unless when "
	relationsOne  = " belongsTo hasOne hasOneThrough morphOne morphTo "
	relationsMany = " belongsToMany hasMany hasManyThrough morphMany morphToMany morphedByMany "
)

func queryOf(kind string, model *resolve.Value) resolve.Values {
	return resolve.Values{{Kind: resolve.ExternalKind, Name: kind, Of: model, Vague: true}}
}

func isQuery(v *resolve.Value) bool { return v.Kind == resolve.ExternalKind && v.Of != nil }

// modelOf is a record of the model that a value is, names or queries, or nil.
func (l *layout) modelOf(v *resolve.Value) *resolve.Value {
	switch v = v.WithoutMeta(); {
	case isQuery(v):
		return v.Of
	case v.Kind != resolve.InstanceKind && (v.Kind != resolve.NamedKind || !v.Def.IsType()):
		return nil
	}
	return l.models.Get(v.Def, func() *resolve.Value {
		record := v.Def.Instance()
		for _, class := range append(resolve.Values{record}, l.Hierarchy.Ancestors(record)...) {
			if slices.ContainsFunc(l.Hierarchy.Bases(class), func(base *resolve.Value) bool {
				return text.HasAnyPrefix(base.Name, `Illuminate\Database\Eloquent\`, `Illuminate\Foundation\Auth\`) &&
					text.IsListed(resolve.LastPart(base.Name), " Model MorphPivot Pivot User ")
			}) {
				return record
			}
		}
		return nil
	})
}

// eloquent evaluates what only Eloquent's conventions explain, and reports whether x is that.
func (l *layout) eloquent(x resolve.Expr) (found resolve.Values, ok bool) {
	switch e := x.Get(); e.Op {
	case facts.OpCall:
		found = l.queryResult(x)
	case facts.OpEach:
		for _, v := range l.Eval.Read(x.At(e.A)).Filter(isQuery) {
			found = found.With(resolve.Values{v.Of})
		}
	case facts.OpMember:
		if e.N == facts.CallsMethod || e.N == facts.ReadsField {
			found = l.Eval.Read(x.At(e.A)).FlatMap(func(v *resolve.Value) resolve.Values { return l.derivedMember(x, v) })
		}
	}
	return found, len(found) > 0
}

func (l *layout) queryResult(call resolve.Expr) resolve.Values {
	callee := call.At(call.Get().A)
	e, arguments := callee.Get(), call.Get().List
	if e.Op != facts.OpMember || e.N != facts.CallsMethod {
		return nil
	}
	if isOne := text.IsListed(e.Name, relationsOne); isOne || text.IsListed(e.Name, relationsMany) {
		model, kind := resolve.Unknown[0], toMany
		if len(arguments) > 0 && e.Name != "morphTo" {
			model = l.Eval.Instances(l.Eval.Named(call.At(arguments[0])), resolve.Expr{}).Or(resolve.Unknown)[0]
		}
		if isOne {
			kind = toOne
		}
		return queryOf(kind, model)
	}
	return l.Eval.Read(call.At(e.A)).FlatMap(func(v *resolve.Value) resolve.Values {
		model := l.modelOf(v)
		if model == nil {
			return nil
		}
		switch targets := l.Eval.Named(callee).Defs(); {
		case len(targets) > 0 && !isScope(targets[0]):
			return nil
		case len(targets) == 0 && text.IsListed(e.Name, finders):
			return resolve.Values{model}
		case isQuery(v) && v.Name != query && !text.IsListed(e.Name, " count exists get pluck "): // as in hasMany(...)->orderBy(...)
			return resolve.Values{v}
		case len(targets) > 0 || text.IsListed(e.Name, queries) || text.HasAnyPrefix(e.Name, "where", "orWhere", "orderBy", "with"):
			return queryOf(query, model)
		}
		return nil
	})
}

// isScope reports whether a method is called without its first parameter, on a query.
func isScope(d resolve.Def) bool {
	rest, ok := strings.CutPrefix(d.Get().Name, "scope")
	return d.Get().Kind == facts.Method && len(d.Get().Params) > 0 && (ok && parse.StartsUpper(rest) || d.Get().Is(facts.Extension))
}

// derivedMember finds the scope, accessor or relation behind a member that a value's class does not declare.
func (l *layout) derivedMember(x resolve.Expr, v *resolve.Value) resolve.Values {
	e, model := x.Get(), l.modelOf(v)
	isCall, studly := e.N == facts.CallsMethod, parse.Pascal(e.Name, "_")
	lookUp := func(name string) resolve.Values { return l.Members.Member(model, name) }
	switch {
	case model != nil && model.Kind == resolve.InstanceKind:
		own := lookUp(e.Name).Filter(func(m *resolve.Value) bool { return m.Kind == resolve.NamedKind && resolve.IsCallable(m) == isCall })
		if len(own) > 0 && (v.Name == toOne || !isQuery(v)) {
			return own
		}
	case v.Kind == resolve.UnknownKind || v.Vague || isCall && v.Kind == resolve.ExternalKind && strings.HasPrefix(v.Name, `Illuminate\Database\`):
		// Its class is not known, so it may be any model's.
		lookUp = func(name string) resolve.Values {
			return resolve.NamedValues(l.Files.Definitions(name, x.File.Family, nil))
		}
		model = nil
	default:
		return nil
	}
	names := []string{"get" + studly + "Attribute", "set" + studly + "Attribute", lowerFirst(studly)}
	if isCall {
		names = []string{"scope" + studly, e.Name}
	}
	found := resolve.Gather(names, func(name string) resolve.Values {
		return lookUp(name).Filter(resolve.IsCallable).FlatMap(func(m *resolve.Value) resolve.Values {
			if isCall && !isScope(m.Def) || !isCall && !strings.HasSuffix(name, "Attribute") && !l.isProperty(m.Def) {
				return nil
			}
			return resolve.Values{{Kind: resolve.NamedKind, Def: m.Def, Getter: !isCall}}
		})
	})
	if model == nil && len(found) > 0 {
		return found.With(resolve.Unknown)
	}
	return found
}

// isProperty reports whether a method is also read as one: it gives a relation or an Attribute.
func (l *layout) isProperty(d resolve.Def) bool {
	return d.Get().Is(facts.Accessors) || len(d.Get().Params) == 0 &&
		slices.ContainsFunc(l.Eval.Read(d.File.At(d.Get().Type)), func(v *resolve.Value) bool { return isQuery(v) && v.Name != query })
}

// Shadows holds for an accessor, since a column may have its name.
func (*layout) Shadows(d resolve.Def) bool { return d.Get().Is(facts.Accessors) }

// isGuess reports whether a reference was led to a derived member by its name alone.
func isGuess(found resolve.Values) bool {
	return found.Has(resolve.UnknownKind) && slices.ContainsFunc(found, func(v *resolve.Value) bool {
		return v.Getter || resolve.IsCallable(v) && isScope(v.Def)
	})
}

// OtherNames has active for scopeActive, and full_name for getFullNameAttribute.
func (*layout) OtherNames(d resolve.Def) (terms []resolve.SearchTerm) {
	name := d.Get().Name
	if attribute, ok := strings.CutSuffix(name, "Attribute"); ok && text.HasAnyPrefix(attribute, "get", "set") {
		name = attribute[len("get"):]
	} else if isScope(d) {
		name = strings.TrimPrefix(name, "scope")
	} else if !d.Get().Is(facts.Accessors) {
		return nil
	}
	for _, other := range []string{lowerFirst(name), strings.ToLower(strings.Join(words.Parts(name), "_"))} {
		terms = append(terms, resolve.SearchTerm{Name: other, Word: other, Of: d})
	}
	return terms
}

func lowerFirst(name string) string {
	if !parse.StartsUpper(name) || name[0] > 'Z' {
		return name
	}
	return strings.ToLower(name[:1]) + name[1:]
}
