package swift

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	swiftgrammar "github.com/smacker/go-tree-sitter/swift"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: swiftgrammar.GetLanguage, Gaps: gaps, Comment: "//", Stopper: "\n;"}

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(#(?:if|elseif|else|endif)\b.*)`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^(#)[A-Z]\w*(\(.*\))? *\{`), Text: "_"},                             // #Preview
		{Pattern: regexp.MustCompile(`(#)(?:expect|require|[A-Z_]\w*|isolation|externalMacro)\b`), Text: "_"}, // macros, read as calls
		{Pattern: regexp.MustCompile(`(?m)(?:[(,:=?]|\breturn|\bin) *(\(\)) *(?:[,)}]|$)`), Text: "0"},
		{Pattern: regexp.MustCompile(`\bnonisolated(\(\w+\))`), Text: ""},
		{Pattern: regexp.MustCompile(`(?:: |-> |\()\b(sending|isolated|consuming|borrowing|each|repeat each|repeat) [\w@(\[]`), Text: ""},
		{Pattern: regexp.MustCompile(`\b(consuming|borrowing|isolated|distributed) (?:func|deinit|actor|get)\b`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)(?:[=(,:] ?|^\s*|return )(consume|copy|discard|unsafe) [a-z]`), Text: ""},
		{Pattern: regexp.MustCompile(`\bthrows(\([\w. ]+\))`), Text: ""},
		{Pattern: regexp.MustCompile(`\bdo (throws(?:\([\w. ]+\))?)`), Text: ""},
		{Pattern: regexp.MustCompile(`[:,&] *(~)(?:Copyable|Escapable)`), Text: ""},
		{Pattern: regexp.MustCompile(`[:,] *(@(?:retroactive|preconcurrency|unchecked|MainActor)) \w`), Text: ""},
		{Pattern: regexp.MustCompile(`\b_(\$)\w`), Text: "_"},
		{Pattern: regexp.MustCompile(`\w: (/)[A-Z]`), Text: ""},
		{Pattern: regexp.MustCompile(`(\\\.)\[`), Text: " _"},
		{Pattern: regexp.MustCompile(`<(each|let) \w`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^\s*case [^:\n]*(?:\([^\n]*\))?[^:\n]*( where ).*:`), Text: ","},
		{Pattern: regexp.MustCompile(`(,)\s*\n\s*[)>]`), Text: ""},
	}
})

type walker struct {
	javalike.Walker
	closure facts.ExprID // the type that is expected of the closure around this place, whose parameters are $0, $1...
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	w := walker{Walker: javalike.NewWalker(b)}
	starts := []string{
		"func ", "class ", "struct ", "enum ", "protocol ", "extension ", "actor ", "let ", "var ",
		"public ", "internal ", "private ", "fileprivate ", "package ", "open ", "final ",
	}
	return grammar.WalkFile(ctx, b, starts, func(n parse.Node) { w.value(n) })
}

// declaration walks one, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "import_declaration":
		w.Imports(n.Find("identifier").Child(0).Text(), "", "", n.Span())
	case "class_declaration", "protocol_declaration":
		if n.Has("extension") {
			w.extension(n)
		} else {
			w.class(n)
		}
	case "typealias_declaration", "associatedtype_declaration":
		w.alias(n)
	case "enum_entry":
		w.enumCases(n)
	case "function_declaration", "protocol_function_declaration", "macro_declaration":
		w.function(n, facts.Function, n.Find("func").Or(n.Find("macro")).After())
	case "init_declaration":
		w.function(n, facts.Constructor, n.Find("init"))
	case "deinit_declaration", "subscript_declaration":
		w.function(n, facts.Method, n.Find("deinit").Or(n.Find("subscript")))
	case "property_declaration", "protocol_property_declaration":
		for pattern := range n.OfKind("pattern") {
			w.property(n, pattern)
		}
	case "attribute":
		w.typeOf(n.Child(0))
		for part := range n.Children() {
			if !part.Is("user_type", "simple_identifier") { // a bare word there is a label or a platform
				w.value(part)
			}
		}
	default:
		n.Walk(w.value)
	}
}

// outline reads Swift's modifiers.
func (w *walker) outline(kind facts.Kind, n, name, body parse.Node) facts.Definition {
	d := w.Outline(kind, n, name, body)
	d.Name = strings.Trim(d.Name, "`")
	d.Exported = d.Exported && !javalike.HasModifier(n, "fileprivate")
	d.FlagIf(!kind.IsType() && javalike.HasModifier(n, "class"), facts.Static)
	for attribute := range n.Find("modifiers").OfKind("attribute") {
		d.FlagIf(attribute.Child(0).Text() == "Test", facts.Test)
		w.value(attribute)
	}
	return d
}

func (w *walker) class(n parse.Node) {
	kind, body := facts.Class, n.Field("body")
	if n.Has("protocol") {
		kind = facts.Interface
	} else if n.Has("enum") {
		kind = facts.Enum
	}
	d := w.outline(kind, n, n.Field("name"), body)
	d.FlagIf(kind == facts.Enum || !declaresInitializer(body), facts.Wrapped)
	d.FlagIf(gainsMembers(n), facts.Open)
	w.DefineType(d, func(d *facts.Definition) { d.TypeParams, d.Bases = w.typeParams(n), w.bases(n) }, func() { body.Walk(w.value) })
}

// declaresInitializer reports whether a type's body has one that replaces those which it would be given or inherit.
func declaresInitializer(body parse.Node) bool {
	for member := range body.OfKind("init_declaration") {
		if !javalike.HasModifier(member, "convenience") {
			return true
		}
	}
	return false
}

// gainsMembers reports whether an attribute of a type, such as a macro, may give it members.
func gainsMembers(n parse.Node) bool {
	for attribute := range n.Find("modifiers").OfKind("attribute") {
		if name := attribute.Child(0).Text(); name == "dynamicMemberLookup" || parse.StartsUpper(name) && name != "MainActor" && name != "Observable" {
			return true
		}
	}
	return false
}

// plainProtocols, and the types of raw values, give a type no members but a few that are well known.
var plainProtocols = strings.Fields(`Sendable Error Equatable Hashable Comparable Codable Encodable Decodable Identifiable CaseIterable
	CustomStringConvertible CustomDebugStringConvertible LocalizedError AnyObject String Int`)

// bases takes any other for a class, which may have any member if it is a library's.
func (w *walker) bases(n parse.Node) (bases []facts.ExprID) {
	for base := range n.OfKind("inheritance_specifier") {
		if t := w.typeOf(base.LastChild()); !slices.Contains(plainProtocols, base.LastChild().Text()) {
			bases = append(bases, w.Concrete(t))
		} else if w.Expr(t).Op == facts.OpInstance {
			bases = append(bases, t)
		}
	}
	return bases
}

func (w *walker) extension(n parse.Node) {
	extended, body := n.Field("name"), n.Field("body")
	name := extended
	for part := range extended.OfKind("type_identifier") {
		name = part
	}
	d := w.outline(facts.Module, n, name, body)
	d.Receiver, d.Bases = cmp.Or(w.typeOf(extended), w.Builtin("")), w.bases(n)
	w.DefineExtension(d, func() {
		bound := w.constraints(n)["Self"]
		if bound != 0 {
			w.Self = w.Union(w.Self, bound)
		}
		w.WithReceiver(bound, func() { body.Walk(w.value) })
	})
}

func (w *walker) alias(n parse.Node) {
	d := w.outline(facts.Type, n, n.Find("type_identifier"), n.None())
	d.Flags |= facts.Alias
	w.DefineType(d, func(*facts.Definition) {}, func() {})
	index := len(w.Facts.Definitions) - 1
	w.InBlock(func() {
		params := w.typeParams(n)
		w.SetType(index, w.typeOf(n.Find(":").Or(n.Find("=")).After()))
		w.Definition(index).TypeParams = params
	})
}

// enumCases defines each as a constant, which holds a function if the case has values.
func (w *walker) enumCases(n parse.Node) {
	for name := range n.InRole("name") {
		d := w.outline(facts.Constant, n, name, n.None())
		d.Flags, d.Type = d.Flags|facts.Static, w.OwnType()
		if list := name.After(); list.Is("enum_type_parameters") {
			var params []facts.Param
			for written := range list.InRole("name") {
				params = append(params, facts.Param{Type: w.typeOf(written), Optional: true})
			}
			d.Type = w.FuncType(params, d.Type)
		}
		w.Define(d)
	}
}

func (w *walker) function(n parse.Node, kind facts.Kind, name parse.Node) {
	if kind == facts.Function && w.InType() {
		kind = facts.Method
	}
	body := n.Find("function_body").Or(n.Find("computed_property"))
	d := w.outline(kind, n, name, body)
	d.FlagIf(!body.Exists(), facts.Declaration)
	w.DefineCallable(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		d.Params = w.parameters(n)
		if d.Type = w.Builtin("void"); n.Has("->") {
			d.Type = w.typeOf(n.Find("->").After())
		}
		w.accessors(body, d.Type)
		if kind == facts.Constructor {
			d.Type = w.Self
		}
	})
}

// parameters declares those of a function. Each has the name that a caller writes.
func (w *walker) parameters(function parse.Node) (params []facts.Param) {
	for n := range function.OfKind("parameter") {
		inner := n.Find(":").Previous()
		label := n.Field("external_name").Or(inner)
		p := facts.Param{
			Name: strings.Trim(label.Text(), "`"), Type: w.typeOf(n.Find(":").After()),
			Optional: n.After().Is("="), Variadic: n.Has("..."),
		}
		if p.KeywordOnly = p.Name != "_" && !p.Variadic; p.Name == "_" {
			p.Name = inner.Text()
		}
		if p.Optional {
			w.valueAs(n.After().After(), p.Type)
		}
		if p.Variadic {
			w.Declare(inner.Text(), w.Collection(0, p.Type))
		} else {
			w.Declare(inner.Text(), p.Type)
		}
		params = append(params, p)
	}
	return params
}

// accessors walks a body that gives a type, or the getter, setter and observers in it.
func (w *walker) accessors(body parse.Node, t facts.ExprID) {
	if w.Function != nil {
		w.Function.Declared = t
	}
	for part := range body.Children() {
		if part.Is("statements") {
			w.valueAs(part, t)
			continue
		}
		w.InBlock(func() {
			for _, name := range []string{"newValue", "oldValue", part.Find("simple_identifier").Text()} {
				w.Declare(name, t)
			}
			w.valueAs(part.Find("statements"), t)
		})
	}
}

// property walks one of the patterns that a let or var declares, and what follows it up to the next.
func (w *walker) property(n, pattern parse.Node) {
	parts := map[string]parse.Node{"type_annotation": n.None(), "=": n.None(), "{": n.None()}
	for c := pattern.Next(); c.Exists() && !c.Is("pattern"); c = c.Next() {
		if parts[c.Kind()] = c; c.Is("computed_property", "willset_didset_block", "protocol_property_requirements") {
			parts["{"] = c
		}
	}
	initial := func() facts.ExprID {
		declared := w.typeOf(parts["type_annotation"])
		t := cmp.Or(declared, w.valueAs(parts["="].After(), declared))
		if parts["{"].Exists() {
			w.InFunction(-1, func() { w.accessors(parts["{"], t) })
		}
		return t
	}
	name := pattern.Find("simple_identifier")
	if w.InLocalScope() || !name.Exists() {
		w.pattern(pattern, initial(), true)
		return
	}
	kind := facts.Variable
	if w.InType() {
		kind = facts.Field
	} else if n.Find("value_binding_pattern").Has("let") {
		kind = facts.Constant
	}
	d := w.outline(kind, n, name, parts["="].Or(parts["{"]))
	d.FlagIf(n.Is("protocol_property_declaration"), facts.Declaration)
	w.DefineValue(d, func() (t facts.ExprID) {
		w.InFunction(-1, func() { t = initial() })
		return t
	})
}
