package tokenizer

import (
	"errors"
	"math"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// wordPiece takes the longest token that fits, again and again. A word that
// cannot be finished so is unknown as a whole.
type wordPiece struct {
	*vocabulary
	prefix   string // of tokens that continue a word
	maxRunes int
	reach    *[1 << 16]uint8 // by the hash of a start, the longest token that may have it
}

// startBytes is enough of a token to tell how long it can be, which spares most look-ups.
const startBytes = 5

func hashStart[T string | []byte](token T) uint16 {
	start := uint64(token[0]) | uint64(token[1])<<8 | uint64(token[2])<<16 | uint64(token[3])<<24 | uint64(token[4])<<32
	return uint16(start * 0x9e3779b97f4a7c15 >> 48)
}

// longestIn bounds the length of a token at the start of key.
func (w wordPiece) longestIn(key string) int {
	if len(key) < startBytes {
		return len(key)
	}
	if reach := w.reach[hashStart(key)]; reach < math.MaxUint8 {
		return min(len(key), max(int(reach), startBytes-1))
	}
	return min(len(key), w.longest)
}

func parseWordPiece(spec map[string]gjson.Result, v *vocabulary) (model, error) {
	if v.unknown < 0 {
		return nil, errors.New("it names no unknown token")
	}
	w := wordPiece{v, spec["continuing_subword_prefix"].Str, int(spec["max_input_chars_per_word"].Int()), new([1 << 16]uint8)}
	for _, e := range v.entries {
		if token := v.text[e.start:e.end]; len(token) >= startBytes {
			reach := &w.reach[hashStart(token)]
			*reach = max(*reach, uint8(min(len(token), math.MaxUint8)))
		}
	}
	return w, nil
}

func (w wordPiece) encode(word string) []int32 {
	if utf8.RuneCountInString(word) > w.maxRunes {
		return []int32{w.unknown}
	}
	var ids []int32
	for prefix := ""; word != ""; prefix = w.prefix {
		key := prefix + word
		for end := w.longestIn(key); ; end-- {
			if end <= len(prefix) {
				return []int32{w.unknown}
			}
			if id, ok := w.id(key[:end]); ok {
				ids, word = append(ids, id), word[end-len(prefix):]
				break
			}
		}
	}
	return ids
}
