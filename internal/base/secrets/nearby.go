package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

const longestExpression = 160

// nearbyValue masks an unmistakable credential in the expression or command that follows a name, whatever
// its syntax: secret = decode("…"), setopt(h, PASSWORD, "…"), config set token ….
func (s *scanner) nearbyValue(t site, i int) {
	if s.syntax != code && s.syntax != shell || t.quote != 0 {
		return
	}
	t.level = weak
	line := s.text[:min(s.lineEnd, i+longestExpression)]
	if t.quoted && text.HasAnyPrefix(line[i:], "]") {
		i++
	}
	for first, depth, isNext := i, 0, false; i < len(line) && depth >= 0; i++ {
		start, end := i, i
		switch c := line[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',':
			isNext = true
		case strings.IndexByte(";{}#|&", c) >= 0:
			return
		case c == '=' || c == ':':
			// Another argument has a name of its own.
			if (isNext || depth > 0 || s.syntax == shell) && !text.HasAnySuffix(line[first:i], "default", ":") && !text.HasAnyPrefix(line[i+1:], ":") {
				return
			}
		case isQuote(c):
			start, end = i+1, until(line, i+1, string(c))
			i = end
		case s.syntax == shell && isToken(c) && isBlank(line[i-1]):
			end = forward(line, i, isToken)
			i = end - 1
		}
		if value := line[start:end]; end < first+longestExpression && isUnmistakable(value, s.syntax == code && isPasswordWord(t.name.last())) {
			s.addValue(t, start, end)
			return
		}
	}
}

// isUnmistakable reports whether a value is long and random, or where a password is due, like one that a person makes up.
func isUnmistakable(value string, isPassword bool) bool {
	if len(value) < 8 || text.HasAny(value, `\`, ":", "$") {
		return false
	}
	return len(value) >= 20 && every(value, isToken) && looksRandom(value) && !strings.Contains(value, ".") ||
		isPassword && !text.HasAny(value, "/", ".") && isOpaque(value)
}
