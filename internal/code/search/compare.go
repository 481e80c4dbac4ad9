package search

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
)

const (
	// phraseRun is the number of tokens in a row that make a phrase.
	phraseRun = 4
	// leastSubstance is the number of different phrases below which code is too slight to have a twin.
	leastSubstance = 24
)

// passage is a text made ready for comparing. It is described by sets, so what
// it repeats, such as error checks or the rows of a table, counts once.
type passage struct {
	text      string
	tokens    []chunk.Token
	shapes    []shapeAt    // sorted
	phrases   []uint32     // sorted
	words     []chunk.Term // sorted
	substance int
}

// shapeAt is a run of tokens: the hash of its shapes << 32 | its first token.
type shapeAt uint64

func (s shapeAt) shape() uint32 { return uint32(s >> 32) }
func (s shapeAt) at() int       { return int(uint32(s)) }

// everydayWords are those that functions share whatever they do.
var everydayWords = sync.OnceValue(func() *chunk.TermSet {
	return chunk.NewTermSet(slices.Collect(chunk.Terms(`err error errorf ctx context self this cls string str int int64 uint uint64
		float64 bool boolean byte number void any len make append fmt sprintf public private protected static final override
		export pub mut impl some ok end get set the to of is in for an and if not be on with new`)))
})

func newPassage(text string, tokens []chunk.Token) *passage {
	p := &passage{text: text, tokens: tokens, phrases: phrases(tokens, nil)}
	for i, token := range tokens {
		if i+chunk.ShapeRun <= len(tokens) {
			p.shapes = append(p.shapes, shapeAt(chunk.ShapeHash(tokens[i:]))<<32|shapeAt(i))
		}
		if word := text[token.From:token.To]; len(word) > 1 && !chunk.IsKeyword(word) {
			p.words = slices.AppendSeq(p.words, chunk.Terms(word))
		}
	}
	slices.Sort(p.shapes)
	p.words = slices.DeleteFunc(sortedSet(p.words), func(term chunk.Term) bool { return everydayWords().Index(term) >= 0 })
	p.substance = p.measure()
	return p
}

func sortedSet[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

func phrases(tokens []chunk.Token, renaming map[uint32]uint32) []uint32 {
	hashes := convert.All(tokens, func(token chunk.Token) uint32 { return cmp.Or(renaming[token.Text], token.Text) })
	for i := 0; i+phraseRun <= len(hashes); i++ {
		for _, next := range hashes[i+1 : i+phraseRun] {
			hashes[i] = bits.RotateLeft32(hashes[i]*0x9e3779b1, 13) ^ next
		}
	}
	return sortedSet(hashes[:max(0, len(hashes)-phraseRun+1)])
}

// measure finds how much there is to compare. A list has many phrases but few
// shapes, and a few long lines are a signature or a call.
func (p *passage) measure() int {
	shapes, lines := 0, 0
	for i, s := range p.shapes {
		shapes += convert.Bit(i == 0 || s.shape() != p.shapes[i-1].shape())
	}
	for i, token := range p.tokens {
		lines += convert.Bit(i == 0 || token.Line != p.tokens[i-1].Line)
	}
	if lines <= 3 {
		shapes /= 2
	}
	return min(shapes, len(p.phrases))
}

func (p *passage) hasShape(shape uint32) bool {
	i, _ := slices.BinarySearch(p.shapes, shapeAt(shape)<<32)
	return i < len(p.shapes) && p.shapes[i].shape() == shape
}

// window narrows tokens to the whole lines in which runs that p has most outnumber those that it lacks.
func (p *passage) window(tokens []chunk.Token) []chunk.Token {
	var from, to, best, start, sum int
	for i := 0; i+chunk.ShapeRun <= len(tokens); i++ {
		if !p.hasShape(chunk.ShapeHash(tokens[i:])) {
			if sum--; sum <= 0 {
				sum, start = 0, i+1
			}
		} else if sum += 2; sum > best && i-start < len(p.tokens)*3/2 {
			best, from, to = sum, start, i+chunk.ShapeRun
		}
	}
	for from > 0 && tokens[from-1].Line == tokens[from].Line {
		from--
	}
	for to > 0 && to < len(tokens) && tokens[to].Line == tokens[to-1].Line {
		to++
	}
	return tokens[from:to]
}

// likeness is what two passages share, each part from 0 to 1. No part depends
// on the repository, so a similarity means the same everywhere.
type likeness struct {
	verbatim  float64 // phrases, as written
	renamed   float64 // phrases, once one's names are replaced, one to one, by the other's
	wording   float64 // the words in names and strings
	meaning   float64 // to a model; 0 without one
	substance int     // that of the slighter passage
}

func compare(a, b *passage) likeness {
	l := likeness{verbatim: dice(a.phrases, b.phrases), wording: dice(a.words, b.words), substance: min(a.substance, b.substance)}
	l.renamed = max(l.verbatim, dice(a.phrases, phrases(b.tokens, renaming(a, b))))
	return l
}

// dice is the share of two sorted sets' members that both have.
func dice[T cmp.Ordered](a, b []T) float64 {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+2
		}
	}
	return float64(shared) / float64(max(total, 1))
}

// renaming maps b's names and literals to those that a most often has in the
// same places. One that loses its own spelling to another matches nothing.
func renaming(a, b *passage) map[uint32]uint32 {
	renamed, taken := map[uint32]uint32{}, map[uint32]bool{}
	for _, pair := range pairsByVotes(a, b) {
		if from, to := uint32(pair>>32), uint32(pair); renamed[from] == 0 && !taken[to] {
			renamed[from], taken[to] = to, true
		}
	}
	for name := range taken {
		if renamed[name] == 0 {
			renamed[name] = ^name
		}
	}
	return renamed
}

// pairsByVotes lines up runs of the same shape, and lists the tokens that face
// each other as b's << 32 | a's, the most frequent first.
func pairsByVotes(a, b *passage) []uint64 {
	votes := map[uint64]int{}
	for x, y := a.shapes, b.shapes; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0].shape() < y[0].shape():
			x = x[1:]
		case x[0].shape() > y[0].shape():
			y = y[1:]
		default:
			for i := range chunk.ShapeRun {
				if to, from := a.tokens[x[0].at()+i], b.tokens[y[0].at()+i]; to.Renamable() {
					votes[uint64(from.Text)<<32|uint64(to.Text)]++
				}
			}
			x, y = x[1:], y[1:]
		}
	}
	return slices.SortedFunc(maps.Keys(votes), func(p, q uint64) int { return cmp.Or(votes[q]-votes[p], cmp.Compare(p, q)) })
}

// asWritten is the similarity of declarations, data and prose, whose shape
// says nothing: all lists of fields have the same.
func (l likeness) asWritten() float64 { return l.verbatim * min(1, l.verbatim+0.25) }

// asCopies is the similarity of code that may have been copied and renamed.
func (l likeness) asCopies() float64 {
	// Short functions have the same shape by chance.
	trust := min(1, float64(l.substance)/40+l.wording/2)
	return max(l.asWritten(), l.renamed*trust*(0.9+0.1*l.wording))
}

// asPart is the similarity of lines picked out of a longer function, where chance has more to choose from.
func (l likeness) asPart() float64 {
	return max(l.asWritten(), l.asCopies()*min(1, 0.7+l.wording/2))
}

// asPeers is the similarity of functions that may do the same job. A model
// sees through synonyms, but finds any two long functions of a project fairly
// alike, so only the top of its scale counts.
func (l likeness) asPeers() float64 {
	alike := 0.45*l.renamed + 0.55*max(l.wording, math.Pow(l.meaning, 4))
	return max(alike, 0.8*math.Pow(l.meaning, 8)) * min(1, 0.5+float64(l.substance)/80)
}

// asTests asks much more, since the tests of a package share their scaffolding and their words.
func (l likeness) asTests() float64 {
	alike := (l.renamed + l.wording) / 2
	return alike * alike * alike
}

func (l likeness) isNearCopy(similarity float64) bool { return l.renamed >= 0.7 && similarity >= 0.7 }
