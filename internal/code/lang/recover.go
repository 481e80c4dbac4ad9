package lang

import (
	"context"
	"strings"
)

// piece is a run of whole lines.
type piece struct {
	Extent
	line int
}

// splitAtDefinitions cuts a piece before each line that starts with one of the
// prefixes, and before the comments and decorators above it. Parsed apart, a
// broken definition cannot swallow those that follow it.
func splitAtDefinitions(source string, whole piece, prefixes []string) []piece {
	pieces := []piece{whole}
	at, number := whole.From, whole.line
	var lead piece // where the present run of comments and decorators began
	for line := range strings.Lines(source[whole.From:whole.To]) {
		if lead.line == 0 {
			lead = piece{Extent{at, whole.To}, number}
		}
		last := &pieces[len(pieces)-1]
		if hasAnyPrefix(line, prefixes) && lead.From > last.From {
			last.To = lead.From
			pieces = append(pieces, lead)
		}
		if !hasAnyPrefix(line, []string{"//", "/*", " *", "#", "@"}) {
			lead.line = 0
		}
		at, number = at+len(line), number+1
	}
	return pieces
}

func hasAnyPrefix(s string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// walkFile parses the builder's source and visits each top-level node. Where a
// syntax error runs over several definitions, which start with one of the
// prefixes, they are parsed again one by one.
func (g *grammar) walkFile(ctx context.Context, b *builder, prefixes []string, visit func(node)) error {
	t, err := g.parseFile(ctx, b.source)
	if err != nil {
		return err
	}
	b.source = t.source
	b.facts.Partial = t.cut || t.root().broken()
	for n := range t.root().children() {
		if n.broken() || t.root().kind() == "ERROR" {
			start := firstOfLead(n)
			rest := piece{Extent{start.from(), len(b.source)}, start.line()}
			if swallows(b.source, n, prefixes) || t.root().kind() == "ERROR" {
				return g.walkPieces(ctx, b, splitAtDefinitions(b.source, rest, prefixes), visit)
			}
		}
		visit(n)
	}
	return nil
}

// parseFile parses a whole file. While that gives errors, it tries again with
// the grammar's gaps mended, and then without the code that seems to be at fault.
func (g *grammar) parseFile(ctx context.Context, source string) (*tree, error) {
	whole := Extent{0, len(source)}
	best, err := g.parse(ctx, source, whole, 1)
	if err != nil {
		return nil, err
	}
	try := func(repair func(string) string, loses bool) {
		if err != nil || !best.root().broken() {
			return
		}
		var t *tree
		if mended := repair(best.source); mended != best.source {
			if t, err = g.parse(ctx, mended, whole, 1); err == nil && t.damage() <= best.damage()-bit(loses) {
				best, t.cut = t, t.cut || best.cut || loses
			}
		}
	}
	if g.gaps != nil {
		try(func(source string) string { return mend(source, g.gaps()) }, false)
	}
	if g.comment != "" {
		try(func(source string) string { return blankUnbalanced(source, g.comment) }, true)
	}
	return best, err
}

// damage is the number of nodes that are or hold errors.
func (t *tree) damage() int {
	count := 0
	for i := range t.nodes {
		count += bit(t.nodes[i].flags&flagBroken != 0)
	}
	return count
}

// swallows reports whether a broken node took in the start of another definition, or lost its own.
func swallows(source string, n node, prefixes []string) bool {
	return n.kind() == "ERROR" || len(splitAtDefinitions(source, piece{Extent{n.from(), n.to()}, n.line()}, prefixes)) > 1
}

// firstOfLead is the first of the comments right before n, or n.
func firstOfLead(n node) node {
	for n.previous().isComment() {
		n = n.previous()
	}
	return n
}

func (g *grammar) walkPieces(ctx context.Context, b *builder, pieces []piece, visit func(node)) error {
	for _, p := range pieces {
		t, err := g.parse(ctx, b.source, p.Extent, p.line)
		if err != nil {
			return err
		}
		for n := range t.root().children() {
			visit(n)
		}
	}
	return nil
}
