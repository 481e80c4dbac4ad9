package c

import "github.com/dossier/dossier/internal/code/facts"

func (w *walker) statements() { w.each(w.statement) }

func (w *walker) statement() {
	t := w.token(w.at)
	switch {
	case t.text == "{":
		w.InBlock(func() { w.inGroup(w.statements) })
	case t.kind == tokenKeyword && w.control(t.text):
	case t.kind == tokenName && w.text(w.at+1) == ":":
		w.at += 2 // a label
	case t.kind == tokenPunct && t.text != "::" && t.text != "[" || !w.localDeclaration(false):
		w.expressionStatement()
	}
}

// control walks the head of a statement that starts with a keyword, and reports whether there is one.
func (w *walker) control(keyword string) bool {
	switch keyword {
	case "if", "while", "for", "switch", "catch":
		w.at++
		if w.text(w.at) == "!" && w.text(w.at+1) == "consteval" {
			w.at++
		}
		w.take("consteval")
		if w.take("constexpr"); w.text(w.at) == "(" {
			w.InBlock(func() { w.controlled(keyword) })
		}
	case "else", "do", "try", "break", "continue", "default":
		w.at++
		w.take(":")
	case "goto":
		w.at = min(w.at+2, w.limit)
	case "case":
		end := w.seek(w.at, ":", ";")
		w.within(tokenRange{w.at + 1, end}, w.expressions)
		w.at = min(end+1, w.limit)
	case "return", "co_return":
		w.at++
		w.Returns(w.expression())
	case "using":
		w.using(declPrefix{from: w.at})
	case "namespace":
		w.namespace(declPrefix{from: w.at})
	default:
		return false
	}
	return true
}

// controlled walks a condition and the statement that it governs, which sees what the condition declares.
func (w *walker) controlled(keyword string) {
	if keyword == "catch" {
		w.parameters(w.at)
		w.at = w.after(w.at)
	} else {
		w.inGroup(func() {
			w.each(func() {
				if !w.localDeclaration(keyword != "for" || w.text(w.at-1) != "(") {
					w.expressionStatement()
				}
			})
		})
	}
	w.nested(w.at, w.statement)
	// What follows "else" sees them too, but a long chain of "else if" must not nest.
	if w.take(";"); w.text(w.at) == "else" && w.text(w.at+1) == "{" {
		w.at++
		w.statement()
	}
}

// localDeclaration walks a declaration at the cursor, and reports whether there is one.
func (w *walker) localDeclaration(needsValue bool) bool {
	if w.kind(w.at) == tokenName {
		switch w.text(w.at + 1) {
		case "=", "->", ".", "[", ",", ";", "++", "--", "+=":
			return false
		}
	}
	h := w.scanHead(w.at, false)
	next, certain := w.text(h.end), w.kind(h.from) != tokenName && w.kind(h.from) != tokenPunct
	switch {
	case !h.typed || w.startsWithVariable(h) && !w.inMacro:
		return false
	case !h.name.exists() && next == "[" && w.text(h.kind.from) == "auto":
		w.at = h.end
		w.structuredBinding()
		return true
	case !certain && (!h.name.exists() || h.name.to > h.name.from+1 || needsValue && next != "="):
		return false
	case !certain && next != "=" && next != ";" && next != "," && next != "[" && next != "(" && next != "{" && next != ":":
		return false
	case !certain && next == "(" && !h.nested && (h.indirect || !w.cpp || w.token(h.name.from).first):
		return false
	case !h.name.exists() && w.kind(h.kind.from) != tokenTag:
		return false
	}
	w.declared(declPrefix{from: w.at}, h)
	return true
}

// localVariable declares one, and returns the type that it shares with the next.
func (w *walker) localVariable(h declHead, base facts.ExprID) facts.ExprID {
	mark := w.Mark()
	base = w.baseType(h, base)
	value := w.suffixes(h, base)
	if h.indirect || w.kind(h.kind.from) == tokenTag {
		mark = -1
	}
	if held := w.initializer(value, mark); w.text(h.kind.from) == "auto" {
		value = held
	}
	if h.name.exists() {
		w.Declare(w.text(h.name.from), value)
	}
	return base
}

func (w *walker) structuredBinding() {
	names := w.content(w.at)
	w.at = w.after(w.at)
	whole := w.initializer(0, -1)
	for i := names.from; i < names.to; i += 2 {
		w.Declare(w.text(i), w.DeriveN(facts.OpNth, whole, (i-names.from)/2))
	}
}

// initializer walks what gives a variable of some type its value, if anything does. Arguments
// call the type, if its name was walked since mark.
func (w *walker) initializer(of facts.ExprID, mark int) facts.ExprID {
	switch w.text(w.at) {
	case "=":
		if w.at++; w.text(w.at) == "{" {
			return w.braces(of)
		}
		return w.expression()
	case ":":
		w.at++
		return w.Derive(facts.OpEach, w.expression())
	case "(", "{":
		if e := w.Expr(of); mark >= 0 && e.Op == facts.OpInstance && w.text(w.at+1) != "." {
			return w.arguments(mark, e.A)
		}
		return w.braces(of)
	case ";":
		if e := w.Expr(of); mark >= 0 && w.cpp && e.Op == facts.OpInstance {
			c := w.BeginCall(mark, e.A)
			return c.End()
		}
	}
	return 0
}

// braces walks the group at the cursor: the values of a struct or an array, or statements in an expression.
func (w *walker) braces(of facts.ExprID) facts.ExprID {
	w.inGroup(func() {
		if w.seek(w.at, ";", ";") < w.limit {
			w.InBlock(w.statements)
			return
		}
		w.each(func() {
			part := w.designators(of)
			if w.take("="); w.text(w.at) == "{" {
				w.braces(part)
			} else {
				w.expression()
			}
			w.take(",")
		})
	})
	return of
}

// designators walks the ".name" and "[index]" before a value in braces, and returns the part that they name.
func (w *walker) designators(whole facts.ExprID) (part facts.ExprID) {
	if e := w.Expr(whole); e.Op == facts.OpCollection {
		part = e.A
	}
	for ; ; whole = part {
		switch next := w.text(w.after(w.at)); {
		case w.text(w.at) == "." && w.kind(w.at+1) == tokenName:
			part = w.Selects(whole, next, w.line(w.at+1))
			w.at += 2
		case w.text(w.at) == "[" && (next == "=" || next == "." || next == "["):
			w.inGroup(w.expressions)
			part = w.Derive(facts.OpIndex, whole)
		default:
			return part
		}
	}
}
