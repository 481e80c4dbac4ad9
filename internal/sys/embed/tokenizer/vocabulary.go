package tokenizer

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math/bits"
	"strconv"
	"strings"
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
