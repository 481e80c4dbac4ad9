package parse

import (
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// tree is the syntax tree of a part of a file.
type tree struct {
	grammar      *Grammar
	source       string
	nodes        []flatNode
	offset, line int // where the part starts
	cut          bool
}

func (t *tree) root() Node { return Node{t, 1} }

// Node is a node of a tree, or no node. Every method works on no node, so that
// a walk needs no checks for what a syntax error left out.
type Node struct {
	tree  *tree
	index uint32
}

func (n Node) flat() *flatNode { return &n.tree.nodes[n.index] }

// Exists is false for no node.
func (n Node) Exists() bool { return n.index != 0 }

// Kind is the grammar's name for the node, or a token's own text.
func (n Node) Kind() string {
	switch symbol := int(n.flat().symbol); {
	case n.index == 0:
		return ""
	case symbol < len(n.tree.grammar.kinds):
		return n.tree.grammar.kinds[symbol]
	}
	return "ERROR"
}

// Is reports whether the node is of any of the kinds.
func (n Node) Is(kinds ...string) bool { return slices.Contains(kinds, n.Kind()) }

// Role is the name of the field of its parent that the node fills.
func (n Node) Role() string { return n.tree.grammar.fields[n.flat().field] }

// Named is false for punctuation and keywords.
func (n Node) Named() bool { return n.flat().flags&flagNamed != 0 }

// Broken reports whether the node is or holds a syntax error.
func (n Node) Broken() bool { return n.flat().flags&flagBroken != 0 }

// From is the offset of the node's first byte.
func (n Node) From() int { return n.tree.offset + int(n.flat().from) }

// To is the offset after its last byte.
func (n Node) To() int { return n.tree.offset + int(n.flat().to) }

// Line is where the node starts, counted from 1.
func (n Node) Line() int { return n.tree.line + int(n.flat().line) }

// EndLine is the line that it ends on.
func (n Node) EndLine() int { return n.tree.line + int(n.flat().endLine) }

// Span is all its lines.
func (n Node) Span() facts.Span { return facts.Span{Start: n.Line(), End: n.EndLine()} }

// Text is its source.
func (n Node) Text() string { return n.tree.source[n.From():n.To()] }

// IsComment reports whether the node is a comment that may stand anywhere.
func (n Node) IsComment() bool {
	return n.flat().flags&flagExtra != 0 && strings.Contains(n.Kind(), "comment")
}

// Parent is no node for the root.
func (n Node) Parent() Node { return Node{n.tree, n.flat().parent} }

// Previous is the sibling before, which may be a token or a comment.
func (n Node) Previous() Node { return Node{n.tree, n.flat().previous} }

// Next is the sibling after, which may be a token or a comment.
func (n Node) Next() Node { return Node{n.tree, n.flat().next} }

// None is no node.
func (n Node) None() Node { return Node{n.tree, 0} }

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

// FirstToken is the first child of any sort; [Node.Next] gives the others.
func (n Node) FirstToken() Node {
	if n.flat().flags&flagParent == 0 {
		return n.None()
	}
	return Node{n.tree, n.index + 1}
}

// Children gives the named children, without comments.
func (n Node) Children() iter.Seq[Node] { return n.childrenWhere(func(Node) bool { return true }) }

// OfKind gives those of [Node.Children] that are of a kind.
func (n Node) OfKind(kind string) iter.Seq[Node] {
	return n.childrenWhere(func(c Node) bool { return c.Kind() == kind })
}

// InRole gives those of [Node.Children] that fill a field.
func (n Node) InRole(role string) iter.Seq[Node] {
	return n.childrenWhere(func(c Node) bool { return c.Role() == role })
}

func (n Node) childrenWhere(keep func(Node) bool) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.FirstToken(); c.Exists(); c = c.Next() {
			if c.Named() && !c.IsComment() && keep(c) && !yield(c) {
				return
			}
		}
	}
}

// List is [Node.Children], for a walk that needs their positions.
func (n Node) List() []Node { return slices.Collect(n.Children()) }

// Each visits each named child.
func (n Node) Each(visit func(Node)) {
	for c := range n.Children() {
		visit(c)
	}
}

// Map walks each named child, and lists their values.
func (n Node) Map(walk func(Node) facts.ExprID) []facts.ExprID { return n.MapExcept("", walk) }

// MapExcept is Map without the children of one kind.
func (n Node) MapExcept(kind string, walk func(Node) facts.ExprID) (values []facts.ExprID) {
	for c := range n.Children() {
		if c.Kind() != kind {
			values = append(values, walk(c))
		}
	}
	return values
}

// Walk walks each named child, and returns the value of the last.
func (n Node) Walk(walk func(Node) facts.ExprID) (last facts.ExprID) {
	for c := range n.Children() {
		last = walk(c)
	}
	return last
}

// Subtree gives n and the nodes inside it in source order, up to a limit.
func (n Node) Subtree(limit uint32) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		end := min(n.index+limit, uint32(len(n.tree.nodes)))
		for c := n; c.index < end && c.From() < n.To() && yield(c); {
			c.index++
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

// LastChild is the last named child that is not a comment.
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

// Has reports whether a child or token is of the kind.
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

// StartsLine reports whether only space comes before the node on its line.
func (n Node) StartsLine() bool {
	before := strings.TrimRight(n.tree.source[:n.From()], " \t")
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
