package mcpserver

import (
	"cmp"
	"context"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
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
	if err := c.awaitIndex(ctx); err != nil {
		return reply{}, err
	}
	refs, err := c.repo.Refs(ctx, dossier.RefsRequest{Symbol: in.Symbol, Callees: in.Callees, Limit: cmp.Or(in.Limit, defaultReferences)})
	if err != nil {
		return reply{}, err
	}
	return tell(c, refs, report.Refs(in.Callees, true)), nil
}
