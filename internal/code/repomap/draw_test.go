package repomap

import (
	"testing"

	"github.com/dossier/dossier/internal/base/tokens"
)

func TestTree(t *testing.T) {
	symbol := func(path string, lines ...Line) Entry {
		return Entry{Path: path, Lines: lines}
	}
	entries := []Entry{
		symbol("src/b/cart.py", Line{Number: 1, Text: "class Cart"}, Line{Number: 2, Text: "  def total(self)"}),
		symbol("src/b/cart.py", Line{Number: 1, Text: "class Cart(Base)"}),
		symbol("src/a.py", Line{Number: 1, Text: "def main()"}),
	}
	want := "src/\n  a.py\n    def main()\n  b/\n    cart.py\n      class Cart(Base)\n        def total(self)\n"
	if got, n := Fit(entries, 100); got != want || n != 3 {
		t.Errorf("%d entries:\n%s", n, got)
	}
	if got, n := Fit(entries, tokens.Count(want)-1); n != 2 {
		t.Errorf("%d entries:\n%s", n, got)
	}
}

func TestTreeJoinsLongRunsOfFolders(t *testing.T) {
	var entries []Entry
	for _, path := range []string{"src/main/java/shop/Cart.java", "src/main/java/shop/tax/Rate.java", "web/ui/app.ts"} {
		entries = append(entries, Entry{Path: path, Lines: []Line{{1, "x"}}})
	}
	want := "src/main/java/shop/\n  Cart.java\n    x\n  tax/\n    Rate.java\n      x\nweb/\n  ui/\n    app.ts\n      x\n"
	if got, _ := Fit(entries, 100); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
