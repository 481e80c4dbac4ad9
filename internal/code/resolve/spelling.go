package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// SplitName takes a qualified name apart, whichever language's separators it has.
func SplitName(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool { return strings.ContainsRune(`.:/\#(*)`, r) })
}

// LastPart is the c of a.b.c or a::b::c.
func LastPart(name string) string { return name[strings.LastIndexAny(name, `.:/\`)+1:] }

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsDistinctive reports whether a name is unlikely to turn up by chance: it joins several words.
func IsDistinctive(name string) bool {
	name = strings.Trim(name, "_#$")
	lower := strings.IndexFunc(name, unicode.IsLower)
	return len(name) >= 6 && (strings.Contains(name, "_") || lower >= 0 && strings.ContainsFunc(name[lower:], unicode.IsUpper))
}

// HasWord reports whether line holds word, other than as a part of a longer one.
func HasWord(line, word string) bool {
	for at := 0; ; at += len(word) {
		i := strings.Index(line[at:], word)
		if i < 0 || word == "" {
			return false
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(line[:at])
		after, _ := utf8.DecodeRuneInString(line[at+len(word):])
		if !isWordRune(before) && !isWordRune(after) {
			return true
		}
	}
}
