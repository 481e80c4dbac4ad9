package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// Outline writes a file's imports and definitions.
func Outline(out io.Writer, outline *dossier.Outline) {
	fmt.Fprintf(out, "%s (%s)\n", text.OneLine(outline.Path), outline.Language)
	for rest := outline.Imports; len(rest) > 0; {
		first := rest[0]
		var names []string
		for ; len(rest) > 0 && rest[0].Module == first.Module && (rest[0].Name == "") == (first.Name == ""); rest = rest[1:] {
			name := cmp.Or(rest[0].Name, first.Module)
			if rest[0].Alias != "" {
				name += " as " + rest[0].Alias
			}
			names = append(names, name)
		}
		fmt.Fprintf(out, "%5d  import %s", first.Line, strings.Join(names, ", "))
		if first.Name != "" {
			fmt.Fprint(out, " from ", first.Module)
		}
		fmt.Fprintln(out)
	}
	for _, def := range outline.Definitions {
		indent := strings.Repeat("  ", def.Depth)
		fmt.Fprintf(out, "%5d  %s%s\n", def.Line, indent, text.Clip(def.Signature, 400))
		if doc := firstParagraph(def.Doc); doc != "" {
			fmt.Fprintf(out, "       %s    %s\n", indent, text.Clip(doc, 240))
		}
	}
}

// firstParagraph gives the start of a doc comment as one line, without comment marks.
func firstParagraph(doc string) string {
	var words []string
	for _, line := range text.Lines(doc) {
		line = strings.TrimLeft(strings.TrimPrefix(line, `r"""`), `/*#!`)
		for _, mark := range []string{`"""`, `'''`, "*/"} {
			line = strings.ReplaceAll(line, mark, "")
		}
		if line = strings.TrimSpace(line); line != "" {
			words = append(words, line)
		} else if len(words) > 0 {
			break
		}
	}
	return strings.Join(words, " ")
}
