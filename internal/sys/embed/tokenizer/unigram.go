package tokenizer

import (
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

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
