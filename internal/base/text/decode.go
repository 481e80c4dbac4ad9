// Package text takes the bytes of a file as people save it, and gives UTF-8 with LF line ends.
// It also has the small steps on such text: its lines, its identifiers, and a form that is safe to print.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// sniffLength is how far git looks for a NUL before it calls a file text.
const sniffLength = 8000

// NotUnicode is what a reader is told of text for which [Doubtful] holds.
const NotUnicode = "not UTF-8, so letters outside ASCII may be wrong"

// Decode returns raw as UTF-8 without a byte order mark and with LF line ends, or false for binary data.
// No encoding is guessed: the text is UTF-8, or UTF-16 if a mark says so, and a byte that fits neither is
// Windows-1252. A line thus reads the same in a file and in a patch, and ASCII and line numbers are always right.
func Decode(raw []byte) (string, bool) {
	decoded := withoutMark(raw)
	if isBinary(decoded) {
		return "", false
	}
	if !utf8.Valid(decoded) {
		decoded, _, _ = transform.Bytes(strayBytes(), decoded)
	}
	// A lone CR ends a line only in a file without LF, so that line numbers agree with git's.
	if !bytes.Contains(decoded, []byte("\n")) {
		return strings.ReplaceAll(string(decoded), "\r", "\n"), true
	}
	return strings.ReplaceAll(string(decoded), "\r\n", "\n"), true
}

// Doubtful reports whether raw is text for which [Decode] may give wrong letters, as it does for GBK or CP1251.
func Doubtful(raw []byte) bool {
	decoded := withoutMark(raw)
	return !isBinary(decoded) && !utf8.Valid(decoded)
}

// isBinary lets a source file have a stray NUL, as in a string, if it has no other control character.
func isBinary(data []byte) bool {
	const bytesToANUL = 40
	start := data[:min(len(data), sniffLength)]
	nuls := bytes.Count(start, []byte{0})
	return nuls > 0 && (nuls*bytesToANUL > len(start) || !bytes.Contains(start, []byte("\n")) || !utf8.Valid(data) ||
		bytes.ContainsFunc(start, func(r rune) bool { return r > 0 && r < '\t' }))
}

func withoutMark(raw []byte) []byte {
	if len(raw) > 0 && raw[0] < utf8.RuneSelf { // the copy would be a seventh of all that a cold call allocates
		return raw
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // it replaces, and never fails
	return decoded
}

// strayBytes goes by way of Latin-1, since the decoder for Windows-1252 gives U+FFFD
// for five bytes, and an edit from one of them to another would vanish from the diff.
func strayBytes() transform.Transformer {
	isStray := runes.Predicate(func(r rune) bool { return r == utf8.RuneError })
	whole := unicode.UTF8.NewDecoder() // a plain copy would cut a letter at the end of a buffer
	return transform.Chain(runes.If(isStray, charmap.ISO8859_1.NewDecoder(), whole), runes.Map(func(r rune) rune {
		if letter := charmap.Windows1252.DecodeByte(byte(r)); r <= 0xff && letter != utf8.RuneError {
			return letter
		}
		return r
	}))
}
