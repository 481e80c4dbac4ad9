package lang

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// PHPSort says which of a namespace's three kinds of name is meant. It starts the specifier of
// a module, and the namespace follows: "class App\Models".
type PHPSort string

// The sorts of name.
const (
	PHPClass    PHPSort = "class "
	PHPFunction PHPSort = "function "
	PHPConstant PHPSort = "const "
)

// OrGlobal ends the specifier where a name that the namespace lacks is a global one.
const OrGlobal = "?"

type phpAlias struct {
	sort PHPSort
	name string
}

func splitPHPName(whole string) (namespace, name string) {
	i := strings.LastIndexByte(whole, '\\')
	return whole[:max(i, 0)], whole[i+1:]
}

func joinPHPName(namespace, name string) string { return strings.Trim(namespace+`\`+name, `\`) }

func (w *phpWalker) whole(sort PHPSort, name string) ExprID {
	namespace, last := splitPHPName(name)
	return w.member(w.module(string(sort)+namespace), last)
}

// resolve gives a name as it is written here. A file alone decides what the whole name is.
func (w *phpWalker) resolve(sort PHPSort, written string) ExprID {
	head, rest, qualified := strings.Cut(written, `\`)
	switch alias, used := w.uses[phpAlias{PHPClass, head}]; {
	case head == "":
		return w.whole(sort, rest)
	case head == "namespace":
		return w.whole(sort, joinPHPName(w.namespace, rest))
	case qualified && used:
		return w.whole(sort, joinPHPName(alias, rest))
	}
	if alias, used := w.uses[phpAlias{sort, written}]; used {
		return w.whole(sort, alias)
	}
	if !qualified && sort != PHPClass {
		return w.member(w.module(string(sort)+w.namespace+OrGlobal), written)
	}
	return w.whole(sort, joinPHPName(w.namespace, written))
}

func (w *phpWalker) name(sort PHPSort, n node) ExprID {
	_, last := splitPHPName(n.text())
	return w.refer(last, n.line(), w.resolve(sort, n.text()))
}

// className walks what stands where a class is expected.
func (w *phpWalker) className(n node) ExprID {
	if relative, ok := w.relativeClass(n.text()); ok {
		return relative
	}
	if n.kind() == "name" || n.kind() == "qualified_name" {
		return w.name(PHPClass, n)
	}
	return w.value(n)
}

func (w *phpWalker) relativeClass(name string) (ExprID, bool) {
	switch {
	case name != "self" && name != "static" && name != "parent" && name != "__CLASS__":
		return 0, false
	case w.class == nil:
		return 0, true
	case name == "static" || w.expr(w.self).Op == OpUnion && name == "self":
		return w.derive(OpMeta, w.self), true
	case name == "parent":
		return w.derive(OpSuper, w.self), true
	}
	return w.def(w.class.index), true
}

func (w *phpWalker) useDeclaration(n node) {
	sortOf := func(n node, otherwise PHPSort) PHPSort {
		if n.has("function") {
			return PHPFunction
		} else if n.has("const") {
			return PHPConstant
		}
		return otherwise
	}
	for clause := range n.find("namespace_use_group").or(n).children() {
		sort := sortOf(clause, sortOf(n, PHPClass))
		whole := joinPHPName(n.find("namespace_name").text(), clause.child(0).text())
		namespace, name := splitPHPName(whole)
		alias := clause.find("namespace_aliasing_clause").child(0).text()
		w.imports(namespace, name, alias, n.span())
		if alias == "" {
			alias = name
		}
		w.uses[phpAlias{sort, alias}] = whole
		w.referImported(name, clause.line(), w.whole(sort, whole))
	}
}

// declaredType walks a type. What a doc comment says is taken where the type says nothing, or only that it is a list.
func (w *phpWalker) declaredType(n node, documented string) ExprID {
	declared := w.typeOf(n)
	if e := w.expr(declared); documented != "" && (declared == 0 || e.Op == OpCollection) {
		if t := w.documentedType(documented, 0); t != 0 {
			return t
		}
	}
	return declared
}

func (w *phpWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "named_type":
		if t, ok := w.primitive(n.text()); ok {
			return t
		}
		return w.instance(w.className(n.child(0)))
	case "primitive_type", "bottom_type":
		t, _ := w.primitive(n.text())
		return t
	}
	var parts []ExprID
	for c := range n.children() {
		parts = append(parts, w.typeOf(c))
	}
	return w.anyOf(parts)
}

func (w *phpWalker) primitive(name string) (ExprID, bool) {
	switch name {
	case "array", "iterable", "list":
		return w.collection(0, 0), true
	case "null", "void", "never", "false":
		return w.null(), true
	case "mixed", "object", "callable":
		return 0, true
	case "static", "$this":
		return w.self, true
	case "string", "int", "integer", "float", "bool", "boolean", "true", "resource":
		return w.builtin(name), true
	}
	return 0, false
}

// phpComment is the text of a doc comment.
type phpComment string

func phpDoc(n node) phpComment {
	if c := n.previous(); c.isComment() && strings.HasPrefix(c.text(), "/**") {
		return phpComment(c.text())
	}
	return ""
}

func (c phpComment) has(tag string) bool { return strings.Contains(string(c), tag) }

// typeOf finds the type after a tag, for a variable unless that is "".
func (c phpComment) typeOf(tag, variable string) string {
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
func (w *phpWalker) documentedType(written string, depth int) ExprID {
	const maxDocDepth = 4
	var alternatives []ExprID
	for _, part := range splitOutsideBrackets(written, '|') {
		name, arguments, _ := strings.Cut(strings.TrimPrefix(part, "?"), "<")
		t, isPrimitive := w.primitive(strings.TrimPrefix(name, "non-empty-"))
		relative, isRelative := w.relativeClass(name)
		switch list := splitOutsideBrackets(strings.TrimSuffix(arguments, ">"), ','); {
		case depth == maxDocDepth:
		case strings.HasSuffix(part, "[]"):
			t = w.collection(0, w.documentedType(strings.TrimSuffix(part, "[]"), depth+1))
		case w.expr(t).Op == OpCollection && len(list) > 0:
			t = w.collection(0, w.documentedType(list[len(list)-1], depth+1))
		case isPrimitive:
		case isRelative:
			t = w.instance(relative)
		case isPHPClassName(name):
			t = w.instance(w.resolve(PHPClass, name))
		}
		alternatives = append(alternatives, t)
	}
	return w.anyOf(alternatives)
}

// isPHPClassName leaves out what is likely a template's parameter, such as T or TValue.
func isPHPClassName(name string) bool {
	for i := range len(name) {
		if !text.IsWordByte(name[i]) && name[i] != '\\' {
			return false
		}
	}
	return len(name) > 1 && (name[0] != 'T' || !startsUpper(name[1:]))
}
