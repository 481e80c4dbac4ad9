package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// nameKind says which of a namespace's three kinds of name is meant. It starts the specifier of
// a module, and the namespace follows: "class App\Models".
type nameKind string

// The kinds of name.
const (
	className    nameKind = "class "
	functionName nameKind = "function "
	constantName nameKind = "const "
)

// orGlobal ends the specifier where a name that the namespace lacks is a global one.
const orGlobal = "?"

type aliasKey struct {
	sort nameKind
	name string
}

func splitName(whole string) (namespace, name string) {
	i := strings.LastIndexByte(whole, '\\')
	return whole[:max(i, 0)], whole[i+1:]
}

func joinName(namespace, name string) string { return strings.Trim(namespace+`\`+name, `\`) }

func (w *walker) whole(sort nameKind, name string) facts.ExprID {
	namespace, last := splitName(name)
	return w.Member(w.Module(string(sort)+namespace), last)
}

// resolve gives a name as it is written here. A file alone decides what the whole name is.
func (w *walker) resolve(sort nameKind, written string) facts.ExprID {
	head, rest, qualified := strings.Cut(written, `\`)
	switch alias, used := w.uses[aliasKey{className, head}]; {
	case head == "":
		return w.whole(sort, rest)
	case head == "namespace":
		return w.whole(sort, joinName(w.namespace, rest))
	case qualified && used:
		return w.whole(sort, joinName(alias, rest))
	}
	if alias, used := w.uses[aliasKey{sort, written}]; used {
		return w.whole(sort, alias)
	}
	if !qualified && sort != className {
		return w.Member(w.Module(string(sort)+w.namespace+orGlobal), written)
	}
	return w.whole(sort, joinName(w.namespace, written))
}

func (w *walker) name(sort nameKind, n parse.Node) facts.ExprID {
	_, last := splitName(n.Text())
	return w.Refer(last, n.Line(), w.resolve(sort, n.Text()))
}

// className walks what stands where a class is expected.
func (w *walker) className(n parse.Node) facts.ExprID {
	if relative, ok := w.relativeClass(n.Text()); ok {
		return relative
	}
	if n.Kind() == "name" || n.Kind() == "qualified_name" {
		return w.name(className, n)
	}
	return w.value(n)
}

func (w *walker) relativeClass(name string) (facts.ExprID, bool) {
	switch {
	case name != "self" && name != "static" && name != "parent" && name != "__CLASS__":
		return 0, false
	case w.class == nil:
		return 0, true
	case name == "static" || w.Expr(w.Self).Op == facts.OpUnion && name == "self":
		return w.Derive(facts.OpMeta, w.Self), true
	case name == "parent":
		return w.Derive(facts.OpSuper, w.Self), true
	}
	return w.Def(w.class.index), true
}

func (w *walker) useDeclaration(n parse.Node) {
	sortOf := func(n parse.Node, otherwise nameKind) nameKind {
		if n.Has("function") {
			return functionName
		} else if n.Has("const") {
			return constantName
		}
		return otherwise
	}
	for clause := range n.Find("namespace_use_group").Or(n).Children() {
		sort := sortOf(clause, sortOf(n, className))
		whole := joinName(n.Find("namespace_name").Text(), clause.Child(0).Text())
		namespace, name := splitName(whole)
		alias := clause.Find("namespace_aliasing_clause").Child(0).Text()
		w.Imports(namespace, name, alias, n.Span())
		w.uses[aliasKey{sort, cmp.Or(alias, name)}] = whole
		w.ReferImported(name, clause.Line(), w.whole(sort, whole))
	}
}

// declaredType walks a type. What a doc comment says is taken where the type says nothing, or only that it is a list.
func (w *walker) declaredType(n parse.Node, documented string) facts.ExprID {
	declared := w.typeOf(n)
	if declared == 0 || w.Expr(declared).Op == facts.OpCollection {
		return cmp.Or(w.documentedType(documented, 0), declared)
	}
	return declared
}

func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "named_type":
		if t, ok := w.primitive(n.Text()); ok {
			return t
		}
		return w.Instance(w.className(n.Child(0)))
	case "primitive_type", "bottom_type":
		t, _ := w.primitive(n.Text())
		return t
	}
	return w.AnyOf(n.Map(w.typeOf))
}

func (w *walker) primitive(name string) (facts.ExprID, bool) {
	switch name {
	case "array", "iterable", "list":
		return w.Collection(0, 0), true
	case "null", "void", "never", "false":
		return w.Null(), true
	case "mixed", "object", "callable":
		return 0, true
	case "static", "$this":
		return w.Self, true
	case "string", "int", "integer", "float", "bool", "boolean", "true", "resource":
		return w.Builtin(name), true
	}
	return 0, false
}

// docComment is the text of a doc comment.
type docComment string

func docOf(n parse.Node) docComment {
	if c := n.Previous(); c.IsComment() && strings.HasPrefix(c.Text(), "/**") {
		return docComment(c.Text())
	}
	return ""
}

func (c docComment) has(tag string) bool { return strings.Contains(string(c), tag) }

// typeOf finds the type after a tag, for a variable unless that is "".
func (c docComment) typeOf(tag, variable string) string {
	for rest, found := string(c), true; found; {
		if _, rest, found = strings.Cut(rest, tag+" "); found {
			line, _, _ := strings.Cut(strings.TrimLeft(rest, " "), "\n")
			parts := append(splitOutsideBrackets(line, ' '), "")
			if variable == "" || strings.TrimLeft(parts[1], ".&") == variable {
				return parts[0]
			}
		}
	}
	return ""
}

// splitOutsideBrackets leaves out empty parts.
func splitOutsideBrackets(s string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := 0; i <= len(s); i++ {
		switch {
		case i == len(s) || s[i] == separator && depth == 0:
			if part := strings.TrimSpace(s[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case s[i] == '<' || s[i] == '(' || s[i] == '{':
			depth++
		case s[i] == '>' || s[i] == ')' || s[i] == '}':
			depth--
		}
	}
	return parts
}

// documentedType reads a type such as "?Item", "Item[]|null" or "array<string, Item>". Its names are no references.
func (w *walker) documentedType(written string, depth int) facts.ExprID {
	const maxDocDepth = 4
	var alternatives []facts.ExprID
	for _, part := range splitOutsideBrackets(written, '|') {
		name, arguments, _ := strings.Cut(strings.TrimPrefix(part, "?"), "<")
		t, isPrimitive := w.primitive(strings.TrimPrefix(name, "non-empty-"))
		relative, isRelative := w.relativeClass(name)
		switch list := splitOutsideBrackets(strings.TrimSuffix(arguments, ">"), ','); {
		case depth == maxDocDepth:
		case strings.HasSuffix(part, "[]"):
			t = w.Collection(0, w.documentedType(strings.TrimSuffix(part, "[]"), depth+1))
		case w.Expr(t).Op == facts.OpCollection && len(list) > 0:
			t = w.Collection(0, w.documentedType(list[len(list)-1], depth+1))
		case isPrimitive:
		case isRelative:
			t = w.Instance(relative)
		case isClassName(name):
			t = w.Instance(w.resolve(className, name))
		}
		alternatives = append(alternatives, t)
	}
	return w.AnyOf(alternatives)
}

// isClassName leaves out what is likely a template's parameter, such as T or TValue.
func isClassName(name string) bool {
	isStray := func(b byte) bool { return !text.IsWordByte(b) && b != '\\' }
	return len(name) > 1 && !slices.ContainsFunc([]byte(name), isStray) && (name[0] != 'T' || !parse.StartsUpper(name[1:]))
}
