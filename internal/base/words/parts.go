package words

import (
	"strings"
	"unicode/utf8"
)

// Parts lists the words of an identifier: http, server2 for HTTPServer2 or http_server2.
func Parts(name string) []string {
	var parts []string
	for from, to := NextPart(name, 0); from < to; from, to = NextPart(name, to) {
		parts = append(parts, strings.ToLower(name[from:to]))
	}
	return parts
}

// LetterParts is Parts with digits as separators: oauth, token for oauth2token.
func LetterParts(name string) []string {
	return Parts(strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '_'
		}
		return r
	}, name))
}

// NextPart finds the first part of name at or after an offset, without allocating. If there is none, from equals to.
// A part ends at a separator, at a change of script, and before the capital in parseURL and HTTPServer, but not in URLs.
func NextPart(name string, at int) (from, to int) {
	from, previous := at, separator
	for to = at; to < len(name); {
		class, size := asciiClass[name[to]], 1
		if name[to] >= utf8.RuneSelf {
			class, size = classAt(name, to)
		}
		if previous == separator {
			from = to
		} else if class == separator || class != previous && (class >= upper || previous > upper) || class == upper && opensWord(name[to+size:]) {
			return from, to
		}
		previous, to = class, to+size
		for class != separator && class <= upper && to < len(name) && name[to]-'a' < 26 { // most of any text
			previous, to = lower, to+1
		}
	}
	if previous == separator {
		return to, to
	}
	return from, to
}

// opensWord reports whether what follows a capital is lower case, and more than a plural's s.
func opensWord(rest string) bool {
	next, size := classAt(rest, 0)
	if next == lower && rest[0] == 's' {
		next, _ = classAt(rest, size)
	}
	return next == lower
}

func classAt(s string, i int) (class, int) {
	r, size := utf8.DecodeRuneInString(s[i:])
	if r < utf8.RuneSelf {
		return asciiClass[r], size
	}
	return classOf(r), size
}

var asciiClass = func() (classes [256]class) {
	for r := range rune(utf8.RuneSelf) {
		classes[r] = classOf(r)
	}
	return classes
}()
