package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func SplitName(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool { return strings.ContainsRune(`.:/\#(*)`, r) })
}

// LastPart is the c of a.b.c or a::b::c.
func LastPart(name string) string { return name[strings.LastIndexAny(name, `.:/\`)+1:] }

// ScopeNames lists the package and the definitions around d, outermost first.
func ScopeNames(d Def) []string {
	var names []string
	if (d.Get().Receiver != 0 || d.Get().Parent < 0) && d.Get().Owner != "" {
		names = SplitName(d.Get().Owner)
	}
	for p, ok := d.Parent(); ok; p, ok = p.Parent() {
		if names = append(SplitName(p.Get().Name), names...); p.Get().Receiver != 0 && !p.Get().Kind.Callable() {
			names = append(SplitName(p.Get().Owner), names...)
		}
	}
	return append(SplitName(d.File.Package), names...)
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsDistinctive reports whether a name is unlikely to turn up by chance: it joins several words.
func IsDistinctive(name string) bool {
	name = strings.Trim(name, "_#$")
	lower := strings.IndexFunc(name, unicode.IsLower)
	return len(name) >= 6 && (strings.Contains(name, "_") || lower >= 0 && strings.ContainsFunc(name[lower:], unicode.IsUpper))
}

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
