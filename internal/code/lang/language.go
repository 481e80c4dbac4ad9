package lang

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
)

// Version changes whenever the same facts would give other bytes, or code that
// all languages share would give other facts. It is part of the cache's key.
const Version = 5

// maxSource bounds what is parsed: a syntax tree takes up to 100 times its source.
const maxSource = 2 << 20

// Language is a grammar and the way from it to facts.
type Language struct {
	Name   string // differs for each grammar
	Fence  string // the name of a Markdown code fence
	Family string // shared by the languages whose files can use each other's definitions
	// HasTemplate is set where only the lines of Facts.Scripts are parsed.
	HasTemplate bool

	extensions []string // in lower case, with the dot
	version    int      // changes whenever the same source would give other facts
	walk       func(ctx context.Context, b *builder) error
}

var byExtension = map[string]*Language{}

// register is called by each language's file, from its init function.
func register(l *Language) {
	for _, extension := range l.extensions {
		byExtension[extension] = l
	}
}

// Detect returns the language of the file at path, or nil if it is not parsed.
func Detect(file string) *Language {
	if strings.HasSuffix(file, ".blade.php") {
		return nil // a template, whose code is not in PHP's tags
	}
	return byExtension[strings.ToLower(path.Ext(file))]
}

// Key names the language and the version of its extractor, for the cache.
func (l *Language) Key() string { return l.Name + "." + strconv.Itoa(l.version) }

// Extract returns the facts of decoded source. It is safe for concurrent use.
// Source that is too large, too deeply nested or wrong gives Partial facts,
// always the same ones; a cancelled or endless parse gives an error.
func (l *Language) Extract(ctx context.Context, source string) (facts *Facts, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(source) > maxSource {
		return &Facts{Partial: true, Exprs: make([]Expr, 1)}, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			facts, err = nil, fmt.Errorf("the %s extractor failed: %v; please report this", l.Name, cause)
		}
	}()
	b := newBuilder(source)
	if err := l.walk(ctx, b); err != nil {
		return nil, err
	}
	return b.finish(), nil
}
