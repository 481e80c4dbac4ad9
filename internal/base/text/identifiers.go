package text

import (
	"iter"
	"slices"
	"strings"
)

// Identifiers yields each run of letters, digits and underscores that does not
// start with a digit. Every character outside ASCII counts as a letter.
func Identifiers(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(s); i++ {
			start := i
			for i < len(s) && IsWordByte(s[i]) {
				i++
			}
			if i > start && (s[start] < '0' || s[start] > '9') && !yield(s[start:i]) {
				return
			}
		}
	}
}

// IsWordByte reports whether b can be part of an identifier.
func IsWordByte(b byte) bool { return wordBytes[b] }

// wordBytes is a table because indexing asks about every byte of every file.
var wordBytes = func() (table [256]bool) {
	for b := range table {
		table[b] = b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b >= 0x80
	}
	return table
}()

// HasIdentifier reports whether name is one of the [Identifiers] of s.
func HasIdentifier(s, name string) bool { return slices.Contains(slices.Collect(Identifiers(s)), name) }

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// HasAny reports whether s holds one of the parts.
func HasAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// IsListed reports whether a list of words, which starts and ends with a space, has one.
func IsListed(word, list string) bool { return strings.Contains(list, " "+word+" ") }
