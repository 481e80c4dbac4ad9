// Package text turns files as people save them into UTF-8 with LF line ends.
package text

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	utf "golang.org/x/text/encoding/unicode"
)

// sniffLength is how far git looks for a NUL before it calls a file text.
const sniffLength = 8000

// Decode returns raw as UTF-8 without a byte order mark and with LF line ends,
// or false for binary data. Line numbers stay those that an editor shows.
func Decode(raw []byte) (string, bool) {
	if wide := utf16Encoding(raw); wide != nil {
		raw = convert(raw, wide)
	}
	if bytes.IndexByte(raw[:min(len(raw), sniffLength)], 0) >= 0 {
		return "", false
	}
	raw = bytes.TrimPrefix(raw, []byte("\xef\xbb\xbf"))
	if !utf8.Valid(raw) {
		raw = fromLegacy(raw)
	}
	return normalizeLineEnds(string(raw)), true
}

// utf16Encoding recognises UTF-16 by its byte order mark or, without one, by
// the zero half of its ASCII characters.
func utf16Encoding(raw []byte) encoding.Encoding {
	little, big := utf.UTF16(utf.LittleEndian, utf.UseBOM), utf.UTF16(utf.BigEndian, utf.UseBOM)
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return little
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return big
	case len(raw) < 8 || len(raw)%2 != 0:
		return nil
	}
	head := raw[:min(len(raw), 256)]
	var asciiLittle, asciiBig int
	for i := 0; i < len(head); i += 2 {
		if head[i+1] == 0 && isPrintable(head[i]) {
			asciiLittle++
		} else if head[i] == 0 && isPrintable(head[i+1]) {
			asciiBig++
		}
	}
	switch most := len(head) / 2 * 4 / 5; {
	case asciiLittle > most:
		return little
	case asciiBig > most:
		return big
	}
	return nil
}

func isPrintable(b byte) bool {
	return b >= ' ' && b <= '~' || b == '\n' || b == '\r' || b == '\t'
}

// fromLegacy decodes text that is not valid UTF-8: as UTF-8 with stray bytes,
// as Shift-JIS where that gives kana and no error, else as Windows-1252.
func fromLegacy(raw []byte) []byte {
	var whole, broken int
	for rest := raw; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if size > 1 {
			whole++
		} else if r == utf8.RuneError {
			broken++
		}
		rest = rest[size:]
	}
	if whole > broken {
		return bytes.ToValidUTF8(raw, []byte("\uFFFD"))
	}
	if sjis := convert(raw, japanese.ShiftJIS); !bytes.ContainsRune(sjis, utf8.RuneError) && looksJapanese(sjis) {
		return sjis
	}
	return convert(raw, charmap.Windows1252)
}

// looksJapanese wants full-width kana or a run of three ideographs, since a
// lone accented Latin letter also decodes to an ideograph.
func looksJapanese(decoded []byte) bool {
	run := 0
	for _, r := range string(decoded) {
		if run++; !unicode.Is(unicode.Han, r) {
			run = 0
		}
		if run == 3 || r >= 'ぁ' && r <= 'ヺ' {
			return true
		}
	}
	return false
}

func convert(raw []byte, from encoding.Encoding) []byte {
	// These decoders replace what they cannot read; they never fail.
	decoded, _ := from.NewDecoder().Bytes(raw)
	return decoded
}

// normalizeLineEnds takes a lone CR as a line end only in a file without LF,
// so that line numbers agree with git's.
func normalizeLineEnds(s string) string {
	if !strings.Contains(s, "\n") {
		return strings.ReplaceAll(s, "\r", "\n")
	}
	return strings.ReplaceAll(s, "\r\n", "\n")
}
