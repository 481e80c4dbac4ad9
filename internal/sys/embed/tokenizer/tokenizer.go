// Package tokenizer takes Hugging Face's tokenizer.json and a text, and applies the added tokens, a normaliser, a
// pre-tokeniser, then WordPiece, Unigram or BPE. It gives token ids alone, with no offsets, padding or special
// tokens around them, which is all that a static model needs.
package tokenizer

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	raw, normalized addedTokens // matched before and after normalising
	normalize       normalizer
	split           splitter
	model           model
	vocabulary      *vocabulary
	sessions        sync.Pool
}

// session is one goroutine's scratch space. Code repeats its words, so their
// ids are remembered.
type session struct {
	words []string
	memo  map[string][]int32
	bytes [256][]int32 // of the words of one byte, which are half of all
}

const (
	memoWords     = 1 << 17
	memoWordBytes = 64
)

// Parse reads the text of a tokenizer.json.
func Parse(source string) (*Tokenizer, error) {
	vocabulary, rest, err := cutVocabulary(strings.TrimPrefix(source, "\ufeff"))
	if err != nil {
		return nil, err
	} else if !gjson.Valid(rest) {
		return nil, errNotJSON
	}
	spec := gjson.Parse(rest).Map()
	t := &Tokenizer{vocabulary: vocabulary}
	t.sessions.New = func() any { return &session{memo: map[string][]int32{}} }
	if t.normalize, err = parseNormalizer(spec["normalizer"]); err != nil {
		return nil, err
	}
	if t.split, err = parseSplitter(spec["pre_tokenizer"]); err != nil {
		return nil, err
	}
	if t.model, err = parseModel(spec["model"].Map(), vocabulary); err != nil {
		return nil, err
	}
	for _, added := range spec["added_tokens"].Array() {
		if err := t.addToken(added); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// UnsupportedError names a part of a valid tokenizer that this package lacks.
type UnsupportedError struct{ Part, Type string }

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("its %s %.60q is not supported", e.Part, e.Type)
}

// Size is one more than the highest id.
func (t *Tokenizer) Size() int { return t.vocabulary.size }

// Unknown is the id given to what the vocabulary cannot spell, or -1.
func (t *Tokenizer) Unknown() int32 { return t.vocabulary.unknown }

// MedianLength is the median number of characters in the vocabulary's tokens.
func (t *Tokenizer) MedianLength() int { return t.vocabulary.medianLength() }

// Encode appends the ids of text to ids.
func (t *Tokenizer) Encode(ids []int32, text string) []int32 {
	s := t.sessions.Get().(*session)
	defer t.sessions.Put(s)
	first := true
	for outer, id := range t.raw.split(strings.ToValidUTF8(text, "\uFFFD")) {
		if id >= 0 {
			ids, first = append(ids, id), false
			continue
		}
		for inner, id := range t.normalized.split(t.normalize(outer)) {
			if id >= 0 {
				ids = append(ids, id)
			} else {
				ids = t.encodeWords(ids, s, inner, first)
			}
			first = false
		}
	}
	return ids
}

func (t *Tokenizer) encodeWords(ids []int32, s *session, text string, first bool) []int32 {
	s.words = t.split(s.words[:0], text, first)
	for _, word := range s.words {
		ids = append(ids, s.encode(t.model, word)...)
	}
	return ids
}

func (s *session) encode(m model, word string) []int32 {
	if len(word) == 1 {
		if s.bytes[word[0]] == nil {
			s.bytes[word[0]] = m.encode(word)
		}
		return s.bytes[word[0]]
	}
	ids, known := s.memo[word]
	if !known {
		ids = m.encode(word)
		if len(s.memo) == memoWords {
			clear(s.memo)
		}
		if len(word) <= memoWordBytes {
			s.memo[strings.Clone(word)] = ids
		}
	}
	return ids
}

// model spells one word in tokens.
type model interface {
	encode(word string) []int32
}

func parseModel(spec map[string]gjson.Result, v *vocabulary) (model, error) {
	if v == nil {
		return nil, errors.New("it has no vocabulary")
	}
	if unknown := spec["unk_token"]; unknown.Type == gjson.String {
		var found bool
		if v.unknown, found = v.id(unknown.Str); !found {
			return nil, fmt.Errorf("its unknown token %.20q is not in its vocabulary", unknown.Str)
		}
	}
	// Old files name no type, and are told apart by their fields.
	switch kind := spec["type"].Str; {
	case v.scores != nil:
		return parseUnigram(spec, v)
	case kind == "BPE", kind == "" && spec["merges"].Exists():
		return parseBPE(spec, v)
	case kind == "WordPiece", kind == "" && spec["max_input_chars_per_word"].Exists():
		return parseWordPiece(spec, v)
	default:
		return nil, &UnsupportedError{"algorithm", kind}
	}
}
