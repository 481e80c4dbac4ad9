package dossier_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func TestANestedRuleOutlastsALongRootFile(t *testing.T) {
	var long strings.Builder
	for i := 0; long.Len() < 40<<10; i++ {
		fmt.Fprintf(&long, "## Topic %d\n\n%s\n\n", i, strings.Repeat(fmt.Sprintf("Rule %d holds everywhere. ", i), 20))
	}
	checkout := gittest.New(t)
	checkout.Commit("Start", map[string]string{"AGENTS.md": long.String(), "web/AGENTS.md": "Render on the server.\n", "web/a.ts": "let a = 1\n"})
	checkout.Write("web/a.ts", "let a = 2\n")
	repo, err := dossier.Open(t.Context(), checkout.Dir, dossier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	got, err := repo.Context(t.Context(), dossier.ContextRequest{Budget: 2000})
	if err != nil {
		t.Fatal(err)
	}
	reported := slices.ContainsFunc(got.Omitted, func(o dossier.Omitted) bool { return o.Kind == "standard" && o.Path == "AGENTS.md" })
	if !strings.Contains(got.Text, "Render on the server.") || !reported || got.Budget.Used > 2000 {
		t.Errorf("omitted %v from\n%s", got.Omitted, got.Text)
	}
}
