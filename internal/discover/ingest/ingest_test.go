package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/dossier/dossier/internal/sys/safefile/linktest"
)

func folderWith(t *testing.T, files map[string]string) Options {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Options{Root: root, Dir: root}
}

func readOne(t *testing.T, name, content string) Report {
	t.Helper()
	options := folderWith(t, map[string]string{name: content})
	return Read(t.Context(), Named([]string{name}, options), options)[0]
}

func summaries(claims []Claim) string {
	var all []string
	for _, c := range claims {
		all = append(all, c.Summary)
	}
	return strings.Join(all, " | ")
}

func outcomes(reports []Report) string {
	var all []string
	for _, r := range reports {
		all = append(all, fmt.Sprint(r.Source, " ", r.Status, " ", len(r.Claims)))
	}
	return strings.Join(all, ", ")
}

func TestEverySpellingOfAFindingReadsAlike(t *testing.T) {
	want := Claim{Summary: "Totals are wrong", Detail: "Tax is added twice.", StatedID: "-a1", Category: "billing_api", Priority: 0.8, Paths: []string{"cart.py", "tax.py"}}
	for name, content := range map[string]string{
		"one.yaml":   "finding:\n  id: -a1\n  title: Totals are wrong\n  description: Tax is added twice.\n  category: billing_api\n  priority: high\n  affected_modules: [cart.py, tax.py]\n",
		"list.yml":   "- findingId: -a1\n  Summary: Totals are wrong\n  Details: Tax is added twice.\n  sourceCategory: Billing API\n  Severity: HIGH\n  files: cart.py, tax.py\n",
		"by-id.yaml": "Findings:\n  -a1:\n    title: Totals are wrong\n    body: Tax is added twice.\n    type: billing-api\n    importance: 8/10\n    affected-files:\n      - cart.py\n      - tax.py\n",
		"veil.json":  `{"source": "technicalVeil", "findings": [{"id": "-a1", "title": "Totals are wrong", "description": "Tax is added twice.", "relevance_category": "billing_api", "relevance_score": 0.8, "paths": ["cart.py", "tax.py"],}]} // saved by hand`,
		"rows.jsonl": `{"key": "-a1", "title": "Totals are wrong", "text": "Tax is added twice.", "kind": "billing_api", "score": "80%", "files": ["cart.py", "tax.py"]}` + "\n" + `{"title": "Old", "state": "closed"}`,
		"front.md":   "---\nid: -a1\ntitle: Totals are wrong\ncategory: billing_api\npriority: p1\nfiles: [cart.py, tax.py]\n---\nTax is added twice.\n",
		"fields.md":  "## Totals are wrong\n\nTax is added twice.\n\n- **ID:** -a1\n- **Category:** billing_api\n- **Priority:** high\n- **Files:** `cart.py`, `tax.py`\n",
	} {
		crlf := strings.ReplaceAll(content, "\n", "\r\n")
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(crlf)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		for _, saved := range []string{content, "\ufeff" + crlf, string(wide)} {
			report := readOne(t, name, saved)
			if len(report.Claims) != 1 {
				t.Fatalf("%s: %+v", name, report)
			}
			got := report.Claims[0]
			got.Summary = strings.TrimSuffix(got.Summary, ": "+want.Detail) // a short heading takes its first sentence
			if got.Source, got.Line = "", 0; !reflect.DeepEqual(got, want) {
				t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
			}
		}
	}
}

func TestMarkdownSplitsIntoFindings(t *testing.T) {
	for _, test := range []struct{ name, document, want string }{
		{"sections", "# Audit\n\n## 1. The cache never evicts anything\nIt grows.\n### Impact\nMemory runs out.\n### Proposed fix\nUse an LRU list.\n\n## Logging\nTokens end up in the log. That is bad.\n",
			"The cache never evicts anything | Logging: Tokens end up in the log."},
		{"a list", "# Known issues\n\n- [ ] Export drops the last row\n- [x] Login was broken\n- Search ignores [accents](https://example.org/1)\n  - also in titles\n",
			"Export drops the last row | Search ignores accents also in titles"},
		{"steps within one finding", "## Saving twice loses the draft\n\n1. Open a new draft\n2. Press save twice\n", "Saving twice loses the draft"},
		{"underlined headings", "Uploads stall on slow links\n===========================\nNo timeout is set.\n", "Uploads stall on slow links"},
		{"praise and fixes", "## What works well\nThe router is quick.\n## The importer in general\nIts code is clean and short.\n## The cache never evicts anything\nIt grows.\n**Fix**: Use an\nLRU list.\n", "The cache never evicts anything"},
		{"copied text", "\x1b[32m##\u00a0The cafe\u0301 page is blank\x1b[0m\n", "The café page is blank"},
		{"a heading in code", "## The parser drops `List<T>` <a id=\"x\"></a>comments\n```\n# not a heading at all here\n```\n", "The parser drops `List<T>` comments"},
	} {
		report := readOne(t, "notes.md", test.document)
		if got := summaries(report.Claims); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		for _, c := range report.Claims {
			if strings.Contains(c.Detail, "LRU") {
				t.Errorf("%s: a solution was kept: %q", test.name, c.Detail)
			}
		}
	}
}

func TestAShortChineseHeadingLeavesItsItemsApart(t *testing.T) {
	got := readOne(t, "a.md", "## 性能方面存在的问题\n\n- 缓存在重启之后全部丢失导致请求变慢\n- 日志文件不断增长最后占满整个磁盘\n")
	if len(got.Claims) != 2 {
		t.Errorf("got %q", summaries(got.Claims))
	}
}

func TestALongSectionIsCutAndLedByItsProblem(t *testing.T) {
	filler := strings.Repeat("The service reads each record in turn and hands it on. ", 20) + "\n\n"
	claims := readOne(t, "paper.md", "# Design\n\n"+filler+filler+filler+filler+"Under load the queue silently drops the oldest of its records.\n").Claims
	if len(claims) != 2 || claims[1].Summary != "Design: Under load the queue silently drops the oldest of its records." || claims[1].Line <= claims[0].Line {
		t.Errorf("got %q", summaries(claims))
	}
}

func TestATechnicalVeilTree(t *testing.T) {
	const actor = `# Lab

## 1. Retrieval

### 1.1 Long contexts bury the answer

Recall falls in the middle.

| Attribute | Value |
|---|---|
| **Importance** | 7/10 |
| **Post-Worthy** | No |

**Source:** [paper](https://example.org/p)

### 1.2 Strategic Implications

Think.

### 1.3 Rerankers drift

| Attribute | Value |
|---|---|
| Importance | — |
| Post-Worthy | Yes |
`
	options := folderWith(t, map[string]string{
		"TechnicalVeil/2026-01-05/lab.md": actor, "TechnicalVeil/2026-01-05/INDEX.md": actor, "TechnicalVeil/2026-01-05/_daily_digest.md": actor,
	})
	reports := Read(t.Context(), Named([]string{"TechnicalVeil"}, options), options)
	if got := outcomes(reports); got != "TechnicalVeil/2026-01-05/lab.md read 2" || reports[0].Adapter != veilAdapter {
		t.Fatalf("got %s", got)
	}
	first, second := reports[0].Claims[0], reports[0].Claims[1]
	if first.Priority != 0.7 || first.URL != "https://example.org/p" || first.Category != "retrieval" || first.Detail != "Recall falls in the middle." || second.Priority != 0.9 {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestStatedRelations(t *testing.T) {
	claims := readOne(t, "graph.yaml", `nodes:
  - {node_id: a, label: Tokens never expire, depends_on: [b], node_type: Test}
  - {node_id: b, label: Sessions are unbounded}
edges:
  - {source_id: b, target_id: a, relationship: contradicts}
`).Claims
	if got := fmt.Sprint(claims[0].Relations, claims[0].NodeType, claims[1].Relations); got != "[{requires b}]test[{contradicts a}]" {
		t.Errorf("got %s", got)
	}
}

func TestAScanPassesOverWhatIsNoSource(t *testing.T) {
	const problem = "## The export crashes on empty rows\nIt fails.\n"
	options := folderWith(t, map[string]string{
		"README.md": problem, "CHANGELOG.md": problem, "LICENSE.md": problem, "AGENTS.md": problem, "STYLE.md": problem, "UserGuide.md": problem, "SESSION-export.md": problem,
		"package.json": `{"name": "x", "description": "fails"}`, "compose.yaml": "services: {}", "broken.yml": "a: [", "src/notes.md": problem, "docs/notes.md": problem,
		"notes.md": problem + "## How the export is laid out\nIn columns.\n", "TODO.md": "- Translate the settings page\n",
		"findings/deep/a.yaml": "findings: [Prices are rounded down]", "findings/bad.yaml": "a: [", "findings/other.json": "{}", "findings/.hidden/b.md": problem,
	})
	options.PassOver = func(path string) bool { return path == "STYLE.md" }
	want := "TODO.md read 1, notes.md read 1, findings/bad.yaml failed 0, findings/deep/a.yaml read 1, findings/other.json skipped 0"
	if got := outcomes(Read(t.Context(), Scan(options, "findings"), options)); got != want {
		t.Errorf("got %s", got)
	}
	if got := outcomes(Read(t.Context(), ScanDocs(options), options)); got != "docs/notes.md read 1" {
		t.Errorf("docs: got %s", got)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	for _, test := range [][3]string{
		{"a.yaml", "findings:\n  - title: ok\n  - title: [open\n", "not valid YAML"},
		{"a.json", `{"findings": [`, "not valid JSON"},
		{"a.json", strings.Repeat("[", 100000), "nested too deeply"},
		{"a.yaml", "name: ci\non: push\n", "holds no findings"},
		{"a.md", "\x00\x01\x02\x00\x00\x00\xff", "is not text"},
		{"a.pdf", "<html>Sign in</html>", "is not a PDF"},
		{"a.html", "<title>403 Forbidden</title><p>You may not see this page, sorry about that.</p>", "error or sign-in page"},
		{"a.html", "<title>App</title><div id=root></div><script>go()</script>", "no main text"},
		{"a.url", "[InternetShortcut]\nURL=file:///notes\n", "no http or https address"},
	} {
		if report := readOne(t, test[0], test[1]); report.Status != StatusFailed || !strings.Contains(report.Note, test[2]) || strings.Contains(report.Note, "\n") {
			t.Errorf("%s: got %s %q, want %q", test[0], report.Status, report.Note, test[2])
		}
	}
}

func TestNoLinkLeadsOutOfTheRepository(t *testing.T) {
	outside, options := folderWith(t, map[string]string{"private.md": "- The other folder's own words"}), folderWith(t, map[string]string{"findings/a.md": ""})
	target := filepath.Join(outside.Root, "private.md")
	linktest.Symlink(t, target, filepath.Join(options.Root, "findings", "link.md"))
	confined := options
	confined.Confined = true
	for name, sources := range map[string][]Source{
		"a scan": Scan(options, "findings"), "a named link": Named([]string{"findings/link.md"}, options), "a confined name": Named([]string{target}, confined),
	} {
		reports := Read(t.Context(), sources, options)
		if last := reports[len(reports)-1]; last.Status == StatusRead {
			t.Errorf("%s read it: %+v", name, last)
		}
	}
	if report := Read(t.Context(), Named([]string{target}, options), options)[0]; len(report.Claims) != 1 || strings.Contains(report.Source, outside.Root) {
		t.Errorf("a file that the user names is read, and its folder is not stored: %+v", report)
	}
}

func TestSecretsAreMasked(t *testing.T) {
	token := "ghp_" + "k3J9xQ7mZp2LwV8nRt5YbC1dFh6GsA4eUo0i"
	claims := readOne(t, "a.yaml", "findings:\n  - {title: 'Token "+token+" is logged', description: 'See "+token+"', evidence: ['"+token+"'], url: 'https://me:hunter2@example.org/?sig=hunter2'}").Claims
	if got := fmt.Sprint(claims); len(claims) != 1 || strings.Contains(got, token) || strings.Contains(got, "hunter2") {
		t.Errorf("got %s", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("findings:\n  - title: a b c\n    depends_on: x\n    priority: 8/10\nedges: [{from: a}]\n")
	f.Add(`{"findings": {"a": "b c d", "e": null}, "edges": [null]}`)
	f.Add("---\ntitle: t\n---\n## 1. D\n### 1.1 a b c d\n| Importance | 3 |\n|--|--|\n- x y z\n  - w\n\nFiles: a, b\nhttps://example.org\n")
	f.Add("<title>t</title><h2>a b c d</h2><ul><li>e <code>f</code> g h</ul><pre>i</pre>")
	f.Fuzz(func(t *testing.T, data string) {
		page, _ := readPage(content{data: []byte(data)}) // an error is a fine answer
		claims := page.claims
		for _, ext := range []string{".yaml", ".json", ".md", ".url"} {
			found, _ := readText(Source{}, content{data: []byte(data), ext: ext})
			found.keepProblems("notes")
			claims = append(claims, found.claims...)
		}
		for _, c := range claims {
			if !(c.Priority >= 0 && c.Priority <= 1) || len(clipWords(c.Summary, maxSummary)) > maxSummary {
				t.Errorf("got %+v", c)
			}
		}
	})
}
