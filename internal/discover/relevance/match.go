package relevance

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
)

// match finds the piece of code that shares most with a report, if any shares enough.
func (v *vocabulary) match(text wording) (findings.Evidence, bool) {
	const (
		mostWords   = 12   // the most unusual ones are looked for
		mostChunks  = 3000 // a word in more says nothing of where
		namedFactor = 1.5
		fewChunks   = 10 // one shared word is enough if no more have any
	)
	telling := slices.Clone(text.words[:min(len(text.words), max(text.inSummary, 3*mostWords))])
	slices.SortStableFunc(telling, func(a, b keywords.Word) int { return cmp.Compare(keywords.Share(a.Term), keywords.Share(b.Term)) })
	telling = telling[:min(len(telling), mostWords)]
	type tally struct {
		score float64
		words uint16
	}
	tallies := map[chunkID]tally{}
	for w, word := range telling {
		holders := v.chunks[v.set.Index(word.Term)]
		if len(holders) > mostChunks {
			continue
		}
		for _, id := range holders {
			worth := math.Log(1 + float64(v.all)/float64(len(holders)))
			if id.named {
				worth, id.named = worth*namedFactor, false
			}
			tallies[id] = tally{tallies[id].score + worth, tallies[id].words | 1<<w}
		}
	}
	var best chunkID
	for id, t := range tallies {
		if cmp.Or(cmp.Compare(t.score, tallies[best].score), cmp.Compare(best.file, id.file), cmp.Compare(best.chunk, id.chunk)) > 0 {
			best = id
		}
	}
	var shown []string
	for w, word := range telling {
		if tallies[best].words&(1<<w) != 0 && !slices.Contains(shown, word.Text) {
			shown = append(shown, word.Text)
		}
	}
	if len(shown) == 0 || len(shown) == 1 && len(tallies) > fewChunks {
		return findings.Evidence{}, false
	}
	return findings.Evidence{
		Kind: findings.Text, Path: v.files[best.file].Path, Line: v.tables[best.file].Span(int(best.chunk)).Start,
		Text: "shares its words: " + strings.Join(shown[:min(len(shown), 6)], ", "),
	}, true
}
