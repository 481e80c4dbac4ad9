package relevance

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
)

// The places where a project uses words.
const (
	inCode     = iota // each file by its length
	inBusyCode        // each file by how much it has changed lately
	inPaths           // likewise
	inRest            // documents, tests and settings
	inMessages
	inRecentSubjects
	places
)

// mixture is each place's part in how the project speaks. The rest, a fifth, is how all projects do.
var mixture = [places]float64{0.1, 0.2, 0.1, 0.05, 0.2, 0.15}

// vocabulary is how the project uses the words of the reports at hand.
type vocabulary struct {
	set    *chunk.TermSet
	counts [][places]float64 // by term
	totals [places]float64
	files  []*index.File
	tables []chunk.Table
	chunks [][]chunkID // by term, those of production code that hold it
	all    int         // chunks of production code
}

type chunkID struct {
	file, chunk int32
	named       bool
}

// IsProduct reports whether a file is code that people write and the project ships.
func IsProduct(file *index.File) bool {
	return chunk.SyntaxOf(file.Path).IsProgram() && !file.Generated && !classify.Generated(file.Path) && !classify.Test(file.Path) && !classify.Example(file.Path) &&
		!strings.HasPrefix(file.Path, "docs/")
}

func newVocabulary(corpus Corpus, files []*index.File, texts []wording) *vocabulary {
	var terms []chunk.Term
	for _, text := range texts {
		for _, word := range text.words {
			terms = append(terms, word.Term)
		}
	}
	v := &vocabulary{set: chunk.NewTermSet(terms), files: files, tables: corpus.View.Chunks(files)}
	v.counts, v.chunks = make([][places]float64, len(v.set.Terms)), make([][]chunkID, len(v.set.Terms))
	for f, file := range files {
		v.addFile(f, corpus.History.Activity(file.Path))
	}
	const halfLife = 300 // commits
	for i, message := range corpus.Messages {
		v.addWords(inMessages, keywords.Of(message.Text), 1)
		subject, _, _ := strings.Cut(message.Text, "\n")
		v.addWords(inRecentSubjects, keywords.Of(subject), math.Exp2(float64(i-len(corpus.Messages))/halfLife))
	}
	return v
}

func (v *vocabulary) addWords(place int, list []keywords.Word, weight float64) {
	for _, word := range list {
		v.totals[place] += weight
		if t := v.set.Index(word.Term); t >= 0 {
			v.counts[t][place] += weight
		}
	}
}

func (v *vocabulary) addFile(f int, activity float64) {
	const idle = 0.05 // the activity of a file without history
	file, table := v.files[f], v.tables[f]
	length, product := float64(max(table.FileLength(), 1)), IsProduct(file)
	activity += idle
	place := inRest
	if product {
		place, v.all = inCode, v.all+table.Len()
		v.addWords(inPaths, keywords.Of(strings.TrimSuffix(file.Path, path.Ext(file.Path))), activity)
		v.totals[inBusyCode] += activity
	} else if file.Generated || classify.Fixture(file.Path) {
		return
	}
	v.totals[place] += length
	for t, postings := range table.Find(v.set) {
		for posting := range postings.All {
			v.counts[t][place] += float64(posting.Count)
			if !product {
				continue
			}
			v.counts[t][inBusyCode] += activity * float64(posting.Count) / length
			if table.Kind(posting.Chunk) != chunk.Imports {
				v.chunks[t] = append(v.chunks[t], chunkID{int32(f), int32(posting.Chunk), posting.Named})
			}
		}
	}
}

// lift is the logarithm of how much likelier this project is to use a word than projects at large are.
func (v *vocabulary) lift(term chunk.Term) float64 {
	const most = 4 // no one word decides
	share, usual, present, own := 0.0, keywords.Share(term), 0.0, 0.0
	for place, part := range mixture {
		if own += part; v.totals[place] > 0 {
			share, present = share+part*v.counts[v.set.Index(term)][place]/v.totals[place], present+part
		}
	}
	return min(math.Log(1-own+own*share/max(present, 1e-9)/usual), most)
}

// maturity goes from 0 to 1 with the project's size. That a small one lacks a word says little.
func (v *vocabulary) maturity() float64 {
	const half = 3000 // words
	size := v.totals[inCode] + v.totals[inRest]
	return size / (size + half)
}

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
