package graph

import (
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/change"
)

// Edits says where a change leaves lines and definitions. A line's number is 0 on the side that lacks it.
type Edits interface {
	LineBefore(path string, line int) (string, int)
	LineAfter(oldPath string, line int) (string, int)
	// ReferenceBefore gives the index -1 for a reference on a new line.
	ReferenceBefore(path string, r *facts.Reference) (oldPath string, index int)
	SymbolNow(old resolve.Symbol) (resolve.Symbol, bool)
	Adds(path string, line int) bool
}

// Dangling finds the references that a change leaves without a definition.
type Dangling struct {
	old, now  *Graph
	oldSource *excerpt.Reader
	change    *change.Change
	edits     Edits
	removed   []string // the paths that files no longer have
	deleted   map[string]bool

	elsewhere, dynamic resolve.Memo[string, bool] // by the old path
}

// NewDangling takes the graphs of both sides of a change.
func NewDangling(old, now *Graph, c *change.Change, edits Edits) *Dangling {
	d := &Dangling{old: old, now: now, oldSource: excerpt.NewReader(old.view.Snapshot()), change: c, edits: edits, deleted: map[string]bool{}}
	for _, file := range c.Files {
		if file.Status == change.Deleted || file.Status == change.Renamed {
			d.removed, d.deleted[file.OldPath] = append(d.removed, file.OldPath), file.Status == change.Deleted
		}
	}
	return d
}

// Unbound finds the references to a name that name nothing now, and did not before.
// WasMember says that the change took the name only from members.
func (d *Dangling) Unbound(name string, wasMember bool) (dangling []Reference) {
	for f := range d.holding(name) {
		if f.Language.IsSpecial(name) {
			continue
		}
		for _, i := range f.ReferencesNamed(name) {
			if d.now.Unbound(f.Path, i) && d.unbinds(f, &f.References[i], wasMember) {
				dangling = append(dangling, Reference{Path: f.Path, Line: f.References[i].Line, Index: i, Certainty: resolve.Resolved})
			}
		}
	}
	return dangling
}

// holding gives the parsed files that have a word after the change.
func (d *Dangling) holding(word string) iter.Seq[*resolve.File] {
	files := d.now.resolver.Files
	return files.ReadAll(files.Bounded(word, convert.Filter(files.Source.Mentioning(word), func(entry resolve.Entry) bool { return entry.Language != nil })))
}

// unbinds reports whether it is the change's doing that a reference seems to name nothing, and nothing else may answer to it.
func (d *Dangling) unbinds(f *resolve.File, r *facts.Reference, wasMember bool) bool {
	oldPath, old := d.edits.ReferenceBefore(f.Path, r)
	before, imported := d.old.resolver.Files.File(oldPath), imports(f, r.Name)
	fromModule := d.now.resolver.Outside.SelectsFromModule(f, r)
	isMember := f.Exprs[r.Target].Op == facts.OpMember && !fromModule
	stillDefined := isDefined(d.now, f, r.Name)
	switch {
	case imported && !f.OpenNamespaces && d.now.resolver.Eval.Named(f.At(r.Target)).Has(resolve.UnboundKind):
		return false // its module does export something, or is not known
	case stillDefined && !imported && !isMember && !f.OpenNamespaces && f.ImportsWildcard():
		return false // a chain of wildcards that is not followed may lead to it
	}
	// A name that its file lost the import of need never have been the project's.
	proven := !isMember && !imported && imports(before, r.Name)
	var meant []resolve.Def
	if old >= 0 {
		if d.old.Unbound(oldPath, old) || d.old.resolver.Eval.Named(before.At(before.References[old].Target)).Missing() {
			return false
		}
		// Nor need one that a module passed on.
		meant, proven = before.OwnTargets(old), proven || !f.OpenNamespaces && (imported || fromModule)
	} else {
		if isMember && stillDefined || wasMember && f.Exprs[r.Target].Op != facts.OpMember {
			return false // a new line may mean another type's member, or a global of that name
		}
		if proven = proven || !stillDefined && isDefined(d.old, f, r.Name); before != nil {
			meant = before.Meant(f, r)
		}
	}
	return (proven || len(meant) > 0) && !d.mayBeAnswered(f, r, before, meant)
}

// isDefined reports whether a project defines a name in any language that a file could use.
func isDefined(g *Graph, user *resolve.File, name string) bool {
	return slices.ContainsFunc(g.resolver.Files.Definitions(name, user.Family, nil), resolve.Def.IsOwn)
}

func imports(f *resolve.File, name string) bool {
	return f != nil && slices.ContainsFunc(f.Imports, func(imp facts.Import) bool { return imp.Name == name || imp.Alias == name })
}

// Stranded finds the references that resolved to a removed definition and now reach no code of the project's.
// They need not be unbound, since a library's base class or a catch-all might serve them, or a declaration remains.
// The old graph's references to the definition are asked for only if nothing seems to take its place.
func (d *Dangling) Stranded(gone resolve.Symbol, formerUses func() []Reference) (dangling []Reference) {
	def, ok := d.old.resolver.Files.Def(gone)
	if !ok || d.mayBeReplaced(def) {
		return nil
	}
	for _, use := range formerUses() {
		if use.Certainty != resolve.Resolved || use.Kind == KindDispatch {
			continue
		}
		before, was := d.old.resolver.Files.Reference(use.Path, use.Index)
		path, line := d.edits.LineAfter(use.Path, use.Line)
		f := d.now.resolver.Files.File(path)
		if line == 0 || f == nil || was == nil || len(before.OwnTargets(use.Index)) == 0 || def.IsType() && d.addsImport(path) {
			continue
		}
		// A method may be called by a name that a framework derives.
		if was.Name != def.Get().Name && (use.Kind != KindCall || def.Get().Kind != facts.Method || d.addsName(was.Name)) {
			continue
		}
		if i := sameOnLine(before, use.Index, f, line); i >= 0 && !d.served(def, f, i) && !d.mayBeAnswered(f, &f.References[i], before, []resolve.Def{def}) {
			dangling = append(dangling, Reference{Path: path, Line: line, Index: i, Certainty: resolve.Resolved})
		}
	}
	return dangling
}

// sameOnLine finds a reference on a line that the change kept, or gives -1.
func sameOnLine(before *resolve.File, index int, f *resolve.File, line int) int {
	was := &before.References[index]
	onLine := func(f *resolve.File, line int) []int {
		return resolve.Filter(f.ReferencesNamed(was.Name), func(i int) bool { return f.References[i].Line == line })
	}
	if now, nth := onLine(f, line), slices.Index(onLine(before, was.Line), index); nth < len(now) {
		return now[nth]
	}
	return -1
}

// served reports whether a reference to a removed definition now reaches something else, or is one that its language doubts.
func (d *Dangling) served(gone resolve.Def, f *resolve.File, index int) bool {
	def, r := gone.Get(), &f.References[index]
	found := d.now.resolver.Eval.Named(f.At(r.Target))
	if f.IsBare(r) && !f.ImplicitThis && !imports(f, r.Name) && !found.Missing() && !found.Found() { // a builtin, or a library's by a wildcard
		return true
	}
	isPrototype := f.Prototypes && r.Use == facts.Imported
	return !isPrototype && !f.Layout.Unbound(f, r, true) || slices.ContainsFunc(f.Resolve(index).Targets, func(now resolve.Def) bool {
		return now.File.IsPrelude || def.Is(facts.Declaration) || now.File.StandsAlone(now.Index)
	})
}

// Imports gives the imports that led to just one removed or moved file and now lead nowhere, with their files' paths.
func (d *Dangling) Imports(lost change.File) iter.Seq2[string, facts.Import] {
	return func(yield func(string, facts.Import) bool) {
		words := slices.Collect(text.Identifiers(classify.Stem(lost.OldPath)))
		if len(words) == 0 {
			return
		}
		for importer := range d.holding(words[len(words)-1]) {
			for _, imp := range importer.Imports {
				if d.breaks(lost, importer.Path, imp) && !yield(importer.Path, imp) {
					return
				}
			}
		}
	}
}

func (d *Dangling) breaks(lost change.File, importer string, imp facts.Import) bool {
	if lost.Status == change.Renamed && strings.Contains(imp.Module, "/") && strings.HasSuffix(lost.Path, "/"+imp.Module) {
		return false // the build may search its new folder
	}
	oldPath, oldLine := d.edits.LineBefore(importer, imp.Span.Start)
	if oldLine == 0 || !slices.Equal(d.old.Imported(oldPath, imp), []string{lost.OldPath}) || len(d.now.Imported(importer, imp)) > 0 {
		return false
	}
	f, old := d.now.resolver.Files.File(importer), d.old.resolver.Files.File(lost.OldPath)
	return f != nil && !d.now.resolver.Outside.Serves(f, imp) && !d.usesRelease(f) && (old == nil || !d.comesFromElsewhere(old))
}

// Unbound reports whether there is evidence that a reference names nothing: an
// import that its module lacks or whose module is gone, a member that a fully
// known type lacks, or a name that nothing binds. The language's own globals
// are not all known, so ask only about names that the project used to define.
func (g *Graph) Unbound(path string, refIndex int) bool {
	f, r := g.resolver.Files.Reference(path, refIndex)
	return r != nil && f.Layout.Unbound(f, r, g.namesNothing(f, r))
}

func (g *Graph) namesNothing(f *resolve.File, r *facts.Reference) bool {
	found, e := g.resolver.Eval.Named(f.At(r.Target)), &f.Exprs[r.Target]
	switch {
	case !found.Missing():
		return false
	case found.Has(resolve.UnboundKind):
		return !f.Partial && !g.resolver.Files.HiddenBySyntaxErrors(f.Family, r.Name)
	case e.Op != facts.OpMember:
		return true
	case f.Structural:
		return !g.resolver.Files.HiddenBySyntaxErrors(f.Family, r.Name)
	}
	// The receiver may be of a subtype that has the member.
	return !slices.ContainsFunc(g.resolver.Eval.Read(f.At(e.A)), func(receiver *resolve.Value) bool {
		hasMember := func(d resolve.Def) bool { return g.resolver.Hierarchy.InSubtype(d, receiver.Def) }
		return receiver.Kind == resolve.InstanceKind && !receiver.Super && !f.Overloads &&
			slices.ContainsFunc(g.resolver.Files.Definitions(r.Name, f.Family, nil), hasMember)
	})
}

// Receiver gives the file that defines what a member is selected from: where
// the member would belong, if it is missing.
func (g *Graph) Receiver(path string, refIndex int) (string, bool) {
	f, r := g.resolver.Files.Reference(path, refIndex)
	if r == nil || f.Exprs[r.Target].Op != facts.OpMember {
		return "", false
	}
	for _, receiver := range g.resolver.Eval.Read(f.At(f.Exprs[r.Target].A)) {
		if home := receiver.Def.File; home != nil && !home.IsPrelude {
			return home.Path, true
		}
	}
	return "", false
}
