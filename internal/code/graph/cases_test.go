package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func filesOf(archive *txtar.Archive) map[string]string {
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

func describe(g *Graph, name string) (lines []string) {
	for _, s := range g.Lookup(name) {
		for _, r := range g.References(s) {
			lines = append(lines, fmt.Sprintf("%s:%d %s %s", r.Path, r.Line, r.Certainty, r.Kind))
		}
	}
	return lines
}

// Tools that store resolved references lose callers when only the callee's file is read again.
func TestEditsToTheCalleeOnly(t *testing.T) {
	store := cache.Open(t.TempDir())
	defer store.Close()
	callers := []string{"a.ts:1 resolved import", "a.ts:2 resolved call"}
	for i, step := range []struct {
		callee string
		want   []string
	}{
		{"export function other() {}\n", nil},
		{"export function greet() {}\n", callers},
		{"// Says hello.\nexport function greet() {}\n", callers},
	} {
		files := map[string]string{"a.ts": "import { greet } from './b'\ngreet()\n", "b.ts": step.callee}
		view, err := index.Open(t.Context(), store, snapshot.FromMap(files), index.Options{})
		if err != nil {
			t.Fatal(err)
		}
		g := New(view)
		if got := describe(g, "greet"); !slices.Equal(got, step.want) || g.Unbound("a.ts", 1) != (step.want == nil) {
			t.Errorf("step %d: references %q, unbound %t", i, got, g.Unbound("a.ts", 1))
		}
		if i > 0 && view.Parsed() != 1 {
			t.Errorf("step %d: %d files were parsed, not only the callee's", i, view.Parsed())
		}
	}
}

func TestThousandCallers(t *testing.T) {
	const callers = 1000
	files := map[string]string{"log.py": "class Log:\n    def note(self): pass\n"}
	for i := range callers {
		files[fmt.Sprintf("job%d.py", i)] = "from log import Log\ndef run(log: Log): log.note()\n"
	}
	got := describe(graphOf(t, files), "Log.note")
	if len(got) != callers || slices.ContainsFunc(got, func(line string) bool { return !strings.HasSuffix(line, ":2 resolved call") }) {
		t.Errorf("%d references, starting with %q", len(got), got[:min(3, len(got))])
	}
}

// askEverything puts each question about each definition and reference, and returns the answers.
func askEverything(g *Graph, paths []string) map[string]string {
	answers := map[string]string{}
	for _, path := range paths {
		parsed := g.view.Facts(path)
		if parsed == nil {
			continue
		}
		var answer strings.Builder
		for i := range parsed.Definitions {
			s := resolve.Symbol{Path: path, Index: i}
			fmt.Fprintln(&answer, g.References(s), g.Overridden(s), g.Implementations(s), g.Lookup(parsed.Definitions[i].Qualified()))
		}
		for _, use := range g.Uses(path, facts.Span{Start: 1, End: g.view.File(path).Lines}) {
			fmt.Fprintln(&answer, use, g.Misfit(path, use.Index, use.Target))
		}
		for i := range parsed.References {
			home, _ := g.Receiver(path, i)
			fmt.Fprintln(&answer, g.Unbound(path, i), home)
		}
		answers[path] = answer.String() + fmt.Sprint(g.Imports(path))
	}
	return answers
}

// FuzzGraph also holds that an answer does not depend on how a map happens to be ordered.
func FuzzGraph(f *testing.F) {
	for _, path := range fixtures(f) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(txtar.Format(archive))
	}
	f.Fuzz(func(t *testing.T, archive []byte) {
		files := filesOf(txtar.Parse(archive))
		view, paths := graphOf(t, files).view, slices.Sorted(maps.Keys(files))
		if !maps.Equal(askEverything(New(view), paths), askEverything(New(view), paths)) {
			t.Error("two runs give different answers")
		}
	})
}
