package markdown

import (
	"iter"
	"net/url"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
)

// Spans yields the pieces of a line in order, each with whether it is a code
// span. A code span comes with its backticks.
func Spans(line string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		start := 0
		unclosed := map[int]bool{}
		for at := 0; at < len(line); {
			ticks := tickRun(line, at)
			if ticks == 0 {
				at++
				continue
			}
			end := at + ticks
			for !unclosed[ticks] && end < len(line) && tickRun(line, end) != ticks {
				end += max(1, tickRun(line, end))
			}
			if unclosed[ticks] || end >= len(line) {
				unclosed[ticks], at = true, at+ticks
				continue
			}
			if start < at && !yield(line[start:at], false) || !yield(line[at:end+ticks], true) {
				return
			}
			start, at = end+ticks, end+ticks
		}
		if start < len(line) {
			yield(line[start:], false)
		}
	}
}

func tickRun(line string, at int) int { return len(line) - at - len(strings.TrimLeft(line[at:], "`")) }

// CodeSpan writes text as a code span.
func CodeSpan(s string) string {
	ticks := Fence(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// MapProse changes the parts of a line that are outside code spans.
func MapProse(line string, change func(string) string) string {
	var out strings.Builder
	for span, isCode := range Spans(line) {
		if !isCode {
			span = change(span)
		}
		out.WriteString(span)
	}
	return out.String()
}

// Link is an inline link or image.
type Link struct {
	From, To    int // its bytes in the line
	Text        string
	Destination string // as written, without any title
	Image       bool
}

// Links lists the inline links of a line that are outside code spans.
func Links(line string) []Link {
	if !strings.Contains(line, "](") {
		return nil
	}
	var links []Link
	var opens []int
	at, resume := 0, 0
	for span, isCode := range Spans(line) {
		for i := max(at, resume); !isCode && i < at+len(span); i++ {
			switch {
			case line[i] == '\\':
				i++
			case line[i] == '[':
				opens = append(opens, i)
			case line[i] == ']' && len(opens) > 0:
				open := opens[len(opens)-1]
				opens = opens[:len(opens)-1]
				if destination, length := readDestination(line[i+1:]); length > 0 {
					link := Link{From: open, To: i + 1 + length, Text: line[open+1 : i], Destination: destination}
					if link.Image = open > 0 && line[open-1] == '!'; link.Image {
						link.From--
					}
					links, i, resume = append(links, link), link.To-1, link.To
				}
			}
		}
		at += len(span)
	}
	return links
}

// readDestination reads `(target "title")` and gives its length, or 0 for anything else.
func readDestination(s string) (string, int) {
	const longest = 2048
	depth := 0
	for i := 0; i < min(len(s), longest) && s[0] == '('; i++ {
		switch s[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			inner, _, _ := strings.Cut(strings.TrimSpace(s[1:i]), ` "`)
			return strings.Trim(inner, "<>"), i + 1
		}
	}
	return "", 0
}

// File gives the path that the link leads to, or "" if it leads to a site or within its own page.
func (l Link) File() string {
	name, _, _ := strings.Cut(l.Destination, "#")
	name, _, _ = strings.Cut(name, "?")
	name = strings.TrimPrefix(name, "mdc:") // Cursor's links, from the project's root
	if scheme, _, found := strings.Cut(name, ":"); found && !strings.ContainsAny(scheme, "./") || strings.HasPrefix(name, "//") {
		return ""
	}
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// IsSymbol reports whether r is an emoji or a mark such as a tick, which decorates text without being part of it.
func IsSymbol(r rune) bool {
	const variation, joiner, keycap, information = 0xFE0F, 0x200D, 0x20E3, 0x2139
	isUnit := 0x3300 <= r && r <= 0x33FF // such as ㎡
	return r >= 0x2300 && (r < 0x2500 || r > 0x257F) && !isUnit && unicode.Is(unicode.So, r) || r == variation || r == joiner || r == keycap ||
		r == information || 0x1F3FB <= r && r <= 0x1F3FF
}

// Fence is a run of at least that many backticks which s cannot close.
func Fence(s string, least int) string {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(least, longest+1))
}

// AsCode puts s on one line, in a code span that it cannot close.
func AsCode(s string) string { return CodeSpan(text.OneLine(s)) }
