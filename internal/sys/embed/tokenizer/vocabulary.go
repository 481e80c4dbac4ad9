package tokenizer

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math/bits"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// maxID is far above any real vocabulary, and bounds what a file can make us allocate.
const maxID = 1 << 23

var errBadID = errors.New("a token's id is missing or out of range")

// vocabulary finds a token's id. Every command builds it anew, and this table
// without pointers fills several times faster than a map.
type vocabulary struct {
	text    []byte // all tokens, end to end
	entries []entry
	slots   []uint32 // by hash, with linear probing: an index into entries plus 1, or 0
	seed    maphash.Seed

	scores  []float64 // by id; only Unigram has them
	unknown int32
	size    int
	longest int      // in bytes
	lengths [256]int // how many tokens have so many characters
}

type entry struct {
	start, end uint32
	id         int32
}

func (v *vocabulary) add(token string, id int32) {
	start := len(v.text)
	v.text = append(v.text, token...)
	v.entries = append(v.entries, entry{uint32(start), uint32(len(v.text)), id})
	v.size, v.longest = max(v.size, int(id)+1), max(v.longest, len(token))
	v.lengths[min(utf8.RuneCountInString(token), len(v.lengths)-1)]++
}

// index makes the added tokens findable. Of two alike, the later wins.
func (v *vocabulary) index() {
	v.slots, v.seed = make([]uint32, 1<<bits.Len(uint(2*len(v.entries)))), maphash.MakeSeed()
	for i, e := range v.entries {
		*v.slot(v.text[e.start:e.end]) = uint32(i + 1)
	}
}

func (v *vocabulary) slot(token []byte) *uint32 {
	for at := maphash.Bytes(v.seed, token); ; at++ {
		slot := &v.slots[at&uint64(len(v.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if e := v.entries[*slot-1]; string(v.text[e.start:e.end]) == string(token) {
			return slot
		}
	}
}

func (v *vocabulary) id(token string) (id int32, found bool) {
	if slot := *v.slot([]byte(token)); slot != 0 {
		return v.entries[slot-1].id, true
	}
	return 0, false
}

// admit checks an id that is not a token's of the vocabulary, and makes room for it.
func (v *vocabulary) admit(id gjson.Result) (int32, error) {
	if id.Type != gjson.Number || id.Num < 0 || id.Num >= maxID {
		return 0, errBadID
	}
	v.size = max(v.size, int(id.Num)+1)
	return int32(id.Num), nil
}

func (v *vocabulary) medianLength() int {
	below := 0
	for length, count := range v.lengths {
		if below += count; below > len(v.entries)/2 {
			return length
		}
	}
	return 1
}

// bytesOf spells text as tokens such as <0x0A>, or gives nil if one is missing.
func (v *vocabulary) bytesOf(text string) []int32 {
	ids := make([]int32, len(text))
	for i := range ids {
		var found bool
		if ids[i], found = v.id(fmt.Sprintf("<0x%02X>", text[i])); !found {
			return nil
		}
	}
	return ids
}
