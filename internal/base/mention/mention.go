// Package mention takes a line of Markdown and gives the paths and code names that it may refer to.
// It goes by spelling alone: whether they exist is for the caller to find out.
package mention

import (
	"path"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Mention may name a file, a symbol, or both, as in cart.go#Total.
// Only the code can tell whether "res.json" is a file or a method, so such a word is one of each.
type Mention struct {
	Path    string // without any line or anchor
	Name    string // such as Total or Cart.Total
	Text    string // as written, such as "(cart.go:12)" or Cart::Total
	Setting Setting
	Called  bool // it is followed by (), or by arguments in a code span of its own
}

// Setting is how a mention is written.
type Setting uint8

// The settings, from the least deliberate.
const (
	InCode    Setting = iota // in a code block
	InProse                  // a bare word
	InCommand                // one word of a code span
	Quoted                   // a whole code span
	Linked                   // a link's destination
)

// Find lists the mentions in a line of prose: those of its links, then the others in order.
func Find(line string) []Mention {
	found, line := CutLinks(line)
	for span, isCode := range markdown.Spans(line) {
		setting := InProse
		if isCode {
			span, setting = strings.TrimSpace(strings.Trim(span, "`")), Quoted
			if name, _, isCall := strings.Cut(span, "("); isCall && isName(dotted(name)) && strings.HasSuffix(span, ")") {
				span = name + "()"
			} else if strings.Contains(span, " ") {
				setting = InCommand
			}
		}
		found = appendWords(found, span, setting)
	}
	return found
}

// FindInCode is Find for a line of a code block.
func FindInCode(line string) []Mention { return appendWords(nil, line, InCode) }

// CutLinks gives the files that a line links to, and the line without its links.
func CutLinks(line string) (found []Mention, rest string) {
	rest = markdown.MapLinks(line, func(link markdown.Link) string {
		if file := link.File(); file != "" {
			found = append(found, Mention{Path: file, Text: link.Destination, Setting: Linked})
		}
		if link.File() == "" || strings.ContainsAny(link.Text, "./") {
			return " " // the text names something elsewhere, or repeats the destination
		}
		return link.Text
	})
	return found, rest
}

func appendWords(found []Mention, s string, setting Setting) []Mention {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;|=，。、：（）“”", r) || setting < Quoted && words.Unspaced(r)
	}
	for word := range strings.FieldsFuncSeq(s, separates) {
		if setting < InCommand {
			word = strings.Trim(word, "*")
		}
		if strings.Contains(word, "://") {
			continue
		}
		if file := asPath(word); file != "" && (setting >= InCommand || path.Ext(file) != "" || strings.HasSuffix(file, "/")) {
			found = append(found, Mention{Path: file, Text: word, Setting: setting})
		}
		if strings.Contains(word, "/") {
			continue
		}
		for written := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("()[]{}<>&*!?@", r) }) {
			called := strings.Contains(word, written+"(")
			written = strings.Trim(written, ".:#")
			if name := dotted(written); isName(name) && (setting == Quoted || Compound(name) || called && setting != InCode) {
				found = append(found, Mention{Name: name, Text: written, Setting: setting, Called: strings.Contains(word, written+"()")})
			}
		}
	}
	return found
}

// dotted spells Cart::Total and Cart#total with a dot.
func dotted(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "::", "."), "#", ".")
}

// asPath gives the path in a word such as "(src/a.go:12)", or "" if the word cannot be one.
func asPath(word string) string {
	if !strings.ContainsAny(word, "./") {
		return ""
	}
	word = strings.TrimLeft(word, "(")
	if end := strings.IndexAny(word, ":#"); end >= 0 {
		word = word[:end]
	}
	if word = strings.TrimRight(word, ".!?"); strings.Count(word, ")") > strings.Count(word, "(") {
		word = strings.TrimRight(word, ").")
	}
	word = strings.ReplaceAll(word, `\`, "/")
	extension := strings.TrimPrefix(path.Ext(word), ".")
	hasExtension := extension != "" && len(extension) <= 12 && isName(extension)
	if !hasExtension && !strings.Contains(word, "/") || !strings.ContainsFunc(word, unicode.IsLetter) || strings.HasSuffix(word, "()") {
		return ""
	}
	return word
}

func isName(s string) bool {
	for part := range strings.SplitSeq(s, ".") {
		if part == "" || part[0] >= '0' && part[0] <= '9' || strings.ContainsFunc(part, func(r rune) bool { return r > unicode.MaxASCII || !text.IsWordByte(byte(r)) }) {
			return false
		}
	}
	return true
}

// Compound reports whether a name has parts, as maxAge, max_age and Cart.Total do, and so is no ordinary word.
func Compound(name string) bool {
	for i := 1; i < len(name)-1; i++ {
		upper, afterLower := unicode.IsUpper(rune(name[i])), unicode.IsLower(rune(name[i-1]))
		if name[i] == '_' && name[i-1] != '_' || name[i] == '.' && unicode.IsUpper(rune(name[0])) || upper && (afterLower || unicode.IsLower(rune(name[i+1])) && name[i+1] != 's') {
			return true
		}
	}
	return false
}

// NamesFile reports whether the mention can hardly be anything but the path of one of the project's files.
func (m Mention) NamesFile() bool {
	top, _, nested := strings.Cut(strings.TrimPrefix(m.Path, "./"), "/")
	isHost := strings.Contains(strings.TrimLeft(top, "."), ".")
	return m.Setting > InCode && nested && top != "" && !isHost && strings.Contains(path.Base(m.Path)[1:], ".") && !strings.ContainsAny(m.Path, "*?{}<>[]$~%…")
}

// Parts splits a name into what qualifies it, if anything, and its last identifier.
func (m Mention) Parts() (qualifier, last string) {
	steps := strings.Split("."+m.Name, ".")
	return steps[len(steps)-2], steps[len(steps)-1]
}

// String spells the mention as path#name.
func (m Mention) String() string {
	if m.Path != "" && m.Name != "" {
		return m.Path + "#" + m.Name
	}
	return m.Path + m.Name
}
