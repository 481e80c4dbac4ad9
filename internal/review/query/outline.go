package query

import (
	"context"
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/project"
)

// Outline is one file's structure.
type Outline struct {
	Schema      int            `json:"schema"`
	Path        string         `json:"path"`
	Language    string         `json:"language"`
	Partial     bool           `json:"partial"` // a syntax error or a limit hid part of the file
	Imports     []Import       `json:"imports"`
	Definitions []OutlineEntry `json:"definitions"` // in source order
}

// Import is one name or module that a file takes from another.
type Import struct {
	Module string `json:"module"`
	Name   string `json:"name"`  // empty for the module itself
	Alias  string `json:"alias"` // the name that it has here, where that differs
	Line   int    `json:"line"`
}

// OutlineEntry is one definition.
type OutlineEntry struct {
	Symbol    string `json:"symbol"`
	Kind      string `json:"kind"`
	Depth     int    `json:"depth"` // the number of definitions around it
	Line      int    `json:"line"`  // of its name
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"` // as written, with its comment marks
}

// OutlineOf gives a file's imports, signatures, doc comments, members and variables.
func OutlineOf(ctx context.Context, c *project.Checkout, name string) (*Outline, error) {
	p, err := c.Load(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	path, content, err := p.LocateText(name)
	if err != nil {
		return nil, err
	}
	language := lang.DetectIn(path, content)
	switch {
	case language == nil:
		return nil, fmt.Errorf("%q is in no language that Dossier parses; \"dossier context\" reads it as text", name)
	case len(content) > index.MaxFileSize:
		return nil, fmt.Errorf("%q is %s, too large to parse; name a smaller file", name, index.TooLarge)
	}
	// One parse is quicker than a cold index.
	parsed, err := language.ExtractFile(ctx, path, content)
	if err != nil {
		return nil, fmt.Errorf("parse %s: %w", path, err)
	}
	source := excerpt.NewReader(p.Files).File(path)
	return &Outline{
		Schema: project.Schema, Path: path, Language: language.Name, Partial: parsed.Partial,
		Imports: convert.All(parsed.Imports, func(i facts.Import) Import {
			return Import{secrets.Mask(path, i.Module), i.Name, i.Alias, i.Span.Start}
		}),
		Definitions: convert.All(parsed.Outlined(), func(i int) OutlineEntry { return newOutlineEntry(source, parsed, i) }),
	}, nil
}

func newOutlineEntry(source *excerpt.File, parsed *facts.File, i int) OutlineEntry {
	def := &parsed.Definitions[i]
	doc := convert.All(source.Lines(def.Doc), strings.TrimSpace)
	entry := OutlineEntry{
		Symbol: def.Qualified(), Kind: def.Kind.String(), Line: def.Line, StartLine: def.Span.Start, EndLine: def.Span.End,
		Signature: source.Signature(def), Doc: strings.Join(doc, "\n"),
	}
	for outer := def.Parent; outer >= 0; outer = parsed.Definitions[outer].Parent {
		entry.Depth++
	}
	return entry
}
