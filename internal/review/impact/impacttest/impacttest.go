// Package impacttest takes files before and after a change, as strings.
// It gives the change's impact, so that a later stage can be tested without git.
package impacttest

import (
	"errors"
	"maps"
	"testing"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Of is the impact of laying edits over some files. An empty edit deletes its file.
func Of(t testing.TB, files, edits map[string]string) *impact.Impact {
	t.Helper()
	edited := maps.Clone(files)
	maps.Copy(edited, edits)
	maps.DeleteFunc(edited, func(_, content string) bool { return content == "" })
	before, after := snapshot.FromMap(files), snapshot.FromMap(edited)
	changed, diffErr := change.Between(t.Context(), before, after)
	view, viewErr := index.InMemory(t.Context(), changed.New)
	if err := errors.Join(diffErr, viewErr); err != nil {
		t.Fatal(err)
	}
	old, err := view.At(t.Context(), changed.Old)
	if err != nil {
		t.Fatal(err)
	}
	changed.Rules = before
	return impact.Of(impact.Subject{Change: changed}, impact.NewSide(view), impact.NewSide(old))
}

// Shop is a small project: a function, its caller and its test.
func Shop() map[string]string {
	return map[string]string{
		"tax.py":      "def with_tax(cents):\n    return cents * 120 // 100\n\n\ndef unused():\n    pass\n",
		"cart.py":     "from tax import with_tax\n\n\ndef total(prices):\n    return with_tax(sum(prices))\n",
		"test_tax.py": "from tax import with_tax\n\n\ndef test_with_tax():\n    assert with_tax(100) == 120\n",
		"banner.py":   "GREETING = 'hello'\n",
	}
}

// NewParameter is an edit of [Shop] that breaks the function's calls, and removes its neighbour.
func NewParameter() map[string]string {
	return map[string]string{"tax.py": "def with_tax(cents, rate):\n    return cents * rate // 100\n"}
}
