package lang

import (
	"go/ast"
	"go/token"
)

// goPredeclared holds the names that are too common to be worth a reference
// each, and that no package redefines in practice.
func goPredeclared(name string) bool {
	switch name {
	case "_", "nil", "true", "false", "iota", "any", "comparable", "bool", "string", "byte", "rune", "uintptr",
		"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
		"float32", "float64", "complex64", "complex128", "len", "cap", "panic":
		return true
	}
	return false
}

// goSameType gives one name to a predeclared type that has two, and none to "any", which has many.
func goSameType(name string) string {
	switch name {
	case "byte":
		return "uint8"
	case "rune":
		return "int32"
	case "any":
		return ""
	}
	return name
}

// typeOf returns a value of the type t.
func (w *goWalker) typeOf(t ast.Expr) ExprID {
	switch t := t.(type) {
	case *ast.Ident:
		if goPredeclared(t.Name) {
			return w.builtin(goSameType(t.Name))
		}
		return w.instance(w.useType(t.Name, w.line(t.Pos())))
	case *ast.SelectorExpr:
		return w.instance(w.value(t))
	case *ast.StarExpr:
		return w.concrete(w.typeOf(t.X))
	case *ast.ParenExpr:
		return w.typeOf(t.X)
	case *ast.UnaryExpr:
		return w.typeOf(t.X)
	case *ast.BinaryExpr:
		return w.union(w.typeOf(t.X), w.typeOf(t.Y))
	case *ast.ArrayType:
		w.value(t.Len)
		return w.collection(0, w.typeOf(t.Elt))
	case *ast.MapType:
		return w.collection(w.typeOf(t.Key), w.typeOf(t.Value))
	case *ast.ChanType:
		// A loop over a channel gives its elements where others give keys.
		element := w.typeOf(t.Value)
		return w.collection(element, element)
	case *ast.FuncType:
		return w.funcType(w.params(t.Params), w.results(t.Results))
	case *ast.StructType:
		return w.record("", t.Fields)
	case *ast.InterfaceType:
		if len(t.Methods.List) == 0 {
			return w.builtin("")
		}
		return w.record(Abstract, t.Methods)
	}
	if generic, args := goIndexed(t); args != nil {
		return w.instance(w.value(generic), w.typesOf(args)...)
	}
	return 0
}

func (w *goWalker) typesOf(types []ast.Expr) []ExprID {
	list := make([]ExprID, len(types))
	for i, t := range types {
		list[i] = w.typeOf(t)
	}
	return list
}

// concrete notes that a type is no interface, which matters when a library declares it.
func (w *goWalker) concrete(t ExprID) ExprID {
	e := *w.expr(t)
	if e.Op != OpInstance || w.expr(e.A).Op != OpMember {
		return t
	}
	e.N = Concrete
	return w.add(e)
}

func (w *goWalker) record(name string, fields *ast.FieldList) ExprID {
	var entries []ExprID
	for _, field := range fields.List {
		value := w.typeOf(field.Type)
		for _, name := range field.Names {
			entries = append(entries, w.entry(name.Name, value))
		}
		if len(field.Names) == 0 {
			entries = append(entries, w.entry("", value))
			if name := goTypeName(field.Type); name != nil {
				entries = append(entries, w.entry(name.Name, value))
			}
		}
	}
	return w.add(Expr{Op: OpRecord, Name: name, List: entries})
}

func (w *goWalker) value(e ast.Expr) ExprID {
	switch e := e.(type) {
	case *ast.Ident:
		if goPredeclared(e.Name) && !w.isLocal(e.Name) {
			return w.builtin("")
		}
		return w.use(e.Name, w.line(e.Pos()))
	case *ast.BasicLit:
		return w.builtin("")
	case *ast.SelectorExpr:
		return w.selects(w.value(e.X), e.Sel.Name, w.line(e.Sel.Pos()))
	case *ast.CallExpr:
		return w.call(e)
	case *ast.CompositeLit:
		return w.composite(e, 0)
	case *ast.FuncLit:
		var t ExprID
		w.inFunction(-1, func() {
			t = w.funcType(w.signature(e.Type))
			w.statements(e.Body.List)
		})
		return t
	case *ast.ParenExpr:
		return w.value(e.X)
	case *ast.StarExpr:
		return w.value(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return w.derive(OpEach, w.value(e.X))
		}
		return w.value(e.X)
	case *ast.BinaryExpr:
		return w.binary(e)
	case *ast.TypeAssertExpr:
		w.value(e.X)
		return w.typeOf(e.Type)
	case *ast.SliceExpr:
		sliced := w.value(e.X)
		w.values([]ast.Expr{e.Low, e.High, e.Max}, 0)
		return sliced
	case *ast.IndexExpr:
		indexed := w.value(e.X)
		w.value(e.Index)
		return w.derive(OpIndex, indexed)
	case *ast.IndexListExpr:
		return w.apply(w.value(e.X), w.typesOf(e.Indices))
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return w.derive(OpMeta, w.typeOf(e))
	}
	return 0
}

// binary keeps the type of the operand that is not a plain constant.
func (w *goWalker) binary(e *ast.BinaryExpr) ExprID {
	left, right := w.value(e.X), w.value(e.Y)
	switch {
	case e.Op.Precedence() <= token.EQL.Precedence():
		return w.builtin("")
	case w.expr(left).Op == OpBuiltin:
		return right
	}
	return left
}

// values walks the right side of an assignment to count names.
func (w *goWalker) values(list []ast.Expr, count int) []ExprID {
	values := make([]ExprID, max(count, len(list), 1))
	for i, e := range list {
		values[i] = w.value(e)
	}
	if len(list) != 1 || count < 2 {
		return values
	}
	if _, isCall := ast.Unparen(list[0]).(*ast.CallExpr); !isCall {
		values[1] = w.builtin("")
		return values
	}
	results := values[0]
	for i := range values {
		values[i] = w.deriveN(OpNth, results, i)
	}
	return values
}

func (w *goWalker) call(e *ast.CallExpr) ExprID {
	if name, ok := e.Fun.(*ast.Ident); ok && len(e.Args) > 0 && !w.isLocal(name.Name) {
		switch name.Name {
		case "make":
			made := w.typeOf(e.Args[0])
			w.values(e.Args[1:], 0)
			return made
		case "new":
			if _, isValue := e.Args[0].(*ast.CallExpr); !isValue {
				return w.concrete(w.typeOf(e.Args[0]))
			}
			return w.value(e.Args[0])
		case "append":
			return w.values(e.Args, 0)[0]
		}
	}
	mark := w.mark()
	c := w.beginCall(mark, w.callee(e.Fun))
	for i, arg := range e.Args {
		if value := w.value(arg); e.Ellipsis.IsValid() && i == len(e.Args)-1 {
			c.spread(value)
		} else {
			c.positional(value)
		}
	}
	result := c.end()
	if len(e.Args) == 1 && c.reference >= 0 {
		// The only argument may be a call with several results.
		if _, isCall := e.Args[0].(*ast.CallExpr); isCall {
			w.facts.References[c.reference].Extra = w.tuple(c.args)
		}
	}
	return result
}

// callee reads f[x] as a generic function with its type argument, unless f or x is a variable.
func (w *goWalker) callee(e ast.Expr) ExprID {
	indexed, ok := e.(*ast.IndexExpr)
	if !ok {
		return w.value(e)
	}
	if _, isLiteral := indexed.Index.(*ast.BasicLit); isLiteral || w.isVariable(indexed.X) || w.isVariable(indexed.Index) {
		return w.value(e)
	}
	return w.apply(w.value(indexed.X), []ExprID{w.typeOf(indexed.Index)})
}

func (w *goWalker) isVariable(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		l, _ := w.scope.lookup(e.Name, false)
		return l != nil && !l.isType
	case *ast.SelectorExpr:
		return w.isVariable(e.X)
	case *ast.CallExpr, *ast.BinaryExpr:
		return true
	}
	return false
}

// composite walks a literal, whose type is implied if it is left out.
func (w *goWalker) composite(e *ast.CompositeLit, implied ExprID) ExprID {
	t := implied
	if e.Type != nil {
		t = w.concrete(w.typeOf(e.Type))
	}
	isCollection := w.expr(t).Op == OpCollection
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if name, ok := pair.Key.(*ast.Ident); ok && !isCollection {
				w.selects(t, name.Name, w.line(name.Pos()))
			} else {
				w.element(pair.Key, OpKey, t)
			}
			element = pair.Value
		}
		w.element(element, OpIndex, t)
	}
	return t
}

func (w *goWalker) element(e ast.Expr, part Op, of ExprID) {
	literal, ok := e.(*ast.CompositeLit)
	switch outer := w.expr(of); {
	case !ok || literal.Type != nil:
		w.value(e)
	case outer.Op == OpCollection && part == OpIndex:
		w.composite(literal, outer.A)
	default:
		w.composite(literal, w.derive(part, of))
	}
}
