package task

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
)

// errands are the words that say what sort of work a task is, and nothing of where.
var errands = words.Set(`fix fixes fixed fixing bug bugfix feat feature chore refactor perf enhancement tweak improve add adds added allow allows make makes support
	ensure prevent avoid correct correctly properly wrong incorrect issue work works want`)

// A term is a word of the task, a part of one, or two of them joined.
type term struct {
	spelling  string
	title     float64   // what it counts for in the title
	all       float64   // and in the whole
	pair      float64   // as two words in a row that a name may join
	chunks    []chunkID // that hold it, of the files that were read
	inHistory int       // the subjects that have it
}

type chunkID struct{ file, chunk int32 }

// A vocabulary is the task's terms, each worth more the rarer it is in the code and in commits' subjects.
type vocabulary struct {
	set                  *chunk.TermSet
	terms                []term // by place in set
	titleWorth, allWorth float64
	counts               []index.Count
	worded               []history.Worded
	subjects             int

	read      []*index.File
	tables    []chunk.Table
	bestShare float64 // of the title in one chunk, or of all the task in one file
}

func termsIn(t *Task) map[chunk.Term]*term {
	const mostTerms = 1500
	terms := map[chunk.Term]*term{}
	get := func(hash chunk.Term, spelling string) *term {
		if terms[hash] == nil {
			terms[hash] = &term{spelling: spelling}
		}
		return terms[hash]
	}
	for i, part := range []string{t.Title, t.Body} {
		previous := ""
		for name := range text.Identifiers(part) {
			if words.IsGrammar(name) || i > 0 && words.IsStop(name) || len(terms) > mostTerms {
				previous = ""
				continue
			}
			hashes, parts := chunk.AppendTerms(nil, name), words.Parts(name)
			for j, hash := range hashes {
				weight, spelling := 1.0, name
				if j < len(hashes)-1 && j < len(parts) {
					weight, spelling = 0.7, parts[j]
				}
				if errands(spelling) || words.IsStop(spelling) {
					weight = 0.2
				}
				found := get(hash, spelling)
				found.title, found.all = max(found.title, weight*float64(1-i)), found.all+weight*float64(2-i)
			}
			if joined := chunk.AppendTerms(nil, previous+"_"+name); previous != "" && len(joined) > 2 {
				found := get(joined[len(joined)-1], previous+" "+name)
				found.pair = max(found.pair, 1/float64(1+i))
			}
			previous = name
		}
	}
	// Pairs and numbers are looked for in subjects alone. The first pair says what sort of work it is, as "add setting" does.
	opening := history.TermsOf(openingOf(t.Title))
	for _, hash := range history.TermsOf(t.Title) {
		if terms[hash] == nil {
			get(hash, "").title = 0.7 + 0.8*float64(convert.Bit(slices.Contains(opening, hash)))
		}
	}
	return terms
}

// openingOf is a title's first two telling words, after any label such as "fix(cart):".
func openingOf(title string) string {
	if label, rest, has := strings.Cut(title, ": "); has && !strings.Contains(label, " ") {
		title = rest
	}
	telling := slices.DeleteFunc(slices.Collect(text.Identifiers(title)), words.IsStop)
	return strings.Join(telling[:min(len(telling), 2)], " ")
}

func (f *finder) weighWords() {
	byHash := termsIn(f.Task)
	f.set = chunk.NewTermSet(slices.Collect(maps.Keys(byHash)))
	f.terms = convert.All(f.set.Terms, func(hash chunk.Term) term { return *byHash[hash] })
	f.counts = f.Code.Counts(f.Code.Files(), f.set)
	holders := make([]int, len(f.terms))
	for _, count := range f.counts {
		holders[count.Term]++
	}
	f.worded, f.subjects = f.History.Wording(f.set)
	for _, w := range f.worded {
		for _, place := range w.Has {
			f.terms[place].inHistory++
		}
	}
	f.likes = f.likeCommits()
	for i := range f.terms {
		t := &f.terms[i]
		// A word that many commits use says what people do here, not where.
		const commonShare = 0.04
		worth := search.Rarity(max(holders[i], 2), len(f.Code.Files())+2) / (1 + float64(t.inHistory)/float64(f.subjects+100)/commonShare/2)
		if t.spelling == "" {
			worth = 0
		}
		t.title, t.all, t.pair = t.title*worth, t.all/(t.all+1.5)*2.5*worth, t.pair*worth
		f.titleWorth, f.allWorth = f.titleWorth+t.title, f.allWorth+t.all
	}
	f.titleWorth, f.allWorth = max(f.titleWorth, 1e-9), max(f.allWorth, 1e-9)
}

// placesIn lists the task's terms that a text has.
func (v *vocabulary) placesIn(s string) (places []int) {
	for hash := range chunk.Terms(strings.ReplaceAll(s, "-", "_")) {
		if place := v.set.Index(hash); place >= 0 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// spell names the weightiest few of some terms.
func (v *vocabulary) spell(places []int) string {
	const most = 3
	slices.SortStableFunc(places, func(a, b int) int {
		return cmp.Compare(max(v.terms[b].all, v.terms[b].pair), max(v.terms[a].all, v.terms[a].pair))
	})
	var spellings []string
	for _, place := range places {
		spelling := v.terms[place].spelling
		isPart := func(longer string) bool { return strings.Contains(strings.ToLower(longer), strings.ToLower(spelling)) }
		if len(spellings) < most && !slices.ContainsFunc(spellings, isPart) {
			spellings = append(spellings, spelling)
		}
	}
	return strings.Join(convert.All(spellings, func(s string) string { return `"` + s + `"` }), ", ")
}
