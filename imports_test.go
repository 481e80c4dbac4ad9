package dossier_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/text"
)

const module = "github.com/dossier/dossier"

// architecture reads the manual's tree and its limits on imports, so that they cannot drift from the code.
func architecture(t *testing.T) (layers map[string]int, limits map[string][]string) {
	t.Helper()
	manual, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "## The tree")
	blocks := strings.Split(section, "```")
	layers, limits = map[string]int{}, map[string][]string{}
	folder, layer := "", 0
	for _, line := range strings.Split(strings.TrimSpace(blocks[1]), "\n")[1:] {
		if name := strings.Fields(line)[0]; line[0] == ' ' {
			layers[folder+name] = layer
		} else {
			folder, layer = name, layer+1
			layers[name] = layer
		}
	}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*`) \\| `(.*)` \\|").FindAllStringSubmatch(strings.Split(blocks[2], "\n## ")[0], -1) {
		limits[row[2]] = strings.Split(strings.ReplaceAll(row[1], "`", ""), ", ")
	}
	if len(limits) == 0 {
		t.Fatal("docs/architecture.md has no limits on imports")
	}
	return layers, limits
}

// entryOf names a package as the tree does; "" if it is not ours.
func entryOf(importPath string) string {
	if importPath == module {
		return "dossier"
	}
	if rest, ours := strings.CutPrefix(importPath, module+"/internal/"); ours {
		folder, inside, _ := strings.Cut(rest, "/")
		name, _, _ := strings.Cut(inside, "/")
		return folder + "/" + name
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-json=ImportPath,Doc,Imports", ".", "./internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layers, limits := architecture(t)
	seen := map[string]bool{}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		var p struct {
			ImportPath, Doc string
			Imports         []string
		}
		if err := packages.Decode(&p); err != nil {
			t.Fatal(err)
		}
		entry := entryOf(p.ImportPath)
		if seen[entry] = true; layers[entry] == 0 || p.Doc == "" {
			t.Errorf("%s needs a doc comment and a place in docs/architecture.md", p.ImportPath)
		}
		if strings.HasSuffix(p.ImportPath, "test") {
			continue
		}
		for _, imported := range p.Imports {
			switch ours := entryOf(imported) != ""; {
			case ours && strings.HasSuffix(imported, "test"):
				t.Errorf("%s imports %s, which is for tests", p.ImportPath, imported)
			case ours && layers[entryOf(imported)] < layers[entry]:
				t.Errorf("%s imports %s, which stands above it", p.ImportPath, imported)
			}
			for limited, allowed := range limits {
				if strings.Contains(imported, limited) && !text.HasAnyPrefix(entry+"/", allowed...) {
					t.Errorf("%s imports %s, which only %v may", p.ImportPath, imported, allowed)
				}
			}
		}
	}
	for entry := range layers {
		if !seen[entry] && !strings.HasSuffix(entry, "/") {
			t.Errorf("docs/architecture.md lists %s, which is no package", entry)
		}
	}
}
