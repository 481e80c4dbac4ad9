package claimgraph

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/discover/keywords"
)

// The weights of concepts. Others lie between leastWeight and 1, by how unusual they are.
const (
	vagueWeight   = 0.12
	leastWeight   = 0.45
	unusualWeight = 0.65 // from which a noun names something in particular
	symptomWeight = 0.7
)

// concept is a word, or any of its synonyms.
type concept struct {
	term   chunk.Term
	weight float64
	thing  bool // by its ending it is no verb or adjective, for which a writer has more choice of words
}

// Statement is a claim made ready for comparing.
type Statement struct {
	summary []concept // in their order, each once
	all     []concept // with the detail's, by term
	denied  bool      // the summary has an odd number of negations
	// Those of the summary, and the files of the whole claim.
	names   [][]chunk.Term // each code name's parts
	numbers []string
	files   []string
}

// NewStatement reads a claim. The paths are those that it is stated to be about.
func NewStatement(summary, detail string, paths []string) *Statement {
	s := &Statement{files: convert.All(paths, func(name string) string { return strings.Trim(name, "./") })}
	s.summary, s.denied = conceptsOf(summary)
	s.all, _ = conceptsOf(summary + "\n" + detail)
	slices.SortFunc(s.all, func(a, b concept) int { return cmp.Compare(a.term, b.term) })
	for _, name := range keywords.Names(summary) {
		if name.Shape >= keywords.Code {
			parts := tokens(strings.TrimSuffix(path.Base(name.Text), extensionOf(name)))
			s.names = append(s.names, convert.All(parts, english().termOf))
		}
	}
	s.discountPlaces(summary)
	for field := range strings.FieldsSeq(keywords.Clean(summary)) {
		if number := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsDigit(r) }); number != "" && !strings.Contains(field, "#") {
			s.numbers = append(s.numbers, strings.ReplaceAll(number, ",", ""))
		}
	}
	return s
}

// discountPlaces keeps where a problem is from outweighing what it is: a code
// name counts as one word, and a label such as "parser:" for little.
func (s *Statement) discountPlaces(summary string) {
	const longestLabel, labelWeight = 2, 0.2
	end := 0
	for {
		at := strings.IndexAny(summary[end:], ":,]")
		if at < 0 || len(strings.Fields(summary[end:][:at])) > longestLabel || !strings.HasPrefix(summary[end+at+1:], " ") || summary[end+at] == ',' && end == 0 {
			break
		}
		end += at + 1
	}
	inLabel, _ := conceptsOf(summary[:end])
	for i := range s.summary {
		c := &s.summary[i]
		if name := slices.IndexFunc(s.names, func(parts []chunk.Term) bool { return slices.Contains(parts, c.term) }); slices.ContainsFunc(inLabel, func(l concept) bool { return l.term == c.term }) {
			c.weight = min(c.weight, labelWeight)
		} else if name >= 0 {
			c.weight = min(c.weight, max(1/float64(len(s.names[name])), labelWeight))
		}
	}
}

func extensionOf(name keywords.Name) string {
	if name.Shape == keywords.Path {
		return path.Ext(name.Text)
	}
	return ""
}

// tokens cuts a text into lower-case words, and names into their parts.
func tokens(s string) []string { return words.Split(strings.Join(words.Parts(s), " ")) }

func conceptsOf(said string) (concepts []concept, denied bool) {
	const mostConcepts = 40 // further on, any two texts on one subject share much
	l := english()
	said = strings.NewReplacer("can't", "cannot", "won't", "not", "n't", " not", "'s ", " ", "macOS", "macos", "MySQL", "mysql", "SQLite", "sqlite").Replace(keywords.Clean(said))
	// A replacement takes the space that a phrase right after it needs, hence twice.
	said = phrases().Replace(phrases().Replace(" " + strings.Join(tokens(said), " ") + " "))
	seen := map[chunk.Term]bool{}
	for word := range strings.FieldsSeq(said) {
		c := concept{term: l.termOf(word), thing: !text.HasAnySuffix(word, "ed", "ly", "able", "ible")}
		if stem, ok := strings.CutPrefix(word, "un"); ok && strings.HasSuffix(word, "ed") && l.canon[termOf(word)] == 0 && len(stem) > 4 { // untested
			c.term, denied = l.termOf(stem), !denied
		}
		if stem, ok := strings.CutPrefix(word, "re"); ok && l.canon[c.term] == 0 && keywords.ShareOf(stem) > 10*keywords.ShareOf(word) && len(words.Stem(stem)) > 5 { // recompiled
			c.term = l.termOf(stem)
		}
		switch {
		case l.negation(word) && l.canon[c.term] == 0 || l.absence[c.term]:
			denied = !denied
			continue
		case l.symptom[c.term]:
			c.weight = symptomWeight
		case keywords.IsFiller(word) && l.kinds[c.term] == nil && l.sides[c.term] == nil && l.canon[c.term] == 0, word == "on":
			continue
		case l.vague[c.term] || keywords.IsFiller(word) && l.canon[c.term] == 0:
			c.weight = vagueWeight
		default:
			c.weight = min(max(math.Log(keywords.ShareOf(word))/math.Log(keywords.Unusual), leastWeight), 1)
		}
		if !seen[c.term] && len(concepts) < mostConcepts {
			seen[c.term], concepts = true, append(concepts, c)
		}
	}
	return concepts, denied
}

func (s *Statement) has(term chunk.Term) bool {
	_, found := slices.BinarySearchFunc(s.all, term, func(c concept, term chunk.Term) int { return cmp.Compare(c.term, term) })
	return found
}

func (s *Statement) summarizes(term chunk.Term) bool {
	return slices.ContainsFunc(s.summary, func(c concept) bool { return c.term == term })
}

// keys are the concepts under which a statement is found: its summary's, and the most unusual of the rest.
func (s *Statement) keys() []concept {
	const fromDetail = 8
	rest := slices.DeleteFunc(slices.Clone(s.all), func(c concept) bool { return s.summarizes(c.term) })
	slices.SortStableFunc(rest, func(a, b concept) int { return cmp.Compare(b.weight, a.weight) })
	return slices.DeleteFunc(slices.Concat(s.summary, rest[:min(len(rest), fromDetail)]), func(c concept) bool { return c.weight == vagueWeight })
}

// The work for one statement is bounded, so that all of it grows in step with their number.
const (
	mostVisits   = 600 // statements that share a concept with it
	mostCompared = 12  // of these, the ones that share most
)

// Index finds the statements that resemble one. The zero value is empty.
type Index struct {
	statements []*Statement
	holders    map[chunk.Term][]int32
	shared     []float32 // by statement; all 0 between calls
}

// Match is how a statement stands to those of an index, which are known by the order in which they were added.
type Match struct {
	Same       int // the nearest that says the same, or -1
	Opposed    []int
	Similarity float64 // to the nearest that does not say the opposite
}

// Add puts a statement at the next place.
func (x *Index) Add(s *Statement) {
	if x.holders == nil {
		x.holders = map[chunk.Term][]int32{}
	}
	for _, c := range s.keys() {
		x.holders[c.term] = append(x.holders[c.term], int32(len(x.statements)))
	}
	x.statements, x.shared = append(x.statements, s), append(x.shared, 0)
}

// Match compares s with the statements that are most like it.
func (x *Index) Match(s *Statement) Match {
	keys := s.keys()
	slices.SortStableFunc(keys, func(a, b concept) int { return len(x.holders[a.term]) - len(x.holders[b.term]) })
	var met []int32
	visits := mostVisits
	for _, c := range keys {
		holders := x.holders[c.term]
		holders = holders[max(len(holders)-visits, 0):]
		visits -= len(holders)
		for _, place := range holders {
			if x.shared[place] == 0 {
				met = append(met, place)
			}
			x.shared[place] += float32(c.weight)
		}
	}
	var best []int32
	for _, place := range met {
		at, _ := slices.BinarySearchFunc(best, place, func(a, b int32) int { return cmp.Or(cmp.Compare(x.shared[b], x.shared[a]), int(a-b)) })
		if at < mostCompared {
			best = slices.Insert(best[:min(len(best), mostCompared-1)], at, place)
		}
	}
	for _, place := range met {
		x.shared[place] = 0
	}
	match, nearestSame := Match{Same: -1}, -1.0
	for _, place := range best {
		likeness := Compare(s, x.statements[place])
		if likeness.Verdict == Opposed {
			match.Opposed = append(match.Opposed, int(place))
			continue
		}
		if match.Similarity = max(match.Similarity, likeness.Similarity); likeness.Verdict == Same && likeness.Similarity > nearestSame {
			match.Same, nearestSame = int(place), likeness.Similarity
		}
	}
	return match
}
