package c

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// token is a token of C or C++.
type token struct {
	text       string
	from, line int32
	// end is the index after the token, or after the group that it opens.
	end int32
	// indent is that of the token's line.
	indent uint8
	kind   tokenKind
	first  bool // on its line
	closed bool // it opens a group whose last token closes it
}

type tokenKind uint8

const (
	tokenNone tokenKind = iota
	tokenName
	tokenKeyword
	tokenBuiltin   // int, void
	tokenQualifier // const, static
	tokenTag       // struct, enum
	tokenAttribute // says nothing of names or types, and may take arguments
	tokenNumber
	tokenString
	tokenPunct
)

func (t *token) to() int { return int(t.from) + len(t.text) }

// wordKind classifies an identifier.
func wordKind(word string, cpp bool) tokenKind {
	switch word {
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "_Bool", "auto", "_Complex":
		return tokenBuiltin
	case "const", "static", "extern", "inline", "volatile", "register", "typedef", "restrict", "constexpr", "thread_local",
		"_Thread_local", "_Noreturn", "_Atomic", "__inline", "__inline__", "__restrict", "__restrict__", "__extension__":
		return tokenQualifier
	case "struct", "union", "enum":
		return tokenTag
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "_Pragma", "__pragma", "asm", "__asm", "__asm__":
		return tokenAttribute
	case "if", "else", "for", "while", "do", "switch", "case", "default", "return", "goto", "break", "continue", "sizeof",
		"typeof", "__typeof__", "__typeof", "true", "false", "NULL", "nullptr", "static_assert", "_Static_assert", "alignof":
		return tokenKeyword
	}
	if cpp {
		return cppWordKind(word)
	}
	return tokenName
}

func cppWordKind(word string) tokenKind {
	switch word {
	case "virtual", "friend", "mutable", "typename", "consteval", "constinit":
		return tokenQualifier
	case "class":
		return tokenTag
	case "explicit", "noexcept":
		return tokenAttribute
	case "namespace", "using", "template", "operator", "new", "delete", "this", "throw", "try", "catch", "public", "private",
		"protected", "decltype", "typeid", "co_await", "co_return", "co_yield", "and", "or", "not", "static_cast",
		"dynamic_cast", "const_cast", "reinterpret_cast":
		return tokenKeyword
	}
	return tokenName
}

// lexer splits a file into the tokens of its code and those of its directives.
type lexer struct {
	source   string
	at, line int
	indent   uint8
	first    bool
	comments []facts.Span // those that start their line
	conditionals
	tokens     []token
	directives []directive
}

func lex(source string) *lexer {
	l := &lexer{source: source, line: 1, first: true, tokens: make([]token, 0, len(source)/6+1)}
	for l.skipSpace(false) {
		if l.first && source[l.at] == '#' {
			l.directive()
		} else {
			l.keep(l.token())
		}
	}
	return l
}

// skipSpace reports whether a token follows, which in a directive must be on the same logical line.
func (l *lexer) skipSpace(inDirective bool) bool {
	for s := l.source; l.at < len(s); {
		switch c := s[l.at]; {
		case c == '\n' && inDirective:
			return false
		case c == '\n':
			l.at, l.line, l.indent, l.first = l.at+1, l.line+1, 0, true
		case c <= ' ':
			if l.at++; l.first && l.indent < 255 {
				l.indent++
			}
		case c == '\\' && strings.HasPrefix(s[l.at+1:], "\n"):
			l.at, l.line = l.at+2, l.line+1
		case c == '/' && strings.HasPrefix(s[l.at+1:], "/"):
			l.comment(l.until(l.at, "\n"))
		case c == '/' && strings.HasPrefix(s[l.at+1:], "*"):
			l.comment(min(l.until(l.at+2, "*/")+2, len(s)))
		default:
			return true
		}
	}
	return false
}

// until is where the next end starts, or the source ends.
func (l *lexer) until(from int, end string) int {
	if i := strings.Index(l.source[from:], end); i >= 0 {
		return from + i
	}
	return len(l.source)
}

func (l *lexer) comment(to int) {
	start := l.line
	l.at, l.line = to, l.line+strings.Count(l.source[l.at:to], "\n")
	if n := len(l.comments); l.first && n > 0 && l.comments[n-1].End >= start-1 {
		l.comments[n-1].End = l.line
	} else if l.first {
		l.comments = append(l.comments, facts.Span{Start: start, End: l.line})
	}
}

func (l *lexer) token() token {
	s, from := l.source, l.at
	t := token{from: int32(from), line: int32(l.line), indent: l.indent, first: l.first, kind: tokenPunct}
	to := from + 1
	switch c := s[from]; {
	case c >= '0' && c <= '9':
		for t.kind = tokenNumber; to < len(s) && (text.IsWordByte(s[to]) || s[to] == '.' || s[to] == '\''); {
			to++
		}
	case text.IsWordByte(c) || c == '$':
		for t.kind = tokenName; to < len(s) && (text.IsWordByte(s[to]) || s[to] == '$'); {
			to++
		}
		if to < len(s) && (s[to] == '"' || s[to] == '\'') && isStringPrefix(s[from:to]) {
			t.kind, to = tokenString, l.stringEnd(to, s[to-1] == 'R')
		}
	case c == '"' || c == '\'':
		t.kind, to = tokenString, l.stringEnd(from, false)
	default:
		to = from + punctLength(s[from:])
	}
	if t.text, l.at, l.first = s[from:to], to, false; t.kind == tokenString {
		l.line += strings.Count(t.text, "\n")
	}
	return t
}

func isStringPrefix(word string) bool {
	word = strings.TrimSuffix(word, "R")
	return word == "" || word == "L" || word == "u" || word == "U" || word == "u8"
}

// stringEnd finds the end of the literal whose quote is at an offset. One that is not closed ends with its line.
func (l *lexer) stringEnd(quote int, raw bool) int {
	const longestDelimiter = 16
	s := l.source
	if open := strings.IndexByte(s[quote:min(len(s), quote+longestDelimiter+2)], '('); raw && open > 0 {
		end := ")" + s[quote+1:quote+open] + `"`
		return min(l.until(quote+open, end)+len(end), len(s))
	}
	for i := quote + 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '\n':
			return i
		case s[quote]:
			return i + 1
		}
	}
	return len(s)
}

// punctLength never joins two ">", which may close two lists of template arguments.
func punctLength(s string) int {
	switch s[:min(2, len(s))] {
	case "::", "->", "++", "--", "&&", "||", "<<", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "|=", "&=", "^=", "%=", "##":
		return 2
	case "..":
		if strings.HasPrefix(s, "...") {
			return 3
		}
	}
	return 1
}

// usesCpp reports whether tokens show a header to be C++, where words such as "new" are no names.
func usesCpp(tokens []token) bool {
	for i := 1; i < len(tokens); i++ {
		switch before, t := tokens[i-1].text, &tokens[i]; {
		case t.kind == tokenName && (before == "::" || before == "class" || before == "namespace" || before == "using"),
			before == "template" && t.text == "<", before == "public" && t.text == ":", before == "virtual" && t.kind == tokenName,
			before == "namespace" && t.text == "{":
			return true
		}
	}
	return false
}

// isMacroLike reports whether a name is spelled as macros are.
func isMacroLike(name string) bool {
	for i := range len(name) {
		if name[i] >= 'a' && name[i] <= 'z' {
			return strings.HasPrefix(name, "__") || len(name) > 3 && name[0] == '_' && parse.StartsUpper(name[1:])
		}
	}
	return len(name) > 2
}
