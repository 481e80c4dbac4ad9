package parse

import (
	"iter"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Tree is the syntax tree of a part of a file.
type tree struct {
	grammar      *Grammar
	Source       string
	Nodes        []flatNode
	offset, line int // where the part starts
	Cut          bool
}

func (t *tree) Root() Node { return Node{t, 1} }

// Node is a node of a tree, or no node. Every method works on no node, so that
// a walk needs no checks for what a syntax error left out.
type Node struct {
	Tree  *tree
	Index uint32
}

func (n Node) flat() *flatNode { return &n.Tree.Nodes[n.Index] }
func (n Node) Exists() bool    { return n.Index != 0 }

// Kind is the grammar's name for the node, or a token's own text.
func (n Node) Kind() string {
	switch symbol := int(n.flat().symbol); {
	case n.Index == 0:
		return ""
	case symbol < len(n.Tree.grammar.kinds):
		return n.Tree.grammar.kinds[symbol]
	}
	return "ERROR"
}

// Role is the name of the field of its parent that the node fills.
func (n Node) Role() string { return n.Tree.grammar.fields[n.flat().field] }

func (n Node) Named() bool      { return n.flat().flags&flagNamed != 0 }
func (n Node) Broken() bool     { return n.flat().flags&flagBroken != 0 }
func (n Node) From() int        { return n.Tree.offset + int(n.flat().from) }
func (n Node) To() int          { return n.Tree.offset + int(n.flat().to) }
func (n Node) Line() int        { return n.Tree.line + int(n.flat().line) }
func (n Node) EndLine() int     { return n.Tree.line + int(n.flat().endLine) }
func (n Node) Span() facts.Span { return facts.Span{Start: n.Line(), End: n.EndLine()} }
func (n Node) Text() string     { return n.Tree.Source[n.From():n.To()] }

func (n Node) IsComment() bool {
	return n.flat().flags&flagExtra != 0 && strings.Contains(n.Kind(), "comment")
}

func (n Node) Parent() Node   { return Node{n.Tree, n.flat().parent} }
func (n Node) Previous() Node { return Node{n.Tree, n.flat().previous} }
func (n Node) Next() Node     { return Node{n.Tree, n.flat().next} }
func (n Node) None() Node     { return Node{n.Tree, 0} }

// After is the next sibling that is not a comment.
func (n Node) After() Node {
	for n = n.Next(); n.IsComment(); {
		n = n.Next()
	}
	return n
}

// Or is n, or other if n is no node.
func (n Node) Or(other Node) Node {
	if n.Exists() {
		return n
	}
	return other
}

// FirstToken is the first child of any sort; next gives the others.
func (n Node) FirstToken() Node {
	if n.flat().flags&flagParent == 0 {
		return n.None()
	}
	return Node{n.Tree, n.Index + 1}
}

// Children gives the named children, without comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.FirstToken(); c.Exists(); c = c.Next() {
			if c.Named() && !c.IsComment() && !yield(c) {
				return
			}
		}
	}
}

// Child is the named child at the position, counted from 0.
func (n Node) Child(position int) Node {
	for c := range n.Children() {
		if position == 0 {
			return c
		}
		position--
	}
	return n.None()
}

func (n Node) LastChild() Node {
	last := n.None()
	for c := range n.Children() {
		last = c
	}
	return last
}

// LastToken is the last child of any sort.
func (n Node) LastToken() Node {
	last := n.FirstToken()
	for last.Next().Exists() {
		last = last.Next()
	}
	return last
}

// Field is the first child with the role.
func (n Node) Field(role string) Node {
	c := n.FirstToken()
	for c.Exists() && c.Role() != role {
		c = c.Next()
	}
	return c
}

// Find is the first child or token of the kind.
func (n Node) Find(kind string) Node {
	c := n.FirstToken()
	for c.Exists() && c.Kind() != kind {
		c = c.Next()
	}
	return c
}

func (n Node) Has(kind string) bool { return n.Find(kind).Exists() }

// CommentAbove is the run of comments that ends on the line above the node.
func (n Node) CommentAbove() facts.Span {
	var doc facts.Span
	top := n.Line()
	for c := n.Previous(); c.IsComment() && c.EndLine() >= top-1 && c.StartsLine(); c = c.Previous() {
		top = c.Line()
		doc = facts.Span{Start: top, End: max(doc.End, c.EndLine())}
	}
	return doc
}

func (n Node) StartsLine() bool {
	before := strings.TrimRight(n.Tree.Source[:n.From()], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// Outline describes the definition that n is, which name names. Its signature
// runs from n's start to body, or to n's end if body is no node.
func (n Node) Outline(kind facts.Kind, name, body Node) facts.Definition {
	d := facts.Definition{
		Name: name.Text(), Kind: kind, Line: name.Or(n).Line(), Span: n.Span(), Doc: n.CommentAbove(),
		Signature: facts.Extent{From: n.From(), To: n.To()},
	}
	if body.Exists() {
		d.Signature.To = body.From()
	}
	return d
}
