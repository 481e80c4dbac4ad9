package parse

// #include <stdlib.h>
// #include "arena.h"
// #include "flatten.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/dossier/dossier/internal/code/facts"
)

const (
	// MaxDepth bounds the nesting of a tree, and with it the recursion of a walk.
	MaxDepth = 1000
	// parseTimeout stops only error recovery that has gone astray: the largest
	// source that is parsed takes about a second.
	parseTimeout = 20 * time.Second
)

var errTimeout = errors.New("parsing took too long")

// Grammar is a tree-sitter grammar, loaded on first use.
type Grammar struct {
	Load func() *sitter.Language
	Gaps func() []Gap // may be nil
	// Comment starts one that ends with its line. If it is set, code whose brackets do not pair up is left out.
	Comment string
	// Stopper is put after text that leaves a bracket open, where the grammar's recovery would never end. It needs Comment.
	Stopper string
	// Minify, which may be nil, gives shorter text of the same shape. That is parsed first.
	Minify func(string) Minified

	once          sync.Once
	language      unsafe.Pointer
	kinds, fields []string
}

// flatNode mirrors flat_node in flatten.h.
type flatNode struct {
	from, to, line, endLine uint32
	parent, previous, next  uint32
	symbol                  uint16
	field, flags            uint8
}

const (
	flagNamed  = C.FLAT_NAMED
	flagExtra  = C.FLAT_EXTRA
	flagBroken = C.FLAT_BROKEN
	flagParent = C.FLAT_PARENT
)

var installArena = sync.OnceFunc(func() { C.arena_install() })

func (g *Grammar) prepare() {
	installArena()
	language := g.Load()
	// The binding's Language is a struct of one unexported pointer.
	g.language = *(*unsafe.Pointer)(unsafe.Pointer(language))
	for symbol := range language.SymbolCount() {
		g.kinds = append(g.kinds, language.SymbolName(sitter.Symbol(symbol)))
	}
	g.fields = make([]string, 256)
	for field := range g.fields {
		g.fields[field] = C.GoString(C.flat_field_name(g.language, C.uint16_t(field)))
	}
}

// parse returns the tree of a part of source that starts on the given line.
func (g *Grammar) parse(ctx context.Context, source string, part facts.Extent, line int) (*tree, error) {
	text := source[part.From:part.To]
	const worthMinifying = 200
	if g.Minify != nil && len(text) > worthMinifying {
		short := g.Minify(text)
		t, err := g.parseText(ctx, short.Text)
		if err != nil {
			return nil, err
		}
		if !t.root().Broken() {
			short.restore(t.nodes)
			t.source, t.offset, t.line = source, part.From, line
			return t, nil
		}
	}
	stopper := ""
	if g.Stopper != "" && unpaired(codeLines(text, g.Comment)) != [2]int{} {
		stopper = g.Stopper
	}
	t, err := g.parseText(ctx, text+stopper)
	if err == nil {
		if stopper != "" {
			t.clampTo(text)
		}
		t.source, t.offset, t.line = source, part.From, line
	}
	return t, err
}

// clampTo ends every node within the text, after which more was parsed.
func (t *tree) clampTo(text string) {
	end, lastLine := uint32(len(text)), uint32(strings.Count(strings.TrimSuffix(text, "\n"), "\n"))
	for i := range t.nodes {
		n := &t.nodes[i]
		n.from, n.to, n.line, n.endLine = min(n.from, end), min(n.to, end), min(n.line, lastLine), min(n.endLine, lastLine)
	}
}

func (g *Grammar) parseText(ctx context.Context, text string) (*tree, error) {
	g.once.Do(g.prepare)
	cancelled := new(uintptr)
	defer context.AfterFunc(ctx, func() { atomic.StoreUintptr(cancelled, 1) })()
	flat := C.flat_parse(g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		MaxDepth, C.uint64_t(parseTimeout.Microseconds()), (*C.size_t)(unsafe.Pointer(cancelled)))
	if flat.nodes == nil {
		return nil, cmp.Or(ctx.Err(), errTimeout)
	}
	defer C.free(unsafe.Pointer(flat.nodes))
	nodes := append([]flatNode(nil), unsafe.Slice((*flatNode)(unsafe.Pointer(flat.nodes)), flat.count)...)
	return &tree{grammar: g, nodes: nodes, cut: bool(flat.cut)}, nil
}

// Minified is source without what only costs the parser time. Each line keeps its number, and a piece of its text.
type Minified struct {
	Text   string
	Shifts []uint32 // how much further on each line's text lies in the source
}

// restore moves nodes to their places in the source.
func (s Minified) restore(nodes []flatNode) {
	for i := 1; i < len(nodes); i++ {
		n := &nodes[i]
		n.from, n.to = n.from+s.Shifts[n.line], n.to+s.Shifts[n.endLine]
	}
}
