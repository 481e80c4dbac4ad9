package golang

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// walker walks Go source, for which the standard parser is several times
// faster than tree-sitter.
type walker struct {
	*parse.Builder
	file *token.File
	// What to add to the parser's offsets and lines, when a piece is parsed alone.
	offsetShift, lineShift int
}

func walkFile(_ context.Context, b *parse.Builder) error {
	w := walker{Builder: b}
	file, ok := w.parse(b.Source)
	b.Facts.Package = file.Name.Name
	if ok {
		w.declarations(file)
		return nil
	}
	b.Facts.Partial = true
	whole := parse.Piece{Extent: facts.Extent{From: 0, To: len(b.Source)}, Line: 1}
	for _, p := range parse.SplitAtDefinitions(b.Source, whole, []string{"func ", "type ", "var ", "const "}) {
		header := "package p\n"
		if p.From == 0 && b.Facts.Package != "" {
			header = ""
		}
		w.offsetShift, w.lineShift = p.From-len(header), p.Line-1-strings.Count(header, "\n")
		file, _ = w.parse(header + b.Source[p.From:p.To])
		w.declarations(file)
	}
	return nil
}

func (w *walker) parse(source string) (*ast.File, bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	w.file = files.File(file.FileStart)
	// A parser older than the code still gives a generic method whole, but for its type parameters.
	var problems scanner.ErrorList
	return file, err == nil || errors.As(err, &problems) && !slices.ContainsFunc(problems, func(e *scanner.Error) bool {
		return e.Msg != "method must have no type parameters"
	})
}

func (w *walker) offset(pos token.Pos) int { return max(0, w.file.Offset(pos)+w.offsetShift) }

// line ignores //line comments, which speak of another file.
func (w *walker) line(pos token.Pos) int {
	return max(1, w.file.PositionFor(pos, false).Line+w.lineShift)
}

func (w *walker) span(n ast.Node) facts.Span {
	return facts.Span{Start: w.line(n.Pos()), End: w.line(max(n.Pos(), n.End()-1))}
}

// outline describes the definition n, whose signature ends at body.
func (w *walker) outline(kind facts.Kind, name *ast.Ident, n ast.Node, doc *ast.CommentGroup, body token.Pos) facts.Definition {
	d := facts.Definition{
		Name: name.Name, Kind: kind, Line: w.line(name.Pos()), Span: w.span(n), Exported: name.IsExported(),
		Signature: facts.Extent{From: w.offset(n.Pos()), To: w.offset(cmp.Or(body, n.End()))},
	}
	if doc != nil {
		d.Doc = w.span(doc)
	}
	return d
}

func (w *walker) declarations(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			w.funcDecl(decl)
		case *ast.GenDecl:
			w.genDecl(decl)
		}
	}
}

func (w *walker) genDecl(decl *ast.GenDecl) {
	var inherited facts.ExprID // a constant without a value repeats the one before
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
			kind := facts.Variable
			if decl.Tok == token.CONST {
				kind = facts.Constant
			}
			inherited = w.valueSpec(kind, spec, whole, cmp.Or(spec.Doc, doc), inherited)
		}
	}
}

func (w *walker) importSpec(spec *ast.ImportSpec) {
	module, err := strconv.Unquote(spec.Path.Value)
	if err != nil {
		return
	}
	name, alias := usualPackageName(module), ""
	if spec.Name != nil {
		name, alias = spec.Name.Name, spec.Name.Name
	}
	w.Imports(module, "", alias, w.span(spec))
	if name == "." {
		name = facts.Wildcard
	}
	if name != "_" {
		w.Bind(name, w.Module(module))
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
func (w *walker) valueSpec(kind facts.Kind, spec *ast.ValueSpec, whole ast.Node, doc *ast.CommentGroup, inherited facts.ExprID) facts.ExprID {
	first := len(w.Facts.Definitions)
	if !w.InLocalScope() {
		var body token.Pos
		if len(spec.Values) > 0 {
			body = spec.Values[0].Pos()
		}
		for _, name := range spec.Names {
			if name.Name != "_" {
				w.Define(w.outline(kind, name, whole, doc, body))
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
		if w.InLocalScope() {
			w.Declare(name.Name, values[i])
		} else if name.Name != "_" {
			w.Definition(first).Type = values[i]
			first++
		}
	}
	return values[0]
}

func (w *walker) typeSpec(spec *ast.TypeSpec, whole ast.Node, doc *ast.CommentGroup) {
	kind, members := facts.Type, (*ast.FieldList)(nil)
	var body token.Pos
	switch t := spec.Type.(type) {
	case *ast.StructType:
		kind, members, body = facts.Class, t.Fields, t.Fields.Opening
	case *ast.InterfaceType:
		kind, members, body = facts.Interface, t.Methods, t.Methods.Opening
	}
	index := w.Define(w.outline(kind, spec.Name, whole, doc, body))
	w.InContainer(index, func() {
		w.Definition(index).TypeParams = w.typeParams(spec.TypeParams)
		if members != nil {
			w.members(index, members)
			return
		}
		w.SetType(index, w.typeOf(spec.Type))
		w.Definition(index).FlagIf(spec.Assign.IsValid(), facts.Alias)
	})
}

func (w *walker) members(owner int, members *ast.FieldList) {
	isInterface := w.Definition(owner).Kind == facts.Interface
	for _, field := range members.List {
		if signature, ok := field.Type.(*ast.FuncType); ok && isInterface && len(field.Names) == 1 {
			d := w.outline(facts.Method, field.Names[0], field, field.Doc, 0)
			d.Flags, d.Params, d.Type = facts.Declaration, w.params(signature.Params), w.results(signature.Results)
			w.Define(d)
			continue
		}
		value, names, flags := w.typeOf(field.Type), field.Names, facts.Flags(0)
		if len(names) == 0 {
			w.AddBase(owner, value)
			if name := typeName(field.Type); name != nil && !isInterface {
				names, flags = []*ast.Ident{name}, facts.Embedded
			}
		}
		for _, name := range names {
			d := w.outline(facts.Field, name, field, field.Doc, field.Type.End())
			d.Type, d.Flags = value, flags
			w.Define(d)
		}
	}
}

// typeName is the T of *pkg.T[A], or nil.
func typeName(t ast.Expr) *ast.Ident {
	switch t := t.(type) {
	case *ast.Ident:
		return t
	case *ast.SelectorExpr:
		return t.Sel
	case *ast.StarExpr:
		return typeName(t.X)
	case *ast.ParenExpr:
		return typeName(t.X)
	}
	if generic, args := splitIndex(t); args != nil {
		return typeName(generic)
	}
	return nil
}

// splitIndex splits x[a, b]. It returns no arguments for anything else.
func splitIndex(e ast.Expr) (ast.Expr, []ast.Expr) {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X, []ast.Expr{e.Index}
	case *ast.IndexListExpr:
		return e.X, e.Indices
	}
	return e, nil
}

func (w *walker) funcDecl(decl *ast.FuncDecl) {
	var body token.Pos
	if decl.Body != nil {
		body = decl.Body.Lbrace
	}
	d := w.outline(facts.Function, decl.Name, decl, decl.Doc, body)
	var receiver *ast.Field
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		receiver, d.Kind = decl.Recv.List[0], facts.Method
		if name := typeName(receiver.Type); name != nil {
			d.Owner = name.Name
		}
	}
	w.DefineCallable(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(decl.Type.TypeParams)
		if receiver != nil {
			d.Receiver = w.receiver(receiver)
		}
		d.Params, d.Type = w.signature(decl.Type)
		if receiver != nil && len(receiver.Names) > 0 {
			w.Declare(receiver.Names[0].Name, d.Receiver)
		}
		if decl.Body != nil {
			w.statements(decl.Body.List)
		}
	})
}

// receiver declares the type parameters of a method's receiver and returns its type.
func (w *walker) receiver(field *ast.Field) facts.ExprID {
	t := field.Type
	if pointer, ok := t.(*ast.StarExpr); ok {
		t = pointer.X
	}
	_, args := splitIndex(t)
	for _, arg := range args {
		if name, ok := arg.(*ast.Ident); ok {
			w.DeclareTypeParam(name.Name)
		}
	}
	return w.typeOf(t)
}

func (w *walker) typeParams(list *ast.FieldList) []facts.ExprID {
	if list == nil {
		return nil
	}
	var params []facts.ExprID
	for _, field := range list.List {
		for _, name := range field.Names {
			params = append(params, w.DeclareTypeParam(name.Name))
		}
	}
	for i, p := range w.params(list) {
		if i < len(params) {
			w.SetBound(params[i], p.Type)
		}
	}
	return params
}

// signature declares the parameters and named results of a function with a body.
func (w *walker) signature(t *ast.FuncType) ([]facts.Param, facts.ExprID) {
	params, results := w.params(t.Params), w.params(t.Results)
	for _, p := range slices.Concat(params, results) {
		if p.Variadic {
			p.Type = w.Collection(0, p.Type)
		}
		w.Declare(p.Name, p.Type)
	}
	return params, w.resultOf(results)
}

func (w *walker) params(list *ast.FieldList) []facts.Param {
	if list == nil {
		return nil
	}
	var params []facts.Param
	for _, field := range list.List {
		var p facts.Param
		if rest, ok := field.Type.(*ast.Ellipsis); ok {
			p = facts.Param{Variadic: true, Type: w.typeOf(rest.Elt)}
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

func (w *walker) results(list *ast.FieldList) facts.ExprID { return w.resultOf(w.params(list)) }

func (w *walker) resultOf(results []facts.Param) facts.ExprID {
	if len(results) == 1 {
		return results[0].Type
	}
	return w.Tuple(convert.All(results, func(result facts.Param) facts.ExprID { return result.Type }))
}
