package c

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// expressions walks all that is left of the range.
func (w *walker) expressions() { w.each(w.expressionStatement) }

func (w *walker) expressionStatement() {
	if w.expression(); !w.take(",") {
		w.take(";")
	}
}

// expression walks up to a comma or a semicolon. Precedence does not matter to which names are used.
func (w *walker) expression() facts.ExprID {
	value := w.operand()
	for chooses := false; ; {
		t := w.token(w.at)
		if t.kind != tokenPunct && t.text != "and" && t.text != "or" {
			return value
		}
		switch t.text {
		case ",", ";", "{", "}", ")", "]":
			return value
		case "?":
			w.at++
			value, chooses = w.operand(), true
			continue
		case "==", "!=", "<", "<=", ">=", "&&", "||":
			if !chooses {
				value = w.Builtin("bool")
			}
		case ">", "<<":
			value = 0
		}
		w.at++
		if other := w.operand(); t.text == ":" && chooses {
			value = w.Union(value, other)
		}
	}
}

// operand walks prefixes, casts, a primary expression and what follows it.
func (w *walker) operand() facts.ExprID {
	var cast facts.ExprID
	casts, dereferences := false, false
	for {
		switch t := w.token(w.at); t.text {
		case "*":
			dereferences = dereferences || !casts
		case "&", "-", "+", "~", "++", "--", "#", "&&", ">", "=":
		case "!":
			cast, casts = cmp.Or(cast, w.Builtin("bool")), true
		case "sizeof", "alignof":
			cast, casts = cmp.Or(cast, w.Builtin("int")), true
		case "throw", "delete", "co_await", "co_yield", "not", "typename":
			if t.kind == tokenName {
				return w.primary()
			}
			w.at += 2 * convert.Bit(w.text(w.at+1) == "[")
		default:
			if to, ok := w.cast(); ok {
				if !casts {
					cast, casts = to, true
				}
				if w.text(w.at) == "{" {
					return w.postfix(w.Mark(), w.braces(to))
				}
				continue
			}
			value := w.primary()
			if casts {
				value = cast
			}
			if dereferences {
				return w.dereference(value)
			}
			return value
		}
		w.at++
	}
}

// dereference is what a smart pointer or an iterator leads to.
func (w *walker) dereference(value facts.ExprID) facts.ExprID { return w.Derive(facts.OpAwait, value) }

// cast walks a type in parentheses at the cursor, and reports whether there is one.
func (w *walker) cast() (to facts.ExprID, ok bool) {
	if w.text(w.at) != "(" {
		return 0, false
	}
	next := w.token(w.after(w.at))
	beforeValue := next.kind == tokenName || next.kind == tokenNumber || next.kind == tokenString || next.text == "{" || next.text == "sizeof" ||
		strings.HasSuffix(w.text(w.at+1), "_t") && (next.text == "(" || next.text == "-" || next.text == "*" || next.text == "&")
	w.within(w.content(w.at), func() {
		h := w.scanHead(w.at, false)
		whole := h.end == w.limit || h.nested || w.text(h.end) == "[" && next.text == "{"
		if ok = h.typed && !h.name.exists() && whole && (h.indirect || w.kind(h.from) != tokenName || beforeValue && !w.startsWithVariable(h)); ok {
			w.at = h.end
			to = w.suffixes(h, w.baseType(h, 0))
		}
	})
	if ok {
		w.at = w.after(w.at)
	}
	return to, ok
}

func (w *walker) primary() facts.ExprID {
	mark, t := w.Mark(), w.token(w.at)
	var value facts.ExprID
	switch {
	case t.kind == tokenName, t.text == "::", t.text == "operator":
		return w.named()
	case t.kind == tokenNumber:
		if w.at++; strings.Contains(t.text, ".") {
			value = w.Builtin("double")
		} else if t.text[0] <= '9' {
			value = w.Builtin("int")
		}
	case t.kind == tokenString:
		value = w.stringLiteral()
	case t.text == "(":
		w.inGroup(func() {
			for value = w.expression(); w.take(","); {
				value = w.expression()
			}
			w.expressions()
		})
	case t.text == "{":
		return w.braces(0)
	case t.text == "[" && w.cpp:
		value = w.lambda()
	case t.kind == tokenKeyword:
		value = w.keywordValue(t.text)
	case t.kind == tokenAttribute:
		w.at++
		w.take("volatile")
	case t.kind != tokenPunct && t.kind != tokenNone:
		// A type is an argument of a macro, or is called.
		h := w.scanHead(w.at, false)
		value, w.at = w.baseType(h, 0), max(h.end, w.at+1)
		if w.text(w.at) == "(" || w.text(w.at) == "{" {
			w.braces(0)
		}
		return value
	default:
		return 0
	}
	return w.postfix(mark, value)
}

// stringLiteral passes one, with those that are joined to it and the macros between them.
func (w *walker) stringLiteral() facts.ExprID {
	isChar := strings.HasSuffix(w.text(w.at), "'")
	for w.kind(w.at) == tokenString || w.kind(w.at) == tokenName {
		if w.kind(w.at) == tokenName {
			w.at = w.invocation(w.at)
		} else {
			w.at++
		}
	}
	if isChar {
		return w.Builtin("char")
	}
	return w.Builtin("char*")
}

func (w *walker) keywordValue(keyword string) facts.ExprID {
	switch w.at++; keyword {
	case "this":
		return w.Self
	case "true", "false":
		return w.Builtin("bool")
	case "NULL", "nullptr":
		return w.Null()
	case "new":
		return w.newExpression()
	case "static_cast", "dynamic_cast", "const_cast", "reinterpret_cast":
		end := max(w.at, w.angleEnd(w.at, false))
		to := append(w.templateArguments(tokenRange{w.at + 1, end - 1}), 0)[0]
		if w.at = end; w.text(end) == "(" {
			w.inGroup(w.expressions)
		}
		return to
	case "static_assert", "_Static_assert", "typeid", "decltype", "typeof", "__typeof__", "__typeof":
	default:
		w.at-- // it starts a statement
	}
	return 0
}

// newExpression walks what follows "new".
func (w *walker) newExpression() facts.ExprID {
	if w.text(w.at) == "(" {
		w.inGroup(w.expressions)
	}
	mark, end := w.Mark(), w.nameEnd(w.at)
	if end == w.at {
		return w.primary()
	}
	class := w.path(tokenRange{w.at, end}, true)
	if w.at = end; w.text(end) == "(" || w.text(end) == "{" {
		w.arguments(mark, class)
	} else if w.text(end) != "*" {
		c := w.BeginCall(mark, class)
		c.End()
	}
	return w.instanceOf(class)
}

// named walks a name in an expression, and what follows it.
func (w *walker) named() facts.ExprID {
	w.pasted(w.at)
	mark, r := w.Mark(), tokenRange{w.at, w.valueNameEnd(w.at)}
	if !r.exists() {
		w.at++
		return 0
	}
	value := w.path(r, false)
	_, name, _ := w.lastName(r)
	w.at = r.to
	switch e := *w.Expr(value); {
	case w.text(w.at) == "{" && w.cpp && !w.isMacroWord(r):
		value = w.arguments(mark, value)
	case e.Op == facts.OpApply && w.text(w.at) == "(" && (name == "make_unique" || name == "make_shared"):
		w.arguments(mark, w.Expr(e.List[0]).A)
		value = w.Builtin("unique_ptr", e.List[0])
	case w.kind(w.at) == tokenString:
		return w.stringLiteral()
	}
	return w.postfix(mark, value)
}

// valueNameEnd is nameEnd where "<" may compare.
func (w *walker) valueNameEnd(i int) int {
	if l, _ := w.Scope.Lookup(w.text(i), false); l != nil && !l.IsType && w.text(i+1) == "<" {
		return i + 1
	}
	end := w.nameEnd(i)
	if next := w.token(end); w.text(end-1) == ">" && (next.kind != tokenPunct && next.kind != tokenNone || next.text == "-") {
		if _, _, at := w.lastName(tokenRange{i, end}); w.text(at) != "operator" {
			return at + 1
		}
	}
	return end
}

func (w *walker) postfix(mark int, value facts.ExprID) facts.ExprID {
	for {
		switch w.text(w.at) {
		case "(":
			value = w.arguments(mark, value)
		case "[":
			w.inGroup(w.expressions)
			value = w.Derive(facts.OpIndex, value)
		case "++", "--":
			w.at++
		case "->":
			value = w.dereference(value)
			fallthrough
		case ".":
			w.at++
			w.take("template")
			mark = w.Mark()
			value = w.selected(value)
		default:
			return value
		}
	}
}

// selected walks the name of a member at the cursor.
func (w *walker) selected(of facts.ExprID) facts.ExprID {
	r := tokenRange{w.at, w.nameEnd(w.at)}
	if !r.exists() {
		return 0
	}
	qualifier, name, at := w.lastName(r)
	if w.text(at+1) == "<" && w.text(at) != "operator" && w.text(r.to) != "(" {
		r.to = at + 1
	}
	if w.at = r.to; qualifier.exists() {
		return w.path(r, false)
	}
	if l, _ := w.Scope.Lookup(name, true); l != nil && w.inMacro {
		return 0
	}
	member := w.Selects(of, name, w.line(at))
	if w.text(at+1) == "<" && r.to > at+2 {
		return w.Apply(member, w.templateArguments(tokenRange{at + 2, r.to - 1}))
	}
	return member
}

// arguments walks the group at the cursor as a call of callee, which was walked since mark.
func (w *walker) arguments(mark int, callee facts.ExprID) facts.ExprID {
	c, opener := w.BeginCall(mark, callee), w.at
	// Braces may fill a list or the fields, and a directive may choose between arguments.
	uncounted := w.text(opener) == "{" || !w.inMacro && len(w.ahead) > 0 && w.ahead[0].before < w.after(opener) && w.ahead[0].before > opener
	var args []facts.ExprID
	w.inGroup(func() {
		for w.more() {
			args = append(args, w.expression())
			if last := w.text(w.at - 1); last == "..." || last == "__VA_ARGS__" {
				uncounted = true
			}
			if !w.take(",") && w.more() {
				uncounted = true
				w.InBlock(w.statements)
			}
		}
	})
	if uncounted {
		c.Spread(0)
	} else {
		c.Args = args
	}
	return c.End()
}
