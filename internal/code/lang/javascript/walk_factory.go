package javascript

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// handedOut is a name that becomes a member of an object. It may be declared further down.
type handedOut struct {
	scope *parse.Scope
	name  string
}

// handOut notes that a value becomes a member, through which code elsewhere may call it.
func (w *walker) handOut(n parse.Node) {
	if n.Is("identifier", "shorthand_property_identifier") && w.InLocalScope() {
		w.handed = append(w.handed, handedOut{w.Scope, n.Text()})
	}
}

// markHandedOut marks those of the inner functions as exported.
func (w *walker) markHandedOut() {
	for _, h := range w.handed {
		if l, _ := h.scope.Lookup(h.name, false); l != nil && l.Named && w.Expr(l.Value).Op == facts.OpDef {
			w.Definition(int(w.Expr(l.Value).N)).Exported = true
		}
	}
}

// addToLocal reads "wallet.deposit = value", where wallet is an object that the function has made, and reports whether it is that.
func (w *walker) addToLocal(whole, holder, name, right parse.Node) (value facts.ExprID, ok bool) {
	l, _ := w.Scope.Lookup(holder.Text(), false)
	if holder.Kind() != "identifier" || l == nil {
		return 0, false
	}
	object := l.Value
	switch op := w.Expr(object).Op; {
	case isFunction(right) && (op == facts.OpRecord || op == facts.OpDef):
		d := w.outline(facts.Method, whole, name, right.Field("body"))
		if d.Exported = true; op == facts.OpDef {
			d.Owner, d.Receiver = holder.Text(), object
		}
		outer := w.Self
		if right.Kind() != "arrow_function" {
			w.Self = object
		}
		value, w.Self = w.Def(w.defineFunction(d, right, 0)), outer
	case op == facts.OpRecord && right.Kind() == "identifier":
		w.Selects(object, name.Text(), name.Line())
		value = w.value(right)
	default:
		return 0, false
	}
	if w.Expr(object).Op == facts.OpRecord {
		entry := w.Entry(name.Text(), value)
		w.Expr(object).List = append(w.Expr(object).List, entry)
	}
	return value, true
}
