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
	name     name
	spelling string
	start    int
	level    suspicion
	before   string // the line up to the name
	quote    byte   // of the string that the name and its value are both in, or 0
	quoted   bool   // the name is a string of its own
	isFlag   bool   // --name
	// The name's spelling tells a setting from a sentence.
	isVariable bool // NAME, in configuration
	isLabel    bool // Name, with no quotes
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
	t := site{name: nameOf(identifier), start: start, spelling: identifier, isFlag: isFlag(identifier)}
	if t.level = t.name.suspicion(); t.level == innocent {
		return
	}
	t.isVariable = s.syntax.isConfig() && !some(identifier, isLower)
	t.isLabel = s.syntax != code && isUpper(s.text[start]) && len(identifier) > 1 && every(identifier[1:], isLower)
	if s.syntax == code && len(t.name) == 1 && among(t.name[0], " token pw ") && isLower(identifier[0]) || identifier == "PW" {
		t.level = weak // a parser's token, a width, a country
	}
	if t.isVariable && t.name.last() == "key" {
		t.level = strong // such as STRIPE_KEY
	}
	t.before = s.text[max(s.lineStart, start-longestPrefix):start]
	t.quote = openQuote(t.before)
	if closing := forward(s.text, end, func(c byte) bool { return c == '\\' }); closing < len(s.text) && isQuote(s.text[closing]) {
		if t.quoted = text.HasAnySuffix(t.before, s.text[closing:closing+1]); !t.quoted {
			return
		}
		t.quote, end = openQuote(t.before[:len(t.before)-1]), closing+1
	}
	found := len(s.spans)
	if s.afterName(t, end); len(s.spans) == found && (t.level == strong || t.spelling == "token") {
		s.nearbyValue(t, end)
	}
}

// isFlag reports whether an identifier is --name or -name, and not -p with its value attached.
func isFlag(identifier string) bool {
	return text.HasAnyPrefix(identifier, "-") && (!text.HasAnyPrefix(identifier, "-p") || text.HasAnyPrefix(identifier, "-pass", "-pw"))
}

// mayHaveValue saves most names in code the cost of being judged.
func (s *scanner) mayHaveValue(end int) bool {
	rest := s.text[end:min(s.lineEnd, end+longestPrefix)]
	return s.syntax != code || strings.ContainsAny(rest, "\"'`0123456789") || text.HasAnySuffix(strings.TrimSpace(rest), "=", ":", "(", "[")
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
	if text.HasAnyPrefix(line[next:], "{ get;") { // a property, whose value follows its accessors
		next = forward(line, min(until(line, next, "}")+1, len(line)), isBlank)
	}
	rest := line[next:]
	opening := strings.TrimRight(t.before, " \t\"'")
	switch {
	case opensPair(opening) && !text.HasAnyPrefix(rest, "=", ":"):
		s.pairedValue(t, t.start, i)
	case opensTag(t.before) && (next > i || text.HasAnyPrefix(rest, ">")):
		s.elementValue(t, next)
	case s.syntax == yaml && t.isFlag && strings.TrimSpace(rest) == "" && strings.TrimSpace(opening) == "-":
		s.itemValues(t, s.lineEnd, 1)
	case s.syntax == code && text.HasAnyPrefix(rest, "{"):
		s.listedValues(t, next)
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
	case text.HasAnyPrefix(rest, ":=", "=>", "?=", "<- "):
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
	case text.HasAnyPrefix(rest, "(") && t.level == strong && next == i && !t.quoted:
		// A builder's .password(x) takes the secret; most other calls take its name or a prompt.
		if isBuilder := strings.HasSuffix(s.text[:i], ".password"); !isBuilder {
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
	} else if !text.HasAnySuffix(t.before, "var ", "const ", "Dim ", "Const ", "\t") {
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

// spacedValue handles a value that only a space parts from its name.
func (s *scanner) spacedValue(t site, i int) {
	opening := strings.TrimSpace(t.before)
	switch {
	case opening == "#define":
		s.quotedValue(t, i)
	case text.HasAnyPrefix(s.text[i:], "-"):
	case opening == "ENV", s.syntax.isConfig() && t.isFlag && !text.HasAny(t.before, "#"),
		s.syntax == settings && opening == "", text.HasAnySuffix(s.path, "netrc"):
		s.value(t, i)
	case i < len(s.text) && isQuote(s.text[i]) && !t.isFlag:
		if !isPasswordWord(t.name.last()) || opening != "" && !text.HasAnySuffix(strings.ToUpper(opening), " WITH", " ENCRYPTED", " LOGIN") {
			t.level = weak
		}
		s.quotedValue(t, i)
	case t.isFlag || text.HasAnySuffix(strings.ToUpper(opening), " WITH", " ENCRYPTED"):
		t.level = weak
		s.value(t, i)
	}
}
