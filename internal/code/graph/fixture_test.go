package graph

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A fixture is a small project in a language's testdata folder, whose comments say what each line does:
//
//	want-ref: A, B           refers to A and to B, resolved
//	want-possible: A         may refer to A
//	want-dispatch: A         reaches A through an interface or a base, resolved
//	want-may-dispatch: A     the same, possible
//	want-none: A             does not refer to A
//	want-misfit: A           refers to A with arguments that do not fit
//	want-overrides: A        defines a method that implements A
//	want-def: KIND NAME      defines NAME, as Definition.Qualified gives it
//	want-unbound: NAME       uses NAME, which names nothing
//	want-import: PATH        is in a file that imports PATH
//
// A and B are names for Lookup; "A#2" is the second of several. Once a symbol
// is named, no other line may refer to it, imports aside. No other call of it
// may misfit, and no other use of an unbound name may be unbound.
func TestFixtures(t *testing.T) {
	for _, path := range fixtures(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkFixture(t, filesOf(archive))
		})
	}
}

// fixtures lists each language's own, and those that mix languages.
func fixtures(t testing.TB) []string {
	t.Helper()
	own, _ := filepath.Glob("../lang/*/testdata/*.txtar")
	mixed, _ := filepath.Glob("testdata/*.txtar")
	if len(own) == 0 || len(mixed) == 0 {
		t.Fatal("no fixtures")
	}
	return append(own, mixed...)
}

func graphOf(t testing.TB, files map[string]string) *Graph {
	t.Helper()
	view, err := index.InMemory(t.Context(), snapshot.FromMap(files))
	if err != nil {
		t.Fatal(err)
	}
	return New(view)
}

// want is one expectation.
type want struct {
	path       string
	line       int
	verb, name string
}

func (w want) String() string {
	return fmt.Sprintf("%s:%d: want-%s: %s", w.path, w.line, w.verb, w.name)
}

var directive = regexp.MustCompile(`want-([a-z-]+): (.*?)\s*(?:$|\*/|-->|\?>|;)`)

// takeWants removes the expectations from the files, so that they mention no names.
func takeWants(files map[string]string) []want {
	var wants []want
	for path, content := range files {
		lines := strings.Split(content, "\n")
		for i, line := range lines {
			for _, match := range directive.FindAllStringSubmatch(line, -1) {
				for name := range strings.SplitSeq(match[2], ", ") {
					wants = append(wants, want{path, i + 1, match[1], name})
				}
				lines[i] = strings.Replace(lines[i], "want-"+match[1]+": "+match[2], "", 1)
			}
		}
		files[path] = strings.Join(lines, "\n")
	}
	slices.SortFunc(wants, func(x, y want) int { return strings.Compare(x.String(), y.String()) })
	return wants
}

type fixture struct {
	*testing.T
	*Graph
	wants []want
}

func checkFixture(t *testing.T, files map[string]string) {
	wants := takeWants(files)
	if len(wants) == 0 {
		t.Fatal("the fixture expects nothing")
	}
	f := fixture{t, graphOf(t, files), wants}
	bySymbol := map[resolve.Symbol][]want{}
	for _, w := range wants {
		switch w.verb {
		case "ref", "possible", "dispatch", "may-dispatch", "none", "misfit":
			if s, ok := f.symbol(w); ok {
				bySymbol[s] = append(bySymbol[s], w)
			}
		default:
			f.checkLine(w)
		}
	}
	for s, wants := range bySymbol {
		f.checkReferences(s, wants)
	}
}

func (f fixture) symbol(w want) (resolve.Symbol, bool) {
	name, position := w.name, 0
	if i := strings.LastIndex(name, "#"); i > 0 {
		if n, err := strconv.Atoi(name[i+1:]); err == nil {
			name, position = name[:i], n
		}
	}
	found := f.Lookup(name)
	if position == 0 && len(found) != 1 || position > len(found) {
		f.Errorf("%v: the name has %d definitions: %v", w, len(found), found)
		return resolve.Symbol{}, false
	}
	return found[max(0, position-1)], true
}

func (f fixture) verbOf(r Reference, s resolve.Symbol) string {
	switch {
	case r.Kind == KindDispatch && r.Certainty == resolve.Possible:
		return "may-dispatch"
	case r.Kind == KindDispatch:
		return "dispatch"
	case r.Certainty == resolve.Possible:
		return "possible"
	case f.Misfit(r.Path, r.Index, s) != "":
		return "misfit"
	}
	return "ref"
}

func (f fixture) checkReferences(s resolve.Symbol, wants []want) {
	for i := range wants {
		wants[i].name = wants[0].name
	}
	var got []want
	for _, r := range f.References(s) {
		w := want{r.Path, r.Line, f.verbOf(r, s), wants[0].name}
		if got = append(got, w); !slices.Contains(wants, w) && r.Kind != KindImport {
			f.Errorf("%v is found but not expected", w)
		}
	}
	for _, w := range wants {
		if w.verb != "none" && !slices.Contains(got, w) {
			f.Errorf("%v is not found", w)
		}
		used := slices.ContainsFunc(f.Uses(w.path, facts.Span{Start: w.line, End: w.line}), func(u Use) bool {
			return f.Definition(u.Target).Name == f.Definition(s).Name && u.Certainty == resolve.Resolved
		})
		if w.verb == "ref" && !used {
			f.Errorf("%v is not among the line's uses", w)
		}
	}
}

func (f fixture) checkLine(w want) {
	here, ok := f.At(w.path, w.line), false
	switch w.verb {
	case "def":
		ok = slices.ContainsFunc(here, func(s resolve.Symbol) bool {
			return f.Definition(s).Kind.String()+" "+f.Definition(s).Qualified() == w.name
		})
	case "overrides":
		base, _ := f.symbol(w)
		ok = slices.ContainsFunc(here, func(s resolve.Symbol) bool {
			return slices.Contains(f.Overridden(s), base) && slices.Contains(f.Implementations(base), s)
		})
	case "import":
		ok = slices.Contains(f.Imports(w.path), w.name)
	case "unbound":
		ok = f.checkUnbound(w)
	}
	if !ok {
		f.Errorf("%v does not hold", w)
	}
}

func (f fixture) checkUnbound(w want) (holds bool) {
	for _, entry := range f.resolver.Files.Mentioning(w.name) {
		if entry.Language == nil {
			continue
		}
		for i, r := range f.view.Facts(entry.Path).References {
			if r.Name != w.name || !f.Unbound(entry.Path, i) {
				continue
			}
			got := want{entry.Path, r.Line, w.verb, w.name}
			if holds = holds || got == w; !slices.Contains(f.wants, got) {
				f.Errorf("%v is found but not expected", got)
			}
		}
	}
	return holds
}
