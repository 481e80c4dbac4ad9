package dossier_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/dossier/dossier"

// layers reads the table of packages in the manual, so that the two cannot drift apart.
func layers(t *testing.T) map[string]int {
	t.Helper()
	manual, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(manual), "| Folder | Job |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for i, row := range strings.Split(table, "\n")[1:] {
		for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(strings.Split(row, "|")[1], -1) {
			rows[name[1]] = i
		}
	}
	return rows
}

// folderOf names a package as the table does; "" if it is not ours.
func folderOf(importPath string) string {
	if importPath == module {
		return "dossier"
	}
	if rest, ours := strings.CutPrefix(importPath, module+"/internal/"); ours {
		folder, _, _ := strings.Cut(rest, "/")
		return folder
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-json=ImportPath,Doc,Imports", ".", "./internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	rows, seen := layers(t), map[string]bool{}
	for packages := json.NewDecoder(strings.NewReader(string(out))); packages.More(); {
		var p struct {
			ImportPath, Doc string
			Imports         []string
		}
		if err := packages.Decode(&p); err != nil {
			t.Fatal(err)
		}
		folder := folderOf(p.ImportPath)
		if seen[folder] = true; rows[folder] == 0 || p.Doc == "" {
			t.Errorf("%s needs a doc comment and a place in docs/architecture.md", p.ImportPath)
		}
		for _, imported := range p.Imports {
			switch {
			case strings.HasSuffix(p.ImportPath, "test"):
			case folderOf(imported) != "" && strings.HasSuffix(imported, "test"):
				t.Errorf("%s imports %s, which is for tests", p.ImportPath, imported)
			case folderOf(imported) != "" && rows[folderOf(imported)] < rows[folder]:
				t.Errorf("%s imports %s, which stands above it", p.ImportPath, imported)
			case strings.Contains(imported, "tree-sitter") && !strings.Contains(p.ImportPath, "/code/lang/") && !strings.HasSuffix(p.ImportPath, "/code/parse"):
				t.Errorf("%s imports tree-sitter", p.ImportPath)
			}
		}
	}
	for folder := range rows {
		if !seen[folder] {
			t.Errorf("docs/architecture.md lists %s, which is no package", folder)
		}
	}
}
