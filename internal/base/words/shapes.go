package words

import (
	"iter"

	"github.com/dossier/dossier/internal/base/text"
)

// Compounds yields the names of several words in a text, such as userId, USER_ID and user-id.
// Of a name with hyphens it also yields the pieces that are compound themselves.
func Compounds(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		chain := -1 // where the run of pieces joined by hyphens starts
		for i := 0; i < len(s); i++ {
			if !text.IsWordByte(s[i]) {
				continue
			}
			start, compound := i, false
			for i++; i < len(s) && text.IsWordByte(s[i]); i++ {
				compound = compound || s[i-1] == '_' && i-1 > start && s[i] != '_' || 'A' <= s[i] && s[i] <= 'Z' && 'a' <= s[i-1] && s[i-1] <= 'z'
			}
			if compound && !yield(s[start:i]) {
				return
			}
			switch goesOn := i+1 < len(s) && s[i] == '-' && text.IsWordByte(s[i+1]); {
			case goesOn && chain < 0 && s[start] > '9':
				chain = start
			case !goesOn && chain >= 0:
				if !yield(s[chain:i]) {
					return
				}
				chain = -1
			}
		}
	}
}

// Shape is equal for names that differ only in letter case, underscores and hyphens. It is a hash, so a cache may hold it.
func Shape(name string) uint32 {
	hash := uint32(0x9e3779b9) // not the start of a plain FNV-1a, so that shapes and names can share a table
	for i := range len(name) {
		if name[i] != '_' && name[i] != '-' {
			hash = (hash ^ uint32(name[i]|0x20)) * 16777619
		}
	}
	return hash
}

// IsCompound reports whether a name has several words.
func IsCompound(name string) bool {
	for range Compounds(name) {
		return true
	}
	return false
}
