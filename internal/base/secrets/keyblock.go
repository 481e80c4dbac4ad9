package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

const keyBlockRule = "private-key"

// keyBlock masks the body of a private key in PEM or PGP armour, also when it
// is commented out, cut short or spelled as string literals. Code that only
// names the armour has no body.
func (s *scanner) keyBlock(at int) {
	label := at + len("-----BEGIN")
	body := forward(s.text, label, func(c byte) bool { return isAlnum(c) || c == ' ' })
	if at < s.keyRead || !strings.HasPrefix(s.text[body:], "-----") ||
		!strings.Contains(strings.ToUpper(s.text[label:body]), "PRIVATE KEY") {
		return
	}
	first, last := -1, -1
	for start, closed := body+len("-----"), false; start < len(s.text) && !closed; {
		end := s.lineEnd
		if start > end {
			end = endOfLine(s.text, start)
		}
		var line string
		line, _, closed = strings.Cut(s.text[start:end], "-----END")
		s.keyRead = start + len(line)
		if from, to, ok := keyMaterial(line); ok && from < to {
			if first < 0 {
				first = start + from
			}
			last = start + to
		} else if !ok && start > s.lineEnd {
			s.keyRead = start
			break
		}
		start = end + 1
	}
	if first >= 0 {
		s.add(first, last, keyBlockRule, last-first >= 40)
	}
}

// keyMaterial reports whether a line can be inside a key block, and where the
// key is in it. A blank line or a header has none.
func keyMaterial(line string) (from, to int, ok bool) {
	const wrapping = " \t\r\"'`,;.#*>\\()"
	inner := strings.TrimRight(line, wrapping)
	if text.HasAnySuffix(inner, " +", `"+`, "'+") {
		inner = strings.TrimRight(inner[:len(inner)-1], wrapping)
	}
	inner = strings.TrimSuffix(strings.TrimSuffix(inner, `\n`), `\r`)
	to = len(inner)
	for _, opening := range []string{`\r`, `\n`, "// ", "+ ", "-"} {
		inner = strings.TrimPrefix(strings.TrimLeft(inner, " \t"), opening)
	}
	inner = strings.TrimLeft(inner, wrapping)
	if inner == "//" || inner == "+" || text.HasAnyPrefix(inner, "Proc-Type:", "DEK-Info:", "Version:", "Comment:") {
		return 0, 0, true
	}
	if every(inner, func(c byte) bool { return isToken(c) || c == '\\' }) {
		return to - len(inner), to, true
	}
	for i := 0; i < len(inner); i++ {
		end := forward(inner, i, isBase64)
		if end-i >= 32 && looksRandom(inner[i:end]) {
			return to - len(inner), to, true
		}
		i = end
	}
	return 0, 0, false
}

// keyBlockStart gives the line that opens the key block around a line, or that line.
func keyBlockStart(lines []string, line int) int {
	for i := line; i >= 0; i-- {
		if strings.Contains(lines[i], "-----BEGIN") {
			return i
		}
		if _, _, ok := keyMaterial(lines[i]); !ok {
			break
		}
	}
	return line
}

// webKeyMember masks a private member of a JSON Web Key.
func (s *scanner) webKeyMember(at int) {
	quote := forward(s.text, until(s.text, at, ":")+1, isBlank)
	if !text.HasAnyPrefix(s.text[quote:], `"`) {
		return
	}
	end := forward(s.text, quote+1, func(c byte) bool { return isWord(c) || c == '-' })
	if value := s.text[quote+1 : end]; len(value) >= 43 && text.HasAnyPrefix(s.text[end:], `"`) && some(value, isUpper) && looksRandom(value) {
		s.add(quote+1, end, "json-web-key", false)
	}
}
