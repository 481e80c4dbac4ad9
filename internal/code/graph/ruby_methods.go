package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// method finds what a receiver answers to a name.
func (l *rubyLayout) method(from *file, receiver *value, name string) values {
	switch {
	case receiver.kind == instanceKind:
		return remembered(l.Graph, l.members, memberKey{*receiver, "#" + name}, func() values { return l.instanceMethod(receiver, name) })
	case receiver.kind == metaKind && receiver.of.kind == instanceKind:
		return l.classMethod(receiver.of, name)
	case receiver.kind == namedKind && isRubyModule(receiver.def):
		return l.classMethod(&value{kind: instanceKind, def: receiver.def}, name)
	case receiver.is(lang.OpCollection):
		return l.addedTo(from, "Array", name).or(external)
	case receiver.kind == externalKind && receiver.name != "" && !receiver.vague:
		return l.addedTo(from, receiver.name, name).or(externalModule(name + "()"))
	case receiver.kind == unboundKind:
		return externalModule(name + "()")
	case receiver.kind == externalKind:
		return opaque(receiver)
	}
	return unknown
}

// addedTo finds a method that the project adds to a class from outside it.
func (l *rubyLayout) addedTo(from *file, class, name string) values {
	for _, reopened := range l.constant(from.family, "", class) {
		if found := l.method(from, &value{kind: instanceKind, def: reopened.def}, name); found.found() {
			return found
		}
	}
	return nil
}

// lineage lists a class and its ancestors in the order in which methods are looked for, and says whether they are all known.
func (l *rubyLayout) lineage(v *value) (list values, complete bool) {
	complete = true
	var visit func(v *value)
	visit = func(v *value) {
		if v.kind != instanceKind || len(list) > 2*maxInheritance {
			complete = false
			return
		}
		if slices.ContainsFunc(list, func(seen *value) bool { return slices.Contains(l.parts(v.def), seen.def) }) {
			return
		}
		list = append(list, v)
		for _, part := range l.parts(v.def) {
			complete = complete && !part.get().Is(lang.Open) && !part.file.Partial && len(part.file.declared(part.index, "method_missing")) == 0
		}
		// Modules come before the parent, whichever part includes them.
		for _, modules := range []bool{true, false} {
			for _, base := range l.bases(v) {
				if (base.kind == instanceKind && base.def.get().Kind == lang.Module) == modules {
					visit(base)
				}
			}
		}
	}
	visit(&value{kind: instanceKind, def: v.def})
	return list, complete && !isStandardRubyConstant(wholeName(v.def))
}

// own lists the members of one side of a class that it defines itself.
func (l *rubyLayout) own(receiver, holder *value, name string, static bool) values {
	var found values
	for _, d := range l.definitions(name, holder.def.file.family, nil) {
		if owner, ok := l.owner(d); ok && d.isMember() && d.get().Is(lang.Static) == static && slices.Contains(l.parts(holder.def), owner) {
			found = append(found, &value{kind: namedKind, def: d, env: memberEnv(receiver, holder)})
		}
	}
	return found
}

func (l *rubyLayout) instanceMethod(receiver *value, name string) values {
	lineage, complete := l.lineage(receiver)
	var found values
	for _, holder := range lineage[bit(receiver.super):] {
		// Every class of the lineage may assign to one instance variable.
		if found = found.with(l.own(receiver, holder, name, false)); len(found) > 0 && name[0] != '@' {
			break
		}
	}
	return found.or(missingRubyMethod(complete))
}

func (l *rubyLayout) classMethod(class *value, name string) values {
	return remembered(l.Graph, l.members, memberKey{*class, "." + name}, func() values {
		lineage, complete := l.lineage(class)
		for _, holder := range lineage {
			if found := l.own(class, holder, name, true); len(found) > 0 {
				return found
			}
			for _, module := range l.extended(holder.def) {
				if module.kind != instanceKind {
					complete = false
				} else if found := l.instanceMethod(module, name); found.found() {
					return found
				} else if !found.missing() {
					complete = false
				}
			}
		}
		if name == "new" {
			return external
		}
		return missingRubyMethod(complete)
	})
}

// extended lists the modules whose methods a class has itself. By convention, those of
// a module's ClassMethods go to the classes that include it.
func (l *rubyLayout) extended(class def) values {
	return remembered(l.Graph, l.members, memberKey{value{kind: namedKind, def: class}, lang.Extends}, func() values {
		found := l.instances(l.constant(class.file.family, wholeName(class), "ClassMethods"), thunk{})
		for _, part := range l.parts(class) {
			found = found.with(l.contents(l.bound(part.file, part.index, lang.Extends)))
		}
		return found
	})
}

func missingRubyMethod(complete bool) values {
	if complete {
		return absent
	}
	return unknown
}
