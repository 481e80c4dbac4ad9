package lang

import (
	"cmp"
	"context"
)

// reparser parses text that stands for a part of the source, such as a macro's
// arguments in brackets or code with its macros blanked out.
type reparser struct {
	ctx     context.Context
	grammar *grammar
	failure error
}

// reparse returns the root of text, whose bytes line up with the source from an
// offset on. A failure is kept for the end of the walk, and gives no node.
func (r *reparser) reparse(source, text string, offset, line int) node {
	if r.failure == nil {
		t, err := r.grammar.parse(r.ctx, text, Extent{0, len(text)}, line)
		if r.failure = cmp.Or(r.failure, err); err == nil {
			t.source, t.offset = source, offset
			return t.root()
		}
	}
	return node{tree: &tree{grammar: r.grammar, source: source, nodes: make([]flatNode, 1)}}
}
