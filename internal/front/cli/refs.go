package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func (a *app) refsCommand() *cobra.Command {
	var req dossier.RefsRequest
	command := &cobra.Command{
		Use:   "refs NAME|FILE:LINE",
		Short: "Find who uses a definition, or what it calls",
		Long: `Find who uses a definition, production code first. A resolved reference has
evidence; a possible one is a name match that nothing rules out. A call through
an interface or base class is a dispatch on each implementation.`,
		Example: "  dossier refs Cart.Total\n  dossier refs src/cart.py:40 --callees",
		Args:    takes(1, 1),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			req.Symbol = args[0]
			refs, err := repo.Refs(ctx, req)
			if err != nil {
				return err
			}
			return a.emit(refs, func(out io.Writer) { writeRefs(out, refs, req.Callees) })
		}),
	}
	command.Flags().BoolVar(&req.Callees, "callees", false, "show what the definition calls")
	command.Flags().IntVar(&req.Limit, "limit", 50, "show at most `N` references; 0 gives all")
	return command
}

func writeRefs(out io.Writer, refs *dossier.Refs, callees bool) {
	for _, def := range refs.Definitions {
		fmt.Fprintf(out, "%s:%d: %s %s\n", text.OneLine(def.Path), def.Line, def.Kind, def.Symbol)
	}
	certainty := ""
	for _, r := range refs.References {
		if r.Certainty != certainty {
			if certainty = r.Certainty; certainty == "resolved" {
				fmt.Fprintf(out, "\n%d resolved:\n", refs.Resolved)
			} else {
				fmt.Fprintf(out, "\n%d possible (the name matches, and nothing rules it out):\n", refs.Possible)
			}
		}
		what := r.Kind
		if callees || len(refs.Definitions) > 1 {
			what += fmt.Sprintf(" %s, %s:%d", r.Target.Symbol, text.OneLine(r.Target.Path), r.Target.Line)
		}
		fmt.Fprintf(out, "%s:%d: [%s] %s\n", text.OneLine(r.Path), r.Line, what, r.Text)
	}
	switch all := refs.Resolved + refs.Possible; {
	case all == 0 && callees:
		fmt.Fprintln(out, "\nIt calls nothing that the indexed files define.")
	case all == 0:
		fmt.Fprintln(out, "\nNo references in the indexed files.")
	case all > len(refs.References):
		fmt.Fprintf(out, "\nShowing %d of %d resolved and %d possible; --limit 0 gives all.\n", len(refs.References), refs.Resolved, refs.Possible)
	}
	if count := len(refs.Partial); count > 0 {
		const most = 3
		paths := text.OneLine(strings.Join(refs.Partial[:min(count, most)], ", "))
		if count > most {
			paths += fmt.Sprintf(" and %d more", count-most)
		}
		fmt.Fprintf(out, "\nNot fully read, for a syntax error or a limit: %s.\n", paths)
	}
}
