package text

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	long := strings.Repeat("a\n", 5000)
	for name, c := range map[string]struct{ raw, want string }{
		"byte order mark":         {"\xef\xbb\xbfa\n", "a\n"},
		"CRLF":                    {"a\r\nb\r\n", "a\nb\n"},
		"CR only":                 {"a\rb\r", "a\nb\n"},
		"stray CR":                {"a\rb\n", "a\rb\n"},
		"UTF-16 LE":               {"\xff\xfea\x00\r\x00\n\x00", "a\n"},
		"UTF-16 BE":               {"\xfe\xff\x00a\x00\n", "a\n"},
		"Latin-1":                 {"caf\xe9s r\xe9ussis\n", "cafés réussis\n"},
		"Windows-1252":            {"\x93a\x94 \x96 5 \x80\n", "“a” – 5 €\n"},
		"late UTF-8":              {long + "ü\n", long + "ü\n"},
		"a page in a string":      {"s = '<meta charset=gbk>ü'\n", "s = '<meta charset=gbk>ü'\n"},
		"a mark and a stray byte": {"\xef\xbb\xbfü \xe9\n", "ü é\n"},
		"replacement sign":        {"a \uFFFD b\n", "a \uFFFD b\n"},
		"UTF-8 with a bad cut":    {"äöü \xc3\n", "äöü Ã\n"},
	} {
		if got, ok := Decode([]byte(c.raw)); !ok || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, ok, c.want)
		}
	}
	if _, ok := Decode([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\r")); ok {
		t.Error("an image decoded as text")
	}
}

func TestDoubtful(t *testing.T) {
	for raw, want := range map[string]bool{
		"": false, "ü \uFFFD": false, "\xff\xfe\xe9\x00": false, "\x89PNG\x00": false,
		"caf\xe9": true, "\xef\xbb\xbfü \xe9": true, "\xb6\xa9\xb5\xa5": true,
	} {
		if got := Doubtful([]byte(raw)); got != want {
			t.Errorf("Doubtful(%q) = %t", raw, got)
		}
	}
}

func TestAnyBytesKeepTheirASCIIAndReadTheSameLineByLine(t *testing.T) {
	random, raw := rand.New(rand.NewPCG(1, 2)), []byte("a\n")
	for range 100_000 {
		raw = append(raw, byte(random.IntN(256)))
	}
	raw = slices.DeleteFunc(raw, func(b byte) bool { return b == 0 || b == '\r' })
	whole, _ := Decode(raw)
	var joined strings.Builder
	for line := range bytes.Lines(raw) {
		decoded, _ := Decode(append([]byte("+"), line...))
		joined.WriteString(decoded[1:])
	}
	ascii := func(s string) []byte {
		return slices.DeleteFunc([]byte(s), func(b byte) bool { return b >= utf8.RuneSelf })
	}
	if !utf8.ValidString(whole) || whole != joined.String() || !bytes.Equal(ascii(whole), ascii(string(raw))) {
		t.Errorf("got %.200q", whole)
	}
}

func TestNoTwoStrayBytesReadTheSame(t *testing.T) {
	seen := map[string]bool{}
	for b := range 128 {
		decoded, _ := Decode([]byte{0x80 + byte(b)})
		seen[decoded] = true
	}
	if len(seen) != 128 {
		t.Errorf("128 bytes give %d letters", len(seen))
	}
}

func TestLines(t *testing.T) {
	for s, want := range map[string][]string{"": nil, "a": {"a"}, "a\n": {"a"}, "a\n\n": {"a", ""}} {
		if got := Lines(s); !slices.Equal(got, want) {
			t.Errorf("Lines(%q) = %q, want %q", s, got, want)
		}
	}
}
