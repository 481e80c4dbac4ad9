package golang

import (
	"cmp"
	"go/ast"
	"go/token"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// predeclared holds the names that are too common to be worth a reference
// each, and that no package redefines in practice.
func predeclared(name string) bool {
	switch name {
	case "_", "nil", "true", "false", "iota", "any", "comparable", "bool", "string", "byte", "rune", "uintptr",
		"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
		"float32", "float64", "complex64", "complex128", "len", "cap", "panic":
		return true
	}
	return false
}

// canonicalType gives one name to a predeclared type that has two, and none to "any", which has many.
func canonicalType(name string) string {
	if name == "any" {
		return ""
	}
	return cmp.Or(typeAliases[name], name)
}

var typeAliases = map[string]string{"byte": "uint8", "rune": "int32"}

// typeOf returns a value of the type t.
func (w *walker) typeOf(t ast.Expr) facts.ExprID {
	switch t := t.(type) {
	case *ast.Ident:
		if predeclared(t.Name) {
			return w.Builtin(canonicalType(t.Name))
		}
		return w.Instance(w.UseType(t.Name, w.line(t.Pos())))
	case *ast.SelectorExpr:
		return w.Instance(w.value(t))
	case *ast.StarExpr:
		return w.concrete(w.typeOf(t.X))
	case *ast.ParenExpr:
		return w.typeOf(t.X)
	case *ast.UnaryExpr:
		return w.typeOf(t.X)
	case *ast.BinaryExpr:
		return w.Union(w.typeOf(t.X), w.typeOf(t.Y))
	case *ast.ArrayType:
		w.value(t.Len)
		return w.Collection(0, w.typeOf(t.Elt))
	case *ast.MapType:
		return w.Collection(w.typeOf(t.Key), w.typeOf(t.Value))
	case *ast.ChanType:
		// A loop over a channel gives its elements where others give keys.
		element := w.typeOf(t.Value)
		return w.Collection(element, element)
	case *ast.FuncType:
		return w.FuncType(w.params(t.Params), w.results(t.Results))
	case *ast.StructType:
		return w.record("", t.Fields)
	case *ast.InterfaceType:
		if len(t.Methods.List) == 0 {
			return w.Builtin("")
		}
		return w.record(facts.Abstract, t.Methods)
	}
	if generic, args := splitIndex(t); args != nil {
		return w.Instance(w.value(generic), convert.All(args, w.typeOf)...)
	}
	return 0
}

// concrete notes that a type is no interface, if it is another package's.
func (w *walker) concrete(t facts.ExprID) facts.ExprID {
	if w.Expr(w.Expr(t).A).Op != facts.OpMember {
		return t
	}
	return w.Concrete(t)
}

func (w *walker) record(name string, fields *ast.FieldList) facts.ExprID {
	var entries []facts.ExprID
	for _, field := range fields.List {
		value := w.typeOf(field.Type)
		for _, name := range field.Names {
			entries = append(entries, w.Entry(name.Name, value))
		}
		if len(field.Names) == 0 {
			entries = append(entries, w.Entry("", value))
			if name := typeName(field.Type); name != nil {
				entries = append(entries, w.Entry(name.Name, value))
			}
		}
	}
	return w.Add(facts.Expr{Op: facts.OpRecord, Name: name, List: entries})
}

func (w *walker) value(e ast.Expr) facts.ExprID {
	switch e := e.(type) {
	case *ast.Ident:
		if predeclared(e.Name) && !w.IsLocal(e.Name) {
			return w.Builtin("")
		}
		return w.Use(e.Name, w.line(e.Pos()))
	case *ast.BasicLit:
		return w.Builtin("")
	case *ast.SelectorExpr:
		return w.Selects(w.value(e.X), e.Sel.Name, w.line(e.Sel.Pos()))
	case *ast.CallExpr:
		return w.call(e)
	case *ast.CompositeLit:
		return w.composite(e, 0)
	case *ast.FuncLit:
		return w.InLambda(func() ([]facts.Param, facts.ExprID) {
			params, result := w.signature(e.Type)
			w.statements(e.Body.List)
			return params, result
		})
	case *ast.ParenExpr:
		return w.value(e.X)
	case *ast.StarExpr:
		return w.value(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return w.Derive(facts.OpEach, w.value(e.X))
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
		return w.Derive(facts.OpIndex, indexed)
	case *ast.IndexListExpr:
		return w.Apply(w.value(e.X), convert.All(e.Indices, w.typeOf))
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return w.Derive(facts.OpMeta, w.typeOf(e))
	}
	return 0
}

// binary keeps the type of the operand that is not a plain constant.
func (w *walker) binary(e *ast.BinaryExpr) facts.ExprID {
	left, right := w.value(e.X), w.value(e.Y)
	switch {
	case e.Op.Precedence() <= token.EQL.Precedence():
		return w.Builtin("")
	case w.Expr(left).Op == facts.OpBuiltin:
		return right
	}
	return left
}

// values walks the right side of an assignment to count names.
func (w *walker) values(list []ast.Expr, count int) []facts.ExprID {
	values := make([]facts.ExprID, max(count, len(list), 1))
	for i, e := range list {
		values[i] = w.value(e)
	}
	if len(list) != 1 || count < 2 {
		return values
	}
	if _, isCall := ast.Unparen(list[0]).(*ast.CallExpr); !isCall {
		values[1] = w.Builtin("")
		return values
	}
	results := values[0]
	for i := range values {
		values[i] = w.DeriveN(facts.OpNth, results, i)
	}
	return values
}

// mayBeType tells the argument of new(T) from that of new(x + 1), as far as its form can.
func (w *walker) mayBeType(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		l, _ := w.Scope.Lookup(e.Name, false)
		return l == nil || l.IsType
	case *ast.SelectorExpr:
		_, isPackage := e.X.(*ast.Ident)
		return isPackage && w.mayBeType(e.X)
	case *ast.StarExpr:
		return w.mayBeType(e.X)
	case *ast.ParenExpr:
		return w.mayBeType(e.X)
	case *ast.IndexExpr:
		return w.mayBeType(e.X) && w.mayBeType(e.Index)
	case *ast.IndexListExpr, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return true
	}
	return false
}

func (w *walker) call(e *ast.CallExpr) facts.ExprID {
	if name, ok := e.Fun.(*ast.Ident); ok && len(e.Args) > 0 && !w.IsLocal(name.Name) {
		switch name.Name {
		case "make":
			made := w.typeOf(e.Args[0])
			w.values(e.Args[1:], 0)
			return made
		case "new":
			if w.mayBeType(e.Args[0]) {
				return w.concrete(w.typeOf(e.Args[0]))
			}
			return w.value(e.Args[0])
		case "append":
			return w.values(e.Args, 0)[0]
		}
	}
	mark := w.Mark()
	c := w.BeginCall(mark, w.callee(e.Fun))
	for i, arg := range e.Args {
		if value := w.value(arg); e.Ellipsis.IsValid() && i == len(e.Args)-1 {
			c.Spread(value)
		} else {
			c.Positional(value)
		}
	}
	result := c.End()
	if len(e.Args) == 1 && c.Reference >= 0 {
		// The only argument may be a call with several results.
		if _, isCall := e.Args[0].(*ast.CallExpr); isCall {
			w.Facts.References[c.Reference].Extra = w.Tuple(c.Args)
		}
	}
	return result
}

// callee reads f[x] as a generic function with its type argument, unless f or x is a variable.
func (w *walker) callee(e ast.Expr) facts.ExprID {
	indexed, ok := e.(*ast.IndexExpr)
	if !ok {
		return w.value(e)
	}
	if _, isLiteral := indexed.Index.(*ast.BasicLit); isLiteral || w.isVariable(indexed.X) || w.isVariable(indexed.Index) {
		return w.value(e)
	}
	return w.Apply(w.value(indexed.X), []facts.ExprID{w.typeOf(indexed.Index)})
}

func (w *walker) isVariable(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		l, _ := w.Scope.Lookup(e.Name, false)
		return l != nil && !l.IsType
	case *ast.SelectorExpr:
		return w.isVariable(e.X)
	case *ast.CallExpr, *ast.BinaryExpr:
		return true
	}
	return false
}

// composite walks a literal, whose type is implied if it is left out.
func (w *walker) composite(e *ast.CompositeLit, implied facts.ExprID) facts.ExprID {
	t := implied
	if e.Type != nil {
		t = w.concrete(w.typeOf(e.Type))
	}
	isCollection := w.Expr(t).Op == facts.OpCollection
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if name, ok := pair.Key.(*ast.Ident); ok && !isCollection {
				w.Selects(t, name.Name, w.line(name.Pos()))
			} else {
				w.element(pair.Key, facts.OpKey, t)
			}
			element = pair.Value
		}
		w.element(element, facts.OpIndex, t)
	}
	return t
}

func (w *walker) element(e ast.Expr, part facts.Op, of facts.ExprID) {
	literal, ok := e.(*ast.CompositeLit)
	switch outer := w.Expr(of); {
	case !ok || literal.Type != nil:
		w.value(e)
	case outer.Op == facts.OpCollection && part == facts.OpIndex:
		w.composite(literal, outer.A)
	default:
		w.composite(literal, w.Derive(part, of))
	}
}
