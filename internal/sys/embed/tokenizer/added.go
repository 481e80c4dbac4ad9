package tokenizer

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// addedTokens are matched whole in the text, leftmost and longest first.
type addedTokens struct {
	byText  map[string]addedToken
	lengths [256][]int // by first byte, ascending
}

type addedToken struct {
	id                               int32
	wholeWord, stripLeft, stripRight bool
}

func (t *Tokenizer) addToken(spec gjson.Result) error {
	id, err := t.vocabulary.admit(spec.Get("id"))
	if err != nil {
		return err
	}
	set, text := &t.raw, spec.Get("content").Str
	if spec.Get("normalized").Bool() {
		set, text = &t.normalized, t.normalize(text)
	}
	if _, taken := set.byText[text]; taken || text == "" {
		return nil
	}
	if set.byText == nil {
		set.byText = map[string]addedToken{}
	}
	set.byText[text] = addedToken{id, spec.Get("single_word").Bool(), spec.Get("lstrip").Bool(), spec.Get("rstrip").Bool()}
	if at, found := slices.BinarySearch(set.lengths[text[0]], len(text)); !found {
		set.lengths[text[0]] = slices.Insert(set.lengths[text[0]], at, len(text))
	}
	return nil
}

// split yields each added token with its id, and the text between them with -1.
func (a *addedTokens) split(text string) iter.Seq2[string, int32] {
	return func(yield func(string, int32) bool) {
		done := 0
		for start, end := 0, 0; a.byText != nil && start < len(text); start = max(start+1, end) {
			if a.lengths[text[start]] == nil {
				continue
			}
			token, length := a.longestAt(text[start:])
			end = start + length
			if length == 0 || token.wholeWord && touchesWord(text[:start], text[end:]) {
				continue
			}
			before := text[min(done, start):start]
			if token.stripLeft {
				before = strings.TrimRightFunc(before, unicode.IsSpace)
			}
			if before != "" && !yield(before, -1) || !yield(text[start:end], token.id) {
				return
			}
			if done = end; token.stripRight {
				done = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
			}
		}
		if done < len(text) {
			yield(text[done:], -1)
		}
	}
}

func (a *addedTokens) longestAt(text string) (addedToken, int) {
	for _, length := range slices.Backward(a.lengths[text[0]]) {
		if length <= len(text) {
			if token, ok := a.byText[text[:length]]; ok {
				return token, length
			}
		}
	}
	return addedToken{}, 0
}

func touchesWord(before, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	return isWordCharacter(left) || isWordCharacter(right)
}

// isWordCharacter is \w as Unicode defines it.
func isWordCharacter(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Pc, unicode.M, unicode.Nl, unicode.Other_Alphabetic, unicode.Join_Control)
}
