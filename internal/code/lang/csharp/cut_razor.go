package csharp

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

// razorLanguage is that of Blazor's components, or of the views and pages of ASP.NET.
func razorLanguage(format string) *parse.Language {
	l := csharp.Inside(format, func(e *parse.Embedded) { cutRazor(e, format == "razor") })
	l.Fence, l.NamedByFile = "razor", true
	return l
}

// razor sorts the code of a file into the parts of the class that it is compiled to.
type razor struct {
	*parse.Embedded
	isComponent                          bool
	usings, bases, fields, members, body []piece
	into                                 *[]piece
	nesting                              int
}

type piece struct {
	before   string
	from, to int
	after    string
}

func cutRazor(e *parse.Embedded, isComponent bool) {
	r := &razor{Embedded: e, isComponent: isComponent}
	r.into = &r.body
	for at := 0; at < len(e.Source); {
		at, _ = r.node(at)
	}
	write := func(pieces ...piece) {
		for _, p := range pieces {
			e.Wrap(p.before, p.from, p.to, p.after)
		}
	}
	write(r.usings...)
	if isComponent {
		write(piece{before: "public partial class " + e.Unit + " :\n"})
	} else {
		write(piece{before: "public class " + e.Unit + "_cshtml :\n"}) // nothing names a view, and it must hide no class
	}
	write(r.bases...)
	e.Write("RazorBase {\n")
	write(r.fields...)
	if len(r.body) > 0 {
		write(piece{"async void BuildRenderTree() {\n", r.body[0].from, r.body[0].from, ""})
		write(r.body...)
		e.Write("}\n")
	}
	write(r.members...)
	write(piece{"}", len(e.Source), len(e.Source), ""})
}

func (r *razor) add(before string, from, to int, after string) {
	*r.into = append(*r.into, piece{before, from, to, after})
}

func (r *razor) expression(from, to int) { r.add("_ = ", from, to, ";\n") }

// node reads the tag or the transition to code at an offset, or else the text up to the next.
// It returns the end, and how many elements it opens.
func (r *razor) node(at int) (end, opens int) {
	switch {
	case r.Has(at, "@"):
		return r.transition(at), 0
	case r.Has(at, "<!--") && r.isComponent:
		return r.Past(at, "-->"), 0
	case r.Has(at, "</"):
		return r.Past(at, ">"), -1
	case r.Has(at, "<") && r.word(at+1) != "":
		return r.tag(at + 1)
	}
	return r.UntilAny(at+1, "@<"), 0
}

// element reads markup inside code, to the end of its first tag's element.
func (r *razor) element(at int) int {
	for open := 0; at < len(r.Source); {
		end, opens := r.node(at)
		if at, open = end, open+opens; open <= 0 {
			break
		}
	}
	return at
}

// word is the identifier at an offset, or "".
func (r *razor) word(at int) string {
	end := at
	for end < len(r.Source) && text.IsWordByte(r.Source[end]) {
		end++
	}
	if end == at || !parse.IsIdentifier(r.Source[at:end]) {
		return ""
	}
	return r.Source[at:end]
}

func (r *razor) tag(at int) (end, opens int) {
	from, at := at, r.UntilAny(at, " \t\n/>")
	name := r.Source[from:at]
	isComponent := r.isComponent && parse.StartsUpper(name) && memberPath.MatchString(name)
	var parameters []piece
	for at = r.SkipSpace(at); at < len(r.Source) && !r.Has(at, ">", "/>"); at = r.SkipSpace(at) {
		start := at
		at = r.UntilAny(at+1, " \t\n=/>")
		attribute := r.Source[start:at]
		if parameter := strings.TrimPrefix(attribute, "@bind-"); isComponent && parse.StartsUpper(parameter) && parse.IsIdentifier(parameter) {
			parameters = append(parameters, piece{"", at - len(parameter), at, " = default,\n"})
		}
		if r.Has(at, "=") {
			at = r.attributeValue(at+1, attribute, isComponent)
		} else if r.Has(start, "@") && (!r.isComponent || r.Has(start, "@*", "@(")) {
			at = r.transition(start)
		}
	}
	if isComponent {
		r.add("_ = new ", from, from+len(name), " {\n")
		*r.into = append(*r.into, parameters...)
		r.add("};\n", at, at, "")
	}
	if r.Has(at, "/>") || text.IsListed(name, " area base br col embed hr img input link meta source track wbr ") {
		return r.Past(at, ">"), 0
	}
	return r.Past(at, ">"), 1
}

var (
	memberPath = regexp.MustCompile(`^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$`)
	// Only a parameter's type says whether its value is code, so this goes by its name.
	codeAttribute = regexp.MustCompile(`^(?:@[\w-]+(?::(?:get|set|after))?|On[A-Z]\w*|\w+Changed|Model|Items)$`)
)

func (r *razor) attributeValue(at int, name string, ofComponent bool) (end int) {
	stops := " \t\n>"
	if r.Has(at, `"`, "'") {
		stops, at = r.Source[at:at+1], at+1
	}
	switch value := r.Source[at:r.UntilAny(at, stops)]; {
	case value == "" || value[0] == '@':
	case name == "asp-for" && memberPath.MatchString(value):
		r.add("_ = Model.", at, at+len(value), ";\n")
	case r.isComponent && codeAttribute.MatchString(name) && (ofComponent || name[0] == '@'),
		ofComponent && memberPath.MatchString(value) && (value[0] == '_' || parse.StartsUpper(value) && strings.Contains(value, ".")):
		from := at
		for at < len(r.Source) && !strings.Contains(stops, r.Source[at:at+1]) {
			at = r.skipGroup(at)
		}
		r.expression(from, at)
	}
	for at = r.UntilAny(at, stops+"@"); r.Has(at, "@"); {
		at = r.UntilAny(r.transition(at), stops+"@")
	}
	if len(stops) == 1 {
		return min(at+1, len(r.Source))
	}
	return at
}

// maxNesting bounds how often code and markup may hold each other.
const maxNesting = 200

// transition reads what an @ starts.
func (r *razor) transition(sign int) (end int) {
	r.nesting++
	defer func() { r.nesting-- }()
	at := sign + 1
	word := r.word(at)
	next := r.SkipSpace(at + len(word))
	switch {
	case r.Has(at, "*"):
		return r.Past(at+1, "*@")
	case r.Has(at, "@"):
		return at + 1
	case r.Has(at, "("):
		end = r.skipGroup(at)
		r.expression(at, end)
		return end
	case r.nesting > maxNesting, sign > 0 && text.IsWordByte(r.Source[sign-1]): // an address
		return at
	case r.Has(at, "{"):
		return r.block(at, "", "\n") // its variables outlive it
	case (word == "code" || word == "functions") && r.Has(next, "{"):
		outer := r.into
		r.into = &r.members
		end, r.into = r.block(next, "", "\n"), outer
		return end
	case text.IsListed(word, " if for foreach while switch lock using ") && r.Has(next, "("), (word == "try" || word == "do") && r.Has(next, "{"):
		return r.statement(at)
	case word == "":
		return at
	case r.Has(at+len(word), " ", "\n") && r.directive(word, at+len(word)):
		return r.UntilAny(at, "\n{")
	}
	end = at + len(word)
	if word == "await" {
		end = next + len(r.word(next))
	}
	end = r.pastMembers(end)
	r.expression(at, end)
	return end
}

// pastMembers finds the end of the calls, indexes and members that follow a name.
func (r *razor) pastMembers(at int) int {
	for {
		next := at
		if r.Has(at, "?.", "?[", "!.", "![") {
			next++
		}
		switch {
		case r.Has(next, "(", "["):
			at = r.skipGroup(next)
		case r.Has(next, ".") && r.word(next+1) != "":
			at = next + 1 + len(r.word(next+1))
		default:
			return at
		}
	}
}

// directive reads the rest of a line such as "@inject Cart Cart", and reports whether the word starts one.
func (r *razor) directive(word string, from int) bool {
	to := from + len(strings.TrimRight(r.Source[from:r.Until(from, "\n")], "; \t"))
	switch word {
	case "using":
		r.usings = append(r.usings, piece{"using", from, to, ";\n"})
	case "namespace":
		r.usings = append(r.usings, piece{"namespace", from, to, ";\n"})
	case "inherits", "implements":
		r.bases = append(r.bases, piece{"", from, to, ",\n"})
	case "inject":
		r.fields = append(r.fields, piece{"", from, to, ";\n"})
	case "model":
		r.fields = append(r.fields, piece{"", from, to, " Model;\n"})
	case "layout":
		r.add("_ = typeof(", from, to, ");\n")
	default:
		return text.IsListed(word, " addTagHelper attribute helper page preservewhitespace removeTagHelper rendermode section tagHelperPrefix typeparam ")
	}
	return true
}

// statement reads one such as "if (a) { } else { }".
func (r *razor) statement(at int) int {
	for first := r.word(at); ; {
		from := at
		for at < len(r.Source) && !r.Has(at, "{", ";", "<", "@") {
			at = r.skipGroup(at)
		}
		if r.add("", from, at, ""); !r.Has(at, "{") {
			r.add(";\n", at, at, "")
			return at
		}
		end := r.block(at, "{", "\n}\n")
		at = r.SkipSpace(end)
		for r.Has(at, "@*") {
			at = r.SkipSpace(r.Past(at, "*@"))
		}
		if !text.IsListed(cmp.Or(r.word(at), "-"), continuations[first]) {
			return end
		}
	}
}

var continuations = map[string]string{"if": " else ", "try": " catch finally ", "do": " while "}

// block reads the code between the brace at an offset and its partner. Where a statement could start, so may markup.
func (r *razor) block(brace int, before, after string) (end int) {
	from, at, previous := brace+1, brace+1, byte('{')
	for depth := 0; at < len(r.Source) && (depth > 0 || r.Source[at] != '}'); {
		c, mayStart := r.Source[at], strings.IndexByte("{};:", previous) >= 0
		if r.Has(at, "@*", "@<") || mayStart && (c == '<' || c == '@' && !r.Has(at, `@"`, "@$")) {
			r.add(before, from, at, "\n")
			at = r.markupInCode(at)
			from, before = at, ""
			continue
		}
		depth += strings.Count("{", string(c)) - strings.Count("}", string(c))
		if c > ' ' && c != '#' && !r.Has(at, "//", "/*") {
			previous = c
		}
		at = r.skipToken(at)
	}
	r.add(before, from, at, after)
	return min(at+1, len(r.Source))
}

func (r *razor) markupInCode(at int) int {
	switch {
	case r.Has(at, "@:"):
		for at = r.UntilAny(at+1, "@\n"); r.Has(at, "@"); {
			at = r.UntilAny(r.transition(at), "@\n")
		}
		return at
	case r.Has(at, "@<"): // a template, which is a value
		r.add("() => {\n", at, at, "")
		at = r.element(at + 1)
		r.add("}\n", at, at, "")
		return at
	}
	return r.element(at)
}

// skipGroup steps over brackets with all that they hold, or else one token.
func (r *razor) skipGroup(at int) int {
	for depth := 0; at < len(r.Source); {
		depth += strings.Count("([", r.Source[at:at+1]) - strings.Count(")]", r.Source[at:at+1])
		if at = r.skipToken(at); depth <= 0 {
			break
		}
	}
	return at
}

// skipToken steps over a string or a comment, or else one byte.
func (r *razor) skipToken(at int) int {
	switch {
	case r.Has(at, "//", "#region", "#endregion", "#pragma"):
		return r.Until(at, "\n")
	case r.Has(at, "/*"):
		return r.Past(at+2, "*/")
	case r.Has(at, `"""`):
		return r.Past(at+3, `"""`)
	case r.Has(at, `@"`, `@$"`):
		return r.Past(r.Past(at, `"`), `"`)
	case r.Has(at, `"`, "'"):
		return r.PastString(at)
	}
	return at + 1
}
