package evidence

import (
	"fmt"

	"github.com/dossier/dossier/internal/review/pack"
)

const longestSimilar = 50 // lines

// offerSimilar offers code that resembles the change.
func offerSimilar(in *Input, out *Offers) {
	for _, match := range in.Similar {
		if isMachineMade(in.New, match.Path) {
			continue
		}
		source := in.New.Source.File(match.Path)
		out.add(pack.Candidate{
			Kind: pack.Similar, Path: match.Path, Symbol: match.Symbol, Score: match.Similarity,
			Reason: fmt.Sprintf("similarity %.2f to %s", match.Similarity, match.Like),
			Forms:  []pack.Form{quote(source, match.Span.First(longestSimilar)), quote(source, match.Span.First(12))},
		})
	}
}
