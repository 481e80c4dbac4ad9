package keywords

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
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
	add := func(name string, shape Shape) {
		if at, ok := places[name]; ok {
			names[at].Shape = max(names[at].Shape, shape)
		} else if len(name) > 1 && !unicode.IsDigit(rune(name[0])) && !isDigest(name) {
			places[name], names = len(names), append(names, Name{name, shape})
		}
	}
	for line := range strings.Lines(Clean(s)) {
		for _, m := range mention.Find(line) {
			if name := strings.Trim(strings.TrimPrefix(cmp.Or(m.Path, m.Text), "./"), "/"); !strings.Contains(name, "(") {
				add(name, shapeOf(name, m.Setting > mention.InProse || m.Called))
			}
		}
		// Any other word may still be part of a command, a folder, a type or a dependency.
		opening := true
		for span, isCode := range markdown.Spans(line) {
			for field := range strings.FieldsFuncSeq(span, separates) {
				switch word := strings.Trim(field, ".:]-/"); {
				case isCode && !strings.ContainsAny(word, "./"), strings.Count(word, "/") > 1 && !strings.Contains(path.Base(word), "."):
					add(word, shapeOf(word, true))
				case word != "" && !opening && unicode.IsUpper(rune(word[0])) && !strings.ContainsAny(word, ".:"):
					add(word, Capitalized)
				default:
					add(word, Plain)
				}
				opening = strings.ContainsAny(field[len(field)-1:], ".:]")
			}
		}
	}
	return names
}

func separates(r rune) bool {
	return r > unicode.MaxASCII || !text.IsWordByte(byte(r)) && !strings.ContainsRune(".:]-/@#", r)
}

// shapeOf is told whether the writer marked the name as code.
func shapeOf(name string, marked bool) Shape {
	parts := Segments(name)
	switch {
	case len(parts) == 0, len(parts) == 2 && strings.HasSuffix(name, ".js") && unicode.IsUpper(rune(name[0])): // Node.js
		return Plain
	case len(parts) > 1 && classify.HasCommonExtension(name) || strings.Count(name, "/") > 1 || marked && strings.Contains(name, "/"):
		return Path
	case marked || strings.ContainsAny(name, ".:#") && len(parts[len(parts)-1]) > 1 && !unicode.IsDigit(rune(parts[len(parts)-1][0])),
		slices.ContainsFunc(parts, func(part string) bool { return mention.Compound(part) && !IsUsual(part) }):
		return Code
	}
	return Plain
}

// Segments cuts a qualified name or a path into its identifiers.
func Segments(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("./-:#@", r) })
}
