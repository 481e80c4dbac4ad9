package resolve

import (
	"iter"
	"path"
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

// SharedFolders counts the folders that two paths start with alike.
func SharedFolders(x, y string) int {
	count := 0
	for i := 0; i < min(len(x), len(y)) && x[i] == y[i]; i++ {
		if x[i] == '/' {
			count++
		}
	}
	return count
}

// FoldersAbove gives the folders that hold a path, from the nearest to the root, ".".
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(file); yield(folder) && folder != "." && folder != "/"; {
			folder = path.Dir(folder)
		}
	}
}
