package secrets

import (
	"strings"
	"sync"
)

// keyword is a word, in any letter case, near which a secret may be.
type keyword struct {
	word  string // in lower case, of two bytes or more
	check func(s *scanner, at int)
}

// keywordIndex finds all keywords in one pass. It files them by the low five
// bits of their first two bytes, which letter case does not alter.
type keywordIndex struct {
	third [1 << 10]uint32 // the third bytes that can follow, a bit each
	words [1 << 10][]keyword
}

var keywords = sync.OnceValue(func() *keywordIndex {
	index := new(keywordIndex)
	index.add("-----begin", (*scanner).keyBlock)
	index.add("://", (*scanner).urlPassword)
	index.add("@tcp(", (*scanner).dsnPassword)
	index.add("bearer ", (*scanner).bearerToken)
	for _, member := range []string{`"d":`, `"p":`, `"q":`, `"dp":`, `"dq":`, `"qi":`, `"k":`} {
		index.add(member, (*scanner).webKeyMember)
	}
	for _, word := range []string{"pass", "pw", "psk", "secret", "token", "key", "cred", "auth"} {
		index.add(word, (*scanner).assignment)
	}
	for _, p := range positions {
		p.index(index)
	}
	for _, f := range loadFormats() {
		for _, word := range f.Keywords {
			index.add(word, f.check)
		}
	}
	return index
})

func bucket(a, b byte) uint { return uint(a&31)<<5 | uint(b&31) }

func (x *keywordIndex) add(word string, check func(*scanner, int)) {
	b := bucket(word[0], word[1])
	x.words[b] = append(x.words[b], keyword{word, check})
	if len(word) == 2 {
		x.third[b] = 1<<32 - 1
	} else {
		x.third[b] |= 1 << (word[2] & 31)
	}
}

// each visits the keywords in text, in order.
func (x *keywordIndex) each(text string, visit func(at int, k *keyword)) {
	for at := 0; at+2 < len(text); at++ {
		b := bucket(text[at], text[at+1])
		if x.third[b]&(1<<(text[at+2]&31)) == 0 {
			continue
		}
		for i := range x.words[b] {
			k := &x.words[b][i]
			if end := at + len(k.word); end <= len(text) && strings.EqualFold(text[at:end], k.word) {
				visit(at, k)
			}
		}
	}
}

func isASCII(c byte) bool  { return c < 0x80 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' }
func isName(c byte) bool   { return isWord(c) || c == '-' || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isToken(c byte) bool  { return isName(c) || isBase64(c) || c == '~' }

// forward gives the end of the run of wanted bytes that starts at i.
func forward(s string, i int, want func(byte) bool) int {
	for i < len(s) && want(s[i]) {
		i++
	}
	return i
}

// backward gives the start, no lower than floor, of the run of wanted bytes that ends at i.
func backward(s string, i, floor int, want func(byte) bool) int {
	for i > floor && want(s[i-1]) {
		i--
	}
	return i
}

// until gives the first place from i that holds one of stops, or the end.
func until(s string, i int, stops string) int {
	if n := strings.IndexAny(s[i:], stops); n >= 0 {
		return i + n
	}
	return len(s)
}

func endOfLine(s string, i int) int { return until(s, i, "\n") }

func every(s string, want func(byte) bool) bool { return forward(s, 0, want) == len(s) }

func some(s string, want func(byte) bool) bool {
	return !every(s, func(c byte) bool { return !want(c) })
}

// among reports whether word is in a list that has a space around every word.
func among(word, list string) bool {
	return !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}
