package terraform

import (
	"context"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/hcl"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: hcl.GetLanguage}

// moduleSettings are the arguments of a module's block that are not its inputs.
var moduleSettings = []string{"source", "version", "count", "for_each", "providers", "depends_on"}

type walker struct{ *parse.Builder }

func walkFile(ctx context.Context, b *parse.Builder) error {
	root, err := grammar.ParseFile(ctx, b)
	if err == nil {
		root.Find("body").Each(walker{b}.block)
	}
	return err
}

func (w walker) block(n parse.Node) {
	var words []parse.Node // its kind, then its labels
	for part := range n.Children() {
		if part.Is("identifier", "string_lit") {
			words = append(words, part)
		}
	}
	switch kind := n.Child(0).Text(); {
	case kind == "moved" || kind == "removed": // they name what is gone
	case kind == "locals":
		for local := range n.Find("body").OfKind("attribute") {
			w.define(local, local.Child(0), locals, facts.Constant)
		}
	case !n.Is("block") || len(words) < 2:
		w.walk(n)
	case kind == "variable":
		w.define(n, words[1], inputs, facts.Variable)
	case kind == modules:
		w.module(n, w.define(n, words[1], modules, facts.Variable))
	case kind == "resource" && len(words) == 3:
		w.define(n, words[2], label(words[1]), facts.Variable)
	case len(words) == 3:
		w.define(n, words[2], kind+"."+label(words[1]), facts.Variable)
	default:
		w.define(n, words[1], kind, facts.Variable)
	}
}

func label(n parse.Node) string { return strings.Trim(n.Text(), `"`) }

func (w walker) define(n, name parse.Node, owner string, kind facts.Kind) int {
	d := n.Outline(kind, name, n.Find("block_start").Or(n.Find("=")))
	if !n.Previous().Exists() { // the grammar leaves the first comment outside the body
		d.Doc = n.Parent().CommentAbove()
	}
	d.Name, d.Owner, d.Exported = label(name), owner, true
	w.walk(n)
	return w.Define(d)
}

// module imports the folder that a block's source names, whose inputs its arguments set.
func (w walker) module(n parse.Node, index int) {
	arguments := slices.Collect(n.Find("body").OfKind("attribute"))
	i := slices.IndexFunc(arguments, func(a parse.Node) bool { return a.Child(0).Text() == "source" })
	if i < 0 || !strings.HasPrefix(label(arguments[i].LastChild()), ".") { // a registry's, or an address that may hold a key
		return
	}
	source := label(arguments[i].LastChild())
	w.Imports(source, "", "", arguments[i].Span())
	w.SetType(index, w.Module(source))
	for _, argument := range arguments {
		if name := argument.Child(0); !slices.Contains(moduleSettings, name.Text()) {
			w.Selects(w.Member(w.Module(source), inputs), name.Text(), name.Line())
		}
	}
}

func (w walker) walk(n parse.Node) {
	if n.Is("variable_expr") {
		w.traversal(n)
	}
	n.Each(w.walk)
}

// traversal records the definition that a chain such as data.aws_ami.base.id starts with.
func (w walker) traversal(root parse.Node) {
	var names []parse.Node
	for step := root.Next(); step.Is("get_attr", "index"); step = step.Next() {
		if step.Is("get_attr") {
			names = append(names, step.Child(0))
		}
	}
	owner := root.Text()
	if (owner == data || owner == "ephemeral") && len(names) > 0 {
		owner, names = owner+"."+names[0].Text(), names[1:]
	}
	if len(names) == 0 {
		return
	}
	found := w.Selects(w.Member(w.Module("."), owner), names[0].Text(), names[0].Line())
	if owner == modules && len(names) > 1 {
		w.Selects(w.Member(found, outputs), names[1].Text(), names[1].Line())
	}
}
