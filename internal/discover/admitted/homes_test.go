package admitted

import (
	"testing"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestANewTestGoesWithItsOwnFileAndPackage(t *testing.T) {
	const code = "def total():\n    pass\n"
	view, err := index.InMemory(t.Context(), snapshot.FromMap(map[string]string{
		"shop/pyproject.toml": "", "shop/old/cart.py": code, "shop/new/cart.py": code, "shop/tax.py": code, "till/pyproject.toml": "", "till/bill.py": code,
	}))
	if err != nil {
		t.Fatal(err)
	}
	tests := []testCase{{path: "shop/tests/old/test_cart.py"}, {path: "shop/tests/test_bill.py"}, {path: "shop/tests/test_tax.py"}}
	for file, want := range map[string]string{"shop/old/cart.py": tests[0].path, "shop/new/cart.py": "", "till/bill.py": "", "shop/tax.py": tests[2].path} {
		if got := (Project{View: view}).homeOf(file, &facts.Definition{Name: "total"}, tests); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
