package text

import (
	"slices"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"byte order mark":      {"\xef\xbb\xbfa\n", "a\n"},
		"CRLF":                 {"a\r\nb\r\n", "a\nb\n"},
		"CR only":              {"a\rb\r", "a\nb\n"},
		"stray CR":             {"a\rb\n", "a\rb\n"},
		"UTF-16 LE":            {"\xff\xfea\x00\r\x00\n\x00", "a\n"},
		"UTF-16 BE":            {"\xfe\xff\x00a\x00\n", "a\n"},
		"UTF-16 without mark":  {"a\x00b\x00c\x00\n\x00", "abc\n"},
		"Latin-1":              {"caf\xe9s r\xe9ussis\n", "cafés réussis\n"},
		"Shift-JIS":            {"// \x82\xb1\x82\xf1\x95\x5c\n", "// こん表\n"},
		"replacement sign":     {"a \uFFFD b\n", "a \uFFFD b\n"},
		"UTF-8 with a bad cut": {"äöü \xc3\n", "äöü \uFFFD\n"},
	} {
		if got, ok := Decode([]byte(c.raw)); !ok || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, ok, c.want)
		}
	}
	if _, ok := Decode([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\r")); ok {
		t.Error("an image decoded as text")
	}
}

func TestLines(t *testing.T) {
	for s, want := range map[string][]string{"": nil, "a": {"a"}, "a\n": {"a"}, "a\n\n": {"a", ""}} {
		if got := Lines(s); !slices.Equal(got, want) {
			t.Errorf("Lines(%q) = %q, want %q", s, got, want)
		}
	}
}
