package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// The parts of a record whose name is itself a value, as in {name: X, value: Y} or <name>X</name><value>Y</value>.
var (
	valueAfter = text.Pattern(`^(?:</\w+>)?[\s",{]*(?:(?:(?:type|description|sensitive)"? *[:=] *(?:` + reQuoted + `|\w+)|#.*\n)[\s,]*)*` +
		`(?:<(?:value|string)>|(?i:(?:\w+:?)?value|default)"? *[:=])`)
	valueBefore = text.Pattern(`(?i:\bvalue)"? *[:=>] *(` + reQuoted + `|[^\s"'<,]+)(?:</value>)?[\s,]{0,80}["<]?(?i:name|key)"? *[:=>] *["']?$`)
)

// opensPair reports whether what follows the text is the name in such a record.
func opensPair(opening string) bool {
	return text.HasAnySuffix(opening, "name:", "key:", "name=", "key=", `name":`, `key":`, "Name:", "Key:", `Name":`, `Key":`, "name =", "<name>", "<key>") ||
		opening == "variable"
}

// opensTag reports whether what follows the text is an element's name, in a namespace or not.
func opensTag(before string) bool {
	if rest, ok := strings.CutSuffix(before, ":"); ok {
		before = rest[:backward(rest, len(rest), 0, isWord)]
	}
	return strings.HasSuffix(before, "<")
}

// pairedValue masks the value of the record whose name lies from start to end.
func (s *scanner) pairedValue(t site, start, end int) {
	t.before, t.quote = "", 0
	rest := s.text[end:min(len(s.text), end+longestPrefix)]
	if n := len(valueAfter().FindString(rest)); n > 0 && strings.Count(rest[:n], "\n") < reach {
		if rest[n-1] == '>' {
			s.elementValue(t, end+n-1)
		} else {
			s.value(t, end+n)
		}
		return
	}
	if t.quoted && s.elementValue(t, end) {
		return
	}
	from := max(0, start-longestPrefix)
	if n := strings.Index(s.text[from:start], "alue"); n > 0 {
		from += n - 1
		if groups := valueBefore().FindStringSubmatchIndex(s.text[from:start]); groups != nil {
			start, end = from+groups[2], from+groups[3]
			if isQuote(s.text[start]) {
				start, end = start+1, end-1
			}
			s.addValue(t, start, end)
		}
	}
}

// elementValue masks the text of the element in whose opening tag i lies, and reports whether it has any.
func (s *scanner) elementValue(t site, i int) bool {
	near := s.text[:min(len(s.text), i+longestToken)]
	start := until(near, i, "<>\n") + 1
	if start > len(near) || near[start-1] != '>' || near[start-2] == '/' {
		return false
	}
	closing := "</"
	if strings.HasPrefix(near[start:], "<![CDATA[") {
		start, closing = start+len("<![CDATA["), "]]>"
	}
	end := until(near, start, closing[:1])
	if !strings.HasPrefix(near[end:], closing) || strings.Count(near[start:end], "\n") > 2 {
		return false
	}
	value := strings.TrimSpace(near[start:end])
	start += strings.Index(near[start:end], value)
	s.addValue(t, start, start+len(value))
	return true
}

// listedValues masks the strings of the list that opens at i.
func (s *scanner) listedValues(t site, i int) {
	t.level = weak // as often a list of rules or fields
	for first := i; ; {
		i = forward(s.text, i+1, func(c byte) bool { return isBlank(c) || c == '\r' || c == '\n' })
		if i == len(s.text) || !isQuote(s.text[i]) || i-first > longestToken || strings.Count(s.text[first:i], "\n") >= reach {
			return
		}
		start, end, closed := stringAt(s.text, i, false)
		if !closed || text.HasAnyPrefix(s.text[end+1:], ":") {
			return
		}
		s.addValue(t, start, end)
		if i = end + 1; !text.HasAnyPrefix(s.text[i:], ",") {
			return
		}
	}
}

// itemValues masks up to n items of a YAML list, after the line end at i.
func (s *scanner) itemValues(t site, i, n int) {
	for ; n > 0 && i < len(s.text); n-- {
		start := forward(s.text, i+1, isBlank)
		i = endOfLine(s.text, start)
		item, ok := strings.CutPrefix(s.text[start:i], "- ")
		if !ok || text.HasAny(item, ": ") {
			return
		}
		if value := strings.Trim(item, " \r\"'"); !text.HasAnyPrefix(value, "-") {
			start = i - len(item) + strings.Index(item, value)
			s.addValue(t, start, start+len(value))
		}
	}
}
