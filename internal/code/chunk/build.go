package chunk

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// An occurrence sorts by term, then chunk: term << 32 | chunk << 12 | named << 11 | count.
type occurrence uint64

const (
	chunkShift      = 12
	occurrenceNamed = 1 << 11
)

func (o occurrence) term() Term        { return Term(o >> 32) }
func (o occurrence) chunk() int        { return int(uint32(o) >> chunkShift) }
func (o occurrence) count() int        { return int(o % occurrenceNamed) }
func (o occurrence) place() occurrence { return o >> chunkShift }
func occurs(t Term, in int) occurrence { return occurrence(t)<<32 | occurrence(in)<<chunkShift }

// builder holds the memory that one file after another uses.
type builder struct {
	occurrences []occurrence
	recent      [1 << 11]int32 // where a term was last seen, which keeps most repeats out of the sort
	tokens      []Token
	sorted      []occurrence
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// Build describes a file of up to 1 MiB. Its facts are nil if it is not parsed.
func Build(text string, syntax Syntax, parsed *facts.File) Table {
	b := builders.Get().(*builder)
	defer builders.Put(b)
	b.occurrences = b.occurrences[:0]

	source := NewSource(text)
	chunks := split(source, parsed)
	rows := make(Table, headerSize, headerSize+len(chunks)*(rowSize+unitSize))
	fileLength := 0
	for i, c := range chunks {
		length := b.addTerms(source.Slice(c.Span), i)
		fileLength += length
		rows = le.AppendUint16(appendChunk(rows, c), uint16(min(length, math.MaxUint16)))
	}
	le.PutUint32(rows, uint32(len(chunks)))
	le.PutUint32(rows[12:], uint32(fileLength))
	if syntax.IsProgram() {
		rows = b.withUnits(rows, source, syntax, units(chunks, parsed))
	}
	if parsed != nil {
		b.addNames(rows, parsed.Definitions)
	}
	return b.withPostings(rows)
}

func (b *builder) addTerms(text string, chunk int) (length int) {
	for term := range Terms(text) {
		length++
		o, last := occurs(term, chunk), &b.recent[int(term%Term(len(b.recent)))]
		if int(*last) >= len(b.occurrences) || b.occurrences[*last].place() != o.place() {
			*last = int32(len(b.occurrences))
			b.occurrences = append(b.occurrences, o+1)
		} else if b.occurrences[*last].count() < mostCount {
			b.occurrences[*last]++
		}
	}
	return length
}

func (b *builder) addNames(rows Table, definitions []facts.Definition) {
	var terms []Term
	for i := range definitions {
		d := &definitions[i]
		if chunk := rows.At(d.Line); chunk >= 0 && d.Kind != facts.Field && d.Kind != facts.TestCase {
			terms = AppendTerms(terms[:0], d.Name)
			for _, term := range terms {
				b.occurrences = append(b.occurrences, occurs(term, chunk)|occurrenceNamed)
			}
		}
	}
}

func appendChunk(rows Table, c Chunk) Table {
	return append(appendUint24(appendUint24(rows, c.Span.Start), c.Span.End), byte(c.Kind))
}

func (b *builder) withUnits(rows Table, source Source, syntax Syntax, units []Chunk) Table {
	const leastTokens = 20
	for _, unit := range units {
		if b.tokens = syntax.AppendTokens(b.tokens[:0], source.Slice(unit.Span)); len(b.tokens) < leastTokens {
			continue
		}
		rows = appendChunk(rows, unit)
		for _, word := range NewSketch(b.tokens) {
			rows = le.AppendUint64(rows, word)
		}
		le.PutUint32(rows[4:], le.Uint32(rows[4:])+1)
	}
	return rows
}

func (b *builder) withPostings(rows Table) Table {
	sorted := b.sortOccurrences()
	terms, ends, postings := make([]byte, 0, 2*len(sorted)), make([]byte, 0, 2*len(sorted)), make([]byte, 0, 2*len(sorted))
	for i := 0; i < len(sorted); {
		term, previous := sorted[i].term(), 0
		for i < len(sorted) && sorted[i].term() == term {
			first, count, named := sorted[i], 0, 0
			for ; i < len(sorted) && sorted[i].place() == first.place(); i++ {
				count += sorted[i].count()
				named |= convert.Bit(sorted[i]&occurrenceNamed != 0) * namedBit
			}
			postings = binary.AppendUvarint(postings, uint64((first.chunk()-previous)<<4|named|(min(max(count, 1), mostCount)-1)))
			previous = first.chunk()
		}
		terms, ends = le.AppendUint32(terms, uint32(term)), appendUint24(ends, len(postings))
	}
	le.PutUint32(rows[8:], uint32(len(terms)/4))
	return slices.Concat(rows, terms, ends, postings)
}

// sortOccurrences deals them into piles by their first bits, which leaves little to sort.
func (b *builder) sortOccurrences() []occurrence {
	const pileBits = 10
	var next [1<<pileBits + 1]int32
	for _, o := range b.occurrences {
		next[o>>(64-pileBits)+1]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	b.sorted = slices.Grow(b.sorted[:0], len(b.occurrences))[:len(b.occurrences)]
	for _, o := range b.occurrences {
		pile := &next[o>>(64-pileBits)]
		b.sorted[*pile] = o
		*pile++
	}
	from := int32(0)
	for _, to := range next[:1<<pileBits] {
		if to-from > 1 {
			slices.Sort(b.sorted[from:to])
		}
		from = to
	}
	return b.sorted
}
