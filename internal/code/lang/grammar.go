package lang

// #include <stdlib.h>
// #include "arena.h"
// #include "flatten.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

const (
	maxDepth = 1000
	// parseTimeout stops only error recovery that has gone astray: the largest
	// source that is parsed takes about a second.
	parseTimeout = 20 * time.Second
)

var errTimeout = errors.New("parsing took too long")

// grammar is a tree-sitter grammar, loaded on first use.
type grammar struct {
	load func() *sitter.Language
	gaps func() []gap // may be nil
	// comment starts one that ends with its line. If it is set, code whose brackets do not pair up is left out.
	comment string
	// squeeze, which may be nil, gives shorter text of the same shape. That is parsed first.
	squeeze func(string) squeezed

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

func (g *grammar) prepare() {
	installArena()
	language := g.load()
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
func (g *grammar) parse(ctx context.Context, source string, part Extent, line int) (*tree, error) {
	text := source[part.From:part.To]
	const worthSqueezing = 200
	if g.squeeze != nil && len(text) > worthSqueezing {
		short := g.squeeze(text)
		t, err := g.parseText(ctx, short.text)
		if err != nil {
			return nil, err
		}
		if !t.root().broken() {
			short.restore(t.nodes)
			t.source, t.offset, t.line = source, part.From, line
			return t, nil
		}
	}
	t, err := g.parseText(ctx, text)
	if err == nil {
		t.source, t.offset, t.line = source, part.From, line
	}
	return t, err
}

func (g *grammar) parseText(ctx context.Context, text string) (*tree, error) {
	g.once.Do(g.prepare)
	cancelled := new(uintptr)
	defer context.AfterFunc(ctx, func() { atomic.StoreUintptr(cancelled, 1) })()
	flat := C.flat_parse(g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		maxDepth, C.uint64_t(parseTimeout.Microseconds()), (*C.size_t)(unsafe.Pointer(cancelled)))
	if flat.nodes == nil {
		return nil, cmp.Or(ctx.Err(), errTimeout)
	}
	defer C.free(unsafe.Pointer(flat.nodes))
	nodes := append([]flatNode(nil), unsafe.Slice((*flatNode)(unsafe.Pointer(flat.nodes)), flat.count)...)
	return &tree{grammar: g, nodes: nodes, cut: bool(flat.cut)}, nil
}
