package parse

import (
	"cmp"
	"context"

	"github.com/dossier/dossier/internal/code/facts"
)

// Reparser parses text that stands for a part of the source, such as a macro's
// arguments in brackets or code with its macros blanked out.
type Reparser struct {
	Ctx     context.Context
	Grammar *Grammar
	Failure error
}

// Reparse returns the root of text, whose bytes line up with the source from an
// offset on. A failure is kept for the end of the walk, and gives no node.
func (r *Reparser) Reparse(source, text string, offset, line int) Node {
	if r.Failure == nil {
		t, err := r.Grammar.parse(r.Ctx, text, facts.Extent{From: 0, To: len(text)}, line)
		if r.Failure = cmp.Or(r.Failure, err); err == nil {
			t.source, t.offset = source, offset
			return t.root()
		}
	}
	return Node{tree: &tree{grammar: r.Grammar, source: source, nodes: make([]flatNode, 1)}}
}
