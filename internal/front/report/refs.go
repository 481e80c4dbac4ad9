package report

import (
	"fmt"
	"io"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Refs writes definitions and their references. Paged text may be read from any
// line, so there the counts come first and each line says how certain it is.
func Refs(callees, paged bool) func(io.Writer, *dossier.Refs) {
	const guessed = "possible (the name matches, and nothing rules it out)"
	return func(out io.Writer, refs *dossier.Refs) {
		all := refs.Resolved + refs.Possible
		if paged {
			fmt.Fprintf(out, "%s; in the indexed files, %d resolved and %d %s.\n", text.Count(len(refs.Definitions), "definition"), refs.Resolved, refs.Possible, guessed)
			if all > len(refs.References) {
				fmt.Fprintf(out, "%d are shown; limit %d gives all.\n", len(refs.References), all)
			}
			fmt.Fprintln(out)
		}
		for _, def := range refs.Definitions {
			fmt.Fprintf(out, "%s:%d: %s %s\n", text.OneLine(def.Path), def.Line, def.Kind, def.Symbol)
		}
		for i, r := range refs.References {
			what, joint := r.Kind, " "
			switch {
			case paged:
				if what, joint = r.Certainty+" "+r.Kind, " of "; i == 0 {
					fmt.Fprintln(out)
				}
			case i > 0 && r.Certainty == refs.References[i-1].Certainty:
			case r.Certainty == string(resolve.Resolved):
				fmt.Fprintf(out, "\n%d resolved:\n", refs.Resolved)
			default:
				fmt.Fprintf(out, "\n%d %s:\n", refs.Possible, guessed)
			}
			if callees || len(refs.Definitions) > 1 {
				what += fmt.Sprintf("%s%s, %s:%d", joint, r.Target.Symbol, text.OneLine(r.Target.Path), r.Target.Line)
			}
			fmt.Fprintf(out, "%s:%d: [%s] %s\n", text.OneLine(r.Path), r.Line, what, r.Text)
		}
		switch {
		case paged:
		case all == 0 && callees:
			fmt.Fprintln(out, "\nIt calls nothing that the indexed files define.")
		case all == 0:
			fmt.Fprintln(out, "\nNo references in the indexed files.")
		case all > len(refs.References):
			fmt.Fprintf(out, "\nShowing %d of %d resolved and %d possible; --limit 0 gives all.\n", len(refs.References), refs.Resolved, refs.Possible)
		}
		if len(refs.Partial) > 0 {
			fmt.Fprintf(out, "\nNot fully read, for a syntax error or a limit: %s.\n", text.OneLine(text.Some(refs.Partial, 3)))
		}
	}
}
