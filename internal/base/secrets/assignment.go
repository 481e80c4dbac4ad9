package secrets

import "strings"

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
	t := site{name: nameOf(identifier), isFlag: hasPrefix(identifier, "--")}
	if t.level = t.name.suspicion(); t.level == innocent {
		return
	}
	if s.syntax.isConfig() && t.name.last() == "key" && !some(identifier, isLower) {
		t.level = strong // an environment variable, such as STRIPE_KEY
	}
	t.before = s.text[max(s.lineStart, start-longestPrefix):start]
	t.quote = openQuote(t.before)
	if closing := forward(s.text, end, func(c byte) bool { return c == '\\' }); closing < len(s.text) && isQuote(s.text[closing]) {
		if t.quoted = hasSuffix(t.before, s.text[closing:closing+1]); !t.quoted {
			return
		}
		t.quote, end = openQuote(t.before[:len(t.before)-1]), closing+1
	}
	s.afterName(t, end)
}

// mayHaveValue saves most names in code the cost of being judged.
func (s *scanner) mayHaveValue(end int) bool {
	rest := s.text[end:min(s.lineEnd, end+longestPrefix)]
	return s.syntax != code || strings.ContainsAny(rest, "\"'`0123456789") || hasSuffix(strings.TrimSpace(rest), "=", ":", "(")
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
	if hasPrefix(line[i:], "[]") {
		i += 2
	} else if t.quoted && hasPrefix(line[i:], "]", ")") {
		i++
	}
	next := forward(line, i, isBlank)
	rest := line[next:]
	opening := strings.TrimRight(t.before, " \t\"'")
	switch {
	case hasSuffix(opening, "name:", "key:", "name=", "key=", `name":`, `key":`, "Name:"):
		s.pairedValue(t, i)
	case hasSuffix(t.before, "<") && hasPrefix(rest, ">"):
		if end := until(line, next, "<"); hasPrefix(line[end:], "</") {
			s.addValue(t, next+1, end)
		}
	case hasSuffix(t.before, "${") && hasPrefix(rest, ":"):
		if start := forward(line, next+1, func(c byte) bool { return c == '-' || c == '=' }); !hasPrefix(rest, ":?", ":+") {
			s.addValue(t, start, until(line, start, "}"))
		}
	case hasPrefix(rest, "==", "!="):
		if !isPasswordWord(t.name.last()) {
			t.level = weak
		}
		s.quotedValue(t, forward(line, next+1, func(c byte) bool { return c == '=' }))
	case hasPrefix(rest, "||", "??") || hasPrefix(rest, "or ") && s.syntax == code && t.quote == 0 && !contains(t.before, "//", "#"):
		s.quotedValue(t, forward(line, next+2, func(c byte) bool { return c == '=' }))
	case hasPrefix(rest, ":=", "=>", "?="):
		s.value(t, next+2)
	case hasPrefix(rest, "="):
		s.value(t, next+1)
	case hasPrefix(rest, "::"):
	case s.syntax <= code && s.typedValue(t, next):
	case hasPrefix(rest, ":"):
		opensSuite := strings.TrimSpace(rest) == ":" && hasSuffix(s.path, ".py") && !t.quoted
		if !opensSuite && !hasSuffix(opening, "?", "case") {
			s.value(t, next+1)
		}
	case t.quoted && hasPrefix(rest, ","), hasPrefix(rest, "(") && among(t.name[0], " set with "):
		// As often a list of names as a name and its value.
		if t.name.last() != "authorization" && !hasSuffix(strings.ToLower(opening), "env(", "environ.get(") && rest[0] == ',' {
			t.level = weak
		}
		s.quotedValue(t, next+1)
	case next > i && !t.quoted:
		s.spacedValue(t, next)
	}
}

// typedValue handles `name: Type = value` and `name Type = value`.
func (s *scanner) typedValue(t site, i int) bool {
	if hasPrefix(s.text[i:], ":") {
		i++
	} else if !hasSuffix(t.before, "var ", "const ", "\t") {
		return false
	}
	end := forward(s.text[:min(s.lineEnd, i+longestName)], i, func(c byte) bool {
		return isWord(c) || strings.IndexByte(" .[]<>|&?", c) >= 0
	})
	if !hasPrefix(s.text[end:], "= ") || !some(s.text[i:end], isLetter) {
		return false
	}
	s.quotedValue(t, end+1)
	return true
}

// pairedValue handles a name given as `name: X`, followed by `value: Y`.
func (s *scanner) pairedValue(t site, i int) {
	i = forward(s.text, i, func(c byte) bool { return strings.IndexByte(" \t\r\n\",", c) >= 0 })
	if end := i + len("value"); end < len(s.text) && strings.EqualFold(s.text[i:end], "value") {
		if end = forward(s.text, end, isQuote); hasPrefix(s.text[end:], ":", "=") {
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
	case hasPrefix(s.text[i:], "-"):
	case opening == "ENV", s.syntax.isConfig() && t.isFlag,
		s.syntax == settings && opening == "", hasSuffix(s.path, "netrc"):
		s.value(t, i)
	case t.isFlag || hasSuffix(strings.ToUpper(opening), " WITH", " ENCRYPTED"):
		t.level = weak
		s.value(t, i)
	}
}
