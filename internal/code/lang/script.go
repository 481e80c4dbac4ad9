package lang

import (
	"context"
	"strings"

	javascriptgrammar "github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	typescriptgrammar "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// TypeScript and JavaScript share one walk, since one grammar extends the other.
func init() {
	registerScript(&Language{Name: "typescript", Fence: "typescript", walk: walkTypeScript}, ".ts", ".mts", ".cts")
	registerScript(&Language{Name: "tsx", Fence: "tsx", walk: walkTSX}, ".tsx")
	registerScript(&Language{Name: "javascript", Fence: "javascript", walk: walkJavaScript}, ".js", ".jsx", ".mjs", ".cjs")
}

func registerScript(l *Language, extensions ...string) {
	l.Family, l.extensions, l.version = "script", extensions, 3
	register(l)
}

var (
	typescriptGrammar = grammar{load: typescriptgrammar.GetLanguage, gaps: typescriptGaps, comment: "//"}
	tsxGrammar        = grammar{load: tsx.GetLanguage, gaps: typescriptGaps, comment: "//"}
	javascriptGrammar = grammar{load: javascriptgrammar.GetLanguage, comment: "//"}
)

type scriptWalker struct {
	*builder
	untyped bool // JavaScript, where a variable's first value does not fix its type
	// The definitions of fields, and of the variables of the file, by name.
	variables map[scriptVariable]int
}

type scriptVariable struct {
	owner ExprID // the receiver, for a field
	name  string
}

func walkTypeScript(ctx context.Context, b *builder) error {
	return walkScript(ctx, b, &typescriptGrammar)
}
func walkTSX(ctx context.Context, b *builder) error { return walkScript(ctx, b, &tsxGrammar) }
func walkJavaScript(ctx context.Context, b *builder) error {
	return walkScript(ctx, b, &javascriptGrammar)
}

func walkScript(ctx context.Context, b *builder, g *grammar) error {
	untyped := g == &javascriptGrammar
	b.hoists, b.keepsArguments = true, untyped
	w := scriptWalker{builder: b, untyped: untyped, variables: map[scriptVariable]int{}}
	starts := []string{
		"export ", "function ", "async function ", "class ", "abstract class ", "interface ", "const ", "type ",
		"describe(", "it(", "test(",
	}
	return g.walkFile(ctx, b, starts, w.statement)
}

func (w *scriptWalker) statements(n node) {
	for c := range n.children() {
		w.statement(c)
	}
}

func (w *scriptWalker) statement(n node) {
	switch n.kind() {
	case "import_statement":
		w.importStatement(n)
	case "export_statement":
		w.exportStatement(n)
	case "statement_block", "for_statement", "switch_body", "class_static_block":
		w.inBlock(func() { w.branch(func() { w.statements(n) }) })
	case "expression_statement", "ERROR", "else_clause", "try_statement", "finally_clause", "switch_statement",
		"switch_case", "switch_default", "while_statement", "do_statement", "labeled_statement":
		w.statements(n)
	case "if_statement":
		w.ifStatement(n)
	case "for_in_statement":
		w.inBlock(func() { w.forIn(n) })
	case "catch_clause":
		w.inBlock(func() {
			w.pattern(n.field("parameter"), 0, w.declareLocal)
			w.statement(n.field("body"))
		})
	case "return_statement":
		if result := n.child(0); result.exists() && w.function != nil {
			w.returns(w.valueAs(result, w.function.declared))
		}
	default:
		if !w.declaration(n, n) {
			w.value(n)
		}
	}
}

// declaration walks n if it is one. Whole is n with its export keyword.
func (w *scriptWalker) declaration(whole, n node) bool {
	switch n.kind() {
	case "function_declaration", "generator_function_declaration", "function_signature":
		w.defineFunction(w.outline(Function, whole, n.field("name"), n.field("body")), n, 0)
	case "class_declaration", "abstract_class_declaration":
		w.class(w.outline(Class, whole, n.field("name"), n.field("body")), n)
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.children() {
			if n.child(1).exists() && declarator.line() > whole.line() {
				w.declarator(declarator, declarator)
			} else {
				w.declarator(whole, declarator)
			}
		}
	case "interface_declaration":
		w.interfaceDeclaration(whole, n)
	case "type_alias_declaration":
		w.typeAlias(whole, n)
	case "enum_declaration":
		w.enum(whole, n)
	case "internal_module", "module":
		w.namespace(whole, n)
	case "ambient_declaration":
		if inner := n.child(0); !w.declaration(whole, inner) {
			w.statements(inner)
		}
	default:
		return false
	}
	return true
}

func (w *scriptWalker) outline(kind Kind, whole, name, body node) Definition {
	d := whole.outline(kind, name, body)
	first := whole.firstToken()
	for first.kind() == "decorator" || first.isComment() {
		first, d.Flags = first.next(), d.Flags|Wrapped
	}
	d.Signature.From = first.or(whole).from()
	// The decorators of a method are its siblings.
	for above := whole.previous(); above.kind() == "decorator"; above = above.previous() {
		d.Span.Start, d.Doc, d.Flags = above.line(), above.commentAbove(), d.Flags|Wrapped
	}
	if !body.exists() {
		d.Signature.To = d.Signature.From + len(strings.TrimRight(w.source[d.Signature.From:d.Signature.To], ";,"))
	}
	d.Exported = whole.kind() == "export_statement"
	return d
}

func (w *scriptWalker) namespace(whole, n node) {
	name, body := n.field("name"), n.field("body")
	d := w.outline(Module, whole, name, body)
	if name.kind() == "string" {
		d.Name = name.child(0).text()
	}
	d.Flags |= Reopened
	w.inContainer(w.define(d), func() { w.statements(body) })
}

func (w *scriptWalker) ifStatement(n node) {
	condition, body := n.field("condition"), n.field("consequence")
	w.value(condition)
	w.branch(func() {
		w.narrowBy(condition, true)
		w.statement(body)
	})
	w.branch(func() {
		w.narrowBy(condition, false)
		w.statement(n.field("alternative"))
	})
	if body.kind() == "statement_block" {
		body = body.lastChild()
	}
	switch body.kind() {
	case "return_statement", "throw_statement", "continue_statement", "break_statement":
		w.narrowBy(condition, false)
	}
}

// narrowBy applies what instanceof tests show when a condition has the outcome.
func (w *scriptWalker) narrowBy(n node, outcome bool) {
	left, right := n.field("left"), n.field("right")
	switch operator := n.field("operator").kind(); {
	case n.kind() == "parenthesized_expression":
		w.narrowBy(n.child(0), outcome)
	case operator == "!":
		w.narrowBy(n.field("argument"), !outcome)
	case operator == "&&" && outcome, operator == "||" && !outcome:
		w.narrowBy(left, outcome)
		w.narrowBy(right, outcome)
	case operator == "instanceof" && outcome && isScriptPath(left) && isScriptPath(right):
		w.narrowPath(left, w.peek(func() ExprID { return w.instance(w.value(right)) }))
	case n.kind() == "call_expression" && outcome && !w.untyped:
		if test, subject := n.field("function"), n.field("arguments").child(0); isScriptPath(test) && isScriptPath(subject) {
			w.narrowPath(subject, w.peek(func() ExprID { return w.guarded(w.value(subject), w.value(test)) }))
		}
	}
}

func (w *scriptWalker) narrowPath(path node, value ExprID) {
	if path.kind() == "identifier" {
		w.narrow(path.text(), value)
	} else {
		w.narrowMember(func() ExprID { return w.value(path) }, value)
	}
}

// isScriptPath reports whether n is a name or a chain of members.
func isScriptPath(n node) bool {
	for n.kind() == "member_expression" {
		n = n.field("object")
	}
	return n.kind() == "identifier" || n.kind() == "this"
}

func (w *scriptWalker) forIn(n node) {
	item := w.derive(OpAwait, w.derive(OpEach, w.value(n.field("right"))))
	if n.field("operator").kind() == "in" {
		item = w.builtin("String")
	}
	if n.field("kind").exists() {
		w.pattern(n.field("left"), item, w.declareLocal)
	} else {
		w.value(n.field("left"))
	}
	w.statement(n.field("body"))
}

func (w *scriptWalker) declareLocal(name node, value ExprID) {
	if w.untyped || value == 0 {
		w.declareUntyped(name.text(), value)
	} else {
		w.declare(name.text(), value)
	}
}

// pattern takes value apart, and hands each name that it binds to bind.
func (w *scriptWalker) pattern(n node, value ExprID, bind func(name node, value ExprID)) {
	switch n.kind() {
	case "identifier":
		bind(n, value)
	case "shorthand_property_identifier_pattern":
		bind(n, w.selects(value, n.text(), n.line()))
	case "pair_pattern":
		var member ExprID
		if key := n.field("key"); key.kind() == "property_identifier" {
			member = w.selects(value, key.text(), key.line())
		} else {
			w.value(key)
		}
		w.pattern(n.field("value"), member, bind)
	case "assignment_pattern", "object_assignment_pattern":
		fallback := w.value(n.field("right"))
		w.pattern(n.field("left"), value, func(name node, value ExprID) {
			if name == n.field("left") && (w.untyped || value == 0) {
				value = w.union(value, fallback)
			}
			bind(name, value)
		})
	case "object_pattern", "rest_pattern":
		for c := range n.children() {
			w.pattern(c, value, bind)
		}
	case "array_pattern":
		position := 0
		for c := n.firstToken(); c.exists(); c = c.next() {
			if c.kind() == "," {
				position++
			} else if c.kind() == "rest_pattern" {
				w.pattern(c, value, bind)
			} else if c.named() {
				w.pattern(c, w.deriveN(OpNth, value, position), bind)
			}
		}
	default:
		w.value(n)
	}
}

func (w *scriptWalker) declarator(whole, n node) {
	name, initial := n.field("name"), n.field("value")
	if n.kind() != "variable_declarator" || w.require(whole, name, initial) {
		return
	}
	declared := w.typeOf(n.field("type"))
	inner := unwrapScript(initial)
	switch {
	case name.kind() == "identifier" && isScriptFunction(inner):
		if inner != initial && declared == 0 && initial.kind() != "parenthesized_expression" {
			declared = w.typeOf(initial.child(1))
		}
		w.defineFunction(w.outline(Function, whole, name, inner.field("body")), inner, declared)
	case name.kind() == "identifier" && inner.kind() == "class":
		w.class(w.outline(Class, whole, name, inner.field("body")), inner)
	case w.inLocalScope():
		w.localVariable(n, declared)
	default:
		w.fileVariable(whole, n, declared)
	}
}

func (w *scriptWalker) localVariable(n node, declared ExprID) {
	name, initial := n.field("name"), n.field("value")
	value := w.documented(w.jsDoc(n), "@type", "", w.valueAs(initial, declared))
	inner := w.scope
	for n.parent().kind() == "variable_declaration" && w.scope.kind == blockScope {
		w.scope = w.scope.outer
	}
	switch {
	case declared != 0:
		w.pattern(name, declared, func(name node, value ExprID) { w.declare(name.text(), value) })
	case !n.field("type").exists() && (!initial.exists() || value == w.null()):
		w.declareUntyped(name.text(), w.null())
	case n.field("type").exists():
		w.pattern(name, 0, func(name node, value ExprID) { w.declare(name.text(), value) })
	default:
		w.pattern(name, value, w.declareLocal)
	}
	w.scope = inner
}

func (w *scriptWalker) fileVariable(whole, n node, declared ExprID) {
	name, initial := n.field("name"), n.field("value")
	kind := Variable
	if n.parent().has("const") {
		kind = Constant
	}
	define := func(name node, value ExprID) {
		d := w.outline(kind, whole, name, initial)
		d.Type = value
		index := w.define(d)
		if w.container < 0 && declared == 0 && kind == Variable {
			w.variables[scriptVariable{name: d.Name}] = index
		}
	}
	if name.kind() != "identifier" {
		w.pattern(name, w.valueAs(initial, declared), define)
		return
	}
	index := len(w.facts.Definitions)
	define(name, declared)
	w.inDefinition(index, func() {
		if value := w.valueAs(initial, declared); !n.field("type").exists() {
			w.definition(index).Type = value
		}
	})
}

// unwrapScript looks through parentheses and type assertions.
func unwrapScript(n node) node {
	for {
		switch n.kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.child(0)
		default:
			return n
		}
	}
}
