package parse

import (
	"context"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

// Piece is a run of whole lines.
type Piece struct {
	facts.Extent
	Line int
}

// SplitAtDefinitions cuts a piece before each line that starts with one of the
// prefixes, and before the comments and decorators above it. Parsed apart, a
// broken definition cannot swallow those that follow it.
func SplitAtDefinitions(source string, whole Piece, prefixes []string) []Piece {
	pieces := []Piece{whole}
	at, number := whole.From, whole.Line
	var preamble Piece // where the present run of comments and decorators began
	for line := range strings.Lines(source[whole.From:whole.To]) {
		if preamble.Line == 0 {
			preamble = Piece{facts.Extent{From: at, To: whole.To}, number}
		}
		last := &pieces[len(pieces)-1]
		if text.HasAnyPrefix(line, prefixes...) && preamble.From > last.From {
			last.To = preamble.From
			pieces = append(pieces, preamble)
		}
		if !text.HasAnyPrefix(line, "//", "/*", " *", "#", "@") {
			preamble.Line = 0
		}
		at, number = at+len(line), number+1
	}
	return pieces
}

// WalkFile parses the builder's source and visits each top-level node. Where a
// syntax error runs over several definitions, which start with one of the
// prefixes, they are parsed again one by one.
func (g *Grammar) WalkFile(ctx context.Context, b *Builder, prefixes []string, visit func(Node)) error {
	root, err := g.ParseFile(ctx, b)
	if err != nil {
		return err
	}
	for n := range root.Children() {
		if root.Kind() == "ERROR" || n.Broken() && swallows(b.Source, n, prefixes) {
			start := n
			for start.Previous().IsComment() {
				start = start.Previous()
			}
			rest := Piece{facts.Extent{From: start.From(), To: len(b.Source)}, start.Line()}
			return g.walkPieces(ctx, b, SplitAtDefinitions(b.Source, rest, prefixes), visit)
		}
		visit(n)
	}
	return nil
}

// ParseFile parses the builder's source and returns the root. While that gives errors, it tries
// again with the grammar's gaps filled, and then without the code that seems to be at fault.
func (g *Grammar) ParseFile(ctx context.Context, b *Builder) (Node, error) {
	whole := facts.Extent{From: 0, To: len(b.Source)}
	if b.Unmended = b.Source; g.Gaps != nil {
		b.Source = fillGaps(b.Source, g.Gaps(), true)
	}
	best, err := g.parse(ctx, b.Source, whole, 1)
	if err != nil {
		return Node{}, err
	}
	try := func(repair func(string) string, loses bool) {
		if err != nil || !best.root().Broken() {
			return
		}
		var t *tree
		if repaired := repair(best.source); repaired != best.source {
			if t, err = g.parse(ctx, repaired, whole, 1); err == nil && t.errorCount() <= best.errorCount()-convert.Bit(loses) {
				best, t.cut = t, t.cut || best.cut || loses
			}
		}
	}
	if g.Gaps != nil {
		try(func(source string) string { return fillGaps(source, g.Gaps(), false) }, false)
	}
	if g.Comment != "" {
		try(func(source string) string { return blankUnbalanced(source, g.Comment) }, true)
	}
	b.Source, b.Facts.Partial = best.source, best.cut || best.root().Broken()
	return best.root(), err
}

// errorCount is the number of nodes that are or hold errors.
func (t *tree) errorCount() int {
	count := 0
	for i := range t.nodes {
		count += convert.Bit(t.nodes[i].flags&flagBroken != 0)
	}
	return count
}

// swallows reports whether a broken node took in the start of another definition, or lost its own.
func swallows(source string, n Node, prefixes []string) bool {
	return n.Kind() == "ERROR" || len(SplitAtDefinitions(source, Piece{facts.Extent{From: n.From(), To: n.To()}, n.Line()}, prefixes)) > 1
}

func (g *Grammar) walkPieces(ctx context.Context, b *Builder, pieces []Piece, visit func(Node)) error {
	for _, p := range pieces {
		t, err := g.parse(ctx, b.Source, p.Extent, p.Line)
		if err != nil {
			return err
		}
		t.root().Each(visit)
	}
	return nil
}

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
		if r.Failure = err; err == nil {
			t.source, t.offset = source, offset
			return t.root()
		}
	}
	return Node{tree: &tree{grammar: r.Grammar, source: source, nodes: make([]flatNode, 1)}}
}
