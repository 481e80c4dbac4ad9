package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

type normalizer func(string) string

// plainNormalizers have no settings.
var plainNormalizers = map[string]normalizer{
	"Lowercase": lowercase, "ByteLevel": spellBytes, "NFC": norm.NFC.String, "NFD": norm.NFD.String, "NFKC": norm.NFKC.String, "NFKD": norm.NFKD.String,
}

func parseNormalizer(spec gjson.Result) (normalizer, error) {
	switch kind := spec.Get("type").Str; kind {
	case "", "Sequence":
		return parseNormalizers(spec.Get("normalizers").Array())
	case "BertNormalizer":
		lower := spec.Get("lowercase").Bool()
		return bertNormalizer{
			clean:        spec.Get("clean_text").Bool(),
			spaceChinese: spec.Get("handle_chinese_chars").Bool(),
			stripAccents: boolOr(spec.Get("strip_accents"), lower),
			lower:        lower,
		}.apply, nil
	case "StripAccents":
		return func(text string) string { return without(text, unicode.M) }, nil
	case "Strip":
		return strip(spec.Get("strip_left").Bool(), spec.Get("strip_right").Bool()), nil
	case "Prepend":
		return prepend(spec.Get("prepend").Str), nil
	case "Replace":
		find, err := parsePattern(spec.Get("pattern"))
		return replace(find, spec.Get("content").Str), err
	default:
		if plain, known := plainNormalizers[kind]; known {
			return plain, nil
		}
		return nil, &UnsupportedError{"normaliser", kind}
	}
}

func parseNormalizers(specs []gjson.Result) (normalizer, error) {
	steps := make([]normalizer, len(specs))
	for i, spec := range specs {
		var err error
		if steps[i], err = parseNormalizer(spec); err != nil {
			return nil, err
		}
	}
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, nil
}

func boolOr(value gjson.Result, absent bool) bool {
	if value.IsBool() {
		return value.Bool()
	}
	return absent
}

type bertNormalizer struct{ clean, spaceChinese, stripAccents, lower bool }

func (b bertNormalizer) apply(text string) string {
	out, ascii := make([]byte, 0, len(text)), true
	for _, r := range text {
		switch {
		case r >= 'A' && r <= 'Z' && b.lower:
			out = append(out, byte(r)+'a'-'A')
		case r >= ' ' && r <= '~':
			out = append(out, byte(r))
		case b.clean && (r == '\n' || r == '\t' || r == '\r'):
			out = append(out, ' ')
		case b.clean && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)):
		case b.clean && unicode.IsSpace(r):
			out = append(out, ' ')
		case b.spaceChinese && isIdeograph(r):
			out, ascii = append(utf8.AppendRune(append(out, ' '), r), ' '), false
		default:
			out, ascii = utf8.AppendRune(out, r), false
		}
	}
	text = string(out)
	if !ascii && b.stripAccents {
		text = without(norm.NFD.String(text), unicode.Mn)
	}
	if !ascii && b.lower {
		text = lowercase(text)
	}
	return text
}

// isIdeograph has BERT's ranges, which are not quite Unicode's Han.
func isIdeograph(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0x3400 && r <= 0x4DBF || r >= 0xF900 && r <= 0xFAFF ||
		r >= 0x20000 && r <= 0x2A6DF || r >= 0x2A700 && r <= 0x2B81F || r >= 0x2B920 && r <= 0x2CEAF ||
		r >= 0x2F800 && r <= 0x2FA1F
}

// lowercase adds the one mapping to two characters, which strings.ToLower lacks.
func lowercase(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
}

func without(text string, marks *unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(marks, r) {
			return -1
		}
		return r
	}, text)
}

func strip(left, right bool) normalizer {
	return func(text string) string {
		if left {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if right {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		return text
	}
}

func prepend(prefix string) normalizer {
	return func(text string) string {
		if text == "" {
			return ""
		}
		return prefix + text
	}
}

func replace(find pattern, with string) normalizer {
	return func(text string) string {
		if text == "" {
			return ""
		}
		var out strings.Builder
		done := 0
		for start, end := range find(text) {
			out.WriteString(text[done:start])
			out.WriteString(with)
			done = end
		}
		out.WriteString(text[done:])
		return out.String()
	}
}

// spellBytes writes each byte as one visible character, as GPT-2 does: the
// invisible ones take the code points from 256 up, in order.
func spellBytes(text string) string {
	out := make([]byte, 0, 2*len(text))
	for i := range len(text) {
		r := rune(text[i])
		switch {
		case r <= ' ':
			r += 256
		case r >= 0x7F && r <= 0xA0:
			r += 256 + 33 - 0x7F
		case r == 0xAD:
			r = 256 + 67
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out)
}
