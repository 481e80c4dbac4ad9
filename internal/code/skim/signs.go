package skim

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Signs say where a language writes the names that it defines. They should err towards a definition: a false sign
// costs a parse, and a missing one hides the definition from whatever looks for it by name alone.
type Signs struct {
	Words  string // a defined name follows each of these words
	Heads  string // so may any name after one of these, up to "(", "=" or the line's end
	Around []Around
	Verbs  string // a name that follows one of these words is no definition, whatever is around it
	Kinds  string // the bases of a type stand on a line with one of these words, or on those that go on from it
	Mixins string // or on a line with one of these, which also give a base another name

	// Bodies starts, at the margin, a function in whose indented lines only Words and types define names.
	Bodies string
	// Embedding is set where bases stand in a type's body.
	Embedding bool
	// Qualified is set where a name may be defined as "Type.name". What is around the first word then opens a head.
	Qualified bool
	// Wordless is set where names such as [] and 0 can be defined. They count as the name "".
	Wordless bool
	// Implied gives, for a piece of code, the name that it uses or defines without writing it.
	Implied map[string]string
	// Hiding is code that makes or defines names in a way that no sign shows. A file with any is parsed at once.
	Hiding []string

	compile sync.Once
	roles   map[uint32]role
	around  [256][4]uint64
}

// Around lists the characters that may stand next before and next after a defined name, spaces aside.
// An "a" is any word, "\n" is an end of the line, and a list that starts with "^" has those that may not.
type Around struct{ Before, After string }

// role is what a word does to the names after it.
type role uint8

const (
	defines role = 1 << iota
	heads
	acts
	opensType
	mixes
)

func (s *Signs) prepare() {
	s.compile.Do(func() {
		s.roles = map[uint32]role{}
		for r, list := range map[role]string{defines: s.Words, heads: s.Heads, acts: s.Verbs, opensType: s.Kinds, mixes: s.Mixins} {
			for word := range strings.FieldsSeq(list) {
				s.roles[words.Hash(word)] |= r
			}
		}
		for _, a := range s.Around {
			before, after := classesIn(a.Before), classesIn(a.After)
			for b := range s.around {
				for i := 0; i < len(after) && before[b/64]>>(b%64)&1 != 0; i++ {
					s.around[b][i] |= after[i]
				}
			}
		}
	})
}

func classesIn(list string) (set [4]uint64) {
	list, except := strings.CutPrefix(list, "^")
	for b := range 256 {
		class := byte(b)
		if text.IsWordByte(class) {
			class = 'a'
		}
		if strings.IndexByte(list, class) >= 0 != except {
			set[b/64] |= 1 << (b % 64)
		}
	}
	return set
}

// surround reports whether a name between a character and the rest of its line may be defined.
func (s *Signs) surround(before byte, rest string) bool {
	after := byte('\n')
	for i := range len(rest) {
		if rest[i] != ' ' && rest[i] != '\t' {
			after = rest[i]
			break
		}
	}
	return s.around[before][after/64]>>(after%64)&1 != 0
}

// Suffice reports whether a skim of the source finds the names that a parse would. Nil signs never do.
func (s *Signs) Suffice(source string) bool {
	return s != nil && !text.HasAny(source, s.Hiding...)
}

// Words lists the identifiers in a name.
func Words(name string) []string { return slices.Collect(text.Identifiers(name)) }

// WordOf gives the word by which a skim knows a name such as $el, empty? or []. A name is plain
// if it is known by itself, or has several words and so is not known at all.
func WordOf(name string) (word string, isPlain bool) {
	for found := range text.Identifiers(name) {
		if word != "" {
			return name, true
		}
		word = found
	}
	if word == name || name == dollar {
		return name, true
	}
	return word, false
}

// dollar is a whole name in JavaScript, and a common one.
const dollar = "$"

// endsBases reports whether no more bases follow a line of a type, whose last character of code is given.
func (s *Signs) endsBases(line string, last byte) bool {
	if s.Embedding {
		return strings.HasPrefix(line, "}")
	}
	return last == '{' || last == '}' || last == ';' || strings.TrimSpace(line) == ""
}
