package lang

import (
	"iter"
	"strings"
)

// tree is the syntax tree of a part of a file.
type tree struct {
	grammar      *grammar
	source       string
	nodes        []flatNode
	offset, line int // where the part starts
	cut          bool
}

func (t *tree) root() node { return node{t, 1} }

// node is a node of a tree, or no node. Every method works on no node, so that
// a walk needs no checks for what a syntax error left out.
type node struct {
	tree  *tree
	index uint32
}

func (n node) flat() *flatNode { return &n.tree.nodes[n.index] }
func (n node) exists() bool    { return n.index != 0 }

// kind is the grammar's name for the node, or a token's own text.
func (n node) kind() string {
	switch symbol := int(n.flat().symbol); {
	case n.index == 0:
		return ""
	case symbol < len(n.tree.grammar.kinds):
		return n.tree.grammar.kinds[symbol]
	}
	return "ERROR"
}

// role is the name of the field of its parent that the node fills.
func (n node) role() string { return n.tree.grammar.fields[n.flat().field] }

func (n node) named() bool  { return n.flat().flags&flagNamed != 0 }
func (n node) broken() bool { return n.flat().flags&flagBroken != 0 }
func (n node) from() int    { return n.tree.offset + int(n.flat().from) }
func (n node) to() int      { return n.tree.offset + int(n.flat().to) }
func (n node) line() int    { return n.tree.line + int(n.flat().line) }
func (n node) endLine() int { return n.tree.line + int(n.flat().endLine) }
func (n node) span() Span   { return Span{n.line(), n.endLine()} }
func (n node) text() string { return n.tree.source[n.from():n.to()] }

func (n node) isComment() bool {
	return n.flat().flags&flagExtra != 0 && strings.Contains(n.kind(), "comment")
}

func (n node) parent() node   { return node{n.tree, n.flat().parent} }
func (n node) previous() node { return node{n.tree, n.flat().previous} }
func (n node) next() node     { return node{n.tree, n.flat().next} }
func (n node) none() node     { return node{n.tree, 0} }

// after is the next sibling that is not a comment.
func (n node) after() node {
	for n = n.next(); n.isComment(); {
		n = n.next()
	}
	return n
}

// or is n, or other if n is no node.
func (n node) or(other node) node {
	if n.exists() {
		return n
	}
	return other
}

// firstToken is the first child of any sort; next gives the others.
func (n node) firstToken() node {
	if n.flat().flags&flagParent == 0 {
		return n.none()
	}
	return node{n.tree, n.index + 1}
}

// children gives the named children, without comments.
func (n node) children() iter.Seq[node] {
	return func(yield func(node) bool) {
		for c := n.firstToken(); c.exists(); c = c.next() {
			if c.named() && !c.isComment() && !yield(c) {
				return
			}
		}
	}
}

// child is the named child at the position, counted from 0.
func (n node) child(position int) node {
	for c := range n.children() {
		if position == 0 {
			return c
		}
		position--
	}
	return n.none()
}

func (n node) lastChild() node {
	last := n.none()
	for c := range n.children() {
		last = c
	}
	return last
}

// lastToken is the last child of any sort.
func (n node) lastToken() node {
	last := n.firstToken()
	for last.next().exists() {
		last = last.next()
	}
	return last
}

// field is the first child with the role.
func (n node) field(role string) node {
	c := n.firstToken()
	for c.exists() && c.role() != role {
		c = c.next()
	}
	return c
}

// find is the first child or token of the kind.
func (n node) find(kind string) node {
	c := n.firstToken()
	for c.exists() && c.kind() != kind {
		c = c.next()
	}
	return c
}

func (n node) has(kind string) bool { return n.find(kind).exists() }

// commentAbove is the run of comments that ends on the line above the node.
func (n node) commentAbove() Span {
	var doc Span
	top := n.line()
	for c := n.previous(); c.isComment() && c.endLine() >= top-1 && c.startsLine(); c = c.previous() {
		top = c.line()
		doc = Span{top, max(doc.End, c.endLine())}
	}
	return doc
}

func (n node) startsLine() bool {
	before := strings.TrimRight(n.tree.source[:n.from()], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// outline describes the definition that n is, which name names. Its signature
// runs from n's start to body, or to n's end if body is no node.
func (n node) outline(kind Kind, name, body node) Definition {
	d := Definition{
		Name: name.text(), Kind: kind, Line: name.or(n).line(), Span: n.span(), Doc: n.commentAbove(),
		Signature: Extent{n.from(), n.to()},
	}
	if body.exists() {
		d.Signature.To = body.from()
	}
	return d
}
