package standards

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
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

// hash is FNV-1a.
func hash(class term, parts ...string) term {
	sum := term(2166136261)
	for _, part := range parts {
		for i := range len(part) {
			sum = (sum ^ term(part[i])) * 16777619
		}
	}
	return sum<<2 | class
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// termsOf lists the distinct terms of prose or code, in order of value.
func termsOf(s string) []term {
	var terms []term
	var parts []string
	for chunk := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isWordRune(r) && r != '/' && r != '.' && r != '-' }) {
		if strings.Contains(chunk, "/") {
			terms = append(terms, locationsOf(strings.TrimRight(chunk, "./"))...)
		}
		for name := range strings.FieldsFuncSeq(chunk, func(r rune) bool { return !isWordRune(r) }) {
			parts = splitName(name, parts[:0])
			if len(parts) > 1 && len(name) > 5 {
				terms = append(terms, hash(identifier, parts...))
			}
			for _, part := range parts {
				if root := stem(part); len(root) > 1 && !stopWords()[root] {
					terms = append(terms, hash(word, root))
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
	for _, part := range splitName(name, nil) {
		terms = append(terms, hash(word, stem(part)))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// locationsOf gives each pair of neighbouring steps in a path, in order.
func locationsOf(path string) []term {
	var terms []term
	steps := strings.Split(path, "/")
	for i := 1; i < len(steps); i++ {
		terms = append(terms, hash(location, steps[i-1], "/", steps[i]))
	}
	return terms
}

// splitName appends the lower-case parts of a name: http, server for HTTPServer or http_server2.
func splitName(name string, parts []string) []string {
	start, previous := 0, '_'
	flush := func(end int) {
		if end > start && unicode.IsLetter(previous) {
			parts = append(parts, strings.ToLower(name[start:end]))
		}
		start = end
	}
	for i, r := range name {
		if !unicode.IsLetter(r) || !unicode.IsLetter(previous) || unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsWord(name[i:])) {
			flush(i)
		}
		previous = r
	}
	flush(len(name))
	return parts
}

// startsWord reports whether a capital is followed by lower case, other than the s of URLs.
func startsWord(s string) bool {
	_, size := utf8.DecodeRuneInString(s)
	next, _ := utf8.DecodeRuneInString(s[size:])
	return unicode.IsLower(next) && s[size:] != "s"
}

// stem makes validate, validator and validation one word.
func stem(s string) string {
	if root, ok := strings.CutSuffix(s, "ies"); ok && len(root) > 2 {
		return root + "y"
	}
	if len(s) > 3 && !strings.HasSuffix(s, "ss") && !strings.HasSuffix(s, "us") || s == "prs" {
		s = strings.TrimSuffix(s, "s")
	}
	for _, suffix := range [...]string{"ion", "ing", "er", "or", "ed", "e"} {
		if root, ok := strings.CutSuffix(s, suffix); ok && len(root) > 3 {
			return shortened(root)
		}
	}
	return s
}

// shortened gives the stem as code spells it.
func shortened(root string) string {
	switch root {
	case "authenticat", "authorizat":
		return "auth"
	case "documentat":
		return "doc"
	case "databas":
		return "db"
	case "initializat", "initializ":
		return "init"
	case "specificat":
		return "spec"
	case "administrat":
		return "admin"
	case "configur", "configurat":
		return "config"
	}
	return root
}

// stopWords are the stems that say nothing of a topic, in English, in code or in the name of a rule.
var stopWords = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for s := range strings.FieldsSeq(`
		a about above after again all already also always an and another any are as at be because been before being below
		best between both but by can cannot could did do does done each either else etc even every existing first following
		for from further get given had has have here how however if in instead into is it its just like make many may more
		most must need never new no nor not now of off on once one only or other otherwise our out over own per please same
		see set shall should since so some such sure than that the their them then there these they this those through to
		too two under until up use used uses using via want was way we well were what when where whether which while who
		why will with within without work would you your
		async await bool break case catch class const continue def default elif err error export false fmt func function
		import int len let nil none null package pass private public range return self static str string struct switch
		throw true try type undefined value var void
		add added apply code com file guide guideline http https instruction lib md pkg practice project requirement rule
		scenario src general system writing write www`) {
		stems[stem(s)] = true
	}
	return stems
})

func has(terms []term, t term) bool {
	_, ok := slices.BinarySearch(terms, t)
	return ok
}
