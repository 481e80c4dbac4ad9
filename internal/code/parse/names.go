package parse

import "unicode"

func IsIdentifier(s string) bool {
	for i, r := range s {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return s != ""
}

func StartsUpper(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }
