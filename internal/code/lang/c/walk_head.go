package c

import (
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// declHead is the start of what may be a declaration, up to the end of its first name. Finding one records nothing.
type declHead struct {
	from, end int
	typed     bool
	kind      tokenRange // the type: a builtin, a name, a tag with its body, or typeof(...)
	name      tokenRange
	macros    []int // words that are neither the type nor the name
	params    int   // the "(" that follows the name, or 0

	static, extern, typedef, constant, friend bool
	indirect                                  bool // a pointer or a reference
	variadic                                  bool
	nested                                    bool // the name is in parentheses, as that of a pointer to a function
}

// maxHeadWords bounds the names in a row that one declaration can have.
const maxHeadWords = 8

// scanHead reads from token i on. After a comma, the type is known already.
func (w *walker) scanHead(i int, typed bool) declHead {
	h := declHead{from: i, typed: typed}
	words := make([]tokenRange, 0, maxHeadWords)
	for len(words) < maxHeadWords {
		t, next := w.token(i), i+1
		switch {
		case t.kind == tokenQualifier:
			h.qualify(t.text)
		case t.kind == tokenAttribute:
			next = w.afterArguments(i)
		case t.text == "[" && w.text(next) == "[":
			next = w.after(i)
		case t.kind == tokenString && w.text(i-1) == "extern", t.text == "::" && w.text(next) == "*":
		case t.kind == tokenBuiltin, t.kind == tokenTag && !h.typed, isTypeof(t.text) && w.text(next) == "(" && !h.typed:
			switch t.kind {
			case tokenTag:
				next = w.scanTag(i).end
			case tokenKeyword:
				next = w.after(next)
			}
			h.kind, h.typed = tokenRange{i, next}, true
			words = w.settleType(&h, words)
		case (t.text == "*" || t.text == "&" || t.text == "&&" || t.text == "...") && (h.typed || len(words) > 0 || h.macros != nil):
			if t.text == "..." {
				h.variadic = true
			} else {
				h.indirect, h.constant = true, false
			}
			words = w.settleType(&h, words)
		default:
			if next = w.nameEnd(i); next == i {
				return w.settleName(h, words, i)
			}
			if next == i+1 && (isMacroLike(t.text) && w.isAnnotation(&h, words, i) || !h.typed && len(words) == 0 && w.givesType(i)) {
				h.macros, next = append(h.macros, i), w.afterArguments(i)
			} else {
				words = append(words, tokenRange{i, next})
			}
		}
		i = next
	}
	return w.settleName(h, words, i)
}

func isTypeof(word string) bool {
	return word == "decltype" || word == "typeof" || word == "__typeof__" || word == "__typeof"
}

func (h *declHead) qualify(word string) {
	switch word {
	case "static":
		h.static = true
	case "extern":
		h.extern = true
	case "typedef":
		h.typedef = true
	case "const", "constexpr":
		h.constant = true
	case "friend":
		h.friend = true
	}
}

func (w *walker) isMacroWord(word tokenRange) bool {
	return word.to == word.from+1 && isMacroLike(w.text(word.from))
}

// isAnnotation reports whether the macro-like word at i only adds to a declaration: after
// its name, as in "int n GUARDED_BY(lock)", or with arguments before it, as in "API(int) size()".
func (w *walker) isAnnotation(h *declHead, words []tokenRange, i int) bool {
	if n := len(words); n > 0 && !w.isMacroWord(words[n-1]) && (h.typed || n > 1 && !w.isMacroWord(words[n-2])) {
		return true
	}
	if w.text(i+1) != "(" || w.Function != nil && h.from == i && w.token(w.after(i+1)).first {
		return false
	}
	next := w.token(w.after(i + 1))
	return next.kind == tokenName && !isMacroLike(next.text) && next.text != "override" && next.text != "final" ||
		next.kind == tokenBuiltin || next.kind == tokenTag || next.kind == tokenQualifier && next.text != "const"
}

// givesType reports whether the word at i is a macro that stands for a type, as in "list_of(item) *items;".
func (w *walker) givesType(i int) bool {
	if w.text(i+1) != "(" || w.Function != nil {
		return false
	}
	name := w.after(i + 1)
	name += convert.Bit(w.text(name) == "*")
	return w.kind(name) == tokenName && !w.token(name).first && w.text(name+1) == ";" && !isMacroLike(w.text(name)) &&
		w.text(name) != "override" && w.text(name) != "final"
}

// settleType takes the words so far as the type and the macros around it, and returns an empty list.
func (w *walker) settleType(h *declHead, words []tokenRange) []tokenRange {
	chosen := -1
	for i, word := range words {
		if !h.typed && (chosen < 0 || !w.isMacroWord(word)) {
			chosen = i
		}
	}
	for i, word := range words {
		if i == chosen {
			h.kind, h.typed = word, true
		} else if w.kind(word.from) == tokenName {
			h.macros = append(h.macros, word.from)
		}
	}
	return words[:0]
}

func (w *walker) settleName(h declHead, words []tokenRange, end int) declHead {
	h.end = min(end, w.limit)
	opens := w.text(end) == "("
	if opens && (h.typed || len(words) > 0) && w.holdsDeclarator(end, h.typed && len(words) == 0) {
		w.settleType(&h, words)
		w.within(w.content(end), func() {
			inner := w.scanHead(w.at, true)
			h.name, h.params, h.nested = inner.name, inner.params, inner.indirect && inner.params == 0
		})
		if h.end = w.after(end); !h.nested && h.params == 0 {
			h.params = h.end
		}
		return h
	}
	// A macro with arguments may be all that there is of the type.
	if len(words) < 2 && len(h.macros) > 0 && w.text(h.macros[0]+1) == "(" && w.text(end) == ";" {
		h.typed = true
	}
	if n := len(words); n > 1 || n == 1 && (h.typed || opens) {
		h.name, words = words[n-1], words[:n-1]
	}
	if w.settleType(&h, words); opens && h.name.exists() {
		h.params = end
	}
	return h
}

// holdsDeclarator reports whether the parentheses at i are those of (*name)(...), (*name)[...] or (name)(...).
func (w *walker) holdsDeclarator(i int, lacksName bool) bool {
	inside, next := w.content(i), w.text(w.after(i))
	first := inside.from
	if w.kind(first) == tokenName {
		if inside.to == first+1 {
			return next == "(" && (lacksName || w.Function == nil)
		}
		first += 1 + convert.Bit(w.text(first+1) == "::")
	}
	mark := w.text(first)
	return (mark == "*" || mark == "&" || mark == "^") && (next == "(" || next == "[" && lacksName)
}

// nameEnd is the index after the name that starts at i, with its qualifiers and template arguments, or i.
func (w *walker) nameEnd(i int) int {
	end := i
	for at := i + convert.Bit(w.text(i) == "::"); ; at = end + 1 {
		at += convert.Bit(at > i && w.text(at) == "template")
		switch t := w.token(at); {
		case t.text == "operator" && w.cpp:
			return w.operatorEnd(at)
		case t.text == "~" && w.cpp && w.kind(at+1) == tokenName && w.text(at+2) == "(":
			return at + 2
		case t.kind != tokenName:
			return end
		}
		if end = at + 1; w.cpp && w.text(end) == "<" {
			end = max(end, w.angleEnd(end, w.Function != nil))
		}
		if w.text(end) != "::" {
			return end
		}
	}
}

func (w *walker) operatorEnd(keyword int) int {
	if w.text(keyword+1) == "(" {
		return w.after(keyword + 1)
	}
	return w.seek(keyword+1, "(", ";")
}

// lastName splits a qualified name before its last part, and returns that part without template arguments.
func (w *walker) lastName(r tokenRange) (qualifier tokenRange, name string, at int) {
	at = r.from
	for i := r.from; i < r.to && w.text(i) != "operator"; i++ {
		if w.text(i) == "<" {
			i = max(i, w.angleEnd(i, false)-1)
		} else if w.text(i) == "::" {
			at = i + 1
		}
	}
	switch name = w.text(at); name {
	case "~":
		name += w.text(at + 1)
	case "operator":
		var spelled strings.Builder
		for i := at; i < r.to; i++ {
			if i > at && w.kind(i) != tokenPunct && w.kind(i-1) != tokenPunct {
				spelled.WriteByte(' ')
			}
			if w.kind(i) != tokenString {
				spelled.WriteString(w.text(i))
			}
		}
		name = spelled.String()
	}
	return tokenRange{r.from, at - 1}, name, at
}

// taggedType is a struct, class, union or enum, named or defined.
type taggedType struct {
	name   tokenRange
	macros []int
	bases  tokenRange
	body   int // its "{", or 0
	end    int
	scoped bool
}

func (w *walker) scanTag(keyword int) taggedType {
	i := keyword + 1
	t := taggedType{scoped: w.text(keyword) == "enum" && w.kind(i) == tokenTag}
	i += convert.Bit(t.scoped)
	mention := taggedType{end: i}
	for len(t.macros) < maxHeadWords {
		end := w.nameEnd(i)
		if w.kind(i) == tokenAttribute {
			end = w.afterArguments(i)
		} else if w.text(i) == "[" && w.text(i+1) == "[" {
			end = w.after(i)
		} else if end == i || t.name.exists() && !w.isMacroWord(t.name) && w.text(i) != "final" && !isMacroLike(w.text(i)) && !w.startsClassBody(keyword, end) {
			break
		} else {
			if !mention.name.exists() || w.text(keyword) == "class" && w.text(end) == ";" {
				mention.name, mention.end = tokenRange{i, end}, end
			}
			end = w.tagWord(&t, tokenRange{i, end})
		}
		i = end
	}
	if w.text(i) == ":" {
		t.bases = tokenRange{i + 1, w.seek(i, "{", ";")}
		i = t.bases.to
	}
	if w.text(i) != "{" {
		return mention
	}
	t.body, t.end = i, w.after(i)
	return t
}

// tagWord takes a word between a tag's keyword and its body as the name or a macro, and returns what follows it.
func (w *walker) tagWord(t *taggedType, word tokenRange) int {
	switch {
	case w.text(word.from) == "final" && t.name.exists():
	case (w.isMacroWord(word) || isExportWord(w.text(word.from))) && w.text(word.to) == "(" && !t.name.exists():
		t.macros = append(t.macros, word.from)
		return w.after(word.to)
	case t.name.exists() && !w.isMacroWord(t.name) && w.isMacroWord(word) && !isExportWord(w.text(t.name.from)):
		t.macros = append(t.macros, word.from)
	case t.name.exists():
		t.macros, t.name = append(t.macros, t.name.from), word
	default:
		t.name = word
	}
	return word.to
}

// startsClassBody tells what follows the name in "class MeshExport Shape" from what follows that of a variable,
// and so shows the word before the name to be a macro, whatever its case.
func (w *walker) startsClassBody(keyword, at int) bool {
	switch w.text(at) {
	case "final", ":":
		return w.cpp && w.text(w.seek(at, "{", ";")) == "{"
	case "{":
		end := w.after(at)
		return w.text(keyword) == "class" || w.text(keyword+1) == "class" || w.text(end-2) == ";" || w.seek(at+1, ";", ";") < end-1 || w.text(end-2) == "}" && w.text(at+1) != "{" && w.text(at+1) != "."
	}
	return false
}

// isExportWord knows the usual names of export macros, for where the order of two words cannot tell the macro from the class.
func isExportWord(name string) bool { return text.HasAnySuffix(name, "Export", "Api", "API") }
