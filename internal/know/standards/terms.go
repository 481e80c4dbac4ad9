package standards

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/words"
)

// term is a hash whose two lowest bits say what was hashed.
type term uint32

const (
	word       term = iota // a stemmed word, or part of an identifier
	identifier             // a whole name of several parts, in any case style
	location               // two steps of a path
	classMask  term = 3
)

func (t term) class() term { return t & classMask }

func hash(class term, s string) term { return term(words.Hash(s))<<2 | class }

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// termsOf lists the distinct terms of prose or code, in order of value.
func termsOf(s string) []term {
	var terms []term
	for chunk := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isWordRune(r) && r != '/' && r != '.' && r != '-' }) {
		if strings.Contains(chunk, "/") {
			terms = append(terms, locationsOf(strings.TrimRight(chunk, "./"))...)
		}
		for name := range strings.FieldsFuncSeq(chunk, func(r rune) bool { return !isWordRune(r) }) {
			parts := words.LetterParts(name)
			if len(parts) > 1 && len(name) > 5 {
				terms = append(terms, hash(identifier, strings.Join(parts, "")))
			}
			for _, part := range parts {
				if len(part) > 1 && isTopical(part) {
					terms = append(terms, wordTerm(part))
				}
			}
		}
	}
	slices.Sort(terms)
	return slices.Clip(slices.Compact(terms))
}

func wordsOf(s string) []term {
	return slices.DeleteFunc(termsOf(s), func(t term) bool { return t.class() != word })
}

// nameWords keeps the common words too, since commands are called get, add and new.
func nameWords(name string) []term {
	var terms []term
	for _, part := range words.LetterParts(name) {
		terms = append(terms, wordTerm(part))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// locationsOf gives each pair of neighbouring steps in a path, in order.
func locationsOf(path string) []term {
	var terms []term
	steps := strings.Split(path, "/")
	for i := 1; i < len(steps); i++ {
		terms = append(terms, hash(location, steps[i-1]+"/"+steps[i]))
	}
	return terms
}

// abbreviations pair the start of a word with how code spells it.
var abbreviations = [...][2]string{
	{"authenticat", "auth"}, {"authorizat", "auth"}, {"documentat", "doc"}, {"database", "db"}, {"initializ", "init"},
	{"specificat", "spec"}, {"administrat", "admin"}, {"configur", "config"}, {"prs", "pr"},
}

func wordTerm(s string) term {
	for _, a := range abbreviations {
		if strings.HasPrefix(s, a[0]) {
			s = a[1]
		}
	}
	return hash(word, words.Stem(s))
}

// isBoilerplate knows the words that any code or any rule has.
var isBoilerplate = words.Set(`
	already best existing first following given many make new set sure two want work
	async await bool break case catch class const continue def default elif err error export false fmt func function
	import int len let nil none null package pass private public range return self static str string struct switch
	throw true try type undefined value var void
	add added apply code com file guide guideline http https instruction lib md pkg practice project requirement rule
	scenario src general system writing write www`)

// isTopical reports whether a word can say what a text is about.
func isTopical(word string) bool {
	for _, ending := range [...]string{"", "s", "ed", "d", "ing"} {
		if base, ok := strings.CutSuffix(word, ending); ok && (ending == "" || ending == "s" || len(base) > 3) && (words.IsStop(base) || isBoilerplate(base)) {
			return false
		}
	}
	return true
}

func has(terms []term, t term) bool {
	_, ok := slices.BinarySearch(terms, t)
	return ok
}
