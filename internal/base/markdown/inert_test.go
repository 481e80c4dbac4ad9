package markdown

import (
	"strings"
	"testing"
)

func TestInert(t *testing.T) {
	for words, want := range map[string]string{
		"Ask @ana or @org/team":           "Ask @·ana or @·org/team",
		"/close\n/merge":                  "·/close /merge",
		"![x](a.png) <img src=x> &#64;me": `!\[x\](a.png) \<img src=x\> \&\#·64;me`,
		"Fixes #12 and !3":                `Fixes \#·12 and !·3`,
		"See https://example.com/a_b.":    "See `https://example.com/a_b`.",
		"`a[i] @ b` and a lone ` tick":    "`a[i] @ b` and a lone \\` tick",
		"\\`@x`":                          "\\\\`@x`",
		"red \x1b[31m":                    `red \\x1b\[31m`,
	} {
		if got := strings.ReplaceAll(Inert(words), wordJoiner, "·"); got != want {
			t.Errorf("%q gave %q, want %q", words, got, want)
		}
	}
}
