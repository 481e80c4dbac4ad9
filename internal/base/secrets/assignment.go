package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

const (
	assignmentRule = "named-secret"
	longestName    = 100
	longestPrefix  = 400 // of a line, read to tell what a name stands in
)

// site is a suspicious name in its line.
type site struct {
	name   name
	level  suspicion
	before string // the line up to the name
	quote  byte   // of the string that the name and its value are both in, or 0
	quoted bool   // the name is a string of its own
	isFlag bool   // --name
}

// assignment masks the value given to the name around a keyword.
func (s *scanner) assignment(at int) {
	if at < s.nameRead || s.syntax == lockfile {
		return
	}
	start, end := backward(s.text, at, s.nameRead, isName), forward(s.text, at, isName)
	s.nameRead = end
	if end-start > longestName || !s.mayHaveValue(end) {
		return
	}
	identifier := s.text[start:end]
	if s.syntax == code {
		identifier = identifier[strings.LastIndexByte(identifier, '.')+1:]
	}
	t := site{name: nameOf(identifier), isFlag: text.HasAnyPrefix(identifier, "--")}
	if t.level = t.name.suspicion(); t.level == innocent {
		return
	}
	if s.syntax.isConfig() && t.name.last() == "key" && !some(identifier, isLower) {
		t.level = strong // an environment variable, such as STRIPE_KEY
	}
	t.before = s.text[max(s.lineStart, start-longestPrefix):start]
	t.quote = openQuote(t.before)
	if closing := forward(s.text, end, func(c byte) bool { return c == '\\' }); closing < len(s.text) && isQuote(s.text[closing]) {
		if t.quoted = text.HasAnySuffix(t.before, s.text[closing:closing+1]); !t.quoted {
			return
		}
		t.quote, end = openQuote(t.before[:len(t.before)-1]), closing+1
	}
	s.afterName(t, end)
}

// mayHaveValue saves most names in code the cost of being judged.
func (s *scanner) mayHaveValue(end int) bool {
	rest := s.text[end:min(s.lineEnd, end+longestPrefix)]
	return s.syntax != code || strings.ContainsAny(rest, "\"'`0123456789") || text.HasAnySuffix(strings.TrimSpace(rest), "=", ":", "(")
}

// openQuote gives the quote that is still open at the end of text, or 0.
func openQuote(text string) (open byte) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == open:
			open = 0
		case open == 0 && isQuote(c) && (c != '\'' || i < 2 || !isLetter(text[i-1]) || !isLetter(text[i-2])):
			open = c
		}
	}
	return open
}

// afterName finds the value by what follows the name, which ends at i.
func (s *scanner) afterName(t site, i int) {
	line := s.text[:min(s.lineEnd, i+longestToken)]
	if text.HasAnyPrefix(line[i:], "[]") {
		i += 2
	} else if t.quoted && text.HasAnyPrefix(line[i:], "]", ")") {
		i++
	}
	next := forward(line, i, isBlank)
	rest := line[next:]
	opening := strings.TrimRight(t.before, " \t\"'")
	switch {
	case text.HasAnySuffix(opening, "name:", "key:", "name=", "key=", `name":`, `key":`, "Name:"):
		s.pairedValue(t, i)
	case text.HasAnySuffix(t.before, "<") && text.HasAnyPrefix(rest, ">"):
		if end := until(line, next, "<"); text.HasAnyPrefix(line[end:], "</") {
			s.addValue(t, next+1, end)
		}
	case text.HasAnySuffix(t.before, "${") && text.HasAnyPrefix(rest, ":"):
		if start := forward(line, next+1, func(c byte) bool { return c == '-' || c == '=' }); !text.HasAnyPrefix(rest, ":?", ":+") {
			s.addValue(t, start, until(line, start, "}"))
		}
	case text.HasAnyPrefix(rest, "==", "!="):
		if !isPasswordWord(t.name.last()) {
			t.level = weak
		}
		s.quotedValue(t, forward(line, next+1, func(c byte) bool { return c == '=' }))
	case text.HasAnyPrefix(rest, "||", "??") || text.HasAnyPrefix(rest, "or ") && s.syntax == code && t.quote == 0 && !text.HasAny(t.before, "//", "#"):
		s.quotedValue(t, forward(line, next+2, func(c byte) bool { return c == '=' }))
	case text.HasAnyPrefix(rest, ":=", "=>", "?="):
		s.value(t, next+2)
	case text.HasAnyPrefix(rest, "="):
		s.value(t, next+1)
	case text.HasAnyPrefix(rest, "::"):
	case s.syntax <= code && s.typedValue(t, next):
	case text.HasAnyPrefix(rest, ":"):
		opensSuite := strings.TrimSpace(rest) == ":" && text.HasAnySuffix(s.path, ".py") && !t.quoted
		if !opensSuite && !text.HasAnySuffix(opening, "?", "case") {
			s.value(t, next+1)
		}
	case t.quoted && text.HasAnyPrefix(rest, ","), text.HasAnyPrefix(rest, "(") && among(t.name[0], " set with "):
		// As often a list of names as a name and its value.
		if t.name.last() != "authorization" && !text.HasAnySuffix(strings.ToLower(opening), "env(", "environ.get(") && rest[0] == ',' {
			t.level = weak
		}
		s.quotedValue(t, next+1)
	case next > i && !t.quoted:
		s.spacedValue(t, next)
	}
}

// typedValue handles `name: Type = value` and `name Type = value`.
func (s *scanner) typedValue(t site, i int) bool {
	if text.HasAnyPrefix(s.text[i:], ":") {
		i++
	} else if !text.HasAnySuffix(t.before, "var ", "const ", "\t") {
		return false
	}
	end := forward(s.text[:min(s.lineEnd, i+longestName)], i, func(c byte) bool {
		return isWord(c) || strings.IndexByte(" .[]<>|&?", c) >= 0
	})
	if !text.HasAnyPrefix(s.text[end:], "= ") || !some(s.text[i:end], isLetter) {
		return false
	}
	s.quotedValue(t, end+1)
	return true
}

// pairedValue handles a name given as `name: X`, followed by `value: Y`.
func (s *scanner) pairedValue(t site, i int) {
	i = forward(s.text, i, func(c byte) bool { return strings.IndexByte(" \t\r\n\",", c) >= 0 })
	if end := i + len("value"); end < len(s.text) && strings.EqualFold(s.text[i:end], "value") {
		if end = forward(s.text, end, isQuote); text.HasAnyPrefix(s.text[end:], ":", "=") {
			t.before, t.quote = "", 0
			s.value(t, end+1)
		}
	}
}

// spacedValue handles a value that only a space parts from its name.
func (s *scanner) spacedValue(t site, i int) {
	opening := strings.TrimSpace(t.before)
	switch {
	case opening == "#define":
		s.quotedValue(t, i)
	case text.HasAnyPrefix(s.text[i:], "-"):
	case opening == "ENV", s.syntax.isConfig() && t.isFlag,
		s.syntax == settings && opening == "", text.HasAnySuffix(s.path, "netrc"):
		s.value(t, i)
	case t.isFlag || text.HasAnySuffix(strings.ToUpper(opening), " WITH", " ENCRYPTED"):
		t.level = weak
		s.value(t, i)
	}
}
