package swift

import (
	"cmp"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// statement walks one, whose value is that of its branches where it stands as an expression.
func (w *walker) statement(n parse.Node, expected facts.ExprID) (value facts.ExprID) {
	switch n.Kind() {
	case "statements":
		if n.Child(1).Exists() { // only a lone expression is a result
			expected = 0
		}
		w.InBlock(func() { value = n.Walk(func(c parse.Node) facts.ExprID { return w.valueAs(c, expected) }) })
	case "guard_statement":
		w.value(n.Find("statements"))
		w.conditions(n)
	case "if_statement", "while_statement":
		w.InBlock(func() {
			if then := w.conditions(n).After(); then.Is("statements") {
				value = w.valueAs(then, expected)
			}
		})
		for c := n.Find("else").After(); c.Exists(); c = c.After() {
			w.valueAs(c, expected)
		}
	case "for_statement":
		w.InBlock(func() {
			w.pattern(n.Field("item"), w.Derive(facts.OpEach, w.value(n.Field("collection"))), !n.Field("item").Has("case"))
			w.value(n.Find("where_clause"))
			w.value(n.Find("statements"))
		})
	case "switch_statement":
		subject := w.value(n.Field("expr"))
		for entry := range n.OfKind("switch_entry") {
			value = cmp.Or(value, w.branch(entry, subject, expected))
		}
	case "catch_block":
		w.InBlock(func() {
			w.Declare("error", 0)
			w.branch(n, 0, 0)
		})
	case "control_transfer_statement":
		if n.Has("return") {
			w.Returns(w.valueAs(n.Field("result"), w.DeclaredResult()))
		} else if !n.Has("break") && !n.Has("continue") {
			n.Walk(w.value)
		}
		return w.Null()
	default:
		w.declaration(n)
	}
	return value
}

// branch walks the patterns of a case or a catch, and what follows them.
func (w *walker) branch(n parse.Node, subject, expected facts.ExprID) (value facts.ExprID) {
	w.InBlock(func() {
		for part := range n.Children() {
			switch {
			case part.Is("switch_pattern"):
				w.pattern(part.Child(0), subject, false)
			case part.Is("pattern"):
				w.pattern(part, subject, false)
			default:
				value = w.valueAs(part, expected)
			}
		}
	})
	return value
}

// conditions walks those after an if, a guard or a while, which the grammar leaves as a row of tokens. It returns the token that ends them.
func (w *walker) conditions(n parse.Node) parse.Node {
	var row []parse.Node
	depth, c := 0, n.FirstToken().After()
	for ; c.Exists() && !c.Is("{", "else"); c = c.After() {
		if c.Is("(") {
			depth++
		} else if c.Is(")") {
			depth--
		}
		if row = append(row, c); c.Is(",") && depth == 0 {
			w.condition(row[:len(row)-1])
			row = nil
		}
	}
	w.condition(row)
	return c
}

func (w *walker) condition(row []parse.Node) {
	switch last := len(row) - 1; {
	case last >= 2 && row[last-1].Is("="):
		w.patternParts(row[:last-1], w.value(row[last]), false)
	case last == 1 && row[0].Is("value_binding_pattern"): // if let x
		w.Declare(row[1].Text(), w.name(row[1]))
	default:
		for _, n := range row {
			w.value(n)
		}
	}
}

// pattern matches a value. Where it binds, a bare name declares a variable.
func (w *walker) pattern(n parse.Node, value facts.ExprID, binds bool) {
	var row []parse.Node
	for c := n.FirstToken(); c.Exists(); c = c.After() {
		row = append(row, c)
	}
	w.patternParts(row, value, binds)
}

func (w *walker) patternParts(row []parse.Node, value facts.ExprID, binds bool) {
	if last := len(row) - 1; last >= 1 && row[last].Is("type_annotation") {
		row, value = row[:last], w.typeOf(row[last])
	} else if last >= 2 && row[last-1].Is("as") {
		row, value = row[:last-1], w.typeOf(row[last])
	}
	// What is in parentheses is an item of a tuple, or else a value of the case before them.
	part, position := facts.OpNth, -1
	for _, c := range row {
		switch {
		case c.Is("value_binding_pattern"):
			binds = true
		case c.Is("(", ","):
			position++
		case c.Is("pattern") && position >= 0:
			w.pattern(c, w.DeriveN(part, value, position), binds)
		case c.Is("pattern"):
			w.pattern(c, value, binds)
		case c.Is("user_type"):
			value = w.typeOf(c)
		case !c.Is("simple_identifier"):
			w.valueAs(c, value)
		case c.Previous().Is("."):
			part, value = facts.OpParam, w.Selects(value, c.Text(), c.Line())
		case position >= 0: // a label
		case binds || c.Role() == "bound_identifier":
			w.Declare(c.Text(), value)
		default:
			w.name(c)
		}
	}
}
