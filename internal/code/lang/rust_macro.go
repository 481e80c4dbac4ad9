package lang

import "strings"

// maxMacroDepth bounds how often one piece of text is parsed again.
const maxMacroDepth = 6

func (w *rustWalker) macroDefinition(n node) {
	d := w.outline(n, Macro, n.field("name").next())
	for _, attribute := range rustAttributes(n) {
		d.Exported = d.Exported || attribute.child(0).text() == "macro_export"
	}
	outer := w.self
	w.self = 0
	w.inDefinition(w.define(d), func() {
		for rule := range n.children() {
			w.inFunction(-1, func() { w.tokens(rule.field("right")) })
		}
	})
	w.self = outer
}

// macroName records the use of a macro and returns its name.
func (w *rustWalker) macroName(n node) string {
	name := rustTypeName(n)
	specifier := name
	if head, _, qualified := strings.Cut(n.text(), "::"); qualified {
		specifier = head + "::" + name
	}
	w.callsAnyhow(w.mark(), w.refer(name, n.line(), w.module(specifier+MacroSuffix)))
	return name
}

// inMacro parses text that stands for a macro's tokens, and walks it.
func (w *rustWalker) inMacro(tokens node, text string, offset int, walk func(root node)) {
	root := tokens.none()
	if w.macroDepth < maxMacroDepth {
		root = w.reparse(w.source, text, offset, tokens.line())
	}
	w.macroDepth++
	walk(root)
	w.macroDepth--
}

// itemMacro walks a macro where items stand. Most only wrap items; any other may define the names that it is given.
func (w *rustWalker) itemMacro(n node) {
	w.macroName(n.field("macro"))
	tokens := n.find("token_tree")
	if len(tokens.text()) < 2 {
		return
	}
	w.inMacro(tokens, w.source[tokens.from()+1:tokens.to()-1], tokens.from()+1, func(root node) {
		if holdsRustItems(root) {
			w.facts.Partial = w.facts.Partial || root.broken()
			w.items(root)
			return
		}
		tokens = w.unhidden(tokens)
		w.tokens(tokens)
		w.generated(tokens)
	})
}

func holdsRustItems(root node) bool {
	for c := range root.children() {
		if kind := c.kind(); !c.broken() && (kind == "use_declaration" || kind == "macro_invocation" || kind == "macro_definition" ||
			strings.HasSuffix(kind, "_item") && !strings.HasSuffix(kind, "attribute_item")) {
			return true
		}
	}
	return false
}

// generated lists the names among tokens as exports of unknown value.
func (w *rustWalker) generated(tokens node) {
	for c := range tokens.children() {
		if c.kind() == "identifier" {
			w.export(c.text(), 0)
		}
		w.generated(w.unhidden(c))
	}
}

func (w *rustWalker) expressionMacro(n node) ExprID {
	name := w.macroName(n.field("macro"))
	if name == "cfg" || name == "stringify" || name == "quote" || name == "quote_spanned" {
		return 0 // their tokens are not code of this place
	}
	first := w.macroArguments(n.find("token_tree"))
	switch name {
	case "vec":
		return w.builtin("Vec", first)
	case "format":
		return w.builtin("String")
	case "ready", "assert_ok":
		return w.invoke(first, "unwrap")
	case "pin", "dbg":
		return first
	case "panic", "unreachable", "todo", "unimplemented", "bail":
		return w.null()
	}
	return 0
}

// macroArguments walks tokens as expressions or statements if that is what they are, and returns the first.
func (w *rustWalker) macroArguments(tokens node) (first ExprID) {
	if !tokens.has("identifier") && !tokens.has("token_tree") && !isHidden(tokens) {
		return 0
	}
	w.inMacro(tokens, "{"+tokens.text()+"}", tokens.from()-1, func(root node) {
		inner := root.child(0).child(0).child(0)
		if inner.kind() == "expression_statement" {
			inner = inner.child(0)
		}
		switch {
		case root.broken() || !inner.exists():
			w.inBlock(func() { w.tokens(tokens) })
		case inner.kind() == "block":
			w.block(inner)
		default:
			first = append(w.values(inner), 0)[0]
		}
	})
	return first
}

// tokens finds the paths, members and calls in tokens that are not Rust's own syntax.
func (w *rustWalker) tokens(list node) {
	list = w.unhidden(list)
	for c := list.firstToken(); c.exists(); c = c.next() {
		if after := c.next().text(); w.function != nil && (after == "=" || after == "=>" && c.previous().previous().text() != "=") {
			w.tokenPattern(c)
		}
		switch c.kind() {
		case "token_tree", "token_repetition":
			if c.firstToken().kind() == "{" && w.function != nil && c.previous().text() == "=>" {
				w.macroArguments(c)
			} else {
				w.tokens(c)
			}
		case "#":
			if c.next().kind() == "token_tree" {
				c = c.next()
			}
		case "fn", "struct", "enum", "trait", "type", "const", "static":
			if c.next().kind() == "identifier" {
				c = c.next()
				w.export(c.text(), 0)
			}
		case "identifier", "self", "super", "crate", "metavariable":
			c = w.tokenChain(c)
		}
	}
}

// tokenPattern declares the variables of what may be a pattern, unless they are known.
func (w *rustWalker) tokenPattern(n node) {
	if n.kind() == "identifier" && !startsUpper(n.text()) && !w.isLocal(n.text()) && n.previous().text() != "." &&
		n.next().kind() != "token_tree" {
		w.declare(n.text(), 0)
	}
	for c := range n.children() {
		w.tokenPattern(c)
	}
}

// tokenChain walks a chain such as a::b(x).c() and returns its last token.
func (w *rustWalker) tokenChain(n node) node {
	mark, value := w.mark(), ExprID(0)
	isCall := func(n node) bool { return n.firstToken().kind() == "(" && n.kind() == "token_tree" }
	switch next := n.next(); {
	case next.text() == "!" && next.next().kind() == "token_tree":
		w.macroName(n)
		return next
	case n.previous().text() == "." && n.kind() == "identifier":
		value = w.selects(0, n.text(), n.line())
	case next.text() == "::":
		value = w.pathHead(n)
	case n.kind() == "self" || w.isLocal(n.text()):
		value = w.value(n)
	case n.kind() == "identifier" && (isCall(next) || startsUpper(n.text())):
		// The macro may bind the name itself, or be used where it means something else.
		value = w.mayUse(n.text(), n.line())
	}
	for {
		next := n.next()
		switch name, separator := next.next(), next.text(); {
		case isCall(next):
			c := w.beginCall(mark, value)
			w.tokens(next)
			c.spread(0)
			value, n = c.end(), next
		case separator != "." && separator != "::" || name.kind() != "identifier" || name.next().text() == "!":
			return n
		case name.next().text() == "::" && name.next().next().text() != "<":
			value, n = w.pathStep(value, name), name
		case separator == ".":
			mark = w.mark()
			value, n = w.fieldOf(value, name, isCall(name.next()) || name.next().text() == "::"), name
		default:
			mark = w.mark()
			value, n = w.selects(value, name.text(), name.line()), name
		}
	}
}
