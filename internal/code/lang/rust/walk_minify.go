package rust

import (
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

// minify leaves out indentation, the text of comments, and the items
// inside macros, which the walk parses on their own. It goes by lines, so a
// string can mislead it; then the result does not parse, and is not used.
func minify(source string) parse.Minified {
	lines := strings.Split(source, "\n")
	shifts := make([]uint32, len(lines))
	var short strings.Builder
	short.Grow(len(source) / 2)
	at, hiddenUntil, open := 0, 0, ""
	for i, line := range lines {
		code := trimIndent(line)
		shifts[i] = uint32(at + len(line) - len(code) - short.Len())
		at += len(line) + 1
		switch mark := commentMark(code); {
		case i < hiddenUntil:
		case mark != "":
			// A run of comments becomes one.
			switch continues := i+1 < len(lines) && commentMark(trimIndent(lines[i+1])) == mark; {
			case open == "" && continues:
				open = "/*" + mark[2:]
				short.WriteString(open)
			case open == "":
				short.WriteString(mark)
			case !continues:
				open = ""
				short.WriteString("*/")
			}
		default:
			if short.WriteString(code); strings.HasSuffix(code, "! {") {
				hiddenUntil = i + wrappedItems(lines[i:])
			}
		}
		if i < len(lines)-1 {
			short.WriteByte('\n')
		}
	}
	return parse.Minified{Text: short.String(), Shifts: shifts}
}

func trimIndent(line string) string { return strings.TrimLeft(line, " \t") }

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
	if len(lines) < 3 || !text.HasAnyPrefix(trimIndent(lines[1]), "///", "#", "pub", "use ", "mod ", "impl", "fn ", "struct ") {
		return 0
	}
	for i, line := range lines[1:] {
		if code := trimIndent(line); code != "" && len(line)-len(code) <= indent {
			return (i + 1) * convert.Bit(code == "}")
		}
	}
	return 0
}

// isHidden reports whether the tokens of a macro may have been left out.
func isHidden(tokens parse.Node) bool {
	return tokens.Kind() == "token_tree" && !tokens.Child(0).Exists() && tokens.EndLine() > tokens.Line()+1
}

// unhidden is a macro's tokens, parsed now if they were left out.
func (w *walker) unhidden(tokens parse.Node) parse.Node {
	if !isHidden(tokens) || w.macroDepth > maxMacroDepth {
		return tokens
	}
	// Without a space before the brace, nothing is hidden again.
	invocation := w.Reparse(w.Source, "m!"+tokens.Text(), tokens.From()-2, tokens.Line()).Child(0)
	return invocation.Find("macro_invocation").Or(invocation).Find("token_tree")
}
