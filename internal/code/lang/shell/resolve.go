package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect has no types: a name is a function or a variable of the whole process.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{NewLayout: func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} }}
}

type layout struct {
	resolve.BaseLayout
	byName    map[string][]string // the scripts, by their base names
	sourced   resolve.Memo[string, []string]
	sourcing  resolve.Memo[string, []string]
	processes resolve.Memo[string, map[string]bool]
}

// maxScripts bounds those that are followed from one, in each direction.
const maxScripts = 200

// Module is never asked: a sourced script has no name.
func (*layout) Module(*resolve.File, string) resolve.Values { return resolve.Unknown }

// Member is never asked either.
func (*layout) Member(*resolve.Module, string) resolve.Values { return resolve.Unknown }

// Imported finds a script beside the file, or else the nearest whose path ends as the specifier does.
func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	if l.byName == nil {
		l.byName = map[string][]string{}
		for _, entry := range l.Source.Files() {
			l.byName[path.Base(entry.Path)] = append(l.byName[path.Base(entry.Path)], entry.Path)
		}
	}
	for _, name := range []string{imp.Module, imp.Module + ".bash"} { // Bats adds the extension
		if beside := path.Join(from.Folder(), name); !path.IsAbs(name) && l.Source.Has(beside) {
			return []string{beside}
		}
		tail := "/" + name[strings.LastIndex(name, "../")+1:]
		tail = strings.Replace(tail, "/./", "/", 1)
		matches := resolve.Filter(l.byName[path.Base(name)], func(file string) bool { return strings.HasSuffix("/"+file, tail) })
		if len(matches) > 0 {
			return []string{slices.MaxFunc(matches, func(a, b string) int {
				return resolve.SharedFolders(from.Path, a) - resolve.SharedFolders(from.Path, b)
			})}
		}
	}
	return nil
}

func (l *layout) sourcedBy(script string) []string {
	return l.sourced.Get(script, func() []string { return l.Files.Imports(script) })
}

func (l *layout) sourcersOf(script string) []string {
	return l.sourcing.Get(script, func() (found []string) {
		for _, entry := range l.Files.Mentioning(classify.Stem(script)) {
			if entry.Language == Languages[0] && slices.Contains(l.sourcedBy(entry.Path), script) {
				found = append(found, entry.Path)
			}
		}
		return found
	})
}

// closure lists the scripts and all that they lead to.
func closure(scripts []string, next func(string) []string) []string {
	limit := len(scripts) + maxScripts
	for i := 0; i < len(scripts) && len(scripts) < limit; i++ {
		for _, other := range next(scripts[i]) {
			if !slices.Contains(scripts, other) {
				scripts = append(scripts, other)
			}
		}
	}
	return scripts
}

// process holds the scripts that may run in one shell with a script: those that source it, and all that they source.
func (l *layout) process(script string) map[string]bool {
	return l.processes.Get(script, func() map[string]bool {
		together := map[string]bool{}
		for _, other := range closure(closure([]string{script}, l.sourcersOf), l.sourcedBy) {
			together[other] = true
		}
		return together
	})
}

// Evaluate finds a name in the scripts that share a shell. One that only other scripts define may yet be theirs,
// since a path may be computed and a variable exported.
func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	e := x.Get()
	if e.Op != facts.OpName {
		return nil, false
	}
	isFunction := e.List != nil
	all := resolve.Filter(l.Files.Definitions(e.Name, x.File.Family, nil), func(d resolve.Def) bool {
		return d.Get().Kind != facts.TestCase && d.IsCallable() == isFunction && d != x.File.Def(int(e.N))
	})
	near := resolve.Filter(all, func(d resolve.Def) bool {
		return l.process(x.File.Path)[d.File.Path] && (d.File == x.File || !classify.Test(d.File.Path) || classify.Test(x.File.Path))
	})
	// What a script sources comes before what its users happen to define, and its own function replaces both.
	below := closure([]string{x.File.Path}, l.sourcedBy)
	near = resolve.Prefer(near, func(d resolve.Def) bool { return slices.Contains(below, d.File.Path) })
	switch {
	case e.N >= 0: // the write that defines it here
		return resolve.NamedValues(resolve.Filter(near, func(d resolve.Def) bool { return slices.Contains(below, d.File.Path) })).Or(resolve.External), true
	case len(near) > 0 && isFunction:
		return resolve.NamedValues(resolve.Prefer(near, func(d resolve.Def) bool { return d.File == x.File })), true
	case len(near) > 0:
		return resolve.NamedValues(near), true
	case len(all) > 0 && !programs[e.Name] && (isFunction || resolve.IsDistinctive(e.Name)):
		return resolve.Unknown, true
	case isFunction && !programs[e.Name]:
		return resolve.Unbound, true
	}
	return resolve.External, true // a program, or a variable of the environment
}

// Refine takes a function that is passed as a word for no more than possible.
func (*layout) Refine(f *resolve.File, r *facts.Reference, _ resolve.Values, m *resolve.Resolution) {
	m.Ambiguous = f.Exprs[r.Target].Op == facts.OpUnion
}

// NowFromLibrary holds unless the file was seen to reach the function, and no new script, from outside or of its name, may take its place.
func (l *layout) NowFromLibrary(f *resolve.File, r *facts.Reference, before *resolve.File, _ []string) bool {
	return before == nil || !slices.ContainsFunc(before.ReferencesNamed(r.Name), func(i int) bool { return len(before.Resolve(i).Targets) > 0 }) ||
		slices.ContainsFunc(f.NewImports(before), func(imp facts.Import) bool { return len(l.Imported(f, imp)) == 0 }) ||
		slices.ContainsFunc(l.Source.Files(), func(entry resolve.Entry) bool { return path.Base(entry.Path) == r.Name })
}

// programs are those that scripts wrap, and tests replace, with a function of the same name.
var programs = func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(`apt apt-get awk aws basename brew cargo cat cd chmod command cp curl cut date diff dirname docker echo
		env eval exec exit find gcloud gh git go grep head helm hostname id install java jq kill kubectl ln ls make mkdir mktemp mv node nproc npm
		open pip popd printf pushd pwd python python3 read readlink realpath rm rsync sed seq sha256sum sleep sort source ssh stat sudo systemctl
		tac tail tar tee terraform test timeout touch tput tr type uname wait wc wget which xargs yarn`) {
		names[name] = true
	}
	return names
}()
