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
	var lead Piece // where the present run of comments and decorators began
	for line := range strings.Lines(source[whole.From:whole.To]) {
		if lead.Line == 0 {
			lead = Piece{facts.Extent{From: at, To: whole.To}, number}
		}
		last := &pieces[len(pieces)-1]
		if text.HasAnyPrefix(line, prefixes...) && lead.From > last.From {
			last.To = lead.From
			pieces = append(pieces, lead)
		}
		if !text.HasAnyPrefix(line, "//", "/*", " *", "#", "@") {
			lead.Line = 0
		}
		at, number = at+len(line), number+1
	}
	return pieces
}

// WalkFile parses the builder's source and visits each top-level node. Where a
// syntax error runs over several definitions, which start with one of the
// prefixes, they are parsed again one by one.
func (g *Grammar) WalkFile(ctx context.Context, b *Builder, prefixes []string, visit func(Node)) error {
	t, err := g.ParseFile(ctx, b.Source)
	if err != nil {
		return err
	}
	b.Source = t.Source
	b.Facts.Partial = t.Cut || t.Root().Broken()
	for n := range t.Root().Children() {
		if n.Broken() || t.Root().Kind() == "ERROR" {
			start := firstOfLead(n)
			rest := Piece{facts.Extent{From: start.From(), To: len(b.Source)}, start.Line()}
			if swallows(b.Source, n, prefixes) || t.Root().Kind() == "ERROR" {
				return g.walkPieces(ctx, b, SplitAtDefinitions(b.Source, rest, prefixes), visit)
			}
		}
		visit(n)
	}
	return nil
}

// ParseFile parses a whole file. While that gives errors, it tries again with
// the grammar's gaps mended, and then without the code that seems to be at fault.
func (g *Grammar) ParseFile(ctx context.Context, source string) (*tree, error) {
	whole := facts.Extent{From: 0, To: len(source)}
	best, err := g.Parse(ctx, source, whole, 1)
	if err != nil {
		return nil, err
	}
	try := func(repair func(string) string, loses bool) {
		if err != nil || !best.Root().Broken() {
			return
		}
		var t *tree
		if mended := repair(best.Source); mended != best.Source {
			if t, err = g.Parse(ctx, mended, whole, 1); err == nil && t.damage() <= best.damage()-convert.Bit(loses) {
				best, t.Cut = t, t.Cut || best.Cut || loses
			}
		}
	}
	if g.Gaps != nil {
		try(func(source string) string { return mend(source, g.Gaps()) }, false)
	}
	if g.Comment != "" {
		try(func(source string) string { return blankUnbalanced(source, g.Comment) }, true)
	}
	return best, err
}

// damage is the number of nodes that are or hold errors.
func (t *tree) damage() int {
	count := 0
	for i := range t.Nodes {
		count += convert.Bit(t.Nodes[i].flags&flagBroken != 0)
	}
	return count
}

// swallows reports whether a broken node took in the start of another definition, or lost its own.
func swallows(source string, n Node, prefixes []string) bool {
	return n.Kind() == "ERROR" || len(SplitAtDefinitions(source, Piece{facts.Extent{From: n.From(), To: n.To()}, n.Line()}, prefixes)) > 1
}

// firstOfLead is the first of the comments right before n, or n.
func firstOfLead(n Node) Node {
	for n.Previous().IsComment() {
		n = n.Previous()
	}
	return n
}

func (g *Grammar) walkPieces(ctx context.Context, b *Builder, pieces []Piece, visit func(Node)) error {
	for _, p := range pieces {
		t, err := g.Parse(ctx, b.Source, p.Extent, p.Line)
		if err != nil {
			return err
		}
		for n := range t.Root().Children() {
			visit(n)
		}
	}
	return nil
}
