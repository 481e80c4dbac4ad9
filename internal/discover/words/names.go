package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

// Shape is what a token of a report looks like.
type Shape uint8

// The shapes, from the least like code.
const (
	Plain       Shape = iota
	Capitalized       // within a sentence
	Code              // quoted, called, qualified, or written in humps or with underscores
	Path              // it has a file's extension, or several folders
)

// Name is a token that may name something in the code.
type Name struct {
	Text  string
	Shape Shape
}

// Names lists the tokens of a text, each once with its most code-like shape.
func Names(s string) []Name {
	var names []Name
	places := map[string]int{}
	s = Clean(s)
	quoted, opening := false, true
	for i := 0; i < len(s); {
		end := i
		for end < len(s) && inName(s, end) {
			end++
		}
		if end == i {
			r, size := utf8.DecodeRuneInString(s[i:])
			quoted = quoted != (r == '`') && r != '\n'
			opening, i = opening || strings.ContainsRune("\n:]", r), i+size
			continue
		}
		name := Name{Text: strings.TrimLeft(strings.TrimRight(strings.TrimPrefix(s[i:end], "./"), "./-"), "-/")}
		name.Shape = shapeOf(name.Text, quoted || strings.HasPrefix(s[end:], "()"), opening)
		if at, ok := places[name.Text]; ok {
			names[at].Shape = max(names[at].Shape, name.Shape)
		} else if len(name.Text) > 1 && !unicode.IsDigit(rune(name.Text[0])) && !isDigest(name.Text) {
			places[name.Text], names = len(names), append(names, name)
		}
		opening, i = s[end-1] == '.', end
	}
	return names
}

func inName(s string, i int) bool {
	switch b := s[i]; b {
	case '.', '/', '-', '@':
		return true
	case ':':
		return strings.HasPrefix(s[i:], "::") || i > 0 && s[i-1] == ':'
	case '#':
		return i > 0 && i+1 < len(s) && unicode.IsLetter(rune(s[i-1])) && unicode.IsLower(rune(s[i+1]))
	default:
		return b < utf8.RuneSelf && text.IsWordByte(b)
	}
}

func shapeOf(name string, marked, opening bool) Shape {
	parts := Parts(name)
	isProduct := strings.HasSuffix(name, ".js") && len(parts) == 2 && unicode.IsUpper(rune(name[0])) // Node.js
	switch {
	case len(parts) == 0 || isProduct:
		return Plain
	case len(parts) > 1 && classify.HasCommonExtension(name) || strings.Count(name, "/") > 1 || marked && strings.Contains(name, "/"):
		return Path
	case marked || strings.ContainsAny(name, ".:#") && len(parts[len(parts)-1]) > 1 && !unicode.IsDigit(rune(parts[len(parts)-1][0])):
		return Code
	case slices.ContainsFunc(parts, func(part string) bool { return isCompound(part) && !IsUsual(part) }):
		return Code
	case !opening && unicode.IsUpper(rune(name[0])):
		return Capitalized
	}
	return Plain
}

// Parts cuts a qualified name or a path into its identifiers.
func Parts(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("./-:#@", r) })
}

func isCompound(name string) bool {
	for i := 1; i < len(name); i++ {
		isHump := unicode.IsUpper(rune(name[i])) && (unicode.IsLower(rune(name[i-1])) || i+2 < len(name) && unicode.IsLower(rune(name[i+1])))
		if isHump || name[i] == '_' || name[i-1] == '_' {
			return true
		}
	}
	return false
}
