package text

import (
	"iter"
	"slices"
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
