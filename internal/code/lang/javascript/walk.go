package javascript

import (
	"context"
	"regexp"
	"strings"
	"sync"

	javascriptgrammar "github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	typescriptgrammar "github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// TypeScript and JavaScript share one walk, since one grammar extends the other.

var (
	typescriptGrammar = parse.Grammar{Load: typescriptgrammar.GetLanguage, Gaps: typescriptGaps, Comment: "//"}
	tsxGrammar        = parse.Grammar{Load: tsx.GetLanguage, Gaps: typescriptGaps, Comment: "//"}
	javascriptGrammar = parse.Grammar{Load: javascriptgrammar.GetLanguage, Comment: "//"}
)

type walker struct {
	*parse.Builder
	untyped bool // JavaScript, where a variable's first value does not fix its type
	// The definitions of fields, and of the variables of the file, by name.
	variables map[variableKey]int
	handed    []handedOut
	component *component // nil in a script
}

type variableKey struct {
	owner facts.ExprID // the receiver, for a field
	name  string
}

// walkWith is the walk of a language that has one grammar.
func walkWith(g *parse.Grammar) func(context.Context, *parse.Builder) error {
	return func(ctx context.Context, b *parse.Builder) error {
		w := newWalker(b, g)
		return w.walk(ctx, g, w.statement)
	}
}

func newWalker(b *parse.Builder, g *parse.Grammar) *walker {
	untyped := g == &javascriptGrammar
	b.Hoists, b.KeepsArguments = true, untyped
	return &walker{Builder: b, untyped: untyped, variables: map[variableKey]int{}}
}

func (w *walker) walk(ctx context.Context, g *parse.Grammar, visit func(parse.Node)) error {
	defer w.markHandedOut()
	starts := []string{
		"export ", "function ", "async function ", "class ", "abstract class ", "interface ", "const ", "type ",
		"describe(", "it(", "test(", templateLabel,
	}
	return g.WalkFile(ctx, w.Builder, starts, visit)
}

func (w *walker) statement(n parse.Node) {
	switch n.Kind() {
	case "import_statement":
		w.importStatement(n)
	case "export_statement":
		w.exportStatement(n)
	case "statement_block", "for_statement", "switch_body", "class_static_block":
		w.InBlock(func() { w.Branch(func() { n.Each(w.statement) }) })
	case "expression_statement", "ERROR", "else_clause", "try_statement", "finally_clause", "switch_statement",
		"switch_case", "switch_default", "while_statement", "do_statement", "labeled_statement":
		n.Each(w.statement)
	case "if_statement":
		w.ifStatement(n)
	case "for_in_statement":
		w.InBlock(func() { w.forIn(n) })
	case "catch_clause":
		w.InBlock(func() {
			w.pattern(n.Field("parameter"), 0, w.declareLocal)
			w.statement(n.Field("body"))
		})
	case "return_statement":
		if result := n.Child(0); result.Exists() && w.Function != nil {
			w.Returns(w.valueAs(result, w.Function.Declared))
		}
	default:
		if !w.declaration(n, n) {
			w.value(n)
		}
	}
}

// declaration walks n if it is one. Whole is n with its export keyword.
func (w *walker) declaration(whole, n parse.Node) bool {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "function_signature":
		w.defineFunction(w.outline(facts.Function, whole, n.Field("name"), n.Field("body")), n, 0)
	case "class_declaration", "abstract_class_declaration":
		w.class(w.outline(facts.Class, whole, n.Field("name"), n.Field("body")), n)
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			if n.Child(1).Exists() && declarator.Line() > whole.Line() {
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
		if inner := n.Child(0); !w.declaration(whole, inner) {
			inner.Each(w.statement)
		}
	default:
		return false
	}
	return true
}

func (w *walker) outline(kind facts.Kind, whole, name, body parse.Node) facts.Definition {
	d := whole.Outline(kind, name, body)
	first := whole.FirstToken()
	for first.Kind() == "decorator" || first.IsComment() {
		first, d.Flags = first.Next(), d.Flags|facts.Wrapped
	}
	d.Signature.From = first.Or(whole).From()
	// The decorators of a method are its siblings.
	for above := whole.Previous(); above.Kind() == "decorator"; above = above.Previous() {
		d.Span.Start, d.Doc, d.Flags = above.Line(), above.CommentAbove(), d.Flags|facts.Wrapped
	}
	if !body.Exists() {
		d.Signature.To = d.Signature.From + len(strings.TrimRight(w.Source[d.Signature.From:d.Signature.To], ";,"))
	}
	d.Exported = whole.Kind() == "export_statement"
	return d
}

func (w *walker) decorators(n parse.Node) {
	for decorator := range n.OfKind("decorator") {
		w.value(decorator)
	}
}

func (w *walker) namespace(whole, n parse.Node) {
	name, body := n.Field("name"), n.Field("body")
	d := w.outline(facts.Module, whole, name, body)
	if name.Kind() == "string" {
		d.Name = name.Child(0).Text()
	}
	d.Flags |= facts.Reopened
	w.InContainer(w.Define(d), func() { body.Each(w.statement) })
}

func (w *walker) ifStatement(n parse.Node) {
	condition, body := n.Field("condition"), n.Field("consequence")
	w.value(condition)
	w.Branch(func() {
		w.narrowBy(condition, true)
		w.statement(body)
	})
	w.Branch(func() {
		w.narrowBy(condition, false)
		w.statement(n.Field("alternative"))
	})
	if body.Kind() == "statement_block" {
		body = body.LastChild()
	}
	if body.Is("return_statement", "throw_statement", "continue_statement", "break_statement") {
		w.narrowBy(condition, false)
	}
}

// narrowBy applies what instanceof tests show when a condition has the outcome.
func (w *walker) narrowBy(n parse.Node, outcome bool) {
	left, right := n.Field("left"), n.Field("right")
	switch operator := n.Field("operator").Kind(); {
	case n.Kind() == "parenthesized_expression":
		w.narrowBy(n.Child(0), outcome)
	case operator == "!":
		w.narrowBy(n.Field("argument"), !outcome)
	case operator == "&&" && outcome, operator == "||" && !outcome:
		w.narrowBy(left, outcome)
		w.narrowBy(right, outcome)
	case operator == "instanceof" && outcome && isPath(left) && isPath(right):
		w.narrowPath(left, w.Peek(func() facts.ExprID { return w.Instance(w.value(right)) }))
	case n.Kind() == "call_expression" && outcome && !w.untyped:
		if test, subject := n.Field("function"), n.Field("arguments").Child(0); isPath(test) && isPath(subject) {
			w.narrowPath(subject, w.Peek(func() facts.ExprID { return w.Guarded(w.value(subject), w.value(test)) }))
		}
	}
}

func (w *walker) narrowPath(path parse.Node, value facts.ExprID) {
	if path.Kind() == "identifier" {
		w.Narrow(path.Text(), value)
	} else {
		w.NarrowMember(func() facts.ExprID { return w.value(path) }, value)
	}
}

// isPath reports whether n is a name or a chain of members.
func isPath(n parse.Node) bool {
	for n.Kind() == "member_expression" {
		n = n.Field("object")
	}
	return n.Kind() == "identifier" || n.Kind() == "this"
}

func (w *walker) forIn(n parse.Node) {
	item := w.Derive(facts.OpAwait, w.Derive(facts.OpEach, w.value(n.Field("right"))))
	if n.Field("operator").Kind() == "in" {
		item = w.Builtin("String")
	}
	if n.Field("kind").Exists() {
		w.pattern(n.Field("left"), item, w.declareLocal)
	} else {
		w.value(n.Field("left"))
	}
	w.statement(n.Field("body"))
}

func (w *walker) declareLocal(name parse.Node, value facts.ExprID) {
	if w.untyped || value == 0 {
		w.DeclareUntyped(name.Text(), value)
	} else {
		w.Declare(name.Text(), value)
	}
}

// pattern takes value apart, and hands each name that it binds to bind.
func (w *walker) pattern(n parse.Node, value facts.ExprID, bind func(name parse.Node, value facts.ExprID)) {
	switch n.Kind() {
	case "identifier":
		bind(n, value)
	case "shorthand_property_identifier_pattern":
		bind(n, w.Selects(value, n.Text(), n.Line()))
	case "pair_pattern":
		var member facts.ExprID
		if key := n.Field("key"); key.Kind() == "property_identifier" {
			member = w.Selects(value, key.Text(), key.Line())
		} else {
			w.value(key)
		}
		w.pattern(n.Field("value"), member, bind)
	case "assignment_pattern", "object_assignment_pattern":
		fallback := w.value(n.Field("right"))
		w.pattern(n.Field("left"), value, func(name parse.Node, value facts.ExprID) {
			if name == n.Field("left") && (w.untyped || value == 0) {
				value = w.Union(value, fallback)
			}
			bind(name, value)
		})
	case "object_pattern", "rest_pattern":
		for c := range n.Children() {
			w.pattern(c, value, bind)
		}
	case "array_pattern":
		position := 0
		for c := n.FirstToken(); c.Exists(); c = c.Next() {
			if c.Kind() == "," {
				position++
			} else if c.Kind() == "rest_pattern" {
				w.pattern(c, value, bind)
			} else if c.Named() {
				w.pattern(c, w.DeriveN(facts.OpNth, value, position), bind)
			}
		}
	default:
		w.value(n)
	}
}

func (w *walker) declarator(whole, n parse.Node) {
	name, initial := n.Field("name"), n.Field("value")
	if n.Kind() != "variable_declarator" || w.require(whole, name, initial) {
		return
	}
	declared := w.typeOf(n.Field("type"))
	inner := unwrap(initial)
	switch {
	case name.Kind() == "identifier" && isFunction(inner):
		if inner != initial && declared == 0 && initial.Kind() != "parenthesized_expression" {
			declared = w.typeOf(initial.Child(1))
		}
		w.defineFunction(w.outline(facts.Function, whole, name, inner.Field("body")), inner, declared)
	case name.Kind() == "identifier" && inner.Kind() == "class":
		w.class(w.outline(facts.Class, whole, name, inner.Field("body")), inner)
	case w.InLocalScope():
		w.localVariable(n, declared)
	default:
		w.fileVariable(whole, n, declared)
	}
}

func (w *walker) localVariable(n parse.Node, declared facts.ExprID) {
	name, initial := n.Field("name"), n.Field("value")
	value := w.documented(w.jsDoc(n), "@type", "", w.valueAs(initial, declared))
	inner := w.Scope
	for n.Parent().Kind() == "variable_declaration" && w.Scope.Kind == parse.BlockScope {
		w.Scope = w.Scope.Outer
	}
	switch {
	case n.Field("type").Exists():
		w.pattern(name, declared, func(name parse.Node, value facts.ExprID) { w.Declare(name.Text(), value) })
	case !initial.Exists() || value == w.Null():
		w.DeclareUntyped(name.Text(), w.Null())
	default:
		w.pattern(name, value, w.declareLocal)
	}
	w.Scope = inner
}

func (w *walker) fileVariable(whole, n parse.Node, declared facts.ExprID) {
	name, initial := n.Field("name"), n.Field("value")
	kind := facts.Variable
	if n.Parent().Has("const") {
		kind = facts.Constant
	}
	define := func(name parse.Node, value facts.ExprID) {
		d := w.outline(kind, whole, name, initial)
		d.Type = value
		index := w.Define(d)
		if w.Container < 0 && declared == 0 && kind == facts.Variable {
			w.variables[variableKey{name: d.Name}] = index
		}
	}
	if name.Kind() != "identifier" {
		w.pattern(name, w.valueAs(initial, declared), define)
		return
	}
	index := len(w.Facts.Definitions)
	define(name, declared)
	w.initialize(index, n)
}

// initialize walks the value of a variable or field, which gives it a type unless it declares one.
func (w *walker) initialize(index int, n parse.Node) {
	w.InDefinition(index, func() {
		if value := w.valueAs(n.Field("value"), w.Definition(index).Type); !n.Field("type").Exists() {
			w.SetType(index, value)
		}
	})
}

// unwrap looks through parentheses and type assertions.
func unwrap(n parse.Node) parse.Node {
	for n.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression") {
		n = n.Child(0)
	}
	return n
}

// typescriptGaps matches valid TypeScript that the grammar, which dates from
// 2024, does not know. Each pattern's group is overwritten, starting with its text.
var typescriptGaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		// Without a semicolon, a generic call signature reads as type arguments of the line before.
		{Pattern: regexp.MustCompile(`[\w>\])}'"][ \t]*(?://.*)?\n(?:\s*(?://.*|/?\*.*)\n)*\s*([ \t])<(?:\n|const |\w+(?: extends |,| =|>\())`), Text: ";"},
		{Pattern: regexp.MustCompile(`\bexport (type) \*`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)(?:[<,]|^)\s*((?:in out|in|out) )[A-Z]\w*(?: extends |,| =|>)`), Text: ""},
		{Pattern: regexp.MustCompile(`<typeof (import\([^()\n]*\))`), Text: "$"},
		{Pattern: regexp.MustCompile(`(import\([^()\n]*\)\.)[A-Z]\w*[\[<]`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^\s*((?:await )?using) \w+ =`), Text: "const"},
	}
})
