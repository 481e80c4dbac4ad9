// Package parse is what every language's walk is made of: tree-sitter's trees, recovery from syntax errors, and a
// builder with its scopes and expressions. Source and a [Language] go in, and the file's facts come out.
package parse

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/skim"
)

// MaxSource bounds what is parsed: a syntax tree takes up to 100 times its source.
const MaxSource = 2 << 20

// Language is a grammar and the way from it to facts.
type Language struct {
	Name   string // that of its format in package classify, which knows the extensions
	Fence  string // the name of a Markdown code fence
	Family string // shared by the languages whose files can use each other's definitions
	// HasTemplate is set where the code lies among markup, which may name what other languages define.
	HasTemplate bool
	// Cut finds the code in a file that is not all code. It may be nil.
	Cut func(*Embedded)
	// NamesOthers is set where a word may be a name from any other language, as in text that is not parsed.
	NamesOthers bool
	// NamedByFile is set where a file is a component, which has the file's name.
	NamedByFile bool
	// Except ends the names of files that have the language's extension and are not parsed. It may be empty.
	Except string
	Conventions
	// Signs let a file be parsed only when an answer needs it. Without them, every file is parsed at once.
	Signs *skim.Signs

	Version int // changes whenever the same source would give other facts
	Walk    func(ctx context.Context, b *Builder) error
}

// Unit is the name of the component that a file is, or "". It is all that the facts take from the path.
func (l *Language) Unit(file string) string {
	if !l.NamedByFile {
		return ""
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	if slices.Contains(l.FolderFiles, name) {
		name = path.Base(path.Dir(file))
	}
	if name = Pascal(name, "-+[]() "); !IsIdentifier(name) {
		return "Component"
	}
	return name
}

// Extract is ExtractFile for source that has no path.
func (l *Language) Extract(ctx context.Context, source string) (*facts.File, error) {
	return l.ExtractFile(ctx, "", source)
}

// ExtractFile returns the facts of decoded source. It is safe for concurrent use.
// Source that is too large, too deeply nested or wrong gives Partial facts,
// always the same ones; a cancelled or endless parse gives an error.
func (l *Language) ExtractFile(ctx context.Context, file, source string) (parsed *facts.File, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(source) > MaxSource {
		return facts.Unread(), nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			parsed, err = nil, fmt.Errorf("the %s extractor failed: %v; please report this", l.Name, cause)
		}
	}()
	if parsed, err = l.walk(ctx, file, source); err != nil {
		return nil, err
	}
	if mended := withoutFalseEscapes(source, parsed.Partial); mended != source {
		if again, err := l.walk(ctx, file, mended); err != nil || !again.Partial {
			return again, err
		}
	}
	return parsed, nil
}

// withoutFalseEscapes blanks a backslash that follows a letter outside ASCII, where it ends a line or the
// source is broken. In Shift-JIS, GBK and Big5 it may be half of that letter, and would swallow a quote or a line.
func withoutFalseEscapes(source string, isBroken bool) string {
	escape := "\\\n"
	if isBroken {
		escape = `\`
	}
	parts := strings.SplitAfter(source, escape)
	for i, part := range parts {
		if before, ok := strings.CutSuffix(part, escape); ok && before != "" && before[len(before)-1] >= utf8.RuneSelf {
			parts[i] = before + "_" + escape[1:]
		}
	}
	return strings.Join(parts, "")
}

func (l *Language) walk(ctx context.Context, file, source string) (*facts.File, error) {
	embedded := Embedded{Source: source, Unit: l.Unit(file)}
	if l.Cut != nil {
		l.Cut(&embedded)
		source = embedded.code.String()
	}
	b := newBuilder(source)
	b.Written, b.Unit = embedded.Source, embedded.Unit
	if err := l.Walk(ctx, b); err != nil {
		return nil, err
	}
	parsed := b.finish()
	markTests(parsed.Definitions, source)
	if l.Cut != nil {
		embedded.relocate(parsed)
	}
	return parsed, nil
}

// Conventions is what a language's code says by its spelling, beyond the facts. Any field may be empty.
type Conventions struct {
	// FolderFiles are the names, without an extension, of files that stand for their folder.
	FolderFiles []string
	// PackageExtension is that of the files which share a package by sharing a folder.
	PackageExtension string

	// DeclaresModules is set where a file is compiled only if another declares it, perhaps for tests alone.
	DeclaresModules bool

	SpecialAffix string // starts and ends the names that the language itself calls, and may provide
	NameEndings  string // the marks that a name may end in

	OverrideWord string // in lower case: says above or before a method's name that it replaces a base's
	SuperPrefix  string // comes before a method's name in a call of the base's version
	SuperWord    string // calls the base's version without naming it

	Builtins *Builtins
	// BuildFiles end the paths of the files that name a project's libraries.
	BuildFiles []string
	// DynamicSigns show that a line defines names which are only known as it runs.
	DynamicSigns []string

	// WrongCallSigns show, on a call's line or the one above, that a test means it to be wrong.
	WrongCallSigns []string
}

// IsSpecial reports whether the language itself calls, and may provide, a name such as __enter__.
func (c *Conventions) IsSpecial(name string) bool {
	return c.SpecialAffix != "" && strings.HasPrefix(name, c.SpecialAffix) && strings.HasSuffix(name, c.SpecialAffix)
}

// IsIdentifier reports whether s is spelled as a name is in most languages.
func IsIdentifier(s string) bool {
	for i, r := range s {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return s != ""
}

// StartsUpper reports whether a name starts with a capital.
func StartsUpper(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// Pascal joins the parts of a name, each with a capital: price-tag becomes PriceTag.
func Pascal(name, separators string) string {
	var joined strings.Builder
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		first, size := utf8.DecodeRuneInString(part)
		joined.WriteString(string(unicode.ToUpper(first)) + part[size:])
	}
	return joined.String()
}
