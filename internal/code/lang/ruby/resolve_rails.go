package ruby

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// The methods of a model or a relation that give one record, and those that give a relation.
const (
	finders = " build create create! create_or_find_by detect find find_by find_by! find_by_id find_or_create_by find_or_create_by!" +
		" find_or_initialize_by find_sole_by first first! first_or_create first_or_initialize last last! sole take take! "
	queries = " all distinct eager_load excluding group having includes joins left_joins left_outer_joins limit lock merge none not" +
		" offset or order page preload readonly references reorder reverse reverse_order rewhere sort sort_by to_a unscope unscoped where "
)

// isModel reports whether a value is one of Active Record's.
func (l *layout) isModel(v *resolve.Value) bool {
	if v.Kind != resolve.InstanceKind {
		return false
	}
	return l.models.Get(v.Def, func() bool {
		lineage, _ := l.lookupOrder(v)
		return slices.ContainsFunc(lineage, func(class *resolve.Value) bool {
			exprs := class.Def.File.Exprs
			return slices.ContainsFunc(class.Def.Get().Bases, func(id facts.ExprID) bool {
				base := exprs[exprs[id].A]
				return base.Name == "ApplicationRecord" || base.Name == "Base" && exprs[base.A].Name == "ActiveRecord"
			})
		})
	})
}

// recordOf is a record of a model's class, which also stands for its relations, or nil.
func (l *layout) recordOf(class *resolve.Value) *resolve.Value {
	switch {
	case class.Kind == resolve.NamedKind && class.Def.IsType() && l.isModel(class.Def.Instance()):
		return class.Def.Instance()
	case class.Kind == resolve.MetaKind && l.isModel(class.Of):
		return class.Of
	}
	return nil
}

func relationOf(record *resolve.Value) resolve.Values {
	return resolve.Values{{Kind: resolve.MetaKind, Of: record}}
}

// modelNamed is what a variable holds by its name alone: an Author for author, and a relation for authors.
func (l *layout) modelNamed(fam *resolve.Family, name string) resolve.Values {
	return l.classAt(fam, name).Filter(l.isModel).Or(l.classAt(fam, singular(name)).Filter(l.isModel).FlatMap(relationOf))
}

// queryResult evaluates a loop over a relation, or a call of one of Active Record's own methods, and reports whether x is one.
func (l *layout) queryResult(x resolve.Expr) (resolve.Values, bool) {
	e, callee := x.Get(), x.At(x.Get().A).Get()
	receiver, isQuery := e.A, false
	switch {
	case e.Op == facts.OpEach:
	case e.Op != facts.OpCall:
		return nil, false
	case l.isViewLocal(x.At(e.A)):
		return resolve.Unknown, true
	case callee.Op != facts.OpMember:
		return nil, false
	default:
		receiver, isQuery = callee.A, text.IsListed(callee.Name, queries)
		if !isQuery && !text.IsListed(callee.Name, finders) || l.Eval.Named(x.At(e.A)).Found() {
			return nil, false
		}
	}
	found := l.Eval.Read(x.At(receiver)).FlatMap(func(v *resolve.Value) resolve.Values {
		switch record := l.recordOf(v); {
		case record == nil && e.Op == facts.OpEach:
			return l.Eval.Element(v, e.Op, 0)
		case record == nil:
			return resolve.Unknown
		case isQuery:
			return relationOf(record)
		default:
			return resolve.Values{record}
		}
	})
	return found, found.Found()
}

// Shadows holds for a model's method that has the name of a column, as far as the schema and the migrations tell.
func (l *layout) Shadows(d resolve.Def) bool {
	owner, ok := d.Parent()
	if !ok || d.Get().Is(facts.Static|facts.Accessors) || !l.isModel(owner.Instance()) {
		return false
	}
	name := strings.TrimRight(d.Get().Name, "=?")
	return text.IsListed(name, " id created_at created_on updated_at updated_on ") ||
		slices.ContainsFunc(l.Files.Mentioning(name), func(entry resolve.Entry) bool {
			return classify.Migration(entry.Path) || text.HasAnySuffix(entry.Path, "schema.rb", "structure.sql")
		})
}

// derivedNames lists the further methods that an association gives.
func derivedNames(name string) []string {
	ids := singular(name) + "_ids"
	return []string{name + "=", "build_" + name, "create_" + name, "create_" + name + "!", "reload_" + name, ids, ids + "="}
}

// association finds the one from whose name that of a method is derived.
func (l *layout) association(receiver *resolve.Value, name string, static bool) resolve.Values {
	if !text.HasAnySuffix(name, "=", "_ids") && !text.HasAnyPrefix(name, "build_", "create_", "reload_") {
		return nil
	}
	lineage, _ := l.lookupOrder(receiver)
	for _, holder := range lineage {
		for _, part := range l.Members.Parts(holder.Def) {
			for _, d := range part.Children(facts.Method) {
				if def := d.Get(); def.Is(facts.Accessors) && def.Is(facts.Static) == static && slices.Contains(derivedNames(def.Name), name) {
					return resolve.NamedValues([]resolve.Def{d})
				}
			}
		}
	}
	return nil
}

// OtherNames has the methods that are derived from an association.
func (*layout) OtherNames(d resolve.Def) (terms []resolve.SearchTerm) {
	if d.Get().Is(facts.Accessors) {
		for _, name := range derivedNames(d.Get().Name) {
			terms = append(terms, resolve.SearchTerm{Name: name, Word: strings.TrimRight(name, "=!"), Of: d})
		}
	}
	return terms
}
