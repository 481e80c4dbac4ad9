package dossier_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func TestSplitShowsEveryLineOnceWithinBudget(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"README.md": "Parts.\n"})
	files, added := map[string]string{"package-lock.json": strings.Repeat("{\"locked\": true}\n", 500)}, map[string]int{}
	for i, length := range []int{5, 12, 300, 8, 20, 3} {
		for _, path := range []string{"src/part%d.py", "tests/test_part%d.py"} {
			path = fmt.Sprintf(path, i)
			for range length {
				line := fmt.Sprintf("VALUE_%d = %[1]d", len(added))
				files[path], added["+"+line] = files[path]+line+"\n", 0
			}
		}
	}
	r.Commit("Add the parts", files)
	repo, err := dossier.Open(t.Context(), r.Dir, dossier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()

	const budget = 2000
	split, err := repo.Split(t.Context(), dossier.ContextRequest{Commit: "HEAD", Budget: budget})
	if err != nil {
		t.Fatal(err)
	}
	partOf := map[string]int{}
	for i, part := range split.Parts {
		if used := tokens.Count(part.Text); used > budget || strings.Contains(part.Text, "locked") {
			t.Errorf("part %d has %d tokens:\n%s", i, used, part.Text)
		}
		for _, item := range part.Items {
			if item.Kind == "diff" {
				partOf[item.Path] = i
				for _, line := range strings.Split(item.Text, "\n")[1:] {
					added[line]++
				}
			}
		}
	}
	for line, shown := range added {
		if shown != 1 {
			t.Errorf("%q is shown %d times", line, shown)
		}
	}
	for _, i := range []int{0, 1, 3, 4, 5} {
		if code, test := partOf[fmt.Sprintf("src/part%d.py", i)], partOf[fmt.Sprintf("tests/test_part%d.py", i)]; code != test {
			t.Errorf("part%d.py is in part %d and its test in part %d", i, code, test)
		}
	}
}
