package lang

import "strings"

// squeezed is source without what only costs the parser time. Each line keeps its number, and a piece of its text.
type squeezed struct {
	text   string
	shifts []uint32 // how much further on each line's text lies in the source
}

// restore moves nodes to their places in the source.
func (s squeezed) restore(nodes []flatNode) {
	for i := 1; i < len(nodes); i++ {
		n := &nodes[i]
		n.from, n.to = n.from+s.shifts[n.line], n.to+s.shifts[n.endLine]
	}
}

// squeezeRust leaves out indentation, the text of comments, and the items
// inside macros, which the walk parses on their own. It goes by lines, so a
// string can mislead it; then the result does not parse, and is not used.
func squeezeRust(source string) squeezed {
	lines := strings.Split(source, "\n")
	shifts := make([]uint32, len(lines))
	var text strings.Builder
	text.Grow(len(source) / 2)
	at, hiddenUntil, open := 0, 0, ""
	for i, line := range lines {
		code := trimIndent(line)
		shifts[i] = uint32(at + len(line) - len(code) - text.Len())
		at += len(line) + 1
		switch mark := commentMark(code); {
		case i < hiddenUntil:
		case mark != "":
			// A run of comments becomes one.
			switch continues := i+1 < len(lines) && commentMark(trimIndent(lines[i+1])) == mark; {
			case open == "" && continues:
				open = "/*" + mark[2:]
				text.WriteString(open)
			case open == "":
				text.WriteString(mark)
			case !continues:
				open = ""
				text.WriteString("*/")
			}
		default:
			if text.WriteString(code); strings.HasSuffix(code, "! {") {
				hiddenUntil = i + wrappedItems(lines[i:])
			}
		}
		if i < len(lines)-1 {
			text.WriteByte('\n')
		}
	}
	return squeezed{text.String(), shifts}
}

func trimIndent(line string) string {
	i := 0
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return line[i:]
}

func commentMark(code string) string {
	switch {
	case strings.HasPrefix(code, "//!"):
		return "//!"
	case strings.HasPrefix(code, "//"):
		return "//"
	}
	return ""
}

// wrappedItems is the line that closes the macro which the first line opens, or 0 unless that holds items.
func wrappedItems(lines []string) int {
	indent := len(lines[0]) - len(trimIndent(lines[0]))
	if len(lines) < 3 || !hasAnyPrefix(trimIndent(lines[1]), []string{"///", "#", "pub", "use ", "mod ", "impl", "fn ", "struct "}) {
		return 0
	}
	for i, line := range lines[1:] {
		if code := trimIndent(line); code != "" && len(line)-len(code) <= indent {
			return (i + 1) * bit(code == "}")
		}
	}
	return 0
}

// isHidden reports whether the tokens of a macro may have been left out.
func isHidden(tokens node) bool {
	return tokens.kind() == "token_tree" && !tokens.child(0).exists() && tokens.endLine() > tokens.line()+1
}

// unhidden is a macro's tokens, parsed now if they were left out.
func (w *rustWalker) unhidden(tokens node) node {
	if !isHidden(tokens) || w.macroDepth > maxMacroDepth {
		return tokens
	}
	// Without a space before the brace, nothing is hidden again.
	invocation := w.reparse(w.source, "m!"+tokens.text(), tokens.from()-2, tokens.line()).child(0)
	return invocation.find("macro_invocation").or(invocation).find("token_tree")
}
