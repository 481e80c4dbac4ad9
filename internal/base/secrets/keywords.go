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
	for _, word := range []string{"pass", "pwd", "secret", "token", "key", "cred", "auth"} {
		index.add(word, (*scanner).assignment)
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
