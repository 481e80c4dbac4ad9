package evidence

import (
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/repomap"
	"github.com/dossier/dossier/internal/review/pack"
)

// fewEntries is a change's map unless more is asked for: the code that is quoted says more.
const fewEntries = 4

// offerMap offers the neighbourhood of the subject, more of it for a larger one.
func offerMap(in *Input, out *Offers) {
	seeds, size := map[string]float64{}, 0
	for _, file := range in.Files {
		size += max(file.Lines.Lines(), file.OldLines.Lines())
		if file.MachineWritten == "" && in.New.Facts(file.Path) != nil && (file.Change == nil || !classify.Test(file.Path)) {
			seeds[file.Path] = file.Weight
		}
	}
	limit := min(16+size/8, 70)
	if !in.isBrowsing() && !in.FullMap {
		limit = fewEntries
	}
	entries := in.New.Map(seeds, limit)
	for i, entry := range entries {
		out.add(pack.Candidate{
			Kind: pack.Map, Path: entry.Path, Symbol: entry.Symbol, Reason: "ranked by nearness and use", Language: "text", Score: float64(len(entries) - i),
			Forms: []pack.Form{convert.All(entry.Lines, func(l repomap.Line) pack.Line { return pack.Line{Number: l.Number, Text: l.Text} })},
		})
	}
}
