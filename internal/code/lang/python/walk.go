package python

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pythongrammar "github.com/smacker/go-tree-sitter/python"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: pythongrammar.GetLanguage, Gaps: gaps, Comment: "#"}

type walker struct {
	*parse.Builder
	parse.Reparser                     // for annotations that are written as strings
	quoted         bool                // the walk is inside such a string
	variables      map[variableKey]int // the definition that the first assignment made
	annotated      map[int]bool
	globals        map[globalKey]bool
	// Type variables are declared apart from the classes that take them.
	typeVariables map[string]bool
}

type variableKey struct {
	container int
	name      string
}

type globalKey struct {
	function *parse.Function
	name     string
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	b.Hoists, b.KeepsArguments = true, true
	w := walker{
		Builder: b, variables: map[variableKey]int{}, annotated: map[int]bool{}, globals: map[globalKey]bool{},
		typeVariables: map[string]bool{}, Reparser: parse.Reparser{Ctx: ctx, Grammar: &grammar},
	}
	err := grammar.WalkFile(ctx, b, []string{"def ", "async def ", "class "}, w.statement)
	return cmp.Or(err, w.Failure)
}

func (w *walker) statement(n parse.Node) {
	switch n.Kind() {
	case "function_definition":
		w.functionDefinition(n, n)
	case "class_definition":
		w.classDefinition(n, n)
	case "decorated_definition":
		if inner := n.Field("definition"); inner.Kind() == "class_definition" {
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
		if result := n.Child(0); result.Exists() {
			w.Returns(w.value(result))
		}
	default:
		w.control(n)
	}
}

func (w *walker) scopeNames(n parse.Node, global bool) {
	for name := range n.Children() {
		w.globals[globalKey{w.Function, name.Text()}] = global
	}
}

func (w *walker) importModules(n parse.Node) {
	for c := range n.Children() {
		module, alias := c.Field("name").Or(c).Text(), c.Field("alias").Text()
		w.Imports(module, "", alias, n.Span())
		if alias == "" {
			module, _, _ = strings.Cut(module, ".")
		}
		w.Bind(cmp.Or(alias, module), w.Module(module))
	}
}

func (w *walker) importNames(n parse.Node) {
	module := n.Field("module_name").Text()
	for c := range n.Children() {
		switch {
		case c.Kind() == "wildcard_import":
			w.Imports(module, facts.Wildcard, "", n.Span())
			w.Bind(facts.Wildcard, w.Module(module))
		case c.Role() == "name":
			name, alias := c.Field("name").Or(c).Text(), c.Field("alias").Text()
			w.Imports(module, name, alias, n.Span())
			w.Bind(cmp.Or(alias, name), w.ReferImported(name, c.Line(), w.Member(w.Module(module), name)))
		}
	}
}

// outline describes a function or class n, which whole is with its decorators.
func (w *walker) outline(kind facts.Kind, whole, n parse.Node) facts.Definition {
	body := n.Field("body")
	d := n.Outline(kind, n.Field("name"), n.Find(":").Or(body))
	d.Span.Start, d.Doc, d.Exported = whole.Line(), commentAbove(whole), w.isPublic(d.Name)
	if first := body.Child(0); first.Kind() == "expression_statement" && first.Child(0).Kind() == "string" {
		d.Doc = first.Span()
	}
	// A block takes in the comments that follow it, even those of the next definition.
	for last := body.LastChild(); last.Exists(); last = last.LastChild() {
		if d.Span.End = last.EndLine(); !last.Has("block") && !last.Has("function_definition") && last.Kind() != "block" {
			break
		}
	}
	return d
}

// commentAbove finds the comment above a statement. That of a block's first one lies outside the block.
func commentAbove(n parse.Node) facts.Span {
	if !n.Previous().Exists() && n.Parent().Kind() == "block" {
		return n.Parent().CommentAbove()
	}
	return n.CommentAbove()
}

func (w *walker) isPublic(name string) bool {
	return w.Function == nil && (!strings.HasPrefix(name, "_") || strings.HasSuffix(name, "__"))
}

// decorators walks those of a definition and returns the last part of each one's name.
// What the outermost one makes of the definition is its result.
func (w *walker) decorators(whole parse.Node) (names []string, result facts.ExprID) {
	for c := range whole.OfKind("decorator") {
		mark, e := w.Mark(), c.Child(0)
		applied := w.BeginCall(mark, w.value(e))
		applied.Positional(0)
		result = cmp.Or(result, applied.ID)
		applied.End()
		names = append(names, lastName(e.Field("function").Or(e)))
	}
	return names, result
}

// lastName is the c of a.b.c.
func lastName(n parse.Node) string {
	if n.Kind() == "identifier" {
		return n.Text()
	}
	return n.Field("attribute").Text()
}

func decoratorFlags(decorators []string) facts.Flags {
	var flags facts.Flags
	for _, name := range decorators {
		switch name {
		case "staticmethod", "classmethod":
			flags |= facts.Static
		case "overload":
			flags |= facts.Declaration
		case "fixture":
			flags |= facts.Provider | facts.Wrapped
		case "setter", "getter", "deleter":
			flags |= facts.Property | facts.Derived
		case "abstractmethod", "override", "final", "cache", "lru_cache", "contextmanager", "asynccontextmanager":
		default:
			if strings.HasSuffix(strings.ToLower(name), "property") {
				flags |= facts.Property
			} else {
				flags |= facts.Wrapped
			}
		}
	}
	return flags
}

func (w *walker) functionDefinition(whole, n parse.Node) {
	decorators, decorated := w.decorators(whole)
	d := w.outline(facts.Function, whole, n)
	if d.Flags = decoratorFlags(decorators); d.Is(facts.Wrapped) && !w.InType() {
		d.Bases = []facts.ExprID{decorated}
	}
	var receiver facts.ExprID
	if w.InType() {
		d.Kind, receiver = facts.Method, w.Self
		switch {
		case d.Name == "__init__":
			d.Kind = facts.Constructor
		case slices.Contains(decorators, "staticmethod"):
			receiver = 0
		case d.Is(facts.Static) || d.Name == "__new__" || d.Name == "__init_subclass__":
			receiver = w.Derive(facts.OpMeta, w.Self)
		}
	}
	index := w.Define(d)
	source := facts.OpPassed
	if d.Is(facts.Provider) || strings.HasPrefix(d.Name, "test") {
		source = facts.OpInjected
	}
	body := w.InFunction(index, func() {
		w.Definition(index).TypeParams = w.typeParams(n.Field("type_parameters"))
		w.Function.Declared = w.typeOf(n.Field("return_type"))
		// Before Self, a method said that it returns its receiver by giving both one type variable.
		if own := n.Field("parameters").Child(0).Field("type"); receiver != 0 && own.Exists() && own.Text() == n.Field("return_type").Text() {
			w.Function.Declared = w.Self
		}
		params := w.parameters(n.Field("parameters"), receiver, func(_ int, name parse.Node) facts.ExprID {
			return w.Add(facts.Expr{Op: source, Name: name.Text(), N: int32(index)})
		})
		w.Definition(index).Params = params
		w.Visible = -1 // the body does not see the names of its class
		n.Field("body").Each(w.statement)
	})
	w.Definition(index).Type = w.result(body, d.Is(facts.Provider))
}

func (w *walker) result(body *parse.Function, provides bool) facts.ExprID {
	result := cmp.Or(body.Declared, w.AnyOf(body.Returns))
	if body.Declared == 0 && body.Yields != nil {
		result = w.Builtin("Iterator", w.Union(body.Yields...))
	}
	if provides && body.Yields != nil {
		return w.Derive(facts.OpEach, result)
	}
	return result
}

// parameters declares a function's parameters. The first one holds the
// receiver, if there is one; implied gives the type of others that have none.
func (w *walker) parameters(list parse.Node, receiver facts.ExprID, implied func(int, parse.Node) facts.ExprID) []facts.Param {
	var params []facts.Param
	var locals []*parse.Local
	keywordOnly := false
	for n := range list.Children() {
		name := n.Field("name").Or(n)
		if n.Kind() == "typed_parameter" {
			name = n.Child(0)
		}
		p := facts.Param{Type: w.typeOf(n.Field("type")), Optional: n.Field("value").Exists(), KeywordOnly: keywordOnly}
		fallback := w.value(n.Field("value"))
		l := &parse.Local{Value: p.Type, Typed: p.Type != 0}
		switch name.Kind() {
		case "keyword_separator", "positional_separator":
			keywordOnly = name.Kind() == "keyword_separator"
			continue
		case "list_splat_pattern":
			name, p.Variadic, keywordOnly, l.Value = name.Child(0), true, true, w.Builtin("list", p.Type)
		case "dictionary_splat_pattern":
			name, p.Variadic, p.KeywordOnly, l.Value = name.Child(0), true, true, w.Builtin("dict", 0, p.Type)
		default:
			if p.Type == 0 && p.Optional {
				l.Value = w.Union(implied(len(params), name), fallback)
			} else if p.Type == 0 {
				l.Value = implied(len(params), name)
			}
		}
		p.Name, l.Name = name.Text(), name.Text()
		locals = append(locals, l)
		if receiver != 0 && len(locals) == 1 && !p.Variadic {
			l.Value, l.Typed = receiver, true
		} else {
			params = append(params, p)
		}
	}
	for _, l := range locals {
		w.Scope.Add(l)
	}
	return params
}

func (w *walker) classDefinition(whole, n parse.Node) {
	decorators, _ := w.decorators(whole)
	d := w.outline(facts.Class, whole, n)
	d.FlagIf(len(decorators) > 0, facts.Wrapped)
	index := w.Define(d)
	d = *w.Definition(index)
	w.InBlock(func() {
		d.TypeParams = w.typeParams(n.Field("type_parameters"))
		for base := range n.Field("superclasses").Children() {
			w.base(&d, base)
		}
		*w.Definition(index) = d
		w.InContainer(index, func() { n.Field("body").Each(w.statement) })
	})
}

func (w *walker) base(class *facts.Definition, n parse.Node) {
	if n.Kind() == "keyword_argument" {
		class.Flags |= facts.Open
		w.value(n.Field("value"))
		return
	}
	for argument := range n.InRole("subscript") {
		name := argument.Text()
		known := slices.ContainsFunc(class.TypeParams, func(id facts.ExprID) bool { return w.Expr(id).Name == name })
		if !known && w.isTypeVariable(name, n) {
			class.TypeParams = append(class.TypeParams, w.Add(facts.Expr{Op: facts.OpTypeParam, Name: name}))
		}
	}
	base := w.typeOf(n)
	switch lastName(n.Field("value").Or(n)) {
	case "Protocol":
		class.Kind = facts.Interface
	case "Generic", "object", "ABC":
	case "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag":
		class.Kind = facts.Enum
		fallthrough
	default:
		class.Bases = append(class.Bases, base)
	}
}

func (w *walker) isTypeVariable(name string, base parse.Node) bool {
	generic := lastName(base.Field("value"))
	return w.typeVariables[name] || parse.IsIdentifier(name) && (generic == "Generic" || generic == "Protocol")
}

func (w *walker) typeParams(list parse.Node) []facts.ExprID {
	return list.Map(func(n parse.Node) facts.ExprID {
		name, bound := n.Child(0), n.None()
		if name.Kind() == "constrained_type" {
			name, bound = name.Child(0), name.Child(1)
		}
		param := w.DeclareTypeParam(strings.TrimLeft(name.Text(), "*"))
		w.SetBound(param, w.typeOf(bound))
		return param
	})
}

func (w *walker) typeAlias(n parse.Node) {
	head := n.Child(0).Child(0)
	d := n.Outline(facts.Type, head.Find("identifier").Or(head), n.Child(1))
	d.Flags, d.Exported = facts.Alias, w.isPublic(d.Name)
	index := w.Define(d)
	w.InBlock(func() {
		params, value := w.typeParams(head.Find("type_parameter")), w.typeOf(n.Child(1))
		w.Definition(index).TypeParams, w.Definition(index).Type = params, value
	})
}
