// Package mention takes a line of Markdown and gives the paths and code names that it may refer to.
// It goes by spelling alone: whether they exist is for the caller to find out.
package mention

import (
	"path"
	"strings"
	"unicode"
)

// Mention may name a file, a symbol, or both, as in cart.go#Total.
// Only the code can tell whether "res.json" is a file or a method, so such a word is one of each.
type Mention struct {
	Path    string // without any line or anchor
	Name    string // such as Total or Cart.Total
	Text    string // as written, such as "(cart.go:12)" or Cart::Total
	Setting Setting
	Called  bool // it is followed by (), or by arguments in a code span of its own
}

// Setting is how a mention is written.
type Setting uint8

// The settings, from the least deliberate.
const (
	InCode    Setting = iota // in a code block
	InProse                  // a bare word
	InCommand                // one word of a code span
	Quoted                   // a whole code span
	Linked                   // a link's destination
)

// Compound reports whether a name has parts, as maxAge, max_age and Cart.Total do, and so is no ordinary word.
func Compound(name string) bool {
	for i := 1; i < len(name)-1; i++ {
		upper, afterLower := unicode.IsUpper(rune(name[i])), unicode.IsLower(rune(name[i-1]))
		if name[i] == '_' && name[i-1] != '_' || name[i] == '.' && unicode.IsUpper(rune(name[0])) || upper && (afterLower || unicode.IsLower(rune(name[i+1])) && name[i+1] != 's') {
			return true
		}
	}
	return false
}

// NamesFile reports whether the mention can hardly be anything but the path of one of the project's files.
func (m Mention) NamesFile() bool {
	top, _, nested := strings.Cut(strings.TrimPrefix(m.Path, "./"), "/")
	isHost := strings.Contains(strings.TrimLeft(top, "."), ".")
	return m.Setting > InCode && nested && top != "" && !isHost && strings.Contains(path.Base(m.Path)[1:], ".") && !strings.ContainsAny(m.Path, "*?{}<>[]$~%…")
}

// Parts splits a name into what qualifies it, if anything, and its last identifier.
func (m Mention) Parts() (qualifier, last string) {
	steps := strings.Split("."+m.Name, ".")
	return steps[len(steps)-2], steps[len(steps)-1]
}

// String spells the mention as path#name.
func (m Mention) String() string {
	if m.Path != "" && m.Name != "" {
		return m.Path + "#" + m.Name
	}
	return m.Path + m.Name
}
