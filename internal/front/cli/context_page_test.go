package cli_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/front/cli"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

const markup = `</pre><script>alert(1)</script><img src=x onerror="alert(1)">`

// pageWithMarkup has markup wherever a repository can put text.
func pageWithMarkup(t *testing.T, flags ...string) string {
	t.Helper()
	r := gittest.New(t)
	filler := strings.Repeat("    total += 1\n", 290)
	r.Commit("Start", map[string]string{
		"AGENTS.md": "Never write " + markup + " in a page.\n",
		"cart.py":   "def total():\n    total = 0\n" + filler + "    return total\n\n\ndef gone():\n    pass\n",
		"shop.py":   "from cart import gone\n\ngone()  # " + markup + "\n",
	})
	name := "<img src=y>.txt"
	if runtime.GOOS == "windows" {
		name = "&lt;img src=y&gt;.txt" // no file there can have the other name
	}
	r.Commit("Add "+markup, map[string]string{
		"cart.py": "def total():\n    total = 0\n" + filler + "    return '" + markup + "\x1b[2J'\n",
		name:      "text\n",
	})
	var out, errs strings.Builder
	args := append([]string{"-C", r.Dir, "context", "--commit", "HEAD", "--format", "html"}, flags...)
	if code := cli.Run(t.Context(), args, cli.Streams{Out: &out, Err: &errs}); code != 0 {
		t.Fatalf("exit %d: %s", code, &errs)
	}
	return out.String()
}

func TestContextPage(t *testing.T) {
	page := pageWithMarkup(t)
	for _, want := range []string{
		`dangling_reference</span> <code>shop.py:3</code>`,
		`<span class="del" data-line="293">-    <i class="as-keyword">return</i> total</span>`,
		`<span class="add" data-line="293">&#43;    <i class="as-keyword">return</i> <i class="as-string">&#39;&lt;/pre&gt;&lt;script&gt;`,
		`<span class="gap">@@ -1,`,
		`<i class="for-diff" style="width: `,
		`Never write &lt;/pre&gt;`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, unwanted := range []string{"<script", "<img", "\x1b", "ZgotmplZ", "Cut for the budget"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	if !strings.Contains(pageWithMarkup(t, "--budget", "500"), "Cut for the budget") {
		t.Error("a page within a small budget does not say what was cut")
	}
}
