package forge

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestWhereTheTokenGoes(t *testing.T) {
	event := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(event, []byte(`{"pull_request": {"number": 7}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	const actions = "GITHUB_ACTIONS=true GITHUB_REPOSITORY=a/b GITHUB_TOKEN=job GITHUB_SERVER_URL=https://ci.example GITHUB_REF=refs/pull/3/merge "
	const own = "DOSSIER_FORGE_TOKEN=own "
	for _, test := range []struct {
		variables string
		target    Target
		want      string
	}{
		{actions + "GITHUB_API_URL=https://api.ci.example GITHUB_EVENT_PATH=" + event, Target{}, "github https://api.ci.example a/b#7 job"},
		{actions + own, Target{Pull: "a/c#9"}, "github https://ci.example/api/v3 a/c#9 own"},
		{actions + "GITEA_ACTIONS=true", Target{}, "gitea https://ci.example/api/v1 a/b#3 job"},
		{actions + "GITHUB_REF=refs/heads/main", Target{}, "does not run for a pull request"},
		{actions, Target{Forge: "github", URL: "https://other.example", Pull: "a/b#1"}, "has no token"},
		{actions + own + "GITHUB_API_URL=https://api.ci.example", Target{Forge: "github", URL: "https://github.com/", Pull: "a/b#1"}, "github https://api.github.com a/b#1 own"},
		{own + "GITLAB_CI=true CI_SERVER_URL=https://lab.example/git CI_PROJECT_PATH=fork/b CI_MERGE_REQUEST_PROJECT_PATH=a/sub/b CI_MERGE_REQUEST_IID=5", Target{},
			"gitlab https://lab.example/git/api/v4 a/sub/b#5 own"},
		{own, Target{Forge: "Forgejo", URL: "https://code.example", Pull: "a/b#1"}, "gitea https://code.example/api/v1 a/b#1 own"},
		{own, Target{Forge: "github", Pull: "a/b#1"}, "needs --forge"},
		{own, Target{Forge: "svn"}, "choose from"},
		{own, Target{Forge: "gitlab", URL: "https://lab.example", Pull: "a/../b#1"}, "is no pull request"},
		{own, Target{Forge: "gitea", URL: "https://me:secret@code.example", Pull: "a/b#1"}, "no password"},
	} {
		t.Run(test.want, func(t *testing.T) {
			for _, variable := range os.Environ() {
				if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT") || strings.HasPrefix(name, "CI_") || strings.HasSuffix(name, "_TOKEN") {
					t.Setenv(name, "")
				}
			}
			for variable := range strings.FieldsSeq(test.variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			c, err := Open(test.target, "", nil)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(c.kind.name, " ", c.service.(interface{ URL() string }).URL(), " ", c.Name(), " ", c.token)
			}
			if !strings.Contains(got, test.want) {
				t.Error(got)
			}
		})
	}
}

func changeOf(t *testing.T, before, after string) *change.Change {
	t.Helper()
	c, err := change.Between(t.Context(), snapshot.FromMap(map[string]string{"f.py": before}), snapshot.FromMap(map[string]string{"f.py": after}))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func numbered(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, "v%d = %d\n", i, i)
	}
	return lines.String()
}

func TestOnlyNewEditsArePending(t *testing.T) {
	base, long := numbered(40), numbered(9000)
	edit := func(source string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(source) }
	reviewed := edit(base, "v5 = 5\n", "v5 = five\n", "v30 = 30\n", "v30 = 30\nguard()\nact()\n")
	for name, test := range map[string]struct {
		base, reviewed, newBase, pushed string
		want                            string
		most                            int // changed lines
	}{
		"the same":         {pushed: reviewed},
		"rebased":          {newBase: "import os\n" + edit(base, "v8 = 8", "v8 = 80"), pushed: "import os\n" + edit(reviewed, "v8 = 8", "v8 = 80")},
		"a line elsewhere": {pushed: edit(reviewed, "v20 = 20", "v20 = 0"), want: "v20 = 0", most: 2},
		"a line taken out": {pushed: edit(reviewed, "guard()\n", ""), want: "act()", most: 1},
		"lines swapped":    {pushed: edit(reviewed, "guard()\nact()\n", "act()\nguard()\n"), want: "guard()", most: 2},
		"an edit undone":   {pushed: edit(reviewed, "five", "5"), want: "guard()", most: 2},
		"in a long file":   {base: "\n", reviewed: long, pushed: edit(long, "v4000 = 4000", "v4000 = 0"), want: "v4000 = 0", most: 60},
	} {
		from := cmp.Or(test.base, base)
		onRecord := record(changeOf(t, from, cmp.Or(test.reviewed, reviewed)), edits{}, nil)
		var changed []string
		for _, file := range onRecord.since(changeOf(t, cmp.Or(test.newBase, from), test.pushed)) {
			for _, line := range file.Lines() {
				if line.Op != change.Keep {
					changed = append(changed, line.Text)
				}
			}
		}
		if len(changed) > test.most || !strings.Contains(strings.Join(changed, "\n"), test.want) || len(onRecord.Files["f.py"]) > 2*mostPrints*printSize {
			t.Errorf("%s: %q, from %d bytes", name, changed, len(onRecord.Files["f.py"]))
		}
	}
}

func TestAnchorTellsTwinsApart(t *testing.T) {
	const source = "a()\nreturn x\nb()\nreturn x\nc()\n"
	for pushed, want := range map[string]int{
		"new()\nnew()\n" + source:             6,
		"a()\nreturn y\nb()\nreturn x\nc()\n": 4,
		"a()\nreturn x\nb()\nreturn y\nc()\n": 0,
		"a()\nreturn x\nB()\nreturn  x\n":     4,
	} {
		e := &entry{}
		e.take(Remark{Path: "f.py", Line: 4, EndLine: 4}, codeOf(changeOf(t, "", source)))
		if stands := codeOf(changeOf(t, "", pushed)).follow(e); stands != (want > 0) || stands && e.Line != want {
			t.Errorf("%q: %v at line %d, want %d", pushed, stands, e.Line, want)
		}
	}
}

func TestSuggestionRunsNoCommand(t *testing.T) {
	c := &Client{address: address{kind: gitlabKind}}
	for _, replacement := range []string{"x = 1\n/merge", "x = 1\n```\n/merge"} {
		body := c.inlineBody(&entry{Remark: Remark{Line: 1, EndLine: 1, Message: "m", Replacement: replacement}, Before: []string{"/close"}}, true)
		if strings.Contains(body, "\n/") || !strings.Contains(body, "+/merge") {
			t.Error(body)
		}
	}
	if body := c.inlineBody(&entry{Remark: Remark{Line: 4, EndLine: 6, Replacement: "// a comment"}}, true); !strings.Contains(body, "```suggestion:-2+0\n// a comment\n```") {
		t.Error(body)
	}
}
