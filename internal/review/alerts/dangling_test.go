package alerts

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

// An archive in testdata/gate has changes to small projects, each file under "CASE: PATH". A line
// that starts with - is removed, and one with + added. The gate must stop at the lines that say BROKEN, and at no others.
func TestTheGateStopsOnlyAtWhatIsBroken(t *testing.T) {
	archives, _ := filepath.Glob("testdata/gate/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, file := range archives {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		cases := map[string][]txtar.File{}
		for _, f := range archive.Files {
			name, path, _ := strings.Cut(f.Name, ": ")
			cases[name] = append(cases[name], txtar.File{Name: path, Data: f.Data})
		}
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar")+"/"+name, func(t *testing.T) { checkGate(t, cases[name]) })
		}
	}
}

func checkGate(t *testing.T, files []txtar.File) {
	before, after, want := map[string]string{}, map[string]string{}, map[string]bool{}
	for _, f := range files {
		after[f.Name] = ""
		for line := range strings.Lines(string(f.Data)) {
			if line[0] != '+' {
				before[f.Name] += strings.TrimPrefix(line, "-")
			}
			if line[0] != '-' {
				after[f.Name] += strings.TrimPrefix(line, "+")
			}
			if strings.Contains(line, "BROKEN") {
				want[fmt.Sprintf("%s:%d", f.Name, strings.Count(after[f.Name], "\n"))] = true
			}
		}
	}
	in := input(t, nil, "")
	in.Impact = impacttest.Of(t, before, after)
	missed := maps.Clone(want)
	for _, a := range FindKinds(t.Context(), in, []Kind{DanglingReference, StaleCall}).Alerts {
		place := fmt.Sprintf("%s:%d", a.Path, a.Line)
		if delete(missed, place); !want[place] {
			t.Errorf("false alarm at %s: %s", place, a.Message)
		}
	}
	for place := range missed {
		t.Errorf("no alert at %s", place)
	}
}

func TestADoubtfulUseIsShownAsAQuestion(t *testing.T) {
	in := input(t, nil, "")
	in.Impact = impacttest.Of(t, map[string]string{
		"old.go":  "package p\n\nfunc max(a, b int) int { return a }\n",
		"size.go": "package p\n\nvar size = max(1, 2)\n",
	}, map[string]string{"old.go": ""})
	found := Find(t.Context(), in)
	asked := slices.ContainsFunc(found.Quotes, func(q Quote) bool {
		return strings.HasPrefix(q.Reason, "possibly still uses max") && len(q.References) == 1 && q.References[0].Path == "size.go"
	})
	if len(found.Alerts) > 0 || !asked {
		t.Errorf("alerts %+v, quotes %+v", found.Alerts, found.Quotes)
	}
}
