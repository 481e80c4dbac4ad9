package knowledge

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// Mention is a place where a document may name a file, a symbol, or both, as in cart.go#Total.
// Only the code can tell whether "res.json" is a file or a method, so such a word is one of each.
type Mention struct {
	Path     string // as written
	Name     string // such as Total or Cart.Total
	Line     int
	Setting  Setting
	Recorded bool // it is on an entry's line of code references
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

// Document is a Markdown file with what it mentions.
type Document struct {
	Path     string
	Lines    []string
	Blocks   []markdown.Block
	Mentions []Mention // by line
}

// Read parses decoded text.
func Read(name, content string) *Document {
	d := &Document{Path: name, Lines: text.Lines(content)}
	d.Blocks = markdown.Parse(d.Lines)
	kinds := make([]markdown.Kind, len(d.Lines)+1)
	markdown.Walk(d.Blocks, func(b *markdown.Block) {
		for line := b.From; line <= b.To; line++ {
			kinds[line] = b.Kind
		}
	})
	for i, line := range d.Lines {
		switch kind := kinds[i+1]; {
		case kind == markdown.Code:
			d.addWords(line, Mention{Line: i + 1, Setting: InCode})
		case kind != markdown.Comment && !strings.HasPrefix(line, sourceLabel):
			d.addProse(line, Mention{Line: i + 1, Recorded: strings.HasPrefix(line, codeLabel)})
		}
	}
	return d
}

// Between lists the mentions from one line to another.
func (d *Document) Between(from, to int) []Mention {
	at := func(line int) int {
		i, _ := slices.BinarySearchFunc(d.Mentions, line, func(m Mention, line int) int { return m.Line - line })
		return i
	}
	return slices.Clip(d.Mentions[at(from):at(max(from, to+1))])
}

func (d *Document) addProse(line string, m Mention) {
	line = markdown.MapLinks(line, func(link markdown.Link) string {
		if file := link.File(); file != "" {
			d.Mentions = append(d.Mentions, Mention{Path: file, Line: m.Line, Setting: Linked})
		}
		if link.File() == "" || strings.ContainsAny(link.Text, "./") {
			return " " // the text names something elsewhere, or repeats the destination
		}
		return link.Text
	})
	for span, isCode := range markdown.Spans(line) {
		if m.Setting = InProse; isCode {
			span = strings.TrimSpace(strings.Trim(span, "`"))
			if m.Setting = Quoted; m.Recorded {
				m.Path, m.Name, _ = strings.Cut(span, "#")
				d.Mentions = append(d.Mentions, m)
				continue
			}
			if name, _, isCall := strings.Cut(span, "("); isCall && isName(name) && strings.HasSuffix(span, ")") {
				span = name + "()"
			} else if strings.Contains(span, " ") {
				m.Setting = InCommand
			}
		}
		d.addWords(span, Mention{Line: m.Line, Setting: m.Setting})
	}
}

func (d *Document) addWords(s string, m Mention) {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;|=，。、：（）“”", r) || m.Setting < Quoted && markdown.Unspaced(r)
	}
	for word := range strings.FieldsFuncSeq(s, separates) {
		if m.Setting < InCommand {
			word = strings.Trim(word, "*")
		}
		if strings.Contains(word, "://") {
			continue
		}
		if file := asPath(word); file != "" && (m.Setting >= InCommand || path.Ext(file) != "" || strings.HasSuffix(file, "/")) {
			d.Mentions = append(d.Mentions, Mention{Path: file, Line: m.Line, Setting: m.Setting})
		}
		if strings.Contains(word, "/") {
			continue
		}
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("()[]{}<>&*!?@", r) }) {
			called := strings.Contains(word, name+"(")
			name = strings.Trim(strings.ReplaceAll(strings.ReplaceAll(name, "::", "."), "#", "."), ".:")
			if isName(name) && (m.Setting == Quoted || Compound(name) || called && m.Setting != InCode) {
				d.Mentions = append(d.Mentions, Mention{Name: name, Line: m.Line, Setting: m.Setting})
			}
		}
	}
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

// String spells the mention as a line of code references does.
func (m Mention) String() string {
	if m.Path != "" && m.Name != "" {
		return m.Path + "#" + m.Name
	}
	return m.Path + m.Name
}
