package resolve

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Files reads each parsed file once, and finds those that define or mention a name.
type Files struct {
	*Resolver
	files    Memo[string, *File]
	families Memo[string, *Family]
	definers Memo[string, []Entry]
}

// Def finds the definition behind a symbol, if there is one.
func (fs *Files) Def(s Symbol) (Def, bool) {
	f := fs.File(s.Path)
	return Def{f, s.Index}, f != nil && s.Index >= 0 && s.Index < len(f.Definitions)
}

// Defining lists the files that define name, without reading them.
func (fs *Files) Defining(name string) []Entry {
	return fs.definers.Get(name, func() []Entry { return fs.Source.Defining(name) })
}

// Definitions lists those of a name in a family's files, or in all if it is
// nil. Only files whose paths pass the test, which may be nil, are read.
func (fs *Files) Definitions(name string, in *Family, within func(path string) bool) (found []Def) {
	for f := range fs.read(fs.Defining(name), in, within) {
		found = append(found, f.Named(name)...)
	}
	return found
}

// Mentioning lists the files that may hold a name, or the name of a file such as "cart-item.spec".
func (fs *Files) Mentioning(name string) []Entry {
	longest := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-. @[]()+", r) }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return fs.Source.Mentioning(cmp.Or(longest, name))
}

// Exists reports whether the snapshot has a file, which need not be indexed.
func (fs *Files) Exists(file string) bool {
	_, ok := fs.Source.Snapshot().Lookup(file)
	return ok
}

// Parsed reads the files of a family that may hold a word. Only those whose paths pass the test, which may be nil, are read.
func (fs *Files) Parsed(fam *Family, word string, within func(path string) bool) iter.Seq[*File] {
	return fs.read(fs.Mentioning(word), fam, within)
}

func (fs *Files) read(entries []Entry, in *Family, within func(path string) bool) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, entry := range entries {
			if in != nil && !entry.In(in) || within != nil && !within(entry.Path) {
				continue
			}
			if f := fs.File(entry.Path); f != nil && !yield(f) {
				return
			}
		}
	}
}

// File returns nil unless the path is that of a parsed file.
func (fs *Files) File(path string) *File {
	return fs.files.Get(path, func() *File {
		if language := fs.Source.Language(path); language != nil {
			if parsed, fam := fs.Source.Facts(path), fs.family(language.Family); parsed != nil && fam != nil {
				return &File{Facts: parsed, Family: fam, Path: path, Language: language}
			}
		}
		return nil
	})
}

func (fs *Files) family(name string) *Family {
	return fs.families.Get(name, func() *Family {
		if d := fs.Source.Dialect(name); d != nil {
			return &Family{Dialect: d, Name: name, source: fs.Source, Layout: d.NewLayout(BaseLayout{fs.Resolver})}
		}
		return nil
	})
}

// reaching gives the parsed files that hold a word and can refer to d.
func (fs *Files) reaching(word string, d Def) iter.Seq[*File] { return fs.ReachingIn("", word, d) }

// ReachingIn is reaching for the files whose paths have a suffix.
func (fs *Files) ReachingIn(suffix, word string, d Def) iter.Seq[*File] {
	if IsLocal(d) {
		return slices.Values([]*File{d.File})
	}
	reach := d.File.Layout.Reach(d)
	return fs.Parsed(d.File.Family, word, func(path string) bool { return strings.HasSuffix(path, suffix) && (reach == nil || reach(path)) })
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
	return !fam.ExplicitExports && slices.ContainsFunc(fs.Mentioning(name), func(entry Entry) bool {
		if !entry.In(fam) {
			return false
		}
		f := fs.File(entry.Path)
		return f == nil || f.Partial && len(f.ReferencesNamed(name)) == 0
	})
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
