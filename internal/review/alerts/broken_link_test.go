package alerts

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
	"github.com/dossier/dossier/internal/sys/config"
)

// Each archive is a small application. A line of its comment is an edit and the places of the alerts that it must raise:
//
//	PATH | OLD | NEW | PLACES
//
// With OLD "move" the file is moved to NEW, and with OLD "new" it is made.
func TestBrokenLinks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/links/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, ending := range []string{"\n", "\r\n"} {
			files := map[string]string{}
			for _, file := range archive.Files {
				files[file.Name] = strings.ReplaceAll(string(file.Data), "\n", ending)
			}
			for line := range strings.Lines(string(archive.Comment)) {
				if step := convert.All(strings.Split(line, " |"), strings.TrimSpace); len(step) == 4 {
					if got := linksBrokenBy(t, files, step[0], step[1], step[2]); !slices.Equal(got, strings.Fields(step[3])) {
						t.Errorf("%s: %sgave %v", name, line, got)
					}
				}
			}
		}
	}
}

func linksBrokenBy(t *testing.T, files map[string]string, path, old, replacement string) []string {
	edits := map[string]string{path: strings.Replace(files[path], old, replacement, 1)}
	switch old {
	case "move":
		edits = map[string]string{path: "", replacement: files[path]}
	case "new":
		edits[path] = strings.ReplaceAll(replacement, `\n`, "\n") + "\n"
	}
	if edits[path] == files[path] {
		t.Fatalf("%s lacks %q", path, old)
	}
	in, out := &Input{Impact: impacttest.Of(t, files, edits), Config: &config.Config{}}, &Found{}
	checkLinks(in, out)
	places := map[string]bool{}
	for _, alert := range out.Alerts {
		places[fmt.Sprint(filepath.Base(alert.Path), ":", alert.Line)] = true
	}
	return slices.Sorted(maps.Keys(places))
}
