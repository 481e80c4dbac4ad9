package tokenizer

import (
	"errors"
	"math"
	"slices"
	"strings"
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

// unknownPenalty puts an unknown character this far below the rarest token.
const unknownPenalty = 10

// unigram finds the spelling whose tokens' scores have the highest sum.
type unigram struct {
	*vocabulary
	unknownScore float64
	byteFallback bool
}

func parseUnigram(spec map[string]gjson.Result, v *vocabulary) (_ model, err error) {
	if unknown := spec["unk_id"]; unknown.Type != gjson.Null {
		v.unknown, err = v.admit(unknown)
	}
	return unigram{v, slices.Min(v.scores) - unknownPenalty, spec["byte_fallback"].Bool()}, err
}

// step is the last token of the best spelling that ends at some offset.
type step struct {
	score   float64
	start   int
	id      int32
	reached bool
}

func (u unigram) encode(word string) []int32 {
	best := u.bestSteps(word)
	var ids []int32 // backwards
	for end := len(word); end > 0; {
		start, id := best[end].start, best[end].id
		if id != u.unknown {
			ids, end = append(ids, id), start
			continue
		}
		for start > 0 && best[start].id == u.unknown {
			start = best[start].start
		}
		run := u.spellUnknown(word[start:end])
		slices.Reverse(run)
		ids, end = append(ids, run...), start
	}
	slices.Reverse(ids)
	return ids
}

func (u unigram) bestSteps(word string) []step {
	best := make([]step, len(word)+1)
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; !best[end].reached || score > best[end].score {
			best[end] = step{score, start, id, true}
		}
	}
	for start := range word {
		_, width := utf8.DecodeRuneInString(word[start:])
		if _, known := u.id(word[start : start+width]); !known {
			offer(start, start+width, u.unknown, u.unknownScore)
		}
		for end := start + width; end <= min(len(word), start+u.longest); end++ {
			if id, ok := u.id(word[start:end]); ok {
				offer(start, end, id, u.scores[id])
			}
		}
	}
	return best
}

func (u unigram) spellUnknown(run string) []int32 {
	if id, ok := u.id(run); ok {
		return []int32{id}
	}
	if u.byteFallback {
		if ids := u.bytesOf(run); ids != nil {
			return ids
		}
	}
	if u.unknown < 0 {
		return nil
	}
	return []int32{u.unknown}
}

// bpe starts from characters and merges neighbours, in the order of its list.
type bpe struct {
	*vocabulary
	merges                                map[[2]int32]merge
	prefix, suffix                        string // of tokens that continue a word, and that end one
	byteFallback, fuseUnknown, wholeFirst bool
}

// merge has priority 0 when there is none.
type merge struct{ priority, id int32 }

func parseBPE(spec map[string]gjson.Result, v *vocabulary) (model, error) {
	var err error
	b := bpe{
		v, make(map[[2]int32]merge, len(v.entries)),
		spec["continuing_subword_prefix"].Str, spec["end_of_word_suffix"].Str,
		spec["byte_fallback"].Bool(), spec["fuse_unk"].Bool(), spec["ignore_merges"].Bool(),
	}
	spec["merges"].ForEach(func(rank, pair gjson.Result) bool {
		left, right, _ := strings.Cut(pair.Str, " ")
		if pair.IsArray() {
			left, right = pair.Get("0").Str, pair.Get("1").Str
		}
		first, hasFirst := v.id(left)
		second, hasSecond := v.id(right)
		merged, hasMerged := v.id(left + strings.TrimPrefix(right, b.prefix))
		if !hasFirst || !hasSecond || !hasMerged {
			err = errors.New("it merges tokens that are not in its vocabulary")
		}
		b.merges[[2]int32{first, second}] = merge{maxID - int32(rank.Num), merged}
		return err == nil
	})
	return b, err
}

func (b bpe) encode(word string) []int32 {
	if id, ok := b.id(word); ok && b.wholeFirst {
		return []int32{id}
	}
	ids := b.characters(word)
	next := make([]merge, len(ids)) // of each token with the one after it
	update := func(i int) {
		if i >= 0 && i+1 < len(ids) {
			next[i] = b.merges[[2]int32{ids[i], ids[i+1]}]
		}
	}
	for i := range ids {
		update(i)
	}
	for len(ids) > 1 {
		at := 0
		for i, candidate := range next[:len(ids)-1] {
			if candidate.priority > next[at].priority {
				at = i
			}
		}
		if next[at].priority == 0 {
			break
		}
		ids, next = slices.Replace(ids, at, at+2, next[at].id), slices.Delete(next, at, at+1)
		update(at - 1)
		update(at)
	}
	return ids
}

func (b bpe) characters(word string) []int32 {
	var ids []int32
	for at := range word {
		_, width := utf8.DecodeRuneInString(word[at:])
		token := word[at : at+width]
		if at > 0 {
			token = b.prefix + token
		}
		if at+width == len(word) {
			token += b.suffix
		}
		if id, ok := b.id(token); ok {
			ids = append(ids, id)
		} else if spelled := b.bytesOf(token); b.byteFallback && spelled != nil {
			ids = append(ids, spelled...)
		} else if b.unknown >= 0 && (!b.fuseUnknown || len(ids) == 0 || ids[len(ids)-1] != b.unknown) {
			ids = append(ids, b.unknown)
		}
	}
	return ids
}
