// Package skim takes one file's text and gives, in one pass and without a parse, the hashes by which the file is
// found: the names that it has and may define, its terms, and prints of the shape of its code.
//
// No string or comment carries over to the next line, so one that is misread costs that line alone.
package skim

import (
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
)

// Version changes whenever a text would give other hashes.
const Version = 3

// List is one kind of hash.
type List int

// The lists.
const (
	Defined   List = iota // names that the file may define
	Extended              // names that may be bases of its types
	Mentioned             // all names, and the shapes of compound ones
	Prints                // of runs of lines, whatever their names and literals are
	Terms
	Lists // their number
)

// File is what a skim finds. Each hash is in its list once.
type File struct {
	lists  [Lists]set
	Length int // the number of terms, with repeats

	signs  *Signs
	marks  classify.Marks
	names  set
	traits []traits // of each of names
	lines  []shape
	terms  []chunk.Term

	onLine  []int32 // the places in names of the line's code
	inBases bool
	inBody  bool
}

type traits struct {
	from, to  int32 // where the word first stands
	role      role
	isKeyword bool
	isDefined bool
	isBase    bool
}

var files = sync.Pool{New: func() any { return new(File) }}

// Read skims a text, and lends the result to use. Without signs, it finds no definitions.
func Read(source string, syntax chunk.Syntax, signs *Signs, use func(*File)) {
	f := files.Get().(*File)
	defer files.Put(f)
	f.Length, f.signs, f.marks, f.traits, f.lines = 0, signs, classify.Marks(syntax), f.traits[:0], f.lines[:0]
	f.names.reset(len(source))
	f.inBases, f.inBody = false, false
	for list := range f.lists {
		f.lists[list].reset(len(source))
	}
	if signs != nil {
		if signs.prepare(); signs.Wordless {
			f.Add(Mentioned, "")
		}
		for code, name := range signs.Implied {
			if strings.Contains(source, code) {
				f.addSymbol(name, true)
			}
		}
	}
	for at := 0; at < len(source); at++ {
		at = f.readLine(source, at, syntax.IsProgram())
	}
	f.addNames(source)
	f.addPrints()
	use(f)
}

// Add lists a name that only a parse finds.
func (f *File) Add(list List, name string) { f.lists[list].add(words.Hash(name), 1) }

// Hashes gives a list in no order, with how often each of its hashes was met. Only those of terms are exact.
func (f *File) Hashes(list List) (hashes []uint32, counts []int32) {
	return f.lists[list].hashes, f.lists[list].counts
}

// readLine gives the place of the line's end.
func (f *File) readLine(source string, at int, isCode bool) int {
	var (
		line       shape
		quote      byte         // that which has opened a string
		before     = byte('\n') // the last character but for spaces
		last       role         // of the word that ends there
		inHead     bool
		chainedEnd int
		roles      role // of all its words
		lastOfCode byte
	)
	start := at
	f.onLine = f.onLine[:0]
	if source[at] > ' ' {
		f.inBody = false
	}
	isLocal := f.inBody && !f.inBases
	for ; at < len(source) && source[at] != '\n'; at++ {
		c := source[at]
		if c == ' ' || c == '\t' {
			continue
		}
		if !text.IsWordByte(c) {
			if c == '$' && at+1 < len(source) && source[at+1] != '{' && !text.IsWordByte(source[at+1]) {
				f.addSymbol(dollar, last&(defines|heads) != 0 || strings.HasPrefix(source[at+1:], " ="))
			}
			switch {
			case !isCode:
			case quote != 0:
				if c == quote && before != '\\' {
					quote = 0
				}
			case f.opensComment(source[at:], before):
				isCode = false
			case f.marks&quoteMarks[c] != 0:
				quote = c
				line.add(stringShape)
			case c != ',' && c != ';':
				line.add(uint32(c))
				if (last&defines != 0 || inHead && before == '.') && f.signs.Wordless {
					f.addSymbol("", true)
				}
				inHead = inHead && c != '(' && c != '='
			}
			if before, last = c, 0; isCode {
				lastOfCode = c
			}
			continue
		}
		from, hash := at, uint32(words.HashStart)
		for ; at < len(source) && text.IsWordByte(source[at]); at++ {
			hash = words.HashOn(hash, source[at])
		}
		if at+1 < len(source) && source[at] == '-' && at > chainedEnd && text.IsWordByte(source[at+1]) {
			chainedEnd = f.addChain(source, from)
		}
		place, isNew := f.names.add(hash, 1)
		if isNew {
			f.traits = append(f.traits, f.traitsOf(source, from, at, hash))
		}
		word := &f.traits[place]
		if isCode {
			if f.signs != nil && (last&defines != 0 || !isLocal && (inHead || last&acts == 0 && f.signs.surround(before, source[at:]))) {
				word.isDefined, inHead = true, inHead || f.signs.Qualified && (before == 'a' || before == '>')
			}
			if last = 0; quote == 0 {
				isLocal = isLocal && word.role&opensType == 0
				last, inHead = word.role, inHead || word.role&heads != 0
				line.addWord(c, hash, word.isKeyword)
				roles, lastOfCode, f.onLine = roles|word.role, c, append(f.onLine, int32(place))
			}
		}
		before, at = 'a', at-1
	}
	if line.tokens > 0 {
		f.lines = append(f.lines, line)
	}
	if f.signs != nil && f.signs.Bodies != "" && strings.HasPrefix(source[start:], f.signs.Bodies) {
		f.inBody = true
	}
	if f.inBases = f.inBases || roles&opensType != 0; f.inBases || roles&mixes != 0 {
		for _, place := range f.onLine {
			f.traits[place].isBase = true
		}
		f.inBases = f.inBases && !f.signs.endsBases(source[start:at], lastOfCode)
	}
	return at
}

var quoteMarks = [256]classify.Marks{'"': classify.DoubleQuotes, '\'': classify.SingleQuotes, '`': classify.BackQuotes}

// opensComment knows a comment that takes the rest of the line. A line of a block comment mostly starts with a star.
func (f *File) opensComment(rest string, before byte) bool {
	switch rest[0] {
	case '/':
		line, _, _ := strings.Cut(rest, "\n")
		return f.marks&classify.SlashComments != 0 && (strings.HasPrefix(rest, "//") && before != '\\' || strings.HasPrefix(rest, "/*") && before == '\n' && !strings.Contains(line, "*/"))
	case '*':
		return f.marks&classify.SlashComments != 0 && before == '\n' && strings.HasPrefix(rest, "* ") && !opensBody(rest)
	case '#':
		return f.marks&classify.HashComments != 0 && !strings.HasPrefix(rest, "#[")
	case '-':
		return f.marks&classify.DashComments != 0 && strings.HasPrefix(rest, "--")
	}
	return false
}

// opensBody tells JavaScript's "* entries() {" from a line of a comment.
func opensBody(rest string) bool {
	line, _, _ := strings.Cut(rest, "\n")
	return strings.HasSuffix(line, "{")
}

func (f *File) traitsOf(source string, from, to int, hash uint32) traits {
	const longestKeyword = 24
	t := traits{from: int32(from), to: int32(to)}
	if word := source[from:to]; len(word) <= longestKeyword {
		if t.isKeyword = chunk.IsKeyword(word); f.signs != nil {
			t.role = f.signs.roles[hash]
		}
	}
	return t
}

func (f *File) addSymbol(name string, isDefined bool) {
	if f.signs == nil {
		return
	}
	if f.Add(Mentioned, name); isDefined {
		f.Add(Defined, name)
	}
}

// addChain adds the shapes of words that hyphens join, and gives their end.
func (f *File) addChain(source string, from int) (end int) {
	for end = from; end < len(source) && (text.IsWordByte(source[end]) || source[end] == '-'); {
		end++
	}
	for compound := range words.Compounds(source[from:end]) {
		f.lists[Mentioned].add(words.Shape(compound), 1)
	}
	return end
}

// addNames does once for each word what need not be done wherever it stands.
func (f *File) addNames(source string) {
	for i, t := range f.traits {
		word, hash, count := source[t.from:t.to], f.names.hashes[i], f.names.counts[i]
		if words.IsCompound(word) {
			f.lists[Mentioned].add(words.Shape(word), 1)
		}
		if word[0]-'0' < 10 {
			continue
		}
		if f.lists[Mentioned].add(hash, 1); t.isDefined {
			f.lists[Defined].add(hash, 1)
		}
		if t.isBase {
			f.lists[Extended].add(hash, 1)
		}
		f.terms = chunk.AppendTerms(f.terms[:0], word)
		for _, term := range f.terms {
			f.lists[Terms].add(uint32(term), count)
		}
		f.Length += len(f.terms) * int(count)
	}
}
