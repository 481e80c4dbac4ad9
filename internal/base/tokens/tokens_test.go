package tokens

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/pkoukk/tiktoken-go-loader/assets"
	"github.com/tiktoken-go/tokenizer/codec"
)

// pattern is the encoding's definition of a piece. The outer group keeps the
// library's precompiled matcher, which has faults, from standing in for it.
const (
	lead        = `[^\r\n\p{L}\p{N}]?`
	capital     = `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`
	small       = `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`
	contraction = `(?i:'s|'ſ|'t|'re|'ve|'m|'ll|'d)?`
	pattern     = `(?:` + lead + capital + `*` + small + `+` + contraction +
		`|` + lead + capital + `+` + small + `*` + contraction +
		`|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)`
)

var (
	library  = sync.OnceValue(codec.NewO200kBase)
	splitter = sync.OnceValue(func() *regexp2.Regexp { return regexp2.MustCompile(pattern, regexp2.None) })
	ranks    = sync.OnceValue(func() map[string]int {
		all := map[string]int{}
		for {
			token, err := library().Decode([]uint{uint(len(all))})
			if err != nil {
				return all
			}
			all[token] = len(all)
		}
	})
)

func libraryCount(t testing.TB, text string) int {
	n, err := library().Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// plainMerge is byte-pair encoding as it is defined, over the library's vocabulary.
func plainMerge(piece string) int {
	if _, ok := ranks()[piece]; ok {
		return 1
	}
	var parts []string
	for i := range len(piece) {
		parts = append(parts, piece[i:i+1])
	}
	for {
		best, at := noRank, -1
		for i := range len(parts) - 1 {
			if rank, ok := ranks()[parts[i]+parts[i+1]]; ok && rank < best {
				best, at = rank, i
			}
		}
		if at < 0 {
			return len(parts)
		}
		parts = slices.Replace(parts, at, at+2, parts[at]+parts[at+1])
	}
}

// agree checks each piece against the pattern, and the count against both oracles.
func agree(t *testing.T, text string) {
	t.Helper()
	want, rest, anyDisputed := 0, text, false
	for m, _ := splitter().FindStringMatch(text); m != nil; m, _ = splitter().FindNextMatch(m) {
		piece := m.String()
		end, disputed := nextPiece(rest)
		if rest[:end] != piece {
			t.Fatalf("in %q: piece %q, want %q", text, rest[:end], piece)
		}
		n := plainMerge(piece)
		if disputed {
			n, anyDisputed = max(n, libraryCount(t, piece)), true
		}
		want, rest = want+n, rest[end:]
	}
	got := Count(text)
	if got != want {
		t.Fatalf("Count(%q) = %d, want %d", text, got, want)
	}
	// The library drops DEL, and so counts another text.
	if n := libraryCount(t, text); !strings.Contains(text, "\x7f") && (got < n || got > n && !anyDisputed) {
		t.Fatalf("Count(%q) = %d, the library has %d", text, got, n)
	}
}

func fragments() []string {
	return []string{
		"func", "return", "HTTPServer", "parseJSON", "snake_case", "ALLCAPS", "x", "I", "the", "Zürich", "naïve",
		"(", ")", "{", "}", ":=", "->", "//", "/", "/*", "\"", "`", "...", "====", "#", "\\", "<|endoftext|>",
		" ", " ", " ", "  ", "        ", "\t", "\n", "\n", "\n\n", "\r\n", "\r", "\v", "\f", "\u00a0", "\u0085", "\u2028", "\u3000",
		"'", "'s", "'S", "'t", "'re", "'VE", "'m", "'lL", "'d", "'l", "’s", "'ſ", "\u212a",
		"0", "42", "1234567", "3.14", "٣٤", "²", "Ⅷ", "½",
		"日本語", "中文", "한국어", "カー", "Привет", "ΑΒγ", "مرحبا", "हिन्दी", "ภาษาไทย", "ǅ", "ʰ", "ª",
		"\u0301", "e\u0301", "\u20e3", "\ufe0f", "😀", "👩\u200d💻", "🇳🇴", "€", "\ufffd", "\ufeff", "\x00", "\x1b", "\x1c", "\x7f",
	}
}

func TestRandomTextAgreesWithTheOracles(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 2)), fragments()
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(10) {
			switch fragment := all[random.IntN(len(all))]; random.IntN(30) {
			case 0:
				text.WriteString(strings.Repeat(fragment, random.IntN(20)))
			case 1:
				text.WriteRune(random.Int32N(0x20000))
			default:
				text.WriteString(fragment)
			}
		}
		agree(t, text.String())
	}
}

func ownSource(t testing.TB) string {
	names, _ := filepath.Glob("*.go")
	var all []byte
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, content...)
	}
	return string(all)
}

func TestSourceCodeAgreesWithTheOracles(t *testing.T) { agree(t, ownSource(t)) }

func FuzzCount(f *testing.F) {
	f.Add(strings.Join(fragments(), ""))
	f.Add("It's 12345 o'clock\n \n\tif (x) {\r\n")
	f.Add("\xff\xc3 a\x80")
	f.Fuzz(func(t *testing.T, text string) {
		if n := Count(text); n > len(text) || n == 0 && text != "" {
			t.Fatalf("Count(%q) = %d", text, n)
		}
		if utf8.ValidString(text) && len(text) < 1000 {
			agree(t, text)
		}
	})
}

func TestVocabularyIsOpenAIs(t *testing.T) {
	const published = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
	content, err := assets.Assets.ReadFile(vocabularyFile)
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); err != nil || sum != published {
		t.Fatalf("checksum %s, error %v", sum, err)
	}
	if got := len(o200k().starts) - 1; got != len(ranks()) {
		t.Fatalf("%d tokens, want %d", got, len(ranks()))
	}
	for token, want := range ranks() {
		if got := o200k().rank(token); int(got) != want {
			t.Fatalf("rank(%q) = %d, want %d", token, got, want)
		}
	}
}

// A quadratic counter would not finish these.
func TestLongRuns(t *testing.T) {
	for _, unit := range []string{"a", "A", " ", "=", "語", "\n "} {
		long := strings.Repeat(unit, 1<<18)
		if got := Count(long); got < len(long)/128 || got > len(long) {
			t.Errorf("%q repeated: %d tokens", unit, got)
		}
		text := long[:3000]
		if got, want := Count(text), libraryCount(t, text); got != want {
			t.Errorf("%q repeated: %d tokens, want %d", unit, got, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	Preload()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := Count("hello world"); got != 2 {
				t.Errorf("%d tokens, want 2", got)
			}
		})
	}
	group.Wait()
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		file, _ := assets.Assets.Open(vocabularyFile)
		if _, err := readVocabulary(file); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	source := ownSource(b)
	run := func(name, text string, count func(string) int) {
		b.Run(name, func(b *testing.B) {
			count("load")
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				count(text)
			}
		})
	}
	run("source", source, Count)
	run("source/library", source, func(text string) int { return libraryCount(b, text) })
	run("word/64KB", strings.Repeat("a", 1<<16), Count)
	run("word/1MB", strings.Repeat("a", 1<<20), Count)
}
