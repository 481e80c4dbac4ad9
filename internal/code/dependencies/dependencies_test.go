package dependencies

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/base/text"
)

func treeOf(files map[string]string) Tree {
	return Tree{slices.Sorted(maps.Keys(files)), func(path string) (string, error) { return files[path], nil }}
}

// sides reads an archive in which a line that starts with "-|" is only on the old side, and one with "+|" on the new.
func sides(archive *txtar.Archive) (old, now map[string]string, edits []Edit) {
	old, now = map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		var edit Edit
		for line := range strings.Lines(string(file.Data)) {
			if !strings.HasPrefix(line, "+|") {
				old[file.Name], edit.Old = old[file.Name]+strings.TrimPrefix(line, "-|"), file.Name
			}
			if !strings.HasPrefix(line, "-|") {
				now[file.Name], edit.New = now[file.Name]+strings.TrimPrefix(line, "+|"), file.Name
			}
		}
		if old[file.Name] != now[file.Name] {
			edits = append(edits, edit)
		}
	}
	return old, now, edits
}

func describe(reports []*Report) (lines []string) {
	for _, report := range reports {
		for _, c := range report.Changes {
			line := fmt.Sprintf("%s %s %v %v", c.Step, c.Name, c.From, c.To)
			if c.Indirect {
				line = "indirect " + line
			}
			if len(c.Beyond) > 0 {
				line += fmt.Sprint(" beyond ", c.Beyond)
			}
			lines = append(lines, line)
		}
		lines = append(lines, slices.Sorted(slices.Values(report.Notes))...)
	}
	return lines
}

// TestCompare holds each archive of testdata to the lines at its top.
func TestCompare(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			old, now, edits := sides(archive)
			if got := describe(Compare(treeOf(old), treeOf(now), edits)); !slices.Equal(got, text.Lines(string(archive.Comment))) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), archive.Comment)
			}
			// No file that is cut short may cause a panic.
			for path, whole := range maps.Clone(now) {
				for end := range len(whole) {
					now[path] = whole[:end]
					Compare(treeOf(old), treeOf(now), edits)
				}
				now[path] = whole
			}
		})
	}
}

func TestStepBetween(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     Step
	}{
		{"1.9.0", "1.10.0", Minor}, {"0.9", "0.10", Major}, {"0.9.1", "0.9.2", Patch}, {"v2.0.0", "v1.9.9", Downgrade},
		{"1.0.0-rc.9", "1.0.0-rc.10", Changed}, {"1.0.0-rc.1", "1.0.0-beta.2", Downgrade}, {"1.0", "1.0.post1", Changed},
		{"^2.17", "^2.17 || ^3", Major}, {">=1,<2", ">=1", Changed}, {"<3,>=2.1", "<3,>=2.2", Minor}, {"<3", ">=2", Changed},
		{"32.1-jre", "33.0-jre", Major}, {"*", "^1", Changed}, {"[1.0,2.0)", "[1.1,2.0)", Minor},
	} {
		if got := stepBetween(c.from, c.to); got != c.want {
			t.Errorf("%s to %s: %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestImports(t *testing.T) {
	for _, c := range []struct {
		ecosystem       *ecosystem
		name, is, isNot string
	}{
		{golang, "x.io/cloud", "x.io/cloud/auth", "x.io/cloud/storage"},
		{npm, "day", "day/plugin/utc", "dayjs"},
		{npm, "lodash.Thing", "lodash.Thing", "lodash"},
		{npm, "@types/ui__kit", "@ui/kit", "kit"},
		{cargo, "serde-json", "serde_json::value", "serde"},
		{python, "PyYAML", "yaml.nodes", "yamllint"},
		{python, "python-dateutil", "dateutil", "python"},
		{bundler, "activesupport", "active_support/core_ext", "active_record"},
		{composer, "symfony/http-kernel", `Symfony\Component\HttpKernel`, `Symfony\Component\Console`},
		{maven, "com.google.code.gson:gson", "com.google.gson.stream", "com.google.common"},
		{maven, "org.apache.commons:commons-lang3", "org.apache.commons.lang3", "org.apache.commons.io"},
		{gradle, "com.squareup.okhttp3:okhttp", "okhttp3", "okio"},
		{nuget, "xunit", "Xunit.Sdk", "XunitExtras"},
	} {
		imports := c.ecosystem.importsAmong(entry{name: c.name}, []entry{{name: "x.io/cloud/storage"}})
		if !imports.Provides(c.is, "Thing") || imports.Provides(c.isNot, "Thing") {
			t.Errorf("%s should provide %s, and not %s", c.name, c.is, c.isNot)
		}
	}
}

func TestReaches(t *testing.T) {
	old, now, edits := sides(txtar.Parse([]byte(`-- app/package.json --
-|{"dependencies": {"ms": "2"}}
+|{}
-- app/site/yarn.lock --

-- app/web/package.json --
{"dependencies": {"ms": "2"}}
`)))
	report := Compare(treeOf(old), treeOf(now), edits)[0]
	for file, want := range map[string]bool{"app/src/a.js": true, "other/a.js": false, "app/site/a.js": false, "app/web/a.js": false} {
		if got := report.Reaches(report.Changes[0], file); got != want {
			t.Errorf("%s: %t, want %t", file, got, want)
		}
	}
}
