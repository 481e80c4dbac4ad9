package review

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/project"
)

const (
	mostAsks        = 8   // of one reply
	longestAsk      = 300 // bytes
	mostDefinitions = 3
	mostUses        = 16
	mostHits        = 5
	// A use is shown with its function if that has at most shortFunction lines, and otherwise with aroundUse on either side.
	shortFunction, aroundUse = 40, 8
)

// Asked is one thing that a model asked to see, and what it was given. It has a Symbol, a Path or a Search.
type Asked struct {
	Symbol string `json:"symbol,omitempty"`
	Path   string `json:"path,omitempty"`
	From   int    `json:"from,omitempty"`
	To     int    `json:"to,omitempty"`
	Search string `json:"search,omitempty"`

	Shown  []Lines `json:"shown"`
	Tokens int     `json:"tokens"`         // of the answer
	Note   string  `json:"note,omitempty"` // why the answer is empty or cut
}

// Lines is a range of a file.
type Lines struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
}

// String is the ask in a few words.
func (a Asked) String() string {
	switch {
	case a.Symbol != "":
		return "symbol " + a.Symbol
	case a.Search != "":
		return "search " + a.Search
	case a.To > 0:
		return fmt.Sprintf("%s:%d-%d", a.Path, max(a.From, 1), a.To)
	}
	return a.Path
}

// asksIn reads a reply's list. An entry that has several things asks for each.
func asksIn(list gjson.Result) (asks []Asked) {
	for _, entry := range list.Array() {
		field := func(name string) string {
			return text.OneLine(secrets.Mask("", text.Squeeze(text.Clip(entry.Get(name).Str, longestAsk))))
		}
		lines := Asked{Path: field("path"), From: int(entry.Get("from").Int()), To: int(entry.Get("to").Int())}
		for _, ask := range []Asked{{Symbol: field("symbol")}, lines, {Search: field("search")}} {
			if ask.Shown = []Lines{}; ask.Symbol+ask.Path+ask.Search != "" {
				asks = append(asks, ask)
			}
		}
	}
	asks = convert.UniqueBy(asks, Asked.String)
	return asks[:min(len(asks), 4*mostAsks)]
}

// A passage is lines that answer an ask.
type passage struct {
	path string
	span facts.Span
	what string
}

// find gives the passages for an ask, the best first, or says why there are none. All come from the snapshot
// that is reviewed, which holds no ignored file and nothing from outside the repository.
func (d *desk) find(ctx context.Context, ask Asked) (found []passage, whyNone string, err error) {
	switch {
	case ask.Symbol != "":
		return d.symbol(strings.Trim(strings.TrimSuffix(strings.Trim(ask.Symbol, "`"), "()"), "`")), "no indexed file has that name", nil
	case ask.Search != "":
		hits, err := search.Open(d.view, d.job.Git).Search(ctx, search.Query{Text: ask.Search, Limit: mostHits})
		return convert.All(hits, func(hit search.Hit) passage { return passage{hit.Path, hit.Span, hit.Symbol} }), "nothing matches", err
	}
	name, span := ask.Path, facts.Span{Start: ask.From, End: ask.To}
	if cut, lines, err := project.CutLines(name); err == nil && lines.Len() > 0 && ask.To == 0 {
		name, span = cut, lines
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if entry, exists := d.job.Files.Lookup(name); !exists || !entry.Mode.IsFile() {
		return nil, "the project has no such file", nil
	}
	if settings, err := d.job.Config(); err != nil || settings.Excludes(name) {
		return nil, "the file is " + string(index.Excluded), err
	}
	file := d.source.File(name)
	if span = file.Clamp(facts.Span{Start: max(span.Start, 1), End: cmp.Or(span.End, file.All().End)}); file.Err != nil || span.Len() <= 0 {
		return nil, fmt.Sprintf("the file has %s of text", text.Count(file.All().End, "line")), nil
	}
	return []passage{{path: name, span: span}}, "", nil
}

// symbol gives a name's definitions, and then its uses. Of many that have the name, those in the dossier's files are likelier to be meant.
func (d *desk) symbol(name string) (found []passage) {
	g := graph.New(d.view)
	symbols := slices.Clone(g.Lookup(name))
	slices.SortStableFunc(symbols, func(a, b resolve.Symbol) int { return d.nearness(b.Path) - d.nearness(a.Path) })
	var uses []passage
	for i, symbol := range symbols[:min(len(symbols), mostDefinitions)] {
		def := g.Definition(symbol)
		what := def.Qualified()
		if len(symbols) > 1 {
			what += fmt.Sprintf(", definition %d of %d with that name", i+1, len(symbols))
		}
		found = append(found, passage{symbol.Path, chunk.WithDoc(def), what})
		for _, reference := range g.References(symbol) {
			verb := "uses "
			if reference.Certainty != resolve.Resolved {
				verb = "possibly uses "
			}
			if reference.Kind != graph.KindImport {
				uses = append(uses, d.around(reference.Path, reference.Line, verb+def.Qualified()))
			}
		}
	}
	if names := slices.Collect(text.Identifiers(name)); uses == nil && names != nil {
		uses = d.mentions(names[len(names)-1])
	}
	uses = convert.UniqueBy(uses, func(p passage) passage { return passage{path: p.path, span: p.span} })
	return append(found, uses...)
}

// mentions finds a name that nothing is known to refer to: a key, a column, a library's function.
func (d *desk) mentions(name string) (found []passage) {
	files := slices.Clone(d.view.Mentioning(name))
	rank := func(f *index.File) int {
		return d.nearness(f.Path) + 3*convert.Bit(f.Language != nil && !classify.Test(f.Path))
	}
	slices.SortStableFunc(files, func(a, b *index.File) int { return rank(b) - rank(a) })
	for _, file := range files[:min(len(files), mostUses)] {
		source := d.source.File(file.Path)
		for i, line := range source.Lines(source.All()) {
			if text.HasIdentifier(line, name) {
				found = append(found, d.around(file.Path, i+1, "has the word "+name))
			}
		}
	}
	return found
}

// nearness is 2 for a changed file, and 1 for another that the dossier quotes.
func (d *desk) nearness(path string) int {
	return 2*convert.Bit(d.changed[path]) + convert.Bit(d.quoted[path] && !d.changed[path])
}

func (d *desk) around(path string, line int, what string) passage {
	span := d.source.File(path).Clamp(facts.Span{Start: max(line-aroundUse, 1), End: line + aroundUse})
	if file := d.view.Facts(path); file != nil && file.DefinitionAt(line) >= 0 {
		def := &file.Definitions[file.DefinitionAt(line)]
		what = def.Qualified() + " " + what
		if span = (facts.Span{Start: max(span.Start, def.Span.Start), End: min(span.End, def.Span.End)}); def.Span.Len() <= shortFunction {
			span = def.Span
		}
	}
	return passage{path, span, what}
}
