package markdown

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// wordJoiner does not show, and keeps a forge from reading a mark and a name as one.
const wordJoiner = "\u2060"

// active matches a code span, an address, a mention, a reference to an issue, a command, or a character that Markdown or HTML would act on.
var active = text.Pattern("`[^`]+`|(?i:\\b[a-z]+://|\\bwww\\.)[^ `]*[^ `.,;)]|@|[#!]\\d|^/|[\\\\`*_\\[\\]<>#|~&$]")

// Inert keeps a stranger's words as one line of text. On a forge's page they load no image, link nowhere, notify nobody and run no command.
func Inert(s string) string {
	return active().ReplaceAllStringFunc(text.Visible(text.Squeeze(s)), func(found string) string {
		switch {
		case found == "/":
			return wordJoiner + found
		case found == "@":
			return found + wordJoiner
		case len(found) == 1:
			return `\` + found
		case found[0] == '#', found[0] == '!':
			return Inert(found[:1]) + wordJoiner + found[1:]
		case strings.HasPrefix(found, "`"):
			return found
		}
		return "`" + found + "`"
	})
}
