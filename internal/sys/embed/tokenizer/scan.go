package tokenizer

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

var errNotJSON = errors.New("it is cut short or is not JSON")

// scanner reads the vocabulary's JSON. That is nearly all of the file, and a
// general parser would go over it once for each level of nesting.
type scanner struct {
	source string
	at     int
	err    error
}

// cutVocabulary reads the vocabulary, and returns the source with null in its place.
func cutVocabulary(source string) (v *vocabulary, rest string, err error) {
	const key = `"vocab"`
	for s := (scanner{source: source}); ; {
		found := strings.Index(source[s.at:], key)
		if found < 0 {
			return nil, source, nil
		}
		// Where the word is a token, no colon and bracket follow it.
		if s.at += found + len(key); s.accept(':') && (s.accept('{') || s.accept('[')) {
			start := s.at - 1
			v = s.vocabulary(source[start] == '[')
			return v, source[:start] + "null" + source[s.at:], s.err
		}
	}
}

// vocabulary reads the entries of {"token": id, ...} or of [["token", score], ...].
func (s *scanner) vocabulary(scored bool) *vocabulary {
	v := &vocabulary{unknown: -1, text: make([]byte, 0, len(s.source)/2), entries: make([]entry, 0, len(s.source)/16)}
	for more := true; more && s.err == nil; more = s.accept(',') {
		if scored {
			s.expect('[')
			v.add(s.text(), int32(len(v.scores)))
			s.expect(',')
			score, err := strconv.ParseFloat(s.number(), 64)
			s.require(err == nil, errNotJSON)
			v.scores = append(v.scores, score)
			s.expect(']')
			continue
		}
		token := s.text()
		s.expect(':')
		id, err := strconv.Atoi(s.number())
		s.require(s.at < len(s.source), errNotJSON)
		s.require(err == nil && id >= 0 && id < maxID, errBadID)
		v.add(token, int32(id))
	}
	s.require(scored && s.accept(']') || !scored && s.accept('}'), errNotJSON)
	v.index()
	return v
}

func (s *scanner) require(ok bool, otherwise error) {
	if !ok && s.err == nil {
		s.err = otherwise
	}
}

func (s *scanner) skipSpace() {
	for s.at < len(s.source) && s.source[s.at] <= ' ' {
		s.at++
	}
}

func (s *scanner) accept(c byte) bool {
	if s.skipSpace(); s.at < len(s.source) && s.source[s.at] == c {
		s.at++
		return true
	}
	return false
}

func (s *scanner) expect(c byte) { s.require(s.accept(c), errNotJSON) }

func (s *scanner) text() string {
	if s.expect('"'); s.err != nil {
		return ""
	}
	start, escaped := s.at, false
	for end := start; end < len(s.source); end++ {
		switch s.source[end] {
		case '\\':
			end, escaped = end+1, true
		case '"':
			if s.at = end + 1; escaped {
				return gjson.Parse(s.source[start-1 : s.at]).Str
			}
			return s.source[start:end]
		}
	}
	s.require(false, errNotJSON)
	return ""
}

// number returns what stands before the next space or delimiter.
func (s *scanner) number() string {
	s.skipSpace()
	start := s.at
	for ; s.at < len(s.source); s.at++ {
		if c := s.source[s.at]; c <= ' ' || c == ',' || c == ']' || c == '}' {
			break
		}
	}
	return s.source[start:s.at]
}
