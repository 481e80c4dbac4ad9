package ruby

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// method finds what a receiver answers to a name.
func (l *layout) method(from *resolve.File, receiver *resolve.Value, name string) resolve.Values {
	switch {
	case receiver.Kind == resolve.InstanceKind:
		return l.Eval.Memoize(resolve.MemberKey{Value: *receiver, Name: "#" + name}, func() resolve.Values { return l.instanceMethod(receiver, name) })
	case receiver.Kind == resolve.MetaKind && receiver.Of.Kind == resolve.InstanceKind:
		return l.classMethod(receiver.Of, name)
	case receiver.Kind == resolve.NamedKind && isModule(receiver.Def):
		return l.classMethod(receiver.Def.Instance(), name)
	case receiver.Is(facts.OpCollection):
		return l.addedTo(from, "Array", name).Or(resolve.External)
	case receiver.Kind == resolve.ExternalKind && receiver.Name != "" && !receiver.Vague:
		return l.addedTo(from, receiver.Name, name).Or(resolve.ExternalModule(name + "()"))
	case receiver.Kind == resolve.UnboundKind:
		return resolve.ExternalModule(name + "()")
	case receiver.Kind == resolve.ExternalKind:
		return resolve.Opaque(receiver)
	}
	return resolve.Unknown
}

// addedTo finds a method that the project adds to a class from outside it.
func (l *layout) addedTo(from *resolve.File, class, name string) resolve.Values {
	for _, reopened := range l.constant(from.Family, "", class) {
		if found := l.method(from, reopened.Def.Instance(), name); found.Found() {
			return found
		}
	}
	return nil
}

// lookupOrder lists a class and its ancestors in the order in which methods are looked for, and says whether they are all known.
func (l *layout) lookupOrder(v *resolve.Value) (list resolve.Values, complete bool) {
	complete = true
	var visit func(v *resolve.Value)
	visit = func(v *resolve.Value) {
		if v.Kind != resolve.InstanceKind || len(list) > 2*resolve.MaxInheritance {
			complete = false
			return
		}
		if slices.ContainsFunc(list, func(seen *resolve.Value) bool { return slices.Contains(l.Members.Parts(v.Def), seen.Def) }) {
			return
		}
		list = append(list, v)
		// A project may add to it, but a model's columns are declared nowhere.
		complete = complete && (v.Def.Get().Name != "Base" || v.Def.FullName("::") != "ActiveRecord::Base")
		for _, part := range l.Members.Parts(v.Def) {
			complete = complete && !part.Get().Is(facts.Open) && !part.File.Partial && len(part.File.Declared(part.Index, "method_missing")) == 0
		}
		// Modules come before the parent, whichever part includes them.
		for _, modules := range []bool{true, false} {
			for _, base := range l.Hierarchy.Bases(v) {
				if (base.Kind == resolve.InstanceKind && base.Def.Get().Kind == facts.Module) == modules {
					visit(base)
				}
			}
		}
	}
	visit(v.Def.Instance())
	return list, complete && !isStandardConstant(v.Def.FullName("::"))
}

// own lists the members of one side of a class that it defines itself.
func (l *layout) own(receiver, holder *resolve.Value, name string, static bool) resolve.Values {
	return resolve.Inherited(resolve.Filter(l.Files.Definitions(name, holder.Def.File.Family, nil), func(d resolve.Def) bool {
		owner, ok := l.Hierarchy.Owner(d)
		return ok && d.IsMember() && d.Get().Is(facts.Static) == static && slices.Contains(l.Members.Parts(holder.Def), owner)
	}), receiver, holder)
}

func (l *layout) instanceMethod(receiver *resolve.Value, name string) resolve.Values {
	lineage, complete := l.lookupOrder(receiver)
	var found resolve.Values
	for _, holder := range lineage[convert.Bit(receiver.Super):] {
		// Every class of the lineage may assign to one instance variable.
		if found = found.With(l.own(receiver, holder, name, false)); len(found) > 0 && name[0] != '@' {
			break
		}
	}
	if len(found) == 0 {
		found = l.association(receiver, name, false)
	}
	return found.Or(missingMethod(complete))
}

func (l *layout) classMethod(class *resolve.Value, name string) resolve.Values {
	return l.Eval.Memoize(resolve.MemberKey{Value: *class, Name: "." + name}, func() resolve.Values {
		lineage, complete := l.lookupOrder(class)
		for _, holder := range lineage {
			if found := l.own(class, holder, name, true); len(found) > 0 {
				return found
			}
			for _, module := range l.extended(holder.Def) {
				if module.Kind != resolve.InstanceKind {
					complete = false
				} else if found := l.instanceMethod(module, name); found.Found() {
					return found
				} else if !found.Missing() {
					complete = false
				}
			}
		}
		if name == "new" {
			return resolve.External
		}
		return l.association(class, name, true).Or(missingMethod(complete))
	})
}

// extended lists the modules whose methods a class has itself. By convention, those of
// a module's ClassMethods go to the classes that include it.
func (l *layout) extended(class resolve.Def) resolve.Values {
	return l.Eval.Memoize(resolve.MemberKey{Value: resolve.Value{Kind: resolve.NamedKind, Def: class}, Name: extendsBinding}, func() resolve.Values {
		found := l.Eval.Instances(l.constant(class.File.Family, class.FullName("::"), "ClassMethods"), resolve.Expr{})
		for _, part := range l.Members.Parts(class) {
			found = found.With(l.Eval.Contents(l.Names.Bound(part.File, part.Index, extendsBinding)))
		}
		return found
	})
}

func missingMethod(complete bool) resolve.Values {
	if complete {
		return resolve.Absent
	}
	return resolve.Unknown
}

// isObjectMethod knows the methods that every Ruby object or class has, and that projects also define.
func isObjectMethod(name string) bool {
	return text.IsListed(name, " == [] << abort autoload blank? call caller catch class clone const_missing display dup eql? equal? exit extend"+
		" extended fail format freeze frozen? hash include included inherited initialize initialize_copy initialize_dup inspect is_a?"+
		" kind_of? lambda load loop method method_missing methods name new nil? open p pp prepend present? print proc puts raise rand"+
		" require respond_to? respond_to_missing? select send sleep system tap test then throw to_enum to_json to_s warn ")
}

func isStandardConstant(name string) bool {
	return text.HasAnyPrefix(name, "RUBY_", "STD") || text.IsListed(name, " ARGV ENV ArgumentError Array Base64 CGI Class Comparable Data Date Digest Dir ERB Encoding Enumerable Exception File"+
		" FileUtils Hash IO Integer JSON Kernel KeyError Logger Marshal Method Module Monitor Mutex Object Pathname Proc Process Queue"+
		" Random Range Regexp RuntimeError Set Singleton Socket StandardError String StringIO Struct Symbol Tempfile Thread Time Timeout"+
		" TypeError URI YAML ")
}
