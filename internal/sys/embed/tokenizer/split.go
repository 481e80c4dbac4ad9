package tokenizer

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/tidwall/gjson"
)

// splitter is a pre-tokeniser: it appends the words of text, none of them
// empty. The flag says that text begins the whole input.
type splitter func(words []string, text string, first bool) []string

func parseSplitter(spec gjson.Result) (splitter, error) {
	behavior := cmp.Or(spec.Get("behavior").Str, "Isolated")
	if !slices.Contains([]string{"Removed", "Isolated", "Contiguous", "MergedWithPrevious", "MergedWithNext"}, behavior) {
		return nil, &UnsupportedError{"way of splitting", behavior}
	}
	switch kind := spec.Get("type").Str; kind {
	case "", "Sequence":
		return parseSplitters(spec.Get("pretokenizers").Array())
	case "BertPreTokenizer":
		return byClass(isPunctuation, alone, letter), nil
	case "Whitespace":
		return byClass(isWordCharacter, letter, symbol), nil
	case "WhitespaceSplit":
		return byPattern(character(unicode.IsSpace), "Removed", false), nil
	case "Punctuation":
		return byPattern(character(isPunctuation), behavior, false), nil
	case "Digits":
		if !spec.Get("individual_digits").Bool() {
			behavior = "Contiguous"
		}
		return byPattern(character(unicode.IsNumber), behavior, false), nil
	case "Split":
		find, err := parsePattern(spec.Get("pattern"))
		return byPattern(find, behavior, spec.Get("invert").Bool()), err
	case "Metaspace":
		return metaspace(spec), nil
	case "ByteLevel":
		return byteLevel(spec)
	default:
		return nil, &UnsupportedError{"pre-tokeniser", kind}
	}
}

func parseSplitters(specs []gjson.Result) (splitter, error) {
	if len(specs) == 0 {
		return whole, nil
	}
	head, err := parseSplitter(specs[0])
	if err != nil || len(specs) == 1 {
		return head, err
	}
	rest, err := parseSplitters(specs[1:])
	return func(words []string, text string, first bool) []string {
		for i, part := range head(nil, text, first) {
			words = rest(words, part, first && i == 0)
		}
		return words
	}, err
}

func whole(words []string, text string, _ bool) []string { return appendWord(words, text) }

func appendWord(words []string, word string) []string {
	if word == "" {
		return words
	}
	return append(words, word)
}

// class says how a character joins its neighbours. Runs of one class are words.
type class uint8

const (
	space class = iota // dropped
	alone              // a word by itself
	letter
	symbol
)

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// byClass drops white space, and sorts the other characters into two classes by a test.
func byClass(test func(rune) bool, passing, failing class) splitter {
	classOf := func(r rune) class {
		switch {
		case unicode.IsSpace(r):
			return space
		case test(r):
			return passing
		}
		return failing
	}
	var ascii [utf8.RuneSelf]class
	for r := range ascii {
		ascii[r] = classOf(rune(r))
	}
	return func(words []string, text string, _ bool) []string {
		start, current := 0, space
		for at, r := range text {
			next := ascii[r&0x7F]
			if r >= utf8.RuneSelf {
				next = classOf(r)
			}
			if next != current || next == alone {
				if current != space {
					words = append(words, text[start:at])
				}
				start, current = at, next
			}
		}
		if current != space {
			words = append(words, text[start:])
		}
		return words
	}
}

// byPattern cuts text into matches and the gaps between them. The behaviour
// says what becomes of the matches, or of the gaps if inverted.
func byPattern(find pattern, behavior string, invert bool) splitter {
	return func(words []string, text string, _ bool) []string {
		start, done, previous := 0, 0, false
		stretch := func(end int, match bool) {
			joins := behavior == "Contiguous" && match == previous ||
				behavior == "MergedWithPrevious" && match && !previous ||
				behavior == "MergedWithNext" && previous && !match
			if !joins {
				words, start = appendWord(words, text[start:done]), done
			}
			if behavior == "Removed" && match {
				start = end
			}
			done, previous = end, match
		}
		for from, to := range find(text) {
			if from > done {
				stretch(from, invert)
			}
			stretch(to, !invert)
		}
		if done < len(text) {
			stretch(len(text), invert)
		}
		return appendWord(words, text[start:])
	}
}

func metaspace(spec gjson.Result) splitter {
	mark, scheme := cmp.Or(spec.Get("replacement").Str, "▁"), cmp.Or(spec.Get("prepend_scheme").Str, "always")
	if !boolOr(spec.Get("add_prefix_space"), true) {
		scheme = "never"
	}
	split := splitter(whole)
	if boolOr(spec.Get("split"), true) {
		split = byPattern(literal(mark), "MergedWithNext", false)
	}
	return func(words []string, text string, first bool) []string {
		text = strings.ReplaceAll(text, " ", mark)
		if (scheme == "always" || scheme == "first" && first) && !strings.HasPrefix(text, mark) {
			text = mark + text
		}
		return split(words, text, first)
	}
}

func byteLevel(spec gjson.Result) (splitter, error) {
	split, prefixSpace := splitter(whole), spec.Get("add_prefix_space").Bool()
	if boolOr(spec.Get("use_regex"), true) {
		find, err := expression(`'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`)
		if err != nil {
			return nil, err
		}
		split = byPattern(find, "Isolated", false)
	}
	return func(words []string, text string, first bool) []string {
		if prefixSpace && !strings.HasPrefix(text, " ") {
			text = " " + text
		}
		from := len(words)
		words = split(words, text, first)
		for i := from; i < len(words); i++ {
			words[i] = spellBytes(words[i])
		}
		return words
	}, nil
}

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
