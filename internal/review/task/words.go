package task

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/review/impact"
)

// mostRead bounds the files whose chunks are weighed.
const mostRead = 250

// A match is how a file or a chunk compares with the task.
type match struct {
	score, titleCover, cover float64
	terms                    int
}

func (m *match) add(t *term, count int, relativeLength float64) {
	m.score += (t.all + t.pair/2) * search.Saturation(count, relativeLength)
	m.titleCover, m.cover, m.terms = m.titleCover+t.title, m.cover+t.all, m.terms+1
}

// followWords leads to the files that have the task's words: anywhere, close together, or in the names that they define.
func (f *finder) followWords() {
	files, length := f.Code.Files(), 1.0
	for _, file := range files {
		length += float64(file.Length())
	}
	matches := make([]match, len(files))
	for _, count := range f.counts {
		matches[count.File].add(&f.terms[count.Term], int(count.Times), float64(files[count.File].Length())*float64(len(files))/length)
	}
	var order []int
	promise := make([]float64, len(files))
	for i, m := range matches {
		if m.score > 0 && f.isOpen(files[i].Path) {
			order, promise[i] = append(order, i), (m.score+m.cover/2)*(0.5+impact.RoleWeight(files[i].Path))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	order = order[:min(len(order), mostRead)]
	f.read = convert.All(order, func(i int) *index.File { return files[i] })
	f.tables = f.Code.Chunks(f.read)
	meanLength := search.MeanLength(f.tables)

	bestChunk, inNames, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for i, file := range f.read {
		whole := matches[order[i]]
		best, named, held := f.matchChunks(i, meanLength)
		bestChunk[file.Path], inNames[file.Path], reasons[file.Path] = best.score, named, "has "+f.spell(held)
		// One word of several is in some file by chance.
		if share := max(best.titleCover/f.titleWorth, 0.6*whole.cover/f.allWorth); !links.IsOtherLocale(file.Path) && (whole.terms > 1 || share > 0.4) {
			f.bestShare = max(f.bestShare, share)
		}
		f.lead(file.Path, TitleCover, whole.titleCover/f.titleWorth, "")
	}
	f.leadRelative(bestChunk, BestChunk, reasons)
	f.leadRelative(inNames, InNames, reasons)
}

// matchChunks gives the best of a file's chunks by each measure, the worth of the terms in the names that it defines, and all its terms.
func (f *finder) matchChunks(file int, meanLength float64) (best match, named float64, held []int) {
	table := f.tables[file]
	matches := make([]match, table.Len())
	for place, postings := range table.Find(f.set) {
		t, isNamed := &f.terms[place], false
		for p := range postings.All {
			matches[p.Chunk].add(t, p.Count, max(0.8, float64(table.Length(p.Chunk))/meanLength))
			t.chunks, isNamed = append(t.chunks, chunkID{int32(file), int32(p.Chunk)}), isNamed || p.Named
		}
		held, named = append(held, place), named+t.all*float64(convert.Bit(isNamed))
	}
	for _, m := range matches {
		best = match{score: max(best.score, m.score), titleCover: max(best.titleCover, m.titleCover)}
	}
	return best, named, held
}

var bullet = text.Pattern(`\n\s*[-*] `)

// followSentences lets each sentence choose its own file, since a task that lists its steps has one for each.
func (f *finder) followSentences() {
	const mostSentences, leastTerms, usualChunk = 20, 3, 120
	var sentences []string
	for _, item := range bullet().Split(f.Title+"\n- "+f.Body, -1) {
		sentences = append(sentences, markdown.Sentences(text.Squeeze(item))...)
	}
	for _, sentence := range sentences[:min(len(sentences), mostSentences)] {
		places := f.placesIn(sentence)
		if len(places) < leastTerms {
			continue
		}
		byFile, best := make([]float64, len(f.read)), 0.0
		for id, sum := range f.chunksWith(places, func(t *term) float64 { return t.all }) {
			byFile[id.file] = max(byFile[id.file], sum/(0.75+0.25*float64(f.tables[id.file].Length(int(id.chunk)))/usualChunk))
		}
		for i, score := range byFile {
			best = max(best, score*scaleWeight(f.read[i].Path))
		}
		for i, score := range byFile {
			if score > 0 {
				f.lead(f.read[i].Path, Sentence, math.Pow(min(score/best, 1), 4), "")
			}
		}
	}
}

// chunksWith sums, for each chunk that was read, the worth of those of some terms that it has.
func (v *vocabulary) chunksWith(places []int, worth func(*term) float64) map[chunkID]float64 {
	sums := map[chunkID]float64{}
	for _, place := range places {
		amount := worth(&v.terms[place])
		for _, id := range v.terms[place].chunks {
			sums[id] += amount
		}
	}
	return sums
}

// followMeaning lets the user's embeddings model speak. By words alone, a search adds nothing to the other clues.
func (f *finder) followMeaning(ctx context.Context) error {
	const hits, longestQuery = 60, 400
	if f.Search.Model(ctx) == "" {
		return nil
	}
	found, err := f.Search.Search(ctx, search.Query{Text: text.Clip(f.Title, longestQuery), Limit: hits, Keep: func(file *index.File) bool { return f.isOpen(file.Path) }})
	for _, hit := range found {
		f.lead(hit.Path, Meant, hit.Score*hit.Score, "a search for the task finds it")
	}
	return err
}
