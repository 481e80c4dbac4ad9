package tokens

import (
	"bufio"
	"bytes"
	"hash/maphash"
	"io"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	vocabularyFile  = "o200k_base.tiktoken"
	vocabularySize  = 200_000
	vocabularyBytes = 1_400_000

	rankBits = 18
	noRank   = 1<<rankBits - 1
	slots    = 1 << 19
)

// vocabulary maps a token's bytes to its rank. It holds no pointers to tokens,
// so it is quick to build and the collector never walks it.
type vocabulary struct {
	seed   maphash.Seed
	text   []byte   // every token, in order of rank
	starts []uint32 // token r is text[starts[r]:starts[r+1]]
	// table is open-addressed. A slot is 0, or the high bits of the token's
	// hash above its rank plus one.
	table *[slots]uint32
}

var o200k = sync.OnceValue(func() *vocabulary {
	file, err := assets.Assets.Open(vocabularyFile)
	if err != nil {
		panic(err) // it is compiled in
	}
	defer file.Close()
	vocab, err := readVocabulary(file)
	if err != nil {
		panic(err)
	}
	return vocab
})

// readVocabulary reads lines of a token in base64 and its rank, in order of rank.
func readVocabulary(r io.Reader) (*vocabulary, error) {
	v := &vocabulary{
		seed:   maphash.MakeSeed(),
		text:   make([]byte, 0, vocabularyBytes),
		starts: make([]uint32, 1, vocabularySize),
		table:  new([slots]uint32),
	}
	chunks := bufio.NewScanner(r)
	chunks.Buffer(make([]byte, 64<<10), 0)
	chunks.Split(wholeLines)
	for chunks.Scan() {
		v.decode(chunks.Bytes())
	}
	// A loop of its own lets the processor overlap the table's cache misses.
	for rank := range uint32(len(v.starts) - 1) {
		slot, tag := slotOf(maphash.Bytes(v.seed, v.token(rank)))
		for v.table[slot] != 0 {
			slot = (slot + 1) % slots
		}
		v.table[slot] = tag | (rank + 1)
	}
	return v, chunks.Err()
}

func wholeLines(data []byte, _ bool) (int, []byte, error) {
	if n := bytes.LastIndexByte(data, '\n') + 1; n > 0 {
		return n, data[:n], nil
	}
	return 0, nil, nil
}

// decode appends the tokens on lines. encoding/base64 takes three times as
// long over so many short strings.
func (v *vocabulary) decode(lines []byte) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	const padding = 1 << 24 // counted above a group's 24 bits
	var value [4][256]uint32
	for at := range value {
		for i := range len(alphabet) {
			value[at][alphabet[i]] = uint32(i) << (18 - 6*at)
		}
		value[at]['='] = padding
	}
	text := v.text
	for i := 0; i < len(lines); i++ {
		var group uint32
		for ; lines[i] != ' '; i += 4 {
			q := lines[i : i+4]
			group = value[0][q[0]] + value[1][q[1]] + value[2][q[2]] + value[3][q[3]]
			text = append(text, byte(group>>16), byte(group>>8), byte(group))
		}
		text = text[:len(text)-int(group/padding)]
		v.starts = append(v.starts, uint32(len(text)))
		for lines[i] != '\n' {
			i++
		}
	}
	v.text = text
}

func slotOf(hash uint64) (slot, tag uint32) {
	return uint32(hash) % slots, uint32(hash>>32) &^ noRank
}

func (v *vocabulary) token(rank uint32) []byte { return v.text[v.starts[rank]:v.starts[rank+1]] }

// rank gives the rank of the token s, or noRank if s is none.
func (v *vocabulary) rank(s string) uint32 {
	for slot, tag := slotOf(maphash.String(v.seed, s)); v.table[slot] != 0; slot = (slot + 1) % slots {
		entry := v.table[slot]
		if rank := entry&noRank - 1; entry&^noRank == tag && string(v.token(rank)) == s {
			return rank
		}
	}
	return noRank
}

// shortPiece is the longest piece that is merged without allocating.
const shortPiece = 32

// count gives the number of tokens in one piece.
func (v *vocabulary) count(piece string) int {
	n := len(piece)
	if n == 1 || v.rank(piece) != noRank {
		return 1
	}
	if n > shortPiece {
		return v.merge(piece, make([]link, n), make(tournament, 2*n))
	}
	var parts [shortPiece]link
	var pairs [2 * shortPiece]uint64
	return v.merge(piece, parts[:n], pairs[:2*n])
}

// link holds the offsets of a part's neighbours. A part is known by its own offset.
type link struct{ prev, next int32 }

// merge starts from single bytes and joins the two neighbours that make the
// token of lowest rank, the leftmost first, until none make a token. It
// returns the number of parts left.
func (v *vocabulary) merge(piece string, parts []link, pairs tournament) int {
	n := int32(len(piece))
	withNext := func(at int32) uint32 {
		if next := parts[at].next; next < n {
			return v.rank(piece[at:parts[next].next])
		}
		return noRank
	}
	for at := n - 1; at >= 0; at-- {
		parts[at] = link{at - 1, at + 1}
		pairs[n+at] = entrant(withNext(at), at)
	}
	pairs.play()
	for left := len(piece); ; left-- {
		rank, at := pairs.winner()
		if rank == noRank {
			return left
		}
		absorbed := parts[at].next
		after := parts[absorbed].next
		parts[at].next = after
		if after < n {
			parts[after].prev = at
		}
		pairs.set(absorbed, noRank)
		if before := parts[at].prev; before >= 0 {
			pairs.set(before, withNext(before))
		}
		pairs.set(at, withNext(at))
	}
}

// tournament keeps the least of n ranks at logarithmic cost a change, where a
// scan would make a long piece quadratic. The entrants are its second half,
// and node i is the lesser of nodes 2i and 2i+1.
type tournament []uint64

func entrant(rank uint32, at int32) uint64 { return uint64(rank)<<32 | uint64(at) }

func (t tournament) winner() (rank uint32, at int32) { return uint32(t[1] >> 32), int32(t[1]) }

func (t tournament) play() {
	for i := len(t)/2 - 1; i > 0; i-- {
		t[i] = min(t[2*i], t[2*i+1])
	}
}

func (t tournament) set(at int32, rank uint32) {
	least := entrant(rank, at)
	for i := len(t)/2 + int(at); i > 0 && t[i] != least; i /= 2 {
		t[i] = least
		least = min(least, t[i^1])
	}
}
