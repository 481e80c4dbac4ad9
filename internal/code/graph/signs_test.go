package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

func TestASkimFindsTheNamesThatAParseDoes(t *testing.T) {
	for _, path := range fixtures(t) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := filesOf(archive)
		view := graphOf(t, files).view
		for _, file := range view.Files() {
			parsed := file.Facts()
			for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
				d := &parsed.Definitions[i]
				if isNamed := text.HasIdentifier(files[file.Path], d.Name); isNamed && d.Kind != facts.Module && d.Kind != facts.TestCase && !slices.Contains(view.MayDefine(d.Name), file) {
					t.Errorf("%s: no sign of %s at %s:%d", path, d.Name, file.Path, d.Line)
				}
				for _, id := range d.Bases {
					if base := parsed.Exprs[parsed.Exprs[id].A].Name; d.Kind.IsType() && file.Mentions(base) && base != "" && !file.MayExtend(base) {
						t.Errorf("%s: no sign that %s extends %s at %s:%d", path, d.Name, base, file.Path, d.Line)
					}
				}
			}
		}
	}
}

// crowdOf has a class, a subclass, and many files that only use the first and have a method of the same name.
func crowdOf(users int) map[string]string {
	files := map[string]string{
		"shop/base.py": "class Base:\n    def total(self):\n        pass\n",
		"shop/cart.py": "from shop.base import Base as Root\n\nclass Cart(\n    Root,\n):\n    def total(self):\n        pass\n",
	}
	for i := range users {
		files[fmt.Sprintf("part%d/user.py", i)] = fmt.Sprintf("from shop.base import Base\n\nBase().total()\n\nclass Other%d:\n    def total(self):\n        pass\n", i)
	}
	return files
}

func TestAnOverrideIsFoundInACrowd(t *testing.T) {
	g := graphOf(t, crowdOf(40))
	if found := g.Implementations(g.At("shop/base.py", 2)[0]); len(found) != 1 || found[0].Path != "shop/cart.py" {
		t.Errorf("got %v", found)
	}
}

func TestABoundKeepsTheReferencesNearestTheFocus(t *testing.T) {
	files := crowdOf(resolve.MostRead + 5)
	g := graphOf(t, files)
	total := g.At("shop/base.py", 2)[0]
	if all := g.References(total); len(all) != resolve.MostRead+5 || g.Crowded() != nil {
		t.Fatalf("without a focus there are %d references, and %v are crowded", len(all), g.Crowded())
	}
	for _, most := range []int{10, resolve.MostRead} {
		g = New(g.view)
		g.Focus([]string{"part99/other.py", "shop/base.py"})
		found, all := g.ReferencesAmong(total, most)
		isNear := func(r Reference) bool { return strings.HasPrefix(r.Path, "part99/") }
		if all || len(found) > most || !slices.ContainsFunc(found, isNear) {
			t.Errorf("in %d files: %d references; all %v", most, len(found), all)
		}
	}
	if !slices.Contains(g.Crowded(), "total") {
		t.Errorf("crowded: %v", g.Crowded())
	}
}
