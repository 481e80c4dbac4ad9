// Package keywords takes a report and gives the words and code names that say what it is about.
// It also gives how usual a word is in any software project.
package keywords

import (
	"cmp"
	_ "embed"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
)

// Word is a term, with the identifier that it is the whole or a part of.
type Word struct {
	Term chunk.Term
	Text string
}

// announces knows the verbs and labels with which any change is announced.
var announces = words.Set(`add added adding adds allow allows avoid bug bugfix chore closes ensure feat fix fixed fixes fixing improve
	improved issue make makes pr refactor remove removed resolves support update updated`)

// IsFiller reports whether a word says nothing of what a report is about.
func IsFiller(word string) bool { return words.IsStop(word) || announces(word) }

// Of lists the words of a text, each once, without fillers, addresses, commit ids and trailers.
func Of(s string) []Word {
	var found []Word
	var terms []chunk.Term
	seen := map[chunk.Term]bool{}
	for name := range text.Identifiers(Clean(s)) {
		if IsFiller(name) || isDigest(name) {
			continue
		}
		terms = chunk.AppendTerms(terms[:0], name)
		for _, term := range terms {
			if !seen[term] {
				seen[term], found = true, append(found, Word{term, name})
			}
		}
	}
	return found
}

// Clean drops what says where and by whom, not what: addresses, handles and trailers.
func Clean(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		if key, _, ok := strings.Cut(strings.ToLower(line), ":"); ok && (strings.HasSuffix(key, "-by") || key == "change-id") {
			continue
		}
		for field := range strings.FieldsSeq(line) {
			isHandle := strings.Contains(field, "@") && !strings.ContainsAny(field, "/`(")
			if !strings.Contains(field, "://") && !isHandle {
				out.WriteString(field)
				out.WriteByte(' ')
			}
		}
		out.WriteByte('\n')
	}
	return strings.Map(func(r rune) rune {
		if r == '’' {
			return '\''
		} else if r > unicode.MaxASCII && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return ' '
		}
		return r
	}, out.String())
}

// isDigest knows hexadecimal ids and versions such as v1.
func isDigest(name string) bool {
	return strings.ContainsAny(name, "0123456789") && (len(name) >= 6 && strings.Trim(name, "0123456789abcdef") == "" ||
		name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "")
}

// usual.txt has lines of a level and its words, and is made by bench/discover.
// A word of level N makes up one in 2^(N/2) of the words in commit messages.
//
//go:embed usual.txt
var usualText string

// Unusual is the share of a word that the table lacks.
const Unusual = 4e-6

var usual = sync.OnceValue(func() map[chunk.Term]float64 {
	shares := map[chunk.Term]float64{}
	for line := range strings.Lines(usualText) {
		first, rest, _ := strings.Cut(line, " ")
		if level, err := strconv.Atoi(first); err == nil {
			for term := range chunk.Terms(rest) {
				shares[term] += math.Exp2(-float64(level) / 2)
			}
		}
	}
	return shares
})

// Share is the part that a term has among the words with which projects at large describe their changes.
func Share(term chunk.Term) float64 { return max(usual()[term], Unusual) }

// ShareOf is Share for a word as it is written.
func ShareOf(word string) float64 {
	terms := chunk.AppendTerms(nil, word)
	if len(terms) == 0 {
		return 0.01 // a single letter
	}
	return Share(terms[len(terms)-1])
}

// IsUsual reports whether a name is a word that many projects use, such as "config" or "GitHub".
func IsUsual(name string) bool {
	return IsFiller(name) || ShareOf(name) > 10*Unusual
}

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
