package links

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
)

// mostRead bounds the files that are read for one name. The index has only hashes, so it says where to look and no more.
const mostRead = 150

// crowded is how many lines of a file may have a route's last word before that says too little.
const crowded = 100

// Finder joins the ends of one snapshot. It is not safe for concurrent use.
type Finder struct {
	view     *index.View
	source   *excerpt.Reader
	holders  map[string][]*index.File
	homes    map[*Kind][]*index.File
	derived  map[derivedKey][]End
	prefixes map[string][]prefix
}

type derivedKey struct {
	kind *Kind
	path string
}

// NewFinder reads files through source.
func NewFinder(view *index.View, source *excerpt.Reader) *Finder {
	return &Finder{view, source, map[string][]*index.File{}, map[*Kind][]*index.File{}, map[derivedKey][]End{}, map[string][]prefix{}}
}

// Holders lists the files that have a word, or a compound name in any spelling of its shape.
func (f *Finder) Holders(name string) []*index.File {
	files, known := f.holders[name]
	if !known {
		if files = f.view.Mentioning(name); words.IsCompound(name) {
			files = f.view.Shaped(name)
		}
		f.holders[name] = files
	}
	return files
}

// Ends lists the ends of every kind on some lines of a file, and all that the file derives.
func (f *Finder) Ends(path string, spans facts.Spans) (ends []End) {
	for _, kind := range Kinds {
		ends = append(ends, f.EndsOfKind(kind, path, spans)...)
	}
	return ends
}

// EndsOfKind is [Finder.Ends] for one kind.
func (f *Finder) EndsOfKind(kind *Kind, path string, spans facts.Spans) []End {
	if file := f.view.File(path); file == nil || !Counts(file) {
		return nil
	}
	lines := f.source.File(path).UnmaskedLines()
	return slices.Concat(f.defined(kind, path, lines, spans), kind.spelled(Uses, path, lines, spans))
}

func (f *Finder) defined(kind *Kind, path string, lines []string, wanted facts.Spans) []End {
	if kind == Route {
		return slices.Concat(f.derivedIn(kind, path), f.routesIn(path, lines, wanted))
	}
	return slices.Concat(f.derivedIn(kind, path), kind.spelled(Defines, path, lines, wanted))
}

func (f *Finder) derivedIn(kind *Kind, path string) []End {
	key := derivedKey{kind, path}
	if _, known := f.derived[key]; !known && kind.home != nil && kind.home(path) {
		var lines []string
		if kind != template && kind != fileKind && kind != Route { // whose name is all that counts
			lines = f.source.File(path).UnmaskedLines()
		}
		f.derived[key] = kind.placed(path, kind.read(path, lines))
	}
	return f.derived[key]
}

// Counts reports whether a file's names can be ends: someone wrote it, and not as prose or as a translation of another.
func Counts(file *index.File) bool {
	return !file.Generated && !classify.Generated(file.Path) && !classify.Prose(file.Path) && !classify.Lockfile(file.Path) && !classify.Fixture(file.Path) &&
		!IsOtherLocale(file.Path) && !strings.HasPrefix(file.Path, ".dossier/")
}

// candidates lists the files that have the needle and might have an end in that role, and whether those are all.
func (f *Finder) candidates(end End, role Role) (files []*index.File, all bool) {
	kind := end.Kind
	for _, file := range f.Holders(end.Needle()) {
		could := slices.ContainsFunc(kind.patterns, func(p pattern) bool { return p.role == role && p.files(file.Path) })
		switch {
		case role == Defines:
			could = could || kind.home != nil && kind.home(file.Path)
		case kind == serialised:
			could = isCode(file.Path) && Medium(file.Path) != Medium(end.Path)
		case kind == fileKind:
			could = IsSetup(file.Path)
		case kind.mentions != nil:
			could = could || couldQuery(file.Path)
		}
		if could && Counts(file) {
			if len(files) == mostRead {
				return files, false
			}
			files = append(files, file)
		}
	}
	return files, end.Needle() != ""
}

// having gives the lines that have an end's needle. A schema's names are spelled anew in each language.
func (f *Finder) having(end End, path string) facts.Spans {
	needle := end.Needle()
	if parts := words.Parts(needle); end.Kind == serialised && len(parts) > 1 {
		needle = slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })[1:]
	}
	source := f.source.File(path)
	lines := source.LinesWith(needle)
	if end.Kind == Route && lines.Lines() > crowded {
		// Where many routes end alike, each is looked for by what comes before, or all would be held against all.
		if before := lastLiteral(end.Name[:max(strings.LastIndex(end.Name, needle), 0)]); before != "" && !isBase(before) {
			return source.LinesWith(before)
		}
	}
	return lines
}

// Users lists the uses of a definition.
func (f *Finder) Users(def End) (users []End) {
	if def.Kind == mount {
		return f.mountedUsers(def)
	}
	files, _ := f.candidates(def, Uses)
	if def.Kind == Column && f.isOnlyColumn(def) {
		def.Name = "." + def.Needle()
	}
	for _, file := range files {
		lines := f.source.File(file.Path).UnmaskedLines()
		wanted := f.having(def, file.Path)
		ends := convert.Filter(def.Kind.spelled(Uses, file.Path, lines, wanted), func(use End) bool { return def.Kind.Matches(def, use) })
		for i := range readable(lines, wanted) {
			if def.Kind.mentions != nil && def.Kind.mentions(def, file.Path, lines, i) {
				ends = append(ends, End{Kind: def.Kind, Name: def.Name, Path: file.Path, Line: i + 1})
			}
		}
		users = append(users, convert.UniqueBy(ends, func(use End) int { return use.Line })...)
	}
	return users
}

// Definers lists, outside tests, the definitions that a use may mean. It is not sure if there were too many files to read.
func (f *Finder) Definers(use End) (definers []End, sure bool) {
	if use.Kind == fileKind {
		return fileKind.placed(use.Name, itself(use.Name, nil))[:convert.Bit(f.view.File(use.Name) != nil)], true
	}
	kind := use.Kind
	files, sure := f.candidates(use, Defines)
	matching := func(ends []End) {
		definers = append(definers, convert.Filter(ends, func(def End) bool {
			return def.Role == Defines && kind.Matches(def, use) && (!classify.Test(def.Path) || def.Path == use.Path)
		})...)
	}
	for _, file := range files {
		if len(definers) > mostDefiners {
			break
		}
		lines := f.source.File(file.Path).UnmaskedLines()
		matching(f.defined(kind, file.Path, lines, f.having(use, file.Path)))
	}
	// These kinds derive names that their files do not spell.
	if kind == template || kind == Route || kind == routeHelper || kind == translation {
		for _, home := range f.homesOf(kind) {
			if kind != template && kind != Route || strings.Contains(home.Path, use.Needle()) {
				matching(f.derivedIn(kind, home.Path))
			}
		}
	}
	return convert.Unique(definers), sure || len(definers) > 0
}

// mostDefiners is enough to know that a name exists, and that it is too common to follow.
const mostDefiners = 8

func (f *Finder) homesOf(kind *Kind) []*index.File {
	if _, known := f.homes[kind]; !known {
		f.homes[kind] = convert.Filter(f.view.Files(), func(file *index.File) bool { return kind.home(file.Path) && Counts(file) })
	}
	return f.homes[kind]
}

// Renderers lists the places that name a template's file.
func (f *Finder) Renderers(path string) []End {
	return f.Users(template.placed(path, itself(path, nil))[0])
}

// Named finds the ends of a name as a person would give it, such as /users/{id}, cart.empty or orders/totals.
func (f *Finder) Named(name string) (definers, users []End) {
	for _, kind := range Kinds {
		if kind == Variable || kind == fileKind || kind == mount || kind == Route && !strings.Contains(name, "/") || kind == Column && !strings.Contains(name, ".") {
			continue
		}
		defs, _ := f.Definers(End{Kind: kind, Name: name})
		definers = append(definers, defs...)
		for _, def := range append(defs, End{Kind: kind, Role: Defines, Name: name})[:max(len(defs), 1)] {
			users = append(users, f.Users(def)...)
		}
	}
	return definers, users
}

// IsPlain reports whether a name is one short word, which may well mean something else in another file.
func (e End) IsPlain() bool {
	return !words.IsCompound(e.Name) && !text.HasAny(e.Name, ".", ":", "/", " ", "@")
}
