package highlight_test

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/highlight"
)

func TestClasses(t *testing.T) {
	for _, c := range []struct{ file, code, want string }{
		{"a.go", `return "a\"//" + n2 * 10 // if`, `[keyword return] [string "a\"//"] + n2 * [number 10] [comment // if]`},
		{"a.py", "x = '''if\nelse''' or é # no", "x = [string '''if]\n[string else'''] [keyword or] é [comment # no]"},
		{"a.ts", "/* a\n\nb */ let it's", "[comment /* a]\n\n[comment b */] [keyword let] it's"},
		{"notes.txt", `if "1"`, `if "1"`},
	} {
		lexer := highlight.For(c.file)
		var lines []string
		for line := range strings.SplitSeq(c.code, "\n") {
			marked := ""
			for _, span := range lexer.Line(line) {
				if span.Class != "" {
					span.Text = "[" + string(span.Class) + " " + span.Text + "]"
				}
				marked += span.Text
			}
			lines = append(lines, marked)
		}
		if got := strings.Join(lines, "\n"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.file, got, c.want)
		}
	}
}

func FuzzLineKeepsItsText(f *testing.F) {
	f.Add("a.go", "x := `a\\")
	f.Add("a.py", "'''\xff\n\\'''\"")
	f.Fuzz(func(t *testing.T, file, code string) {
		lexer := highlight.For(file)
		for line := range strings.SplitSeq(code, "\n") {
			var joined strings.Builder
			for _, span := range lexer.Line(line) {
				joined.WriteString(span.Text)
			}
			if joined.String() != line {
				t.Fatalf("%q became %q", line, joined.String())
			}
		}
	})
}
