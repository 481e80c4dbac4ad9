package parse

import (
	"slices"
	"strings"
	"sync"
)

// The sections that any language's [Builtins] may have. Others are named after a namespace.
const (
	Globals        = "global"  // what a bare name may mean without an import
	StandardMember = "member"  // what the standard types have, and so a type that extends one
	DerivedMember  = "derived" // what any type may have without declaring it
	StandardModule = "module"  // what can be imported without a dependency
)

// Builtins lists the names that a language has without any code of the project's. Nil lists none.
type Builtins struct{ sections func() map[string]*section }

type section struct {
	names    map[string]bool
	prefixes []string
}

// NewBuiltins takes words, under headings such as [global]. One that ends in * stands for all
// that start like it, and a line that starts with # is a comment. They are read on first use.
func NewBuiltins(list string) *Builtins {
	return &Builtins{sync.OnceValue(func() map[string]*section {
		sections, current := map[string]*section{}, &section{names: map[string]bool{}}
		for line := range strings.Lines(list) {
			switch line[0] {
			case '#':
			case '[':
				current = &section{names: map[string]bool{}}
				sections[strings.Trim(line, "[]\r\n")] = current
			default:
				for word := range strings.FieldsSeq(line) {
					if prefix, ok := strings.CutSuffix(word, "*"); ok {
						current.prefixes = append(current.prefixes, prefix)
					} else {
						current.names[word] = true
					}
				}
			}
		}
		return sections
	})}
}

// Knows reports whether there is such a section.
func (b *Builtins) Knows(section string) bool { return b != nil && b.sections()[section] != nil }

// Has reports whether a section lists the name.
func (b *Builtins) Has(section, name string) bool {
	if !b.Knows(section) {
		return false
	}
	s := b.sections()[section]
	return s.names[name] || slices.ContainsFunc(s.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
