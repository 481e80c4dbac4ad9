package graph

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Kind is how a reference reaches a definition.
type Kind string

// The kinds of reference.
const (
	KindCall     Kind = "call"
	KindUse      Kind = "use"
	KindImport   Kind = "import"
	KindDispatch Kind = "dispatch" // through an interface or a base that the definition implements
)

// Reference is one place that refers to a definition.
type Reference struct {
	Path      string
	Line      int
	Index     int // into the file's references, or -1 in text that is not parsed
	Kind      Kind
	Certainty resolve.Certainty
}

// References lists all that refers to s: resolved before possible, production
// code before tests, and then the likelier first.
func (g *Graph) References(s resolve.Symbol) []Reference {
	references, _ := g.ReferencesAmong(s, math.MaxInt)
	return references
}

// ReferencesAmong is References in the likeliest of the files that hold each name, and says whether those were all.
func (g *Graph) ReferencesAmong(s resolve.Symbol, mostFiles int) (references []Reference, all bool) {
	d, ok := g.resolver.Files.Def(s)
	if !ok || d.Get().Kind == facts.TestCase {
		return nil, true
	}
	q := search{Resolver: g.resolver, target: d, mostFiles: mostFiles, seen: map[site]bool{}, queued: map[string]bool{}}
	q.run()
	q.inText(g.view)
	slices.SortFunc(q.found, func(x, y hit) int {
		return cmp.Or(
			cmp.Compare(y.Certainty, x.Certainty), convert.Bit(x.test)-convert.Bit(y.test), cmp.Compare(y.likelihood, x.likelihood),
			convert.Bit(x.Kind == KindDispatch)-convert.Bit(y.Kind == KindDispatch),
			cmp.Compare(x.Path, y.Path), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Index, y.Index),
		)
	})
	return convert.All(q.found, func(h hit) Reference { return h.Reference }), !q.cut
}

// search finds the references to one definition, under each name that it goes by.
type search struct {
	*resolve.Resolver
	target resolve.Def
	queue  []resolve.SearchTerm
	queued map[string]bool
	seen   map[site]bool
	found  []hit

	mostFiles int
	cut       bool
}

type site struct {
	file  *resolve.File
	index int
}

type hit struct {
	Reference
	test       bool
	likelihood int
}

func (q *search) follow(term resolve.SearchTerm) {
	if key := term.Name + " " + term.Word; !q.queued[key] {
		q.queued[key] = true
		q.queue = append(q.queue, term)
	}
}

func (q *search) run() {
	name := q.target.Get().Name
	if q.target.Get().Kind != facts.Constructor || name != q.target.Get().Owner {
		q.follow(resolve.SearchTerm{Name: name, Word: name, Of: q.target})
	}
	for _, other := range q.target.File.Layout.OtherNames(q.target) {
		q.follow(other)
	}
	if q.target.Get().Kind == facts.Constructor {
		q.Hierarchy.AnyTypeWith(q.target, func(class resolve.Def) bool {
			if q.Hierarchy.Inherits(class, q.target) {
				q.follow(resolve.SearchTerm{Name: class.Get().Name, Word: class.Get().Name, Of: class})
			}
			return false
		})
	}
	for i := 0; i < len(q.queue); i++ {
		term := q.queue[i]
		q.scan(term.Of.File, term)
		for f := range q.Files.ReadAll(q.filesFor(term)) {
			if f != term.Of.File {
				q.scan(f, term)
			}
		}
	}
}

// filesFor lists the files to search for a term. If there are too many, tests get a third of the places.
func (q *search) filesFor(term resolve.SearchTerm) []resolve.Entry {
	entries := convert.Filter(q.Files.MayRefer(term.Word, term.Of), func(entry resolve.Entry) bool { return strings.HasSuffix(entry.Path, term.Suffix) })
	if len(entries) <= q.mostFiles || q.mostFiles >= resolve.MostRead {
		q.cut = q.cut || len(entries) > q.mostFiles
		return q.Files.Bounded(term.Word, entries)
	}
	q.cut = true
	home := term.Of.File.Path
	known := cmp.Or(term.Of.Get().Owner, classify.Stem(home))
	promise := func(file string) int {
		return q.Files.Nearness(file) + 4*convert.Bit(q.Source.Mentions(file, known)) + 8*convert.Bit(classify.Subject(file) == classify.Subject(home)) -
			8*convert.Bit(classify.Example(file))
	}
	isTest := func(entry resolve.Entry) bool { return classify.Test(entry.Path) }
	tests, product := convert.Filter(entries, isTest), slices.DeleteFunc(entries, isTest)
	tests = resolve.Best(tests, max(q.mostFiles/3, q.mostFiles-len(product)), promise)
	return append(resolve.Best(product, q.mostFiles-len(tests), promise), tests...)
}

// scan considers a file's references that have the term's name, or another that the file gives it.
func (q *search) scan(f *resolve.File, term resolve.SearchTerm) {
	names, imports := []string{term.Name}, slices.Clip(f.ReferencesNamed(term.Name))
	for i := 0; term.Name == resolve.DefaultExport && i < len(f.References); i++ {
		if r := &f.References[i]; r.Use == facts.Imported && importsWhole(f, r) {
			imports = append(imports, i)
		}
	}
	for _, i := range imports {
		r := &f.References[i]
		if r.Use != facts.Imported || !slices.Contains(q.Eval.Named(f.At(r.Target)).Defs(), term.Of) {
			continue
		}
		names = append(names, r.Name)
		for _, imp := range f.Imports {
			if imp.Alias != "" && imp.Name == r.Name && imp.Span.Contains(r.Line) {
				if names = append(names, imp.Alias); !f.ExplicitExports {
					q.follow(resolve.SearchTerm{Name: imp.Alias, Word: imp.Alias, Of: term.Of})
				}
			}
		}
	}
	for _, name := range names {
		for _, i := range f.ReferencesNamed(name) {
			if !q.seen[site{f, i}] {
				q.seen[site{f, i}] = true
				q.consider(f, i)
			}
		}
	}
	for _, export := range q.Files.ExportsFor(f, term.Of, names) {
		q.followExport(f, export.Name, export.Value, names, term.Of)
	}
}

// importsWhole reports whether an import takes a module or its default export, under a name of its own choice.
func importsWhole(f *resolve.File, r *facts.Reference) bool {
	e := &f.Exprs[r.Target]
	return e.Op == facts.OpModule || e.Name == resolve.DefaultExport
}

// followExport looks for the definition under the name by which a file exports it.
func (q *search) followExport(f *resolve.File, name string, id facts.ExprID, names []string, of resolve.Def) {
	e := &f.Exprs[id]
	if e.Op == facts.OpRecord && (name == facts.WholeModule || name == resolve.DefaultExport) {
		for _, entry := range e.List {
			if key := f.Exprs[entry].Name; key != "" && key != resolve.DefaultExport {
				q.followExport(f, key, f.Exprs[entry].A, names, of)
			}
		}
	}
	if e.Op != facts.OpDef && !slices.Contains(names, e.Name) || !slices.Contains(q.Eval.Named(f.At(id)).Defs(), of) {
		return
	}
	if name != resolve.DefaultExport && name != facts.WholeModule {
		q.follow(resolve.SearchTerm{Name: name, Word: name, Of: of})
		return
	}
	for _, word := range f.Layout.ImportWords(f) {
		q.follow(resolve.SearchTerm{Name: resolve.DefaultExport, Word: word, Of: of})
	}
}

func kindOf(r *facts.Reference) Kind {
	switch r.Use {
	case facts.Call:
		return KindCall
	case facts.Imported:
		return KindImport
	}
	return KindUse
}

// consider adds a reference to what was found, unless it is ruled out.
func (q *search) consider(f *resolve.File, index int) {
	r := &f.References[index]
	m := q.Resolve(f, r)
	h := hit{Reference: Reference{f.Path, r.Line, index, kindOf(r), resolve.Possible}}
	definition := q.target.Get()
	if slices.Contains(m.Targets, q.target) {
		if f == q.target.File && r.Line == definition.Line && definition.Is(facts.Assigned) {
			return
		}
		if !m.Ambiguous || q.target.IsType() {
			h.Certainty = resolve.Resolved
		}
	} else if r.Name != definition.Name {
		return
	} else if certainty := q.dispatch(f, r, m); certainty != "" {
		h.Kind, h.Certainty = KindDispatch, certainty
	} else if !m.Open || !q.couldName(f, r) {
		return
	}
	if h.test = classify.Test(f.Path) || f.InTest(r.Line); h.Certainty == resolve.Possible {
		h.likelihood = q.likelihood(f, r, m)
	}
	q.found = append(q.found, h)
}

// couldName reports whether a reference that leads nowhere known has a form that fits the target.
func (q *search) couldName(f *resolve.File, r *facts.Reference) bool {
	definition, e := q.target.Get(), &f.Exprs[r.Target]
	own, overloading := f.Layout.(resolve.Overloading)
	switch {
	case definition.Kind == facts.Constructor || resolve.IsLocal(q.target):
		return false
	case overloading:
		return own.CouldName(f, r, q.target)
	case f.Structural && q.Calls.Misfit(f, r, q.target) != "",
		f.Structural && !q.Eval.Named(f.At(r.Target)).Has(resolve.UnknownKind) && !q.target.File.Partial && r.Use != facts.Call,
		e.Op == facts.OpMember && !selectionFits(e.N, q.target):
		return false
	case e.Op != facts.OpMember:
		return !q.target.IsMember() || f.ImplicitThis
	case q.target.IsMember() || definition.Owner != "":
		return true
	case definition.Parent >= 0 && q.target.File.Definitions[definition.Parent].Kind.Callable():
		return definition.Exported // an inner function is a member only if it is handed out
	}
	// Only a module has the top-level definitions as members.
	switch owner := &f.Exprs[e.A]; {
	case owner.Op == facts.OpModule:
		return true
	case f.Typed && !f.KeysAreMembers:
		return false
	}
	return resolve.IsDistinctive(definition.Name) && q.Calls.Misfit(f, r, q.target) == ""
}

// likelihood ranks a possible reference.
func (q *search) likelihood(f *resolve.File, r *facts.Reference, m resolve.Resolution) int {
	definition, home := q.target.Get(), q.target.File
	score := 0
	add := func(points int, holds bool) {
		if holds {
			score += points
		}
	}
	owner := strings.ToLower(definition.Owner)
	receiver := strings.ToLower(strings.Trim(f.Exprs[f.Exprs[r.Target].A].Name, "_#"))
	add(8, m.Ambiguous)
	add(4, q.Calls.Misfit(f, r, q.target) == "" && (r.Use == facts.Call) == definition.Kind.Callable())
	add(3, owner != "" && receiver != "" && (strings.Contains(owner, receiver) || strings.Contains(receiver, owner)))
	add(2, f == home || owner != "" && len(f.ReferencesNamed(definition.Owner)) > 0)
	add(2, !q.Eval.Named(f.At(r.Target)).Has(resolve.ExternalKind))
	add(1, path.Dir(f.Path) == path.Dir(home.Path))
	return score
}

// selectionFits reports whether the syntax of a member's use, as its N gives it, allows a definition.
func selectionFits(how int32, d resolve.Def) bool {
	switch definition := d.Get(); how {
	case facts.ReadsField:
		return !definition.Kind.Callable() || definition.Is(facts.Property)
	case facts.CallsMethod:
		return definition.Kind != facts.Field && (!d.File.ExplicitSelf || !definition.Is(facts.Static))
	}
	return true
}

// A name that is in more unparsed files than this is not distinctive after all.
const (
	maxTextFiles    = 50
	maxLinesPerFile = 20
)

// inText finds the target's name in templates, queries, schemas and configuration.
func (q *search) inText(view *index.View) {
	d := q.target.Get()
	if resolve.IsLocal(q.target) || d.Kind == facts.Constructor || !resolve.IsDistinctive(d.Name) {
		return
	}
	unread := slices.DeleteFunc(slices.Clone(q.Files.Mentioning(d.Name)), func(entry resolve.Entry) bool {
		return entry.Language != nil && (!entry.Language.HasTemplate && !entry.Language.NamesOthers || entry.In(q.target.File.Family)) ||
			view.File(entry.Path).Generated || classify.Prose(entry.Path) || classify.Lockfile(entry.Path) || classify.Changelog(entry.Path)
	})
	for i := 0; i < len(unread) && len(unread) <= maxTextFiles; i++ {
		q.scanText(unread[i].Path, d.Name)
	}
}

func (q *search) scanText(path, name string) {
	content, err := q.Source.Snapshot().Text(path)
	if err != nil {
		return
	}
	// A name in a template's own code is one of that language's.
	f := q.Files.File(path)
	isCode := func(line int) bool {
		return f != nil && f.Language.HasTemplate && (slices.ContainsFunc(f.ReferencesNamed(name), func(i int) bool { return f.References[i].Line == line }) || len(f.Named(name)) > 0)
	}
	count := 0
	for i, line := range text.Lines(content) {
		if resolve.HasWord(line, name) && !isCode(i+1) {
			q.found = append(q.found, hit{Reference{path, i + 1, -1, KindUse, resolve.Possible}, classify.Test(path), 5})
			if count++; count == maxLinesPerFile {
				return
			}
		}
	}
}
