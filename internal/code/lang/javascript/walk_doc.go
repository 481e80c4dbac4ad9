package javascript

import (
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// maxDocType bounds the text of a JSDoc type, and with it how deeply one nests.
const maxDocType = 200

// jsDoc is the comment above the statement or member that n is, or is the value of. TypeScript ignores its types.
func (w *walker) jsDoc(n parse.Node) string {
	for ; w.untyped && n.Exists(); n = n.Parent() {
		if above := n.Previous(); above.IsComment() && above.EndLine() >= n.Line()-1 && strings.HasPrefix(above.Text(), "/**") {
			return above.Text()
		}
		if !n.Parent().Is("variable_declarator", "lexical_declaration", "variable_declaration", "export_statement", "assignment_expression",
			"expression_statement", "pair", "field_definition") {
			return ""
		}
	}
	return ""
}

// castComment is the one that stands right before the parentheses of a cast.
func (w *walker) castComment(n parse.Node) string {
	before := strings.TrimRight(w.Source[max(0, n.From()-maxDocType):n.From()], " ")
	if start := strings.LastIndex(before, "/**"); w.untyped && start >= 0 && strings.HasSuffix(before, "*/") {
		return before[start:]
	}
	return ""
}

// documented is the type that a tag of a JSDoc comment gives, as in "@param {Cart} cart", where that
// leads anywhere, and otherwise what was inferred. Name is empty for a tag that takes none.
func (w *walker) documented(doc, tag, name string, inferred facts.ExprID) facts.ExprID {
	for {
		_, rest, ok := strings.Cut(doc, tag)
		if !ok {
			return inferred
		}
		doc = rest
		rest, braced := strings.CutPrefix(strings.TrimLeft(rest, "s \t"), "{")
		written, rest, _ := strings.Cut(rest[:min(len(rest), 2*maxDocType)], "}")
		rest, named := strings.CutPrefix(strings.TrimLeft(rest, " \t["), name)
		if !braced || !named || len(written) > maxDocType || name != "" && rest != "" && !strings.Contains(" \t\n]=*", rest[:1]) {
			continue
		}
		if t := w.docType(written); t != 0 {
			return w.Add(facts.Expr{Op: facts.OpHinted, A: t, List: []facts.ExprID{inferred}})
		}
		return inferred
	}
}

// docType reads names, generics, arrays and unions. Any other type is unknown.
func (w *walker) docType(written string) facts.ExprID {
	written = strings.Trim(written, " ?!=")
	if alternatives := splitDocTypes(written, '|'); len(alternatives) > 1 {
		return w.Union(convert.All(alternatives, w.docType)...)
	}
	if item, ok := strings.CutSuffix(written, "[]"); ok {
		return w.Builtin("Array", w.docType(item))
	}
	if written == "null" || written == "undefined" {
		return w.Null()
	}
	name, list, generic := strings.Cut(strings.TrimSuffix(written, ">"), "<")
	var args []facts.ExprID
	if generic {
		args = convert.All(splitDocTypes(list, ','), w.docType)
	}
	var named facts.ExprID
	if imported, ok := strings.CutPrefix(name, "import("); ok {
		module, member, _ := strings.Cut(imported, ").")
		named, name = w.Module(strings.Trim(module, `'"`)), member
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(name, "."), ".") {
		switch {
		case !parse.IsIdentifier(part):
			return 0
		case named == 0:
			named = w.Free(part)
		default:
			named = w.Member(named, part)
		}
	}
	if name = strings.TrimSuffix(name, "."); name == "Object" || name == "Record" {
		return 0
	}
	// A name that leads nowhere may be a typedef or a type parameter, so it is not taken for a library's.
	return w.Add(facts.Expr{Op: facts.OpHinted, A: w.Instance(named, args...), List: []facts.ExprID{0}})
}

// splitDocTypes cuts at the separators that are outside all brackets.
func splitDocTypes(written string, separator rune) (types []string) {
	depth, start := 0, 0
	for i, c := range written {
		switch {
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == separator && depth == 0:
			types, start = append(types, written[start:i]), i+1
		}
	}
	return append(types, written[start:])
}
