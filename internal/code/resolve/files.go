package resolve

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// Files reads each parsed file once, and finds those that define or mention a name.
type Files struct {
	*Resolver
	files    Memo[string, *File]
	families Memo[string, *Family]
	definers Memo[string, []Entry]
	holders  Memo[string, []Entry]
	focus    *focus
}

// Def finds the definition behind a symbol, if there is one.
func (fs *Files) Def(s Symbol) (Def, bool) {
	f := fs.File(s.Path)
	return Def{f, s.Index}, f != nil && s.Index >= 0 && s.Index < len(f.Definitions)
}

// MayDefine lists the files that look as if they defined name, without reading them.
func (fs *Files) MayDefine(name string) []Entry {
	return fs.definers.Get(name, func() []Entry { return fs.Source.MayDefine(name) })
}

// Definitions lists those of a name in a family's files, or in all if it is
// nil. Only files whose paths pass the test, which may be nil, are read.
func (fs *Files) Definitions(name string, in *Family, within func(path string) bool) (found []Def) {
	for f := range fs.ReadAll(fs.Bounded(name, among(fs.MayDefine(name), in, within))) {
		found = append(found, f.Named(name)...)
	}
	return found
}

// Defines reports whether [Files.Definitions] has any, and reads no further than the first.
func (fs *Files) Defines(name string, in *Family) bool {
	return Any(fs.Read(fs.Bounded(name, among(fs.MayDefine(name), in, nil))), func(f *File) bool { return len(f.Named(name)) > 0 })
}

// crowd is the number of files up to which all that may matter are parsed. Among more, weaker signs choose.
const crowd = 8

// Mentioning lists the files that may hold a name, or the name of a file such as "cart-item.spec". The list is shared.
func (fs *Files) Mentioning(name string) []Entry {
	return fs.holders.Get(name, func() []Entry {
		longest := ""
		for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-.: @[]()+", r) }) {
			if len(word) > len(longest) {
				longest = word
			}
		}
		return fs.Source.Mentioning(cmp.Or(longest, name))
	})
}

// Exists reports whether the snapshot has a file, which need not be indexed.
func (fs *Files) Exists(file string) bool {
	_, ok := fs.Source.Snapshot().Lookup(file)
	return ok
}

// Parsed reads the files of a family that may hold a word. Only those whose paths pass the test, which may be nil, are read.
func (fs *Files) Parsed(fam *Family, word string, within func(path string) bool) iter.Seq[*File] {
	return fs.Read(fs.Bounded(word, among(fs.Mentioning(word), fam, within)))
}

func among(entries []Entry, in *Family, within func(path string) bool) []Entry {
	return convert.Filter(entries, func(entry Entry) bool {
		return entry.Language != nil && (in == nil || entry.In(in)) && (within == nil || within(entry.Path))
	})
}

// ReadAll is Read for a caller that will take every file.
func (fs *Files) ReadAll(entries []Entry) iter.Seq[*File] {
	if len(entries) > 1 {
		fs.Source.Load(entries)
	}
	return fs.Read(entries)
}

// Read gives those of some files that are parsed.
func (fs *Files) Read(entries []Entry) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		// The batches grow, since many a caller is content with the first file.
		for rest, size := entries, 2; len(rest) > 0; size = min(2*size, 64) {
			batch := rest[:min(size, len(rest))]
			rest = rest[len(batch):]
			if len(batch) > 1 {
				fs.Source.Load(batch)
			}
			for _, entry := range batch {
				if f := fs.File(entry.Path); f != nil && !yield(f) {
					return
				}
			}
		}
	}
}

// File returns nil unless the path is that of a parsed file.
func (fs *Files) File(path string) *File {
	return fs.files.Get(path, func() *File {
		if language := fs.Source.Language(path); language != nil {
			if parsed, fam := fs.Source.Facts(path), fs.family(language.Family); parsed != nil && fam != nil {
				if parsed.Package == "" && fam.Package != nil {
					placed := *parsed // the facts are shared by all files of the same content
					placed.Package, parsed = fam.Package(fs.Source, path), &placed
				}
				return &File{Facts: parsed, Family: fam, Path: path, Language: language}
			}
		}
		return nil
	})
}

func (fs *Files) family(name string) *Family {
	return fs.families.Get(name, func() *Family {
		if d := fs.Source.Dialect(name); d != nil {
			return &Family{Dialect: d, Name: name, resolver: fs.Resolver, Layout: d.NewLayout(BaseLayout{fs.Resolver})}
		}
		return nil
	})
}

// reaching gives the parsed files that hold a word, can refer to d and pass a test, which may be nil.
func (fs *Files) reaching(word string, d Def, within func(path string) bool) iter.Seq[*File] {
	return fs.Read(fs.Bounded(word, among(fs.MayRefer(word, d), nil, within)))
}

// MayRefer lists the files that hold a word and can refer to d.
func (fs *Files) MayRefer(word string, d Def) []Entry {
	if IsLocal(d) {
		return []Entry{{d.File.Path, d.File.Language}}
	}
	return among(fs.Mentioning(word), d.File.Family, d.File.Layout.Reach(d))
}

// Reference returns nil if there is no such reference.
func (fs *Files) Reference(path string, index int) (*File, *facts.Reference) {
	f := fs.File(path)
	if f == nil || index < 0 || index >= len(f.References) {
		return nil, nil
	}
	return f, &f.References[index]
}

// HiddenBySyntaxErrors reports whether a file that was only partly understood may define the name.
func (fs *Files) HiddenBySyntaxErrors(fam *Family, name string) bool {
	return !fam.ExplicitExports && Any(fs.Parsed(fam, name, nil), func(f *File) bool { return f.Partial && len(f.ReferencesNamed(name)) == 0 })
}

// Generates reports whether a file exports the name with an unknown value,
// which is how languages with macros say that one may define it.
func (fs *Files) Generates(fam *Family, name string) bool {
	return Any(fs.Parsed(fam, name, nil), func(f *File) bool { return f.ExportsName(name) })
}

// Imports lists the project's files that a file imports, in order.
func (fs *Files) Imports(path string) []string {
	f := fs.File(path)
	if f == nil {
		return nil
	}
	var paths []string
	for _, imp := range f.Imports {
		paths = append(paths, f.Layout.Imported(f, imp)...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(p string) bool { return p == path })
}

// Facts lets a File embed its facts under that name.
type Facts = facts.File

// File is a parsed file, with tables that are built on first use.
type File struct {
	*Facts
	*Family
	Path      string
	Language  *parse.Language
	IsPrelude bool

	byName map[string][]Def
	usesOf Memo[string, []int] // of the names that were asked for
	needs  []need              // by expression

	hasAllUses bool
	exports    *exportTable
}

// Folder is "." for the root.
func (f *File) Folder() string { return path.Dir(f.Path) }

// At is one of the file's expressions, outside any call or generic.
func (f *File) At(id facts.ExprID) Expr { return Expr{File: f, ID: id} }

// Def is one of the file's definitions. With the index -1, it stands for the top level.
func (f *File) Def(index int) Def { return Def{f, index} }

// Named lists the file's definitions of a name, at any depth.
func (f *File) Named(name string) []Def {
	if f.byName == nil {
		f.byName = make(map[string][]Def, len(f.Definitions))
		all := make([]Def, len(f.Definitions))
		for i := range f.Definitions {
			all[i] = Def{f, i}
			if name := f.Definitions[i].Name; f.byName[name] == nil {
				f.byName[name] = all[i : i+1 : i+1]
			} else {
				f.byName[name] = append(f.byName[name], all[i])
			}
		}
	}
	return f.byName[name]
}

// ReferencesNamed lists the indexes of the file's references that have a name.
func (f *File) ReferencesNamed(name string) []int {
	const mostScans = 50 // which cost about as much as a table of every name
	if len(f.usesOf) == mostScans && !f.hasAllUses {
		f.usesOf, f.hasAllUses = Memo[string, []int]{}, true
		for i := range f.References {
			f.usesOf[f.References[i].Name] = append(f.usesOf[f.References[i].Name], i)
		}
	}
	if f.hasAllUses {
		return f.usesOf[name]
	}
	return f.usesOf.Get(name, func() (found []int) {
		for i := range f.References {
			if f.References[i].Name == name {
				found = append(found, i)
			}
		}
		return found
	})
}

// Declared lists the definitions of a name directly inside a definition, or in the file if parent is -1. The list may be shared.
func (f *File) Declared(parent int, name string) []Def {
	return Filter(f.Named(name), func(d Def) bool {
		definition := d.Get()
		return definition.Parent == parent && definition.Receiver == 0 && definition.Kind != facts.TestCase &&
			(parent >= 0 || !d.IsMember() && !definition.Is(facts.Component))
	})
}

// need is what an expression takes from its environment.
type need uint8

const (
	needsKnown need = 1 << iota
	needsSelf
	needsTypeParams
)

func (f *File) need(id facts.ExprID) need {
	if f.needs == nil {
		f.needs = make([]need, len(f.Exprs))
	}
	if f.needs[id] != 0 {
		return f.needs[id]
	}
	f.needs[id] = needsKnown
	e := &f.Exprs[id]
	n := f.need(e.A)
	for _, part := range e.List {
		n |= f.need(part)
	}
	switch e.Op {
	case facts.OpSelf:
		n |= needsSelf
	case facts.OpTypeParam:
		n |= needsTypeParams
	case facts.OpInstance:
		if f.TypeVariables && f.Exprs[e.A].Op != facts.OpDef {
			n |= needsTypeParams
		}
	}
	f.needs[id] = n
	return n
}

// Resolve says what one of the file's references names, in the graph that the file is of.
func (f *File) Resolve(reference int) Resolution {
	return f.resolver.Resolve(f, &f.References[reference])
}

// NewImports lists those of modules that an earlier version of the file did not import.
func (f *File) NewImports(before *File) []facts.Import {
	return Filter(f.Imports, func(imp facts.Import) bool {
		return !slices.ContainsFunc(before.Imports, func(had facts.Import) bool { return had.Module == imp.Module })
	})
}

// ExportsName reports whether the name is among the file's exports.
func (f *File) ExportsName(name string) bool {
	return slices.ContainsFunc(f.Exports, func(b facts.Binding) bool { return b.Name == name })
}

// IsCallback reports whether an argument is a function that is written in place.
func (f *File) IsCallback(arg facts.ExprID) bool {
	e := &f.Exprs[arg]
	return e.Op == facts.OpFunc || e.Op == facts.OpEntry && f.Exprs[e.A].Op == facts.OpFunc
}

// IsTypeParam reports whether a type is just a type parameter.
func (f *File) IsTypeParam(id facts.ExprID) bool { return f.Exprs[id].Op == facts.OpTypeParam }
