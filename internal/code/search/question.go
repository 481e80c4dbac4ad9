package search

import (
	"maps"
	"math/bits"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
)

// question is a query taken apart.
type question struct {
	set       *chunk.TermSet
	weights   []float64 // by place in set
	words     []pathWord
	compounds []string // words joined, and their initials, in lower case
	interests

	isSymbol   bool     // the query is one name, perhaps qualified
	names      []string // that may have a definition
	qualifiers []string
}

func parseQuestion(query string) *question {
	identifiers := slices.Collect(text.Identifiers(query))
	q := &question{interests: interestsOf(query), isSymbol: len(strings.Fields(query)) == 1 && len(identifiers) > 0}
	if q.isSymbol {
		last := len(identifiers) - 1
		q.qualifiers = identifiers[:last]
		// Names such as $el and empty? are more than an identifier.
		q.names = slices.Compact([]string{identifiers[last], strings.TrimSpace(query[strings.LastIndexAny(query, ".:#>")+1:])})
	}
	onlyGrammar := !slices.ContainsFunc(identifiers, func(name string) bool { return !words.IsGrammar(name) })
	weights := map[chunk.Term]float64{}
	add := func(term chunk.Term, weight float64) { weights[term] = max(weights[term], weight) }
	for i, name := range identifiers {
		if words.IsGrammar(name) && !onlyGrammar && !q.isSymbol {
			continue
		}
		terms := chunk.AppendTerms(nil, name)
		if !q.isSymbol && (len(terms) > 1 || i > 0 && unicode.IsUpper(rune(name[0]))) && len(q.names) < mostNames {
			q.names = append(q.names, name)
		}
		addWord(name, terms, add)
		q.addPathWords(name)
		// "route group" should find RouteGroup, and "time to live" TTL.
		if i > 0 && !words.IsGrammar(identifiers[i-1]) {
			q.addCompound(identifiers[i-1]+name, pairWeight, add)
		}
		if i > 1 && !words.IsGrammar(identifiers[i-2]) {
			q.addCompound(identifiers[i-2][:1]+identifiers[i-1][:1]+name[:1], initialsWeight, add)
		}
	}
	q.set = chunk.NewTermSet(slices.Collect(maps.Keys(weights)))
	q.weights = convert.All(q.set.Terms, func(term chunk.Term) float64 { return weights[term] })
	return q
}

// These bound what a long query looks for among definitions, and in paths.
const (
	mostNames = 8
	mostWords = 24
)

// addWord adds a name and its parts, or a plain word and what it may be cut down to, as "configuration" is to "config".
func addWord(name string, terms []chunk.Term, add func(chunk.Term, float64)) {
	for i, term := range terms {
		if i < len(terms)-1 {
			add(term, partWeight)
		} else {
			add(term, 1)
		}
	}
	for size := 3; len(terms) == 1 && size < min(len(name)-2, 7); size++ {
		addWhole(name[:size], shortWeight, add)
	}
}

func (q *question) addCompound(name string, weight float64, add func(chunk.Term, float64)) {
	if !words.IsGrammar(name) && len(q.compounds) < 2*mostWords {
		q.compounds = append(q.compounds, strings.ToLower(name))
		addWhole(name, weight, add)
	}
}

func addWhole(name string, weight float64, add func(chunk.Term, float64)) {
	if terms := chunk.AppendTerms(nil, name); len(terms) > 0 {
		add(terms[len(terms)-1], weight)
	}
}

// interests is what a query asks for besides the product's own code.
type interests struct{ testing, tests, examples, releases, past bool }

func interestsOf(query string) interests {
	words := " " + strings.ToLower(strings.Join(slices.Collect(text.Identifiers(query)), " ")) + " "
	has := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(words, " "+start) })
	}
	return interests{
		testing: has("test", "spec "), tests: has("test for ", "test of ", "test that ", "tests ", "tested "),
		examples: has("example", "demo", "benchmark"), releases: has("changelog", "release notes "),
		past: has("compat", "legacy", "deprecat", "backward"),
	}
}

// filePrior puts the product's own code first, unless the query asks for something else.
func (i interests) filePrior(file *index.File) float64 {
	name, isTest := path.Base(file.Path), classify.Test(file.Path)
	switch {
	case file.Generated, classify.Fixture(file.Path), isTest && !i.testing, !i.releases && classify.Changelog(file.Path),
		!i.examples && classify.Example(file.Path):
		return asideFactor
	case isTest != i.tests, !chunk.SyntaxOf(name).IsProgram():
		return otherFactor
	case name == "__init__.py", name == "package-info.java", strings.HasSuffix(name, ".d.ts"), !i.past && isOutdated(file.Path):
		return lesserFactor
	}
	return 1
}

// isOutdated reports whether the file is in a folder that is kept for old callers.
func isOutdated(file string) bool {
	for folder := range strings.SplitSeq(file[:max(0, strings.LastIndexByte(file, '/'))], "/") {
		if slices.Contains([]string{"compat", "legacy", "deprecated"}, strings.TrimPrefix(folder, "_")) {
			return true
		}
	}
	return false
}

// pathWord is a word of a query, or a part of a name in it, in lower case.
type pathWord struct{ text, stem string }

func (q *question) addPathWords(name string) {
	for _, part := range parts(name) {
		w := pathWord{part, words.Stem(part)}
		if len(q.words) < mostWords && !slices.ContainsFunc(q.words, func(known pathWord) bool { return known.stem == w.stem }) {
			q.words = append(q.words, w)
		}
	}
}

// parts lists the words of a name that have two letters or more.
func parts(name string) []string {
	return slices.DeleteFunc(words.Parts(name), func(part string) bool { return len(part) < 2 })
}

// covers is the share of a part of a path that the word accounts for: all of
// "config" for "configuration", and some of "healthchecks" for "checking".
func (w pathWord) covers(part string) float64 {
	switch {
	case part[0] == w.text[0] && (len(part) >= 3 && strings.HasPrefix(w.text, strings.TrimSuffix(part, "s")) || words.Stem(part) == w.stem):
		return 1
	case len(w.stem) >= 4 && strings.Contains(part, w.stem):
		return min(1, float64(len(w.text))/float64(len(part)))
	}
	return 0
}

// wordSet has a bit for each of a question's words.
type wordSet uint32

// inName finds the words in the name of a file or folder, and the share of it that they make up.
func (q *question) inName(name string) (found wordSet, share float64) {
	count := 0
	for _, part := range parts(name) {
		covered := 0.0
		for i, w := range q.words {
			if c := w.covers(part); c > 0 {
				found, covered = found|1<<i, covered+c
			}
		}
		if covered < 1 && slices.Contains(q.compounds, part) {
			covered = 1
		}
		share, count = share+min(1, covered), count+1
	}
	return found, share / float64(max(count, 1))
}

// pathMatcher compares paths with a question. Files in order share the work on their folder.
type pathMatcher struct {
	*question
	dir      string
	inFolder wordSet
	ofFolder float64
}

// match gives the share of the query that is in a file's name or folder,
// and the share of the file's name that is in the query.
func (m *pathMatcher) match(file string) (ofQuery, ofName float64) {
	if dir, _ := path.Split(file); dir != m.dir {
		m.dir = dir
		m.inFolder, m.ofFolder = m.inName(path.Base(dir))
	}
	found, ofName := m.inFolder, m.ofFolder
	if stem := classify.Stem(file); stem != "index" && stem != "mod" && stem != "__init__" {
		found, ofName = m.inName(stem)
	}
	return float64(bits.OnesCount32(uint32(found|m.inFolder))) / float64(max(len(m.words), 1)), ofName
}
