package chunk

import (
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"github.com/dossier/dossier/internal/code/facts"
)

// Version changes whenever a file's table would.
const Version = 2

// Table describes one file's chunks. It is used where it lies, without
// decoding. Numbers are little-endian:
//
//	chunks (4 bytes), units (4), terms (4), the sum of the chunks' lengths (4)
//	a row a chunk: first line (3), last line (3), kind (1), length in terms (2)
//	a row a unit: first line (3), last line (3), kind (1), sketch (32)
//	terms, sorted (4 each)
//	where each term's postings end (3 each)
//	postings, a varint each: chunks since the last one << 4 | named << 3 | count - 1
type Table []byte

const (
	headerSize = 16
	rowSize    = 9
	unitSize   = 7 + 32
	mostCount  = 8
	namedBit   = 8
)

var le = binary.LittleEndian

func uint24(b []byte) int { return int(le.Uint16(b)) | int(b[2])<<16 }

func appendUint24(b []byte, n int) []byte { return append(b, byte(n), byte(n>>8), byte(n>>16)) }

// Empty is the table of a file without chunks.
func Empty() Table { return make(Table, headerSize) }

// Valid reports whether the table is as long as its header says.
func (t Table) Valid() bool {
	return len(t) >= headerSize && t.termsStart()+7*t.terms() <= len(t)
}

// Len is the number of chunks.
func (t Table) Len() int { return int(le.Uint32(t)) }

// FileLength is the number of terms in the file, with repeats.
func (t Table) FileLength() int { return int(le.Uint32(t[12:])) }

func (t Table) terms() int      { return int(le.Uint32(t[8:])) }
func (t Table) unitsStart() int { return headerSize + t.Len()*rowSize }
func (t Table) termsStart() int { return t.unitsStart() + int(le.Uint32(t[4:]))*unitSize }

func (t Table) row(i int) []byte { return t[headerSize+i*rowSize:][:rowSize] }

// Span is the lines of a chunk.
func (t Table) Span(i int) facts.Span { return spanOf(t.row(i)) }

func spanOf(row []byte) facts.Span { return facts.Span{Start: uint24(row), End: uint24(row[3:])} }

// Kind is what a chunk holds.
func (t Table) Kind(i int) Kind { return Kind(t.row(i)[6]) }

// Length is the number of terms in a chunk, with repeats.
func (t Table) Length(i int) int { return int(le.Uint16(t.row(i)[7:])) }

// Units yields, each with its sketch, what a copy might be made of: each function, however long or nested,
// and each chunk of a program outside them. Other text has none, since a copy of it is found by its terms.
func (t Table) Units(yield func(Chunk, Sketch) bool) {
	for u := t[t.unitsStart():t.termsStart()]; len(u) >= unitSize; u = u[unitSize:] {
		sketch := Sketch{le.Uint64(u[7:]), le.Uint64(u[15:]), le.Uint64(u[23:]), le.Uint64(u[31:])}
		if !yield(Chunk{spanOf(u), Kind(u[6])}, sketch) {
			return
		}
	}
}

// At finds the chunk that holds a line, or -1.
func (t Table) At(line int) int { return holding(t.Len(), t.Span, line) }

func holding(chunks int, span func(int) facts.Span, line int) int {
	if i := sort.Search(chunks, func(i int) bool { return span(i).End >= line }); i < chunks && span(i).Contains(line) {
		return i
	}
	return -1
}

// Whole returns the function that a chunk is a piece of. Any other chunk is whole already.
func (t Table) Whole(i int) Chunk {
	last := i
	for i > 0 && t.Kind(i) == Rest {
		i--
	}
	for last+1 < t.Len() && t.Kind(last+1) == Rest {
		last++
	}
	return Chunk{facts.Span{Start: t.Span(i).Start, End: t.Span(last).End}, t.Kind(i)}
}

// TermSet is terms made ready to be looked up in many tables.
type TermSet struct {
	Terms   []Term // sorted
	present [1 << 10]uint64
}

// NewTermSet takes ownership of terms, which may repeat.
func NewTermSet(terms []Term) *TermSet {
	slices.Sort(terms)
	set := &TermSet{Terms: slices.Compact(terms)}
	for _, term := range set.Terms {
		set.present[term>>22] |= 1 << (term >> 16 % 64)
	}
	return set
}

// Index is the place of a term in Terms, or -1.
func (s *TermSet) Index(term Term) int {
	if s.present[term>>22]&(1<<(term>>16%64)) != 0 {
		if i, ok := slices.BinarySearch(s.Terms, term); ok {
			return i
		}
	}
	return -1
}

// Find yields, in order, the place in set.Terms of each term that the file has, with its postings.
func (t Table) Find(set *TermSet) iter.Seq2[int, Postings] {
	return func(yield func(int, Postings) bool) {
		n, terms := t.terms(), t[t.termsStart():]
		if len(set.Terms)*16 > n { // reading all is cheaper than so many look-ups
			for at := range n {
				if i := set.Index(Term(Hashes(terms).At(at))); i >= 0 && !yield(i, t.postingsAt(terms, n, at)) {
					return
				}
			}
			return
		}
		for i, term := range set.Terms {
			if at := Hashes(terms[:4*n]).Index(uint32(term)); at >= 0 && !yield(i, t.postingsAt(terms, n, at)) {
				return
			}
		}
	}
}

// All yields each term that the file has, in order, with its postings.
func (t Table) All(yield func(Term, Postings) bool) {
	n, terms := t.terms(), t[t.termsStart():]
	for at := range n {
		if !yield(Term(Hashes(terms).At(at)), t.postingsAt(terms, n, at)) {
			return
		}
	}
}

// Hashes is a sorted run of 32-bit hashes, used where it lies.
type Hashes []byte

// Len is their number.
func (h Hashes) Len() int { return len(h) / 4 }

// At is the hash at a place.
func (h Hashes) At(i int) uint32 { return le.Uint32(h[4*i:]) }

// Index is the place of a hash, or -1. It starts where an evenly spread hash should lie, which is
// a few steps from it at most and costs one cache miss where a binary search costs several.
func (h Hashes) Index(hash uint32) int {
	n := h.Len()
	at := int(uint64(hash) * uint64(n) >> 32)
	for at > 0 && h.At(at) > hash {
		at--
	}
	for at < n-1 && h.At(at) < hash {
		at++
	}
	if n == 0 || h.At(at) != hash {
		return -1
	}
	return at
}

func (t Table) postingsAt(terms []byte, n, at int) Postings {
	ends, from := terms[4*n:], 0
	if at > 0 {
		from = uint24(ends[3*at-3:])
	}
	all := ends[3*n:]
	to := min(uint24(ends[3*at:]), len(all))
	return Postings{all[min(from, to):to], t.Len()}
}

// Postings lists the chunks of one file that hold one term.
type Postings struct {
	list   []byte
	chunks int // in the file
}

// Size is about the number of chunks, without counting them.
func (p Postings) Size() int { return len(p.list) }

// Total is the sum of the counts.
func (p Postings) Total() (total int) {
	for posting := range p.All {
		total += posting.Count
	}
	return total
}

// Posting is a term's part in one chunk.
type Posting struct {
	Chunk int
	Count int  // up to 8, beyond which more says little
	Named bool // the term is in the name of something that the chunk defines
}

// All yields the postings in the order of their chunks.
func (p Postings) All(yield func(Posting) bool) {
	for chunk, list := uint64(0), p.list; len(list) > 0; {
		value, size := uint64(list[0]), 1
		if value >= 0x80 {
			if value, size = binary.Uvarint(list); size <= 0 {
				return
			}
		}
		chunk, list = chunk+value>>4, list[size:]
		if chunk >= uint64(p.chunks) || !yield(Posting{int(chunk), int(value%mostCount) + 1, value&namedBit != 0}) {
			return
		}
	}
}
