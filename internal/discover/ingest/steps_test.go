package ingest

import (
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
)

func TestOfALongDocumentThatNobodyNamedOnlyStepsCount(t *testing.T) {
	options := folderWith(t, map[string]string{"HAZARDS.md": strings.Repeat("## The cart\n\nA long order crashed `total`, and that was mended.\n\n", 300) + `## Measures

| # | Hazard | Measure |
|---|---|---|
| 1 | Deep bundles | They fail late. Add a depth limit to ` + "`unpack`" + ` for them. |
| 2 | Odd names | None. |
| 3 | Large orders | Reject them in your own ` + "`handler`" + ` first. |

- TODO: make ` + "`refund`" + ` check the currency too.
`})
	got := convert.All(Read(t.Context(), Scan(options), options)[0].Claims, func(c Claim) string { return c.Summary })
	if !slices.Equal(got, []string{"Deep bundles: Add a depth limit to `unpack` for them.", "TODO: make `refund` check the currency too."}) {
		t.Errorf("got %q", got)
	}
	if named := Read(t.Context(), Named([]string{"HAZARDS.md"}, options), options)[0].Claims; len(named) < 300 {
		t.Errorf("named, it gives %d claims", len(named))
	}
}
