package rust

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// maxMacroDepth bounds how often one piece of text is parsed again.
const maxMacroDepth = 6

func (w *walker) macroDefinition(n parse.Node) {
	d := w.outline(n, facts.Macro, n.Field("name").Next())
	for _, attribute := range attributesAbove(n) {
		d.Exported = d.Exported || attribute.Child(0).Text() == "macro_export"
	}
	outer := w.Self
	w.Self = 0
	w.InDefinition(w.Define(d), func() {
		for rule := range n.Children() {
			w.InFunction(-1, func() { w.tokens(rule.Field("right")) })
		}
	})
	w.Self = outer
}

// macroName records the use of a macro and returns its name.
func (w *walker) macroName(n parse.Node) string {
	name := lastTypeName(n)
	specifier := name
	if head, _, qualified := strings.Cut(n.Text(), "::"); qualified {
		specifier = head + "::" + name
	}
	w.CallsWithUnknownArguments(w.Mark(), w.Refer(name, n.Line(), w.Module(specifier+macroSuffix)))
	return name
}

// inMacro parses text that stands for a macro's tokens, and walks it.
func (w *walker) inMacro(tokens parse.Node, text string, offset int, walk func(root parse.Node)) {
	root := tokens.None()
	if w.macroDepth < maxMacroDepth {
		root = w.Reparse(w.Source, text, offset, tokens.Line())
	}
	w.macroDepth++
	walk(root)
	w.macroDepth--
}

// itemMacro walks a macro where items stand. Most only wrap items; any other may define the names that it is given.
func (w *walker) itemMacro(n parse.Node) {
	w.macroName(n.Field("macro"))
	tokens := n.Find("token_tree")
	if len(tokens.Text()) < 2 {
		return
	}
	w.inMacro(tokens, w.Source[tokens.From()+1:tokens.To()-1], tokens.From()+1, func(root parse.Node) {
		if holdsItems(root) {
			w.Facts.Partial = w.Facts.Partial || root.Broken()
			root.Each(w.item)
			return
		}
		tokens = w.unhidden(tokens)
		w.tokens(tokens)
		w.generated(tokens)
	})
}

func holdsItems(root parse.Node) bool {
	return slices.ContainsFunc(root.List(), func(c parse.Node) bool {
		isItem := strings.HasSuffix(c.Kind(), "_item") && !strings.HasSuffix(c.Kind(), "attribute_item")
		return !c.Broken() && (isItem || c.Is("use_declaration", "macro_invocation", "macro_definition"))
	})
}

// generated lists the names among tokens as exports of unknown value.
func (w *walker) generated(tokens parse.Node) {
	for c := range tokens.Children() {
		if c.Kind() == "identifier" {
			w.Export(c.Text(), 0)
		}
		w.generated(w.unhidden(c))
	}
}

func (w *walker) expressionMacro(n parse.Node) facts.ExprID {
	name := w.macroName(n.Field("macro"))
	if name == "cfg" || name == "stringify" || name == "quote" || name == "quote_spanned" {
		return 0 // their tokens are not code of this place
	}
	first := w.macroArguments(n.Find("token_tree"))
	switch name {
	case "vec":
		return w.Builtin("Vec", first)
	case "format":
		return w.Builtin("String")
	case "ready", "assert_ok":
		return w.Invoke(first, "unwrap")
	case "pin", "dbg":
		return first
	case "panic", "unreachable", "todo", "unimplemented", "bail":
		return w.Null()
	}
	return 0
}

// macroArguments walks tokens as expressions or statements if that is what they are, and returns the first.
func (w *walker) macroArguments(tokens parse.Node) (first facts.ExprID) {
	if !tokens.Has("identifier") && !tokens.Has("token_tree") && !isHidden(tokens) {
		return 0
	}
	w.inMacro(tokens, "{"+tokens.Text()+"}", tokens.From()-1, func(root parse.Node) {
		inner := root.Child(0).Child(0).Child(0)
		if inner.Kind() == "expression_statement" {
			inner = inner.Child(0)
		}
		switch {
		case root.Broken() || !inner.Exists():
			w.InBlock(func() { w.tokens(tokens) })
		case inner.Kind() == "block":
			w.block(inner)
		default:
			first = append(inner.Map(w.value), 0)[0]
		}
	})
	return first
}

// tokens finds the paths, members and calls in tokens that are not Rust's own syntax.
func (w *walker) tokens(list parse.Node) {
	list = w.unhidden(list)
	for c := list.FirstToken(); c.Exists(); c = c.Next() {
		if after := c.Next().Text(); w.Function != nil && (after == "=" || after == "=>" && c.Previous().Previous().Text() != "=") {
			w.tokenPattern(c)
		}
		switch c.Kind() {
		case "token_tree", "token_repetition":
			if c.FirstToken().Kind() == "{" && w.Function != nil && c.Previous().Text() == "=>" {
				w.macroArguments(c)
			} else {
				w.tokens(c)
			}
		case "#":
			if c.Next().Kind() == "token_tree" {
				c = c.Next()
			}
		case "fn", "struct", "enum", "trait", "type", "const", "static":
			if c.Next().Kind() == "identifier" {
				c = c.Next()
				w.Export(c.Text(), 0)
			}
		case "identifier", "self", "super", "crate", "metavariable":
			c = w.tokenChain(c)
		}
	}
}

// tokenPattern declares the variables of what may be a pattern, unless they are known.
func (w *walker) tokenPattern(n parse.Node) {
	if n.Kind() == "identifier" && !parse.StartsUpper(n.Text()) && !w.IsLocal(n.Text()) && n.Previous().Text() != "." &&
		n.Next().Kind() != "token_tree" {
		w.Declare(n.Text(), 0)
	}
	n.Each(w.tokenPattern)
}

// tokenChain walks a chain such as a::b(x).c() and returns its last token.
func (w *walker) tokenChain(n parse.Node) parse.Node {
	mark, value := w.Mark(), facts.ExprID(0)
	isCall := func(n parse.Node) bool { return n.FirstToken().Kind() == "(" && n.Kind() == "token_tree" }
	switch next := n.Next(); {
	case next.Text() == "!" && next.Next().Kind() == "token_tree":
		w.macroName(n)
		return next
	case n.Previous().Text() == "." && n.Kind() == "identifier":
		value = w.Selects(0, n.Text(), n.Line())
	case next.Text() == "::":
		value = w.pathHead(n)
	case n.Kind() == "self" || w.IsLocal(n.Text()):
		value = w.value(n)
	case n.Kind() == "identifier" && (isCall(next) || parse.StartsUpper(n.Text())):
		// The macro may bind the name itself, or be used where it means something else.
		value = w.MayUse(n.Text(), n.Line())
	}
	for {
		next := n.Next()
		switch name, separator := next.Next(), next.Text(); {
		case isCall(next):
			c := w.BeginCall(mark, value)
			w.tokens(next)
			c.Spread(0)
			value, n = c.End(), next
		case separator != "." && separator != "::" || name.Kind() != "identifier" || name.Next().Text() == "!":
			return n
		case name.Next().Text() == "::" && name.Next().Next().Text() != "<":
			value, n = w.pathStep(value, name), name
		case separator == ".":
			mark = w.Mark()
			value, n = w.fieldOf(value, name, isCall(name.Next()) || name.Next().Text() == "::"), name
		default:
			mark = w.Mark()
			value, n = w.Selects(value, name.Text(), name.Line()), name
		}
	}
}
