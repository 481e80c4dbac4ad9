package standards

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
)

// query weighs documents against a focus. Rarity is measured over the documents
// that relevance decides on, so the result does not depend on any cache.
type query struct {
	paths     []focusPath
	weights   map[term]float64 // each term of the focus, by class and rarity
	norm      float64
	pathWords map[term]float64 // how near each word is to a changed file's name
	mentions  map[term]string  // the changed file that a term names
}

type focusPath struct {
	path  string
	stem  []term
	words map[term]float64
}

// How much a word of a name or heading counts, by where the focus has it.
const (
	inFileName    = 1.0
	inFolderName  = 0.7
	inOuterFolder = 0.4
	inText        = 0.3
)

func newQuery(focus Focus, documents []*entry) *query {
	q := &query{weights: map[term]float64{}, pathWords: map[term]float64{}, mentions: map[term]string{}}
	for _, t := range termsOf(focus.Text) {
		q.weights[t] = [...]float64{word: 1, identifier: 3, location: 2}[t.class()]
	}
	for _, name := range focus.Paths {
		p := newFocusPath(name)
		q.paths = append(q.paths, p)
		for t, nearness := range p.words {
			q.pathWords[t] = max(q.pathWords[t], nearness)
			q.weights[t] = max(q.weights[t], 1+2*nearness)
		}
		if steps := locationsOf(name); len(steps) > 0 {
			last := steps[len(steps)-1]
			q.mentions[last], q.weights[last] = cmp.Or(q.mentions[last], name), 3
		}
		for _, t := range termsOf(classify.Subject(name)) {
			if t.class() == identifier { // a class that has a file of its own
				q.mentions[t], q.weights[t] = cmp.Or(q.mentions[t], name), 3
			}
		}
	}
	holders := map[term]int{}
	for _, e := range documents {
		for _, t := range e.facts.Terms {
			if _, ok := q.weights[t]; ok {
				holders[t]++
			}
		}
	}
	for _, t := range slices.Sorted(maps.Keys(q.weights)) {
		if holders[t] == 0 {
			q.weights[t] = 1 // it tells no document from another, but dilutes those that do
		} else {
			q.weights[t] *= rarity(holders[t], len(documents))
		}
		if t.class() == identifier && holders[t] > 2 {
			delete(q.mentions, t)
		}
		q.norm += q.weights[t] * q.weights[t]
	}
	q.norm = math.Sqrt(q.norm)
	return q
}

// rarity is 1 for what one document has, and falls towards 0.
func rarity(holders, documents int) float64 {
	return math.Log(float64(documents+1)/float64(holders)) / math.Log(float64(documents+1))
}

func newFocusPath(name string) focusPath {
	p := focusPath{path: name, words: map[term]float64{}}
	folder, stem := path.Dir(name), classify.Subject(name)
	if slices.Contains([]string{"index", "main", "mod", "lib", "__init__"}, stem) && folder != "." {
		folder, stem = path.Dir(folder), path.Base(folder)
	}
	p.stem = nameWords(stem)
	note := func(words []term, nearness float64) {
		for _, t := range words {
			p.words[t] = nearness
		}
	}
	note(wordsOf(path.Dir(folder)), inOuterFolder)
	note(wordsOf(path.Base(folder)+" "+impliedWords(name)), inFolderName)
	note(p.stem, inFileName)
	return p
}

// impliedWords are what people call such a file.
func impliedWords(name string) string {
	format, words := classify.FormatOf(name), ""
	switch {
	case format.Name == "tsx" || format.Name == "jsx":
		words = format.Base + " react component"
	case format.Name == "vue":
		words = "vue component"
	case format.Kind == classify.Program || format.Name == "sql" || format.Name == "css":
		words = format.Name
	}
	switch {
	case classify.Manifest(name) || classify.Lockfile(name):
		return "dependency"
	case classify.Test(name):
		return words + " test"
	case classify.Prose(name):
		return "docs"
	}
	return words
}

// match is the evidence that a text bears on the focus.
type match struct {
	similarity  float64 // the cosine of its terms with those of the focus
	identifiers float64 // the summed rarity of the identifiers that they share
	mentions    string  // a changed file that it names
	otherPaths  int     // how many steps of other paths it has
}

func (q *query) match(terms []term) match {
	const shortText = 20 // damps the score that a few words get by chance
	var m match
	for _, t := range terms {
		weight, ok := q.weights[t]
		if !ok {
			if t.class() == location {
				m.otherPaths++
			}
			continue
		}
		m.similarity += weight
		if t.class() == identifier {
			m.identifiers += weight / 3
		}
		if m.mentions == "" && t.class() != word {
			m.mentions = q.mentions[t]
		}
	}
	if m.similarity > 0 {
		m.similarity /= q.norm * math.Sqrt(float64(len(terms)+shortText))
	}
	return m
}

// strength orders the texts that bear on a focus, from 0 to 1.
func (m match) strength() float64 {
	sum := 2*m.similarity + 0.1*min(m.identifiers, 3)
	if m.mentions != "" {
		sum += 0.2
	}
	return sum / (1 + sum)
}

// why is empty if the evidence is too weak.
func (m match) why() string {
	const listOfFiles = 6 // which says little about any one of them
	switch {
	case m.mentions != "" && (m.otherPaths < listOfFiles || m.similarity >= 0.12):
		return "names " + path.Base(m.mentions)
	case m.identifiers >= 0.95 && m.similarity >= 0.08:
		return "names code in the change"
	case m.similarity >= 0.22:
		return "shares the change's terms"
	}
	return ""
}

// covers is the share of a title's words that the focus has, by nearness.
func (q *query) covers(title []term, inTextCounts float64) float64 {
	sum := 0.0
	for _, t := range title {
		if _, ok := q.weights[t]; ok {
			sum += max(q.pathWords[t], inTextCounts)
		}
	}
	return sum / float64(max(len(title), 1))
}

// namedFor maps each document that is named after a changed file to that file.
// Of several with a like name, the ones whose text fits best are kept.
func (q *query) namedFor(documents []*entry, matches map[*entry]match) map[*entry]string {
	const sureFit, leastFit, leastSupport, nearBest, mostPerFile = 0.6, 0.4, 0.75, 0.88, 2
	names, byWord := map[*entry][]term{}, map[term][]*entry{}
	mostSimilar := 0.01
	for _, e := range documents {
		names[e] = nameWords(subject(e.name))
		for _, t := range names[e] {
			byWord[t] = append(byWord[t], e)
		}
		mostSimilar = max(mostSimilar, matches[e].similarity)
	}
	weight := func(t term) float64 { return rarity(len(byWord[t]), len(documents)) }
	named := map[*entry]string{}
	for _, p := range q.paths {
		scores := map[*entry]float64{}
		for t := range p.words {
			for _, e := range byWord[t] {
				fit, support := q.nameFit(p, names[e], weight), matches[e].similarity/mostSimilar
				if fit >= sureFit || fit >= leastFit && support >= leastSupport {
					scores[e] = fit + 0.3*support
				}
			}
		}
		best := slices.SortedFunc(maps.Keys(scores), func(a, b *entry) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.name, b.name))
		})
		for _, e := range best[:min(len(best), mostPerFile)] {
			if scores[e] >= nearBest*scores[best[0]] {
				named[e] = cmp.Or(named[e], p.path)
			}
		}
	}
	return named
}

// nameFit is the share of a document's name that the path has, less for the part of the file's name left over.
func (q *query) nameFit(p focusPath, name []term, weight func(term) float64) float64 {
	var inPath, found, all, used float64
	whole := true
	for _, t := range name {
		nearness := p.words[t]
		inPath, whole = inPath+nearness*weight(t), whole && nearness > 0
		if _, ok := q.weights[t]; ok {
			nearness = max(nearness, inText)
		}
		found, all = found+nearness*weight(t), all+weight(t)
		if has(p.stem, t) {
			used++
		}
	}
	switch {
	case inPath/all < 0.3: // only a word that many names have
		return 0
	case used == 0 && whole: // named after a folder
		return max(found/all, 0.6)
	case used == 0:
		return found / all
	}
	return found / all * (0.5 + 0.5*used/float64(len(p.stem)))
}
