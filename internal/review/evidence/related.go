package evidence

import (
	"strings"

	"github.com/dossier/dossier/internal/review/pack"
)

// offerRelated names the few unchanged files that are likely to matter.
func offerRelated(in *Input, out *Offers) {
	mostListed, leastScore := 5, 0.1
	if in.Task != nil {
		mostListed, leastScore = 8, 0.02 // they are the answer
	}
	for _, file := range in.Related[:min(len(in.Related), mostListed)] {
		if file.Score >= leastScore {
			out.Related = append(out.Related, pack.File{Path: file.Path, Remark: strings.Join(file.Reasons[:min(len(file.Reasons), 2)], "; ")})
		}
	}
}
