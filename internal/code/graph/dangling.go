package graph

import (
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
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
}

// NewDangling takes the graphs of both sides of a change.
func NewDangling(old, now *Graph, c *change.Change, edits Edits) *Dangling {
	d := &Dangling{old: old, now: now, oldSource: excerpt.NewReader(old.view.Snapshot()), change: c, edits: edits}
	for _, file := range c.Files {
		if file.Status == change.Deleted || file.Status == change.Renamed {
			d.removed = append(d.removed, file.OldPath)
		}
	}
	return d
}

// Unbound finds the references to a name that name nothing now, and did not before.
// WasMember says that the change took the name only from members.
func (d *Dangling) Unbound(name string, wasMember bool) (dangling []Reference) {
	for _, file := range d.now.view.Mentioning(name) {
		f := d.now.resolver.Files.File(file.Path)
		if f == nil || f.Language.IsSpecial(name) {
			continue
		}
		for _, i := range f.ReferencesNamed(name) {
			if !d.now.Unbound(f.Path, i) {
				continue
			}
			r := &f.References[i]
			switch oldPath, old := d.edits.ReferenceBefore(f.Path, r); {
			case f.Layout.NowFromLibrary(f, r, d.old.resolver.Files.File(oldPath), d.removed):
			case old >= 0 && d.old.Unbound(oldPath, old):
			case old < 0 && wasMember && f.Exprs[r.Target].Op != facts.OpMember: // a new line may mean a global of that name
			default:
				dangling = append(dangling, Reference{Path: f.Path, Line: r.Line, Index: i, Certainty: resolve.Resolved})
			}
		}
	}
	return dangling
}

// Stranded finds the references that resolved to a removed definition and now reach no code of the project's.
// They need not be unbound, since a library's base class or a catch-all might serve them, or a declaration remains.
// The old graph's references to the definition are asked for only if nothing seems to take its place.
func (d *Dangling) Stranded(gone resolve.Symbol, formerUses func() []Reference) (dangling []Reference) {
	def, ok := d.old.resolver.Files.Def(gone)
	if !ok || d.mayBeReplaced(def) {
		return nil
	}
	before := def.Get()
	for _, r := range formerUses() {
		if r.Certainty != resolve.Resolved || r.Kind == KindDispatch {
			continue
		}
		path, line := d.edits.LineAfter(r.Path, r.Line)
		parsed := d.now.view.Facts(path)
		if line == 0 || parsed == nil || before.Kind.IsType() && d.addsImport(path) {
			continue
		}
		name := before.Name
		if r.Kind == KindCall && before.Kind == facts.Method { // it may be called by a name that a framework derives
			if name = d.old.view.Facts(r.Path).References[r.Index].Name; name != before.Name && d.addsName(name) {
				continue
			}
		}
		i := slices.IndexFunc(parsed.References, func(now facts.Reference) bool { return now.Line == line && now.Name == name })
		served := slices.ContainsFunc(d.now.Uses(path, facts.At(line)), func(use Use) bool {
			return use.Certainty == resolve.Resolved && (d.now.Definition(use.Target).Name == before.Name || before.Kind == facts.Method && use.Index == i) &&
				(before.Is(facts.Declaration) || d.now.view.Facts(use.Target.Path).StandsAlone(use.Target.Index))
		})
		if i >= 0 && !served {
			dangling = append(dangling, Reference{Path: path, Line: line, Index: i, Certainty: resolve.Resolved})
		}
	}
	return dangling
}

// mayBeReplaced looks for any sign that something else takes a removed definition's place.
func (d *Dangling) mayBeReplaced(gone resolve.Def) bool {
	def := gone.Get()
	path, _ := d.edits.LineAfter(gone.File.Path, def.Line)
	switch {
	case def.Kind.IsType() || def.Kind == facts.Module && len(d.now.view.Defining(def.Name)) == 0:
		// A library may have taken over.
		return slices.ContainsFunc(d.change.Touched, classify.Manifest) || d.addsImport(path) || d.addsName(def.Name)
	case d.now.view.Facts(path) == nil || !def.Kind.Callable() || def.Kind == facts.Constructor,
		gone.File.Language.IsSpecial(def.Name), def.Owner != "" && def.Parent < 0:
		return true
	case def.Parent >= 0: // its type is gone, or has other bases
		owner, ok := d.edits.SymbolNow(resolve.Symbol{Path: gone.File.Path, Index: def.Parent})
		if !ok || d.edits.Adds(path, d.now.Definition(owner).Line) {
			return true
		}
	case d.addsImport(path):
		return true
	}
	layout, generates := gone.File.Layout.(resolve.Generating)
	return generates && layout.Shadows(gone) || d.overrodeLibrary(gone) || d.addsName(def.Name)
}

// overrodeLibrary goes by a method's text, since the bases outside the project are not known.
func (d *Dangling) overrodeLibrary(method resolve.Def) bool {
	def, language, source := method.Get(), method.File.Language, d.oldSource.File(method.File.Path)
	code, heading := source.Unmasked(def.Span), source.Unmasked(facts.Span{Start: def.Span.Start, End: def.Line})
	return language.SuperPrefix != "" && strings.Contains(code, language.SuperPrefix+def.Name) ||
		text.HasIdentifier(code, language.SuperWord) || text.HasIdentifier(strings.ToLower(heading), language.OverrideWord)
}

func (d *Dangling) addsImport(path string) bool {
	parsed := d.now.view.Facts(path)
	return parsed != nil && slices.ContainsFunc(parsed.Imports, func(imp facts.Import) bool {
		for line := imp.Span.Start; line <= imp.Span.End; line++ {
			if d.edits.Adds(path, line) {
				return true
			}
		}
		return false
	})
}

// addsName reports whether any added line of code holds the name.
func (d *Dangling) addsName(name string) bool {
	for _, file := range d.change.Files {
		language := d.now.view.Language(file.Path)
		for _, hunk := range file.Hunks {
			if language != nil && slices.ContainsFunc(hunk.Lines, func(line change.Line) bool {
				return line.Op == change.Add && strings.Contains(line.Text, name) && text.HasIdentifier(line.Text, strings.TrimRight(name, language.NameEndings))
			}) {
				return true
			}
		}
	}
	return false
}

// Imports gives the imports that led to just one removed or moved file and now lead nowhere, with their files' paths.
func (d *Dangling) Imports(lost change.File) iter.Seq2[string, facts.Import] {
	return func(yield func(string, facts.Import) bool) {
		words := slices.Collect(text.Identifiers(classify.Stem(lost.OldPath)))
		if len(words) == 0 {
			return
		}
		for _, importer := range d.now.view.Mentioning(words[len(words)-1]) {
			parsed := d.now.view.Facts(importer.Path)
			for i := 0; parsed != nil && i < len(parsed.Imports); i++ {
				if d.breaks(lost, importer.Path, parsed.Imports[i]) && !yield(importer.Path, parsed.Imports[i]) {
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
	return oldLine != 0 && slices.Equal(d.old.Imported(oldPath, imp), []string{lost.OldPath}) && len(d.now.Imported(importer, imp)) == 0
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
