package tokenizer

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/tidwall/gjson"
)

// pattern yields the start and end of each match, in order.
type pattern func(text string) iter.Seq2[int, int]

func parsePattern(spec gjson.Result) (pattern, error) {
	if text := spec.Get("String").Str; text != "" {
		return literal(text), nil
	}
	return expression(spec.Get("Regex").Str)
}

func literal(want string) pattern {
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			for done := 0; ; done += len(want) {
				at := strings.Index(text[done:], want)
				if done += at; at < 0 || !yield(done, done+len(want)) {
					return
				}
			}
		}
	}
}

// expression uses regexp2 since tokenizers look ahead and behind.
func expression(source string) (pattern, error) {
	compiled, err := regexp2.Compile(source, regexp2.Multiline)
	if err != nil || source == "" {
		return nil, &UnsupportedError{"pattern", source}
	}
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			matches, _ := compiled.FindAllStringIndex(text, -1) // fails only when out of stack: then the text stays whole
			for _, match := range matches {
				if !yield(match[0], match[1]) {
					return
				}
			}
		}
	}, nil
}

func character(matches func(rune) bool) pattern {
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			for at := 0; at < len(text); {
				r, width := utf8.DecodeRuneInString(text[at:])
				if matches(r) && !yield(at, at+width) {
					return
				}
				at += width
			}
		}
	}
}
