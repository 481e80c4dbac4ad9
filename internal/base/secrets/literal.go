package secrets

import (
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// value masks the literal that follows an operator ending at i.
func (s *scanner) value(t site, i int) {
	if s.quotedValue(t, i) {
		return
	}
	end := s.lineEnd
	if i > end {
		end = endOfLine(s.text, i)
	}
	start := forward(s.text[:end], i, isBlank)
	if s.syntax == yaml && text.HasAnyPrefix(s.text[start:end], "&", "!!") { // an anchor or a type
		if start = forward(s.text[:end], until(s.text[:end], start, " "), isBlank); s.quotedValue(t, start) {
			return
		}
	}
	// Only a key in base64 is read beyond the limit.
	limit := forward(s.text[:end], min(end, start+longestToken), func(c byte) bool { return isBase64(c) && c != '=' })
	switch rest := s.text[start:limit]; {
	case s.syntax == yaml && opensBlock(rest):
		first := strings.TrimSpace(s.text[end:endOfLine(s.text, min(end+1, len(s.text)))])
		if t.level == strong && !t.isWording(first) && !isCatalog(s.path) {
			s.addBlock(end, len(t.before), assignmentRule)
		}
	case s.syntax == yaml && strings.TrimSpace(rest) == "":
		t.level = weak
		s.itemValues(t, end, reach-1)
	case s.syntax == settings && strings.TrimSpace(rest) == `\` && end < len(s.text):
		start = forward(s.text, end+1, isBlank)
		s.addValue(t, start, start+len(strings.TrimRight(s.text[start:endOfLine(s.text, start)], " \r\\")))
	case text.HasAnyPrefix(rest, "["):
		s.listedValues(t, start)
	case rest == "" || strings.IndexByte("{[(|>`\"'", rest[0]) >= 0:
	case s.syntax == yaml && start > i && (rest[0] == '!' || rest[0] == '*' || rest[0] == '#'):
	default:
		s.bareValue(t, start, rest, start == i && s.text[i-1] == '=')
	}
}

// isMachineWord knows a hexadecimal number of up to 64 bits: a flag or an ioctl, and too short for a key.
func isMachineWord(word string) bool {
	digits, isHex := strings.CutPrefix(strings.TrimPrefix(strings.ToLower(word), "-"), "0x")
	_, err := strconv.ParseUint(strings.TrimRight(strings.ReplaceAll(digits, "_", ""), "ul"), 16, 64)
	return isHex && err == nil
}

// bareValue masks an unquoted value at the start of rest. It is tight in name=value.
func (s *scanner) bareValue(t site, start int, rest string, tight bool) {
	rest = strings.TrimRight(rest, " \t\r")
	if text.HasAnyPrefix(rest, "${", "$(", "<") {
		return
	}
	opening := strings.TrimSuffix(strings.Trim(t.before, " \t-+#;\"'"), "export")
	alone := opening == "" && t.quote == 0
	if alone && s.syntax >= settings && (!text.HasAny(t.before, "#", ";") || !text.HasAny(rest, " ")) {
		rest, _, _ = strings.Cut(rest, " #")
		s.addValue(t, start, start+len(strings.TrimRight(rest, " \t,")))
		return
	}
	from := schemeLength(t.name, rest)
	stops := " \t\"'`,;&\\<)}]"
	if s.syntax == shell && t.quote == 0 {
		stops = " \t\"'`;"
	}
	word := strings.TrimRight(rest[:until(rest, from, stops)], ".")
	if s.syntax == code && t.quote == 0 && isMachineWord(word) {
		return
	}
	value := word[min(from, len(word)):]
	isExpression := text.HasAny(value, "(", "[", "{") || every(value, isName) && text.HasAny(value, ".", "_") && !some(value, isDigit)
	inFlow := t.quote == 0 && text.HasAnySuffix(opening, "{", ",")
	switch {
	case text.HasAnyPrefix(value, "[", "{"):
		return
	case from > 0:
	case s.syntax.isConfig() && (tight || inFlow || s.syntax == shell && !text.HasAny(t.before, "#") && t.quote == 0):
	case s.syntax == code && t.quote == 0 && !text.HasAny(t.before, "//", "#"):
		// An expression, unless the line is inside a long string.
		if !alone || word != rest || strings.ContainsAny(value, "([.") || !isPasswordLike(value) {
			return
		}
	case isExpression:
		return
	case tight && (t.quote != 0 && isPasswordWord(t.name.last()) || t.isFlag):
	case s.syntax == prose && alone && word == rest && !strings.EqualFold(value, t.name.last()):
	default:
		t.level = weak
	}
	s.addValue(t, start, start+len(word))
}

// isPasswordLike reports whether a word has digits amid its letters, and is not named for a secret or an encoding.
func isPasswordLike(word string) bool {
	return looksRandom(word) || looksLikeCredential(word) && every(word, isAlnum) && !some(word, isUpper) &&
		some(strings.TrimRight(word, "0123456789"), isDigit)
}

// wrappers stand before a string literal and leave it the value.
var wrappers = []string{
	"[]byte(", "Secret(", "SecretStr(", "String::from(", "Some(", "new String(", "Buffer.from(", "b", "r", "u", "L", "N", "@", `\`,
}

// quotedValue masks a string literal at i, and reports whether there is one.
func (s *scanner) quotedValue(t site, i int) bool {
	i = forward(s.text, i, isBlank)
	// Formatters move a long literal to the next line.
	rest := strings.TrimPrefix(s.text[i:], "(")
	wrapped := s.syntax != shell && text.HasAnyPrefix(rest, "\n", "\r\n")
	if wrapped {
		i = forward(s.text, endOfLine(s.text, i)+1, isBlank)
	}
	if i >= len(s.text) {
		return false
	}
	for _, wrapper := range wrappers {
		if rest, ok := strings.CutPrefix(s.text[i:], wrapper); ok && rest != "" && isQuote(rest[0]) {
			i += len(wrapper)
			break
		}
	}
	escaped := s.text[i-1] == '\\'
	if c := s.text[i]; !isQuote(c) || c == t.quote && !escaped || c == '`' && s.syntax != code {
		return false
	}
	start, end, closed := stringAt(s.text, i, escaped)
	isKey := closed && wrapped && text.HasAnyPrefix(strings.TrimLeft(s.text[end+1:], " "), ":", "=")
	isDocstring := wrapped && text.HasAnyPrefix(s.text[i:], `"""`)
	// The string that holds the name ends first, so code follows.
	isCut := t.quote != 0 && text.HasAnyPrefix(s.text[start:], string(t.quote))
	isPrefix := closed && text.HasAnySuffix(s.text[start:end], "_", "-") && text.HasAnyPrefix(s.text[end+1:], " +") && end-start < 12
	if !isKey && !isDocstring && !isCut && !isPrefix && (closed || s.syntax.isConfig()) {
		s.addValue(t, start, end)
	}
	return true
}

// stringAt gives the content of the string that opens at i. One that does not
// close ends with its line.
func stringAt(s string, i int, escaped bool) (start, end int, closed bool) {
	quote, lines := s[i:i+1], 1
	if triple := strings.Repeat(quote, 3); text.HasAnyPrefix(s[i:], triple) {
		quote = triple
	}
	if len(quote) == 3 || quote == "`" {
		lines = reach - 1
	}
	start = i + len(quote)
	if escaped {
		quote = `\` + quote
	}
	for end = start; end < len(s); end++ {
		switch {
		case strings.HasPrefix(s[end:], quote):
			return start, end, true
		case s[end] == '\n':
			if lines--; lines == 0 {
				return start, endOfLine(s, start), false
			}
		case s[end] == '\\' && !text.HasAnyPrefix(s[end+1:], "\n"):
			end++
		}
	}
	return start, endOfLine(s, start), false
}

// schemeLength measures the "Bearer " that may open an authorization.
func schemeLength(n name, value string) int {
	scheme, _, ok := strings.Cut(value[:min(len(value), 10)], " ")
	if ok && among(n.last(), " authorization auth token ") && among(strings.ToLower(scheme), " bearer basic token bot apikey ") {
		return len(scheme) + 1
	}
	return 0
}

// addValue masks a literal value if it is the secret that its name suggests.
func (s *scanner) addValue(t site, start, end int) {
	value, rule := s.text[start:end], assignmentRule
	if n := schemeLength(t.name, value); n > 0 {
		start, value, rule = start+n, value[n:], authorizationRule
	} else if t.name.last() == "authorization" {
		t.level = weak
	}
	isOwnName := !s.syntax.isConfig() && t.name.isSpelledBy(value)
	if isOwnName || text.HasAnyPrefix(strings.TrimSpace(value), "-----BEGIN") {
		return
	}
	if t.holdsSecret(value) && (isOpaque(value) && (some(value, isDigit) || !text.HasAny(value, "-")) || !isCatalog(s.path)) {
		s.add(start, end, rule, false)
		s.nameRead = max(s.nameRead, end)
	} else if t.level == strong && text.HasAny(value, " ") && !isPlaceholder(value) && !isSpliced(value) && !isCatalog(s.path) {
		s.addOpaqueWords(start, end)
	}
}

// addOpaqueWords masks the credentials in a sentence, and leaves its words.
func (s *scanner) addOpaqueWords(start, end int) {
	for start < end {
		next := until(s.text[:end], start, " \n")
		if word := strings.TrimRight(s.text[start:next], ".,;\r"); isOpaque(word) {
			s.add(start, start+len(word), assignmentRule, false)
		}
		start = next + 1
	}
}
