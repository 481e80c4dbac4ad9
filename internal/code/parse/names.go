package parse

import "unicode"

// IsIdentifier reports whether s is spelled as a name is in most languages.
func IsIdentifier(s string) bool {
	for i, r := range s {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return s != ""
}

// StartsUpper reports whether a name starts with a capital.
func StartsUpper(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }
