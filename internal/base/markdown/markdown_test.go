package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func outline(blocks []Block) string {
	var parts []string
	for _, b := range blocks {
		part := fmt.Sprintf("%c%d-%d %s%s", " PHICTX"[b.Kind], b.From, b.To, b.Text, strings.Join(b.Lines, "/"))
		if len(b.Children) > 0 {
			part += " {" + outline(b.Children) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"# C#\none\ntwo":                           "H1-1 C#; P2-3 one two",
		"Title\n===\n\ntext.\n---":                 "H1-2 Title; P4-4 text.",
		"---\na: b\n---\n# T":                      "X1-3 ---/a: b/---; H4-4 T",
		"````md\n```\n# no\n```\n````":             "C1-5 ```/# no/```",
		"```\nnever closed\n# no":                  "C1-3 never closed/# no",
		"1. run\n   ```sh\n   make\n   ```\n2. go": "I1-4 run {C2-4 make}; I5-5 go",
		"- a\n  - b\n- c":                          "I1-2 a {I2-2 b}; I3-3 c",
		"| a | b |\n|---|---|\n| 1 | 2 |":          "T1-3 | a | b |/| 1 | 2 |",
		"**Issue:** x\n**Fix:** y":                 "P1-1 **Issue:** x; P2-2 **Fix:** y",
		"<!-- a\n# b -->\nc":                       "X1-2 <!-- a/# b -->; P3-3 c",
	} {
		if got := outline(Parse(strings.Split(source, "\n"))); got != want {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Use a pool, e.g. Redis.", "It is v1.2.", "Why?"},
		{"Call `a. B` first (see p. 3. Or not).", "Done."},
		{"**Stop. Now** is bold.", "Retry 3.", "Then wait."},
		{"使用缓存。", "因为很快。"},
	} {
		if got := Sentences(strings.Join(want, " ")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInline(t *testing.T) {
	for _, c := range [][2]string{
		{Plain("✅ **🚀 Fast** [path](a.md) `**x` ⭐"), "Fast path `**x`"},
		{Plain("6 ㎡ ✅"), "6 ㎡"},
		{strings.Join(Cells("| a \\| b | `c|d` |"), ","), "a \\| b,`c|d`"},
		{Links("`[no](x)` [yes](<a%20b.md#top> \"title\")")[0].File(), "a b.md"},
		{Links("[site](https://example.com/a.md)")[0].File(), ""},
		{CodeSpan("a`b"), "`` a`b ``"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# T\n- a\n  1. `b` [c](d)\n     ```\n     e\n| a |\n|-|\n> q. R\n<!-- x")
	f.Fuzz(func(t *testing.T, source string) {
		lines, last := strings.Split(source, "\n"), 0
		for _, b := range Parse(lines) {
			if b.From <= last || b.To < b.From || b.To > len(lines) {
				t.Fatalf("lines %d-%d after %d, of %d", b.From, b.To, last, len(lines))
			}
			last = b.To
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		for _, line := range lines {
			if got := strings.Join(Sentences(line), " "); squeeze(got) != squeeze(line) {
				t.Fatalf("the sentences of %q are %q", line, got)
			}
			if same := MapLinks(line, func(l Link) string { return line[l.From:l.To] }); same != line {
				t.Fatalf("the links of %q give %q", line, same)
			}
			Plain(line)
			Cells(line)
		}
		if code := Parse(Fenced("", lines)); len(code) != 1 || !slices.Equal(code[0].Lines, lines) {
			t.Fatalf("fenced, it reads back as %s", outline(code))
		}
	})
}
