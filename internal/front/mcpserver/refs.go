package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

const defaultReferences = 50

func init() {
	register(tool{
		name: "refs",
		description: "Where a function, method or type is defined and who uses it, through imports and interfaces; production code first. " +
			"Unlike grep, it tells resolved references from names that merely match.",
	}, runRefs)
}

type refsArguments struct {
	Symbol  string `json:"symbol" jsonschema:"Total, Cart.Total, or the FILE:LINE of a definition"`
	Callees bool   `json:"callees,omitempty" jsonschema:"What it calls, not who uses it"`
	Limit   int    `json:"limit,omitempty" jsonschema:"Default 50"`
}

func runRefs(ctx context.Context, c *call, in refsArguments) (reply, error) {
	refs, err := c.repo.Refs(ctx, dossier.RefsRequest{Symbol: in.Symbol, Callees: in.Callees, Limit: cmp.Or(in.Limit, defaultReferences)})
	if err != nil {
		return reply{}, err
	}
	var out strings.Builder
	all := refs.Resolved + refs.Possible
	fmt.Fprintf(&out, "%s; in the indexed files, %d resolved and %d possible (the name matches, and nothing rules it out).\n",
		text.Count(len(refs.Definitions), "definition"), refs.Resolved, refs.Possible)
	if all > len(refs.References) {
		fmt.Fprintf(&out, "%d are shown; limit %d gives all.\n", len(refs.References), all)
	}
	out.WriteString("\n")
	for _, def := range refs.Definitions {
		fmt.Fprintf(&out, "%s:%d: %s %s\n", text.OneLine(def.Path), def.Line, def.Kind, def.Symbol)
	}
	out.WriteString("\n")
	for _, r := range refs.References {
		// On each line, since a page may start anywhere.
		what := r.Certainty + " " + r.Kind
		if in.Callees || len(refs.Definitions) > 1 {
			what += fmt.Sprintf(" of %s, %s:%d", r.Target.Symbol, text.OneLine(r.Target.Path), r.Target.Line)
		}
		fmt.Fprintf(&out, "%s:%d: [%s] %s\n", text.OneLine(r.Path), r.Line, what, r.Text)
	}
	return say(out.String()), nil
}
