package text

import (
	"slices"
	"strings"
)

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// IsListed reports whether a list of words, which starts and ends with a space, has one.
func IsListed(word, list string) bool { return strings.Contains(list, " "+word+" ") }
