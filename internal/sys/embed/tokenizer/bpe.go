package tokenizer

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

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
