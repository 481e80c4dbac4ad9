package knowledge

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// ticks takes ' for a backtick.
func ticks(s string) string { return strings.ReplaceAll(s, "'", "`") }

func TestAbout(t *testing.T) {
	view, err := index.InMemory(t.Context(), snapshot.FromMap(map[string]string{
		"shop/cart.py": "class Cart:\n    def total(self): pass\n\ndef round_cents(): pass\ndef save(): pass\n",
		"shop/tag.rb":  "def skip_caching?(h)\nend\n",
		"shop/util.py": "def save(): pass\n", "web/util.py": "class Bill:\n    def total(self): pass\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"See shop/cart.py:12, and (web/util.py).": "[shop/cart.py web/util.py]",
		"'cart.py' and 'util.py'":                 "[shop/cart.py]",
		"Call round_cents or 'Cart.total(x, y)'.": "[shop/cart.py#round_cents shop/cart.py#Cart.total]",
		"'skip_caching?' decides.":                "[shop/tag.rb#skip_caching?]",
		"We save the total of a cart; 'save()'.":  "[]",
		"'save()' in 'shop/util.py'":              "[shop/util.py shop/util.py#save]",
		"[the cart](../shop/cart.py#L3)":          "[shop/cart.py]",
		"修改了shop/cart.py文件":                       "[shop/cart.py]",
		"https://example.com/shop/cart.py":        "[]",
		"<!-- shop/cart.py -->":                   "[]",
		codeLabel + "'web/util.py#Bill.total'":    "[web/util.py#Bill.total]",
		sourceLabel + "[a](../shop/cart.py)":      "[]",
		"'''py\nx = round_cents()\nsave(x)\n'''":  "[shop/cart.py#round_cents]",
	} {
		d := Read("notes/a.md", ticks(source))
		if got := fmt.Sprint(NewCode(view).About(d.Mentions, d.Path)); got != want {
			t.Errorf("%q is about %s, want %s", source, got, want)
		}
	}
}

func TestARouteTakesThePagesStyle(t *testing.T) {
	const table = "| File | Description | Priority |\n|---|---|---|\n"
	for name, c := range map[string][2]string{
		"routes, not the related pages": {
			"# N\n\n## Quick Routes\n\n| Task | Path |\n|--|--|\n| **Build** | 'guides/b.md' |\n@\n## Related Context\n\n- **Up** → '../navigation.md'\n",
			"| **Tax \\| fees** | 'errors/tax.md' |\n",
		},
		"tables by folder, above the low": {
			"# N\n\n### Errors\n" + table + "| [a.md](errors/a.md) | A | high |\n@| [b.md](errors/b.md) | B | low |\n",
			"| [tax.md](errors/tax.md) | Tax \\| fees | medium |\n",
		},
		"a new folder's table": {
			"# N\n\n### Concepts\n" + table + "| [a.md](concepts/a.md) | A | high |\n@\n---\n\n## Loading Strategy\n\n1. Load 'concepts/a.md'\n",
			"\n### Errors\n\n" + table + "| [tax.md](errors/tax.md) | Tax \\| fees | medium |\n",
		},
		"stars":         {"## Errors\n| File | Topic | Rank |\n|-|-|-|\n| 'errors/a.md' | A | ⭐⭐⭐⭐ |\n@", "| 'errors/tax.md' | Tax \\| fees | ⭐⭐⭐ |\n"},
		"bullets":       {"# N\n\n* [Money](concepts/money.md) — Cents\n@", "* [Tax \\| fees](errors/tax.md) — Rounding\n"},
		"nothing alike": {"# N\n@", "\n## Quick Routes\n\n| Task | Path |\n|------|------|\n| **Tax \\| fees** | 'errors/tax.md' |\n"},
	} {
		p := OpenPage("k/dev/navigation.md", []byte(ticks(strings.Replace(c[0], "@", "", 1))))
		p.AddRoute(Route{"k/dev/errors/tax.md", "Tax | fees", "Rounding"})
		if got, want := string(p.Bytes()), ticks(strings.Replace(c[0], "@", c[1], 1)); got != want || !p.Names("k/dev/errors/tax.md") {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestPublishedNavigation(t *testing.T) {
	files, _ := filepath.Glob("../../../../shared/samples/navigation/*/*.md")
	if len(files) == 0 {
		t.Skip("no samples beside the repository")
	}
	styles := []string{ticks("| **Tax** | 'errors/tax.md' |"), ticks("| 'errors/tax.md' | Tax | ⭐⭐⭐ |"), "- [Tax](errors/tax.md) — Rounding"}
	for _, file := range files {
		raw, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		p := OpenPage("k/navigation.md", raw)
		p.AddRoute(Route{"k/errors/tax.md", "Tax", "Rounding"})
		if added := p.TakeAdded(); !p.Names("k/errors/tax.md") || len(added) > 2 || !slices.Contains(styles, added[0]) {
			t.Errorf("%s got %q", file, added)
		}
	}
}

func TestTreeCountAndDatesFollow(t *testing.T) {
	p := OpenPage("k/navigation.md", []byte(ticks("<!-- Context: nav | Priority: high | Version: 1.9 | Updated: 2025-01-01 -->\n**Last Updated**: 2025-01-01\n"+
		"'''\nk/\n└── errors/\n    └── a.md  # A\n'''\n| Kind | Files |\n|-|-|\n| **Errors** | 1 file |\n")))
	p.AddRoute(Route{Target: "k/errors/b.md", Title: "B"})
	p.Touch("2026-02-03")
	for _, want := range []string{"Version: 1.10 | Updated: 2026-02-03 -->\n**Last Updated**: 2026-02-03\n", "    ├── a.md  # A\n    └── b.md\n", "| 2 files |"} {
		if !strings.Contains(string(p.Bytes()), want) {
			t.Errorf("want %q in\n%s", want, p.Bytes())
		}
	}
}

func TestAPageKeepsItsEncoding(t *testing.T) {
	wide := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	entry := Harvested{Text: []string{"## New", "", "Text"}, Fingerprints: []string{"ab"}, Sources: []string{"here"}}
	const old, added = "# T\n", "\n## New\n<!-- dossier:1 ab -->\n\nText\n\n**Reference**: harvested from here\n"
	for name, save := range map[string]func(string) string{
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, "UTF-16": wide, "BOM": func(s string) string { return "\xef\xbb\xbf" + s },
	} {
		p := OpenPage("a.md", []byte(save(old)))
		if p.AddEntry(entry); string(p.Bytes()) != save(old+added) {
			t.Errorf("%s: got %q", name, p.Bytes())
		}
	}
	for _, unfit := range []string{"caf\xe9\n", "```\nopen\n", "<!-- open\n"} {
		if OpenPage("a.md", []byte(unfit)) != nil {
			t.Errorf("%q would be added to", unfit)
		}
	}
}

func TestEntries(t *testing.T) {
	describe := func(name, content string) (s string) {
		for _, e := range Read(name, ticks(content)).Entries() {
			s += fmt.Sprintf("%d-%d %s%v; ", e.From, e.To, e.Fingerprint, e.Subjects)
		}
		return s
	}
	for _, c := range [][3]string{
		{"k/concepts/a.md", "# A\n## Idea\nx\n## Points\ny\n## Codebase References\n- a/b.go", "1-5 [a/b.go]; "},
		{"k/errors/a.md", "# A\n## Error: One\na/b.go\n## Error: Two\na/c.go", "2-3 [a/b.go]; 4-5 [a/c.go]; "},
		{"k/concepts/a.md", "# A\n## One\n<!-- dossier:1 ab -->\na/b.go\n## Two\n<!-- dossier:2 cd more -->\n", "2-4 ab[a/b.go]; 5-6 cd[]; "},
	} {
		if got := describe(c[0], c[1]); got != c[2] {
			t.Errorf("%q: got %s, want %s", c[1], got, c[2])
		}
	}
}

// FuzzPage checks that additions keep every word of a page, and can be found again.
func FuzzPage(f *testing.F) {
	f.Add([]byte("# N\r\n## Errors\n| a | b |\n|-|-|\n| `errors/a.md` | [x](y.md) |\n- **a** → `b/`\n```\n└── errors/\n    └── a.md\n```\n## Related\n- c"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		content, _ := text.Decode(raw)
		Read("k/a.md", content).Entries()
		p := OpenPage("k/a.md", raw)
		if p == nil {
			return
		}
		before := append([]string{}, p.lines...)
		p.AddRoute(Route{"k/errors/new.md", "New", "About"})
		p.Relate("k/b.md", "B")
		p.AddEntry(Harvested{Text: []string{"## New"}, Fingerprints: []string{"ab"}})
		for _, line := range p.lines {
			same := func(a, b string) bool {
				return a == b || strings.Contains(a, "└── ") || strings.Contains(a, " file")
			}
			if len(before) > 0 && same(before[0], line) {
				before = before[1:]
			}
		}
		after, _ := text.Decode(p.Bytes())
		if len(before) > 0 || !bytes.Contains([]byte(after), []byte("dossier:1 ab")) {
			t.Fatalf("%q is lost from %q", before, after)
		}
	})
}
