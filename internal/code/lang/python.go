package lang

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pythongrammar "github.com/smacker/go-tree-sitter/python"
)

func init() {
	register(&Language{
		Name: "python", Fence: "python", Family: "python",
		extensions: []string{".py", ".pyi", ".pyw"}, version: 2, walk: walkPython,
	})
}

var pythonGrammar = grammar{load: pythongrammar.GetLanguage, comment: "#"}

type pythonWalker struct {
	*builder
	// parse reads an annotation that is written as a string.
	parse     func(content node) node
	quoted    bool                   // the walk is inside such a string
	variables map[pythonVariable]int // the definition that the first assignment made
	annotated map[int]bool
	globals   map[pythonGlobal]bool
	// Type variables are declared apart from the classes that take them.
	typeVariables map[string]bool
}

type pythonVariable struct {
	container int
	name      string
}

type pythonGlobal struct {
	function *function
	name     string
}

func walkPython(ctx context.Context, b *builder) error {
	b.hoists, b.keepsArguments = true, true
	w := pythonWalker{
		builder: b, variables: map[pythonVariable]int{}, annotated: map[int]bool{}, globals: map[pythonGlobal]bool{},
		typeVariables: map[string]bool{},
	}
	var failure error
	w.parse = func(content node) node {
		t, err := pythonGrammar.parse(ctx, b.source, Extent{content.from(), content.to()}, content.line())
		if failure = cmp.Or(failure, err); err != nil || t.root().broken() {
			return content.none()
		}
		return t.root().child(0).child(0)
	}
	err := pythonGrammar.walkFile(ctx, b, []string{"def ", "async def ", "class "}, w.statement)
	return cmp.Or(err, failure)
}

func (w *pythonWalker) statements(n node) {
	for c := range n.children() {
		w.statement(c)
	}
}

func (w *pythonWalker) statement(n node) {
	switch n.kind() {
	case "function_definition":
		w.functionDefinition(n, n)
	case "class_definition":
		w.classDefinition(n, n)
	case "decorated_definition":
		if inner := n.field("definition"); inner.kind() == "class_definition" {
			w.classDefinition(n, inner)
		} else {
			w.functionDefinition(n, inner)
		}
	case "import_statement":
		w.importModules(n)
	case "import_from_statement":
		w.importNames(n)
	case "type_alias_statement":
		w.typeAlias(n)
	case "future_import_statement", "nonlocal_statement":
		w.scopeNames(n, false)
	case "global_statement":
		w.scopeNames(n, true)
	case "return_statement":
		if result := n.child(0); result.exists() {
			w.returns(w.value(result))
		}
	default:
		w.control(n)
	}
}

func (w *pythonWalker) scopeNames(n node, global bool) {
	for name := range n.children() {
		w.globals[pythonGlobal{w.function, name.text()}] = global
	}
}

func (w *pythonWalker) importModules(n node) {
	for c := range n.children() {
		module, alias := c.field("name").or(c).text(), c.field("alias").text()
		w.imports(module, "", alias, n.span())
		if alias == "" {
			module, _, _ = strings.Cut(module, ".")
		}
		w.bind(cmp.Or(alias, module), w.module(module))
	}
}

func (w *pythonWalker) importNames(n node) {
	module := n.field("module_name").text()
	for c := range n.children() {
		switch {
		case c.kind() == "wildcard_import":
			w.imports(module, Wildcard, "", n.span())
			w.bind(Wildcard, w.module(module))
		case c.role() == "name":
			name, alias := c.field("name").or(c).text(), c.field("alias").text()
			w.imports(module, name, alias, n.span())
			w.bind(cmp.Or(alias, name), w.referImported(name, c.line(), w.member(w.module(module), name)))
		}
	}
}

// outline describes a function or class n, which whole is with its decorators.
func (w *pythonWalker) outline(kind Kind, whole, n node) Definition {
	body := n.field("body")
	d := n.outline(kind, n.field("name"), n.find(":").or(body))
	d.Span.Start, d.Doc, d.Exported = whole.line(), pythonComment(whole), w.isPublic(d.Name)
	if first := body.child(0); first.kind() == "expression_statement" && first.child(0).kind() == "string" {
		d.Doc = first.span()
	}
	// A block takes in the comments that follow it, even those of the next definition.
	for last := body.lastChild(); last.exists(); last = last.lastChild() {
		if d.Span.End = last.endLine(); !last.has("block") && !last.has("function_definition") && last.kind() != "block" {
			break
		}
	}
	return d
}

// pythonComment finds the comment above a statement. That of a block's first one lies outside the block.
func pythonComment(n node) Span {
	if !n.previous().exists() && n.parent().kind() == "block" {
		return n.parent().commentAbove()
	}
	return n.commentAbove()
}

func (w *pythonWalker) isPublic(name string) bool {
	return w.function == nil && (!strings.HasPrefix(name, "_") || strings.HasSuffix(name, "__"))
}

// decorators walks those of a definition and returns the last part of each one's name.
// What the outermost one makes of the definition is its result.
func (w *pythonWalker) decorators(whole node) (names []string, result ExprID) {
	for c := range whole.children() {
		if c.kind() != "decorator" {
			continue
		}
		mark, e := w.mark(), c.child(0)
		applied := w.beginCall(mark, w.value(e))
		applied.positional(0)
		result = cmp.Or(result, applied.id)
		applied.end()
		names = append(names, pythonLastName(e.field("function").or(e)))
	}
	return names, result
}

// pythonLastName is the c of a.b.c.
func pythonLastName(n node) string {
	if n.kind() == "identifier" {
		return n.text()
	}
	return n.field("attribute").text()
}

func pythonFlags(decorators []string) Flags {
	var flags Flags
	for _, name := range decorators {
		switch name {
		case "staticmethod", "classmethod":
			flags |= Static
		case "overload":
			flags |= Declaration
		case "fixture":
			flags |= Provider | Wrapped
		case "setter", "getter", "deleter":
			flags |= Property
		case "abstractmethod", "override", "final", "cache", "lru_cache", "contextmanager", "asynccontextmanager":
		default:
			if strings.HasSuffix(strings.ToLower(name), "property") {
				flags |= Property
			} else {
				flags |= Wrapped
			}
		}
	}
	return flags
}

func (w *pythonWalker) functionDefinition(whole, n node) {
	decorators, decorated := w.decorators(whole)
	d := w.outline(Function, whole, n)
	if d.Flags = pythonFlags(decorators); d.Is(Wrapped) && !w.inType() {
		d.Bases = []ExprID{decorated}
	}
	var receiver ExprID
	if w.inType() {
		d.Kind, receiver = Method, w.self
		switch {
		case d.Name == "__init__":
			d.Kind = Constructor
		case slices.Contains(decorators, "staticmethod"):
			receiver = 0
		case d.Is(Static) || d.Name == "__new__" || d.Name == "__init_subclass__":
			receiver = w.derive(OpMeta, w.self)
		}
	}
	index := w.define(d)
	source := OpPassed
	if d.Is(Provider) || strings.HasPrefix(d.Name, "test") {
		source = OpInjected
	}
	body := w.inFunction(index, func() {
		w.definition(index).TypeParams = w.typeParams(n.field("type_parameters"))
		w.function.declared = w.typeOf(n.field("return_type"))
		// Before Self, a method said that it returns its receiver by giving both one type variable.
		if own := n.field("parameters").child(0).field("type"); receiver != 0 && own.exists() && own.text() == n.field("return_type").text() {
			w.function.declared = w.self
		}
		params := w.parameters(n.field("parameters"), receiver, func(_ int, name node) ExprID {
			return w.add(Expr{Op: source, Name: name.text(), N: int32(index)})
		})
		w.definition(index).Params = params
		w.visible = -1 // the body does not see the names of its class
		w.statements(n.field("body"))
	})
	w.definition(index).Type = w.result(body, d.Is(Provider))
}

func (w *pythonWalker) result(body *function, provides bool) ExprID {
	result := body.declared
	switch {
	case result != 0:
	case body.yields != nil:
		result = w.builtin("Iterator", w.union(body.yields...))
	case body.returns != nil:
		result = w.union(body.returns...)
	}
	if provides && body.yields != nil {
		return w.derive(OpEach, result)
	}
	return result
}

// parameters declares a function's parameters. The first one holds the
// receiver, if there is one; implied gives the type of others that have none.
func (w *pythonWalker) parameters(list node, receiver ExprID, implied func(int, node) ExprID) []Param {
	var params []Param
	var locals []*local
	keywordOnly := false
	for n := range list.children() {
		name := n.field("name").or(n)
		if n.kind() == "typed_parameter" {
			name = n.child(0)
		}
		p := Param{Type: w.typeOf(n.field("type")), Optional: n.field("value").exists(), KeywordOnly: keywordOnly}
		fallback := w.value(n.field("value"))
		l := &local{value: p.Type, typed: p.Type != 0}
		switch name.kind() {
		case "keyword_separator", "positional_separator":
			keywordOnly = name.kind() == "keyword_separator"
			continue
		case "list_splat_pattern":
			name, p.Variadic, keywordOnly, l.value = name.child(0), true, true, w.builtin("list", p.Type)
		case "dictionary_splat_pattern":
			name, p.Variadic, p.KeywordOnly, l.value = name.child(0), true, true, w.builtin("dict", 0, p.Type)
		default:
			if p.Type == 0 && p.Optional {
				l.value = w.union(implied(len(params), name), fallback)
			} else if p.Type == 0 {
				l.value = implied(len(params), name)
			}
		}
		p.Name, l.name = name.text(), name.text()
		locals = append(locals, l)
		if receiver != 0 && len(locals) == 1 && !p.Variadic {
			l.value, l.typed = receiver, true
		} else {
			params = append(params, p)
		}
	}
	for _, l := range locals {
		w.scope.add(l)
	}
	return params
}

func (w *pythonWalker) classDefinition(whole, n node) {
	decorators, _ := w.decorators(whole)
	d := w.outline(Class, whole, n)
	if len(decorators) > 0 {
		d.Flags = Wrapped
	}
	index := w.define(d)
	d = *w.definition(index)
	w.inBlock(func() {
		d.TypeParams = w.typeParams(n.field("type_parameters"))
		for base := range n.field("superclasses").children() {
			w.base(&d, base)
		}
		*w.definition(index) = d
		w.inContainer(index, func() { w.statements(n.field("body")) })
	})
}

func (w *pythonWalker) base(class *Definition, n node) {
	if n.kind() == "keyword_argument" {
		class.Flags |= Open
		w.value(n.field("value"))
		return
	}
	for argument := range n.children() {
		name := argument.text()
		known := slices.ContainsFunc(class.TypeParams, func(id ExprID) bool { return w.expr(id).Name == name })
		if argument.role() == "subscript" && !known && w.isTypeVariable(name, n) {
			class.TypeParams = append(class.TypeParams, w.add(Expr{Op: OpTypeParam, Name: name}))
		}
	}
	base := w.typeOf(n)
	switch pythonLastName(n.field("value").or(n)) {
	case "Protocol":
		class.Kind = Interface
	case "Generic", "object", "ABC":
	case "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag":
		class.Kind = Enum
		fallthrough
	default:
		class.Bases = append(class.Bases, base)
	}
}

func (w *pythonWalker) isTypeVariable(name string, base node) bool {
	generic := pythonLastName(base.field("value"))
	return w.typeVariables[name] || isIdentifier(name) && (generic == "Generic" || generic == "Protocol")
}

func (w *pythonWalker) typeParams(list node) []ExprID {
	var params []ExprID
	for n := range list.children() {
		name, bound := n.child(0), n.none()
		if name.kind() == "constrained_type" {
			name, bound = name.child(0), name.child(1)
		}
		param := w.declareTypeParam(strings.TrimLeft(name.text(), "*"))
		w.bound(param, w.typeOf(bound))
		params = append(params, param)
	}
	return params
}

func (w *pythonWalker) typeAlias(n node) {
	head := n.child(0).child(0)
	d := n.outline(Type, head.find("identifier").or(head), n.child(1))
	d.Flags, d.Exported = Alias, w.isPublic(d.Name)
	index := w.define(d)
	w.inBlock(func() {
		params, value := w.typeParams(head.find("type_parameter")), w.typeOf(n.child(1))
		w.definition(index).TypeParams, w.definition(index).Type = params, value
	})
}
