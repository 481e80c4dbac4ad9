package lang

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"
)

func init() {
	register(&Language{Name: "go", Fence: "go", Family: "go", extensions: []string{".go"}, version: 1, walk: walkGo})
}

// goWalker walks Go source, for which the standard parser is several times
// faster than tree-sitter.
type goWalker struct {
	*builder
	file *token.File
	// What to add to the parser's offsets and lines, when a piece is parsed alone.
	offsetShift, lineShift int
}

func walkGo(_ context.Context, b *builder) error {
	w := goWalker{builder: b}
	file, ok := w.parse(b.source)
	b.facts.Package = file.Name.Name
	if ok {
		w.declarations(file)
		return nil
	}
	b.facts.Partial = true
	whole := piece{Extent{0, len(b.source)}, 1}
	for _, p := range splitAtDefinitions(b.source, whole, []string{"func ", "type ", "var ", "const "}) {
		header := "package p\n"
		if p.From == 0 && b.facts.Package != "" {
			header = ""
		}
		w.offsetShift, w.lineShift = p.From-len(header), p.line-1-strings.Count(header, "\n")
		file, _ = w.parse(header + b.source[p.From:p.To])
		w.declarations(file)
	}
	return nil
}

func (w *goWalker) parse(source string) (*ast.File, bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	w.file = files.File(file.FileStart)
	return file, err == nil
}

func (w *goWalker) offset(pos token.Pos) int { return max(0, w.file.Offset(pos)+w.offsetShift) }

// line ignores //line comments, which speak of another file.
func (w *goWalker) line(pos token.Pos) int {
	return max(1, w.file.PositionFor(pos, false).Line+w.lineShift)
}

func (w *goWalker) span(n ast.Node) Span {
	return Span{w.line(n.Pos()), w.line(max(n.Pos(), n.End()-1))}
}

// outline describes the definition n, whose signature ends at body.
func (w *goWalker) outline(kind Kind, name *ast.Ident, n ast.Node, doc *ast.CommentGroup, body token.Pos) Definition {
	d := Definition{
		Name: name.Name, Kind: kind, Line: w.line(name.Pos()), Span: w.span(n), Exported: name.IsExported(),
		Signature: Extent{w.offset(n.Pos()), w.offset(cmp.Or(body, n.End()))},
	}
	if doc != nil {
		d.Doc = w.span(doc)
	}
	return d
}

func (w *goWalker) declarations(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			w.funcDecl(decl)
		case *ast.GenDecl:
			w.genDecl(decl)
		}
	}
}

func (w *goWalker) genDecl(decl *ast.GenDecl) {
	var inherited ExprID // a constant without a value repeats the one before
	for _, spec := range decl.Specs {
		var whole ast.Node = spec
		var doc *ast.CommentGroup
		if !decl.Lparen.IsValid() {
			whole, doc = decl, decl.Doc
		}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			w.importSpec(spec)
		case *ast.TypeSpec:
			w.typeSpec(spec, whole, cmp.Or(spec.Doc, doc))
		case *ast.ValueSpec:
			kind := Variable
			if decl.Tok == token.CONST {
				kind = Constant
			}
			inherited = w.valueSpec(kind, spec, whole, cmp.Or(spec.Doc, doc), inherited)
		}
	}
}

func (w *goWalker) importSpec(spec *ast.ImportSpec) {
	module, err := strconv.Unquote(spec.Path.Value)
	if err != nil {
		return
	}
	name, alias := usualPackageName(module), ""
	if spec.Name != nil {
		name, alias = spec.Name.Name, spec.Name.Name
	}
	w.imports(module, "", alias, w.span(spec))
	if name == "." {
		name = Wildcard
	}
	if name != "_" {
		w.bind(name, w.module(module))
	}
}

// usualPackageName is the name that convention gives the package at an import path.
func usualPackageName(module string) string {
	name := path.Base(module)
	if version, ok := strings.CutPrefix(name, "v"); ok && version != "1" && strings.Trim(version, "0123456789") == "" {
		name = path.Base(path.Dir(module))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return strings.ReplaceAll(strings.TrimSuffix(name, "-go"), "-", "")
}

// valueSpec returns the type of its first name.
func (w *goWalker) valueSpec(kind Kind, spec *ast.ValueSpec, whole ast.Node, doc *ast.CommentGroup, inherited ExprID) ExprID {
	first := len(w.facts.Definitions)
	if !w.inLocalScope() {
		var body token.Pos
		if len(spec.Values) > 0 {
			body = spec.Values[0].Pos()
		}
		for _, name := range spec.Names {
			if name.Name != "_" {
				w.define(w.outline(kind, name, whole, doc, body))
			}
		}
	}
	declared := w.typeOf(spec.Type)
	values := w.values(spec.Values, len(spec.Names))
	for i, name := range spec.Names {
		if spec.Type != nil {
			values[i] = declared
		} else if len(spec.Values) == 0 {
			values[i] = inherited
		}
		if w.inLocalScope() {
			w.declare(name.Name, values[i])
		} else if name.Name != "_" {
			w.definition(first).Type = values[i]
			first++
		}
	}
	return values[0]
}

func (w *goWalker) typeSpec(spec *ast.TypeSpec, whole ast.Node, doc *ast.CommentGroup) {
	kind, members := Type, (*ast.FieldList)(nil)
	var body token.Pos
	switch t := spec.Type.(type) {
	case *ast.StructType:
		kind, members, body = Class, t.Fields, t.Fields.Opening
	case *ast.InterfaceType:
		kind, members, body = Interface, t.Methods, t.Methods.Opening
	}
	index := w.define(w.outline(kind, spec.Name, whole, doc, body))
	w.inContainer(index, func() {
		w.definition(index).TypeParams = w.typeParams(spec.TypeParams)
		if members != nil {
			w.members(index, members)
			return
		}
		underlying := w.typeOf(spec.Type)
		w.definition(index).Type = underlying
		if spec.Assign.IsValid() {
			w.definition(index).Flags |= Alias
		}
	})
}

func (w *goWalker) members(owner int, members *ast.FieldList) {
	isInterface := w.definition(owner).Kind == Interface
	for _, field := range members.List {
		if signature, ok := field.Type.(*ast.FuncType); ok && isInterface && len(field.Names) == 1 {
			d := w.outline(Method, field.Names[0], field, field.Doc, 0)
			d.Flags, d.Params, d.Type = Declaration, w.params(signature.Params), w.results(signature.Results)
			w.define(d)
			continue
		}
		value, names, flags := w.typeOf(field.Type), field.Names, Flags(0)
		if len(names) == 0 {
			w.definition(owner).Bases = append(w.definition(owner).Bases, value)
			if name := goTypeName(field.Type); name != nil && !isInterface {
				names, flags = []*ast.Ident{name}, Embedded
			}
		}
		for _, name := range names {
			d := w.outline(Field, name, field, field.Doc, field.Type.End())
			d.Type, d.Flags = value, flags
			w.define(d)
		}
	}
}

// goTypeName is the T of *pkg.T[A], or nil.
func goTypeName(t ast.Expr) *ast.Ident {
	switch t := t.(type) {
	case *ast.Ident:
		return t
	case *ast.SelectorExpr:
		return t.Sel
	case *ast.StarExpr:
		return goTypeName(t.X)
	case *ast.ParenExpr:
		return goTypeName(t.X)
	}
	if generic, args := goIndexed(t); args != nil {
		return goTypeName(generic)
	}
	return nil
}

// goIndexed splits x[a, b]. It returns no arguments for anything else.
func goIndexed(e ast.Expr) (ast.Expr, []ast.Expr) {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X, []ast.Expr{e.Index}
	case *ast.IndexListExpr:
		return e.X, e.Indices
	}
	return e, nil
}

func (w *goWalker) funcDecl(decl *ast.FuncDecl) {
	var body token.Pos
	if decl.Body != nil {
		body = decl.Body.Lbrace
	}
	d := w.outline(Function, decl.Name, decl, decl.Doc, body)
	var receiver *ast.Field
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		receiver, d.Kind = decl.Recv.List[0], Method
		if name := goTypeName(receiver.Type); name != nil {
			d.Owner = name.Name
		}
	}
	index := w.define(d)
	d = *w.definition(index)
	w.inFunction(index, func() {
		d.TypeParams = w.typeParams(decl.Type.TypeParams)
		if receiver != nil {
			d.Receiver = w.receiver(receiver)
		}
		d.Params, d.Type = w.signature(decl.Type)
		if receiver != nil && len(receiver.Names) > 0 {
			w.declare(receiver.Names[0].Name, d.Receiver)
		}
		*w.definition(index) = d
		if decl.Body != nil {
			w.statements(decl.Body.List)
		}
	})
}

// receiver declares the type parameters of a method's receiver and returns its type.
func (w *goWalker) receiver(field *ast.Field) ExprID {
	t := field.Type
	if pointer, ok := t.(*ast.StarExpr); ok {
		t = pointer.X
	}
	_, args := goIndexed(t)
	for _, arg := range args {
		if name, ok := arg.(*ast.Ident); ok {
			w.declareTypeParam(name.Name)
		}
	}
	return w.typeOf(t)
}

func (w *goWalker) typeParams(list *ast.FieldList) []ExprID {
	if list == nil {
		return nil
	}
	var params []ExprID
	for _, field := range list.List {
		for _, name := range field.Names {
			params = append(params, w.declareTypeParam(name.Name))
		}
	}
	for i, p := range w.params(list) {
		if i < len(params) {
			w.bound(params[i], p.Type)
		}
	}
	return params
}

// signature declares the parameters and named results of a function with a body.
func (w *goWalker) signature(t *ast.FuncType) ([]Param, ExprID) {
	params, results := w.params(t.Params), w.params(t.Results)
	for _, list := range [][]Param{params, results} {
		for _, p := range list {
			if p.Variadic {
				p.Type = w.collection(0, p.Type)
			}
			w.declare(p.Name, p.Type)
		}
	}
	return params, w.resultOf(results)
}

func (w *goWalker) params(list *ast.FieldList) []Param {
	if list == nil {
		return nil
	}
	var params []Param
	for _, field := range list.List {
		var p Param
		if rest, ok := field.Type.(*ast.Ellipsis); ok {
			p = Param{Variadic: true, Type: w.typeOf(rest.Elt)}
		} else {
			p.Type = w.typeOf(field.Type)
		}
		if len(field.Names) == 0 {
			params = append(params, p)
		}
		for _, name := range field.Names {
			p.Name = name.Name
			params = append(params, p)
		}
	}
	return params
}

func (w *goWalker) results(list *ast.FieldList) ExprID { return w.resultOf(w.params(list)) }

func (w *goWalker) resultOf(results []Param) ExprID {
	if len(results) == 1 {
		return results[0].Type
	}
	var types []ExprID
	for _, result := range results {
		types = append(types, result.Type)
	}
	return w.tuple(types)
}
