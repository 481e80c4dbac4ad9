// Package links follows the names that no compiler checks: routes, templates, keys, events and their like.
// A file's text goes in and the ends of its links come out; an end goes in, and the other ends in the project come out.
package links

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

// End is a name at one end of a link.
type End struct {
	Kind *Kind
	Role Role
	Name string
	Path string
	Line int

	prefix string // the start of a route's name, if another line gives it
}

// Role is what an end does with its name.
type Role uint8

// The roles.
const (
	Uses Role = iota
	Defines
	Drops // as a migration does
)

// Certainty says how well a project's files tell which names of a kind exist.
type Certainty uint8

// The certainties, from the least.
const (
	// Loose names also come from elsewhere, or go unused in peace. Only a rename on one side breaks them.
	Loose Certainty = iota
	// Known names break when their definition goes.
	Known
	// Closed names are all defined in the project, so a new one can name nothing.
	Closed
)

// Kind is one sort of link.
type Kind struct {
	Noun      string
	Certainty Certainty
	// Rivals is how many other definitions of a name may remain, and a rename of one still strand its uses.
	Rivals int

	patterns []pattern
	// read gives the ends that take more than one line to see, in the files that home accepts.
	home func(path string) bool
	read func(path string, lines []string) []End
	// matches is whether a use means a definition; by default their names are equal.
	matches func(def, use End) bool
	// needle is a word that each end spells out, unless it is at home; by default the name's last.
	needle func(name string) string
	// mentions finds uses that only the definition lets one recognise.
	mentions func(def End, path string, lines []string, i int) bool
}

// A pattern finds ends on a line. Its expression's last group that matches holds names, which split takes apart if there are several.
type pattern struct {
	role  Role
	files func(path string) bool
	hints []string // a line without any of them cannot match
	expr  compiledExpr
	split func(group string) []string
}

// newPattern takes hints apart at spaces. In the expression, ‹Q› is any quote and ‹N› a character that is none.
func newPattern(role Role, files func(string) bool, hints, expr string) pattern {
	return pattern{role: role, files: files, hints: strings.Fields(hints), expr: text.Pattern(strings.NewReplacer("‹Q›", "[\"'`]", "‹N›", "[^\"'`]").Replace(expr))}
}

func (p pattern) splitBy(split func(string) []string) pattern {
	p.split = split
	return p
}

type compiledExpr = func() *regexp.Regexp

// longestLine is where a line stops being something that a person wrote.
const longestLine = 600

// spelled lists the ends in a role that the wanted lines of a file spell out.
func (k *Kind) spelled(role Role, path string, lines []string, wanted facts.Spans) (ends []End) {
	patterns := convert.Filter(k.patterns, func(p pattern) bool { return (p.role == role || role == Uses) && p.files(path) })
	names := func(role Role, line string) (names []string) {
		for _, p := range patterns {
			if p.role == role && (len(p.hints) == 0 || text.HasAny(line, p.hints...)) {
				names = append(names, p.names(line)...)
			}
		}
		return convert.Unique(names)
	}
	if len(patterns) == 0 {
		return nil
	}
	for i := range readable(lines, wanted) {
		for _, name := range names(role, lines[i]) {
			// A line that defines a name does not also use it.
			if role != Uses || !slices.Contains(names(Defines, lines[i]), name) {
				ends = append(ends, End{Role: role, Name: name, Line: i + 1})
			}
		}
	}
	return k.placed(path, ends)
}

// readable yields the index of each wanted line that is neither a comment nor too long.
func readable(lines []string, wanted facts.Spans) iter.Seq[int] {
	return func(yield func(int) bool) {
		next := 0
		for _, span := range wanted {
			for next = max(next, span.Start-1); next < min(span.End, len(lines)); next++ {
				if len(lines[next]) <= longestLine && !isComment(lines[next]) && !yield(next) {
					return
				}
			}
		}
	}
}

func (k *Kind) placed(path string, ends []End) []End {
	for i := range ends {
		ends[i].Kind, ends[i].Path = k, path
	}
	return ends
}

func (p pattern) names(line string) (names []string) {
	for _, groups := range p.expr().FindAllStringSubmatch(line, -1) {
		groups = slices.DeleteFunc(groups[1:], func(group string) bool { return group == "" })
		switch {
		case len(groups) == 0:
		case p.split != nil:
			names = append(names, p.split(groups[len(groups)-1])...)
		default:
			names = append(names, groups[len(groups)-1])
		}
	}
	return names
}

func isComment(line string) bool {
	return text.HasAnyPrefix(strings.TrimSpace(line), "//", "/*", "* ", "# ", "-- ", "<!--", "<%#", "{#", "{{/*")
}

// Matches reports whether a use means a definition.
func (k *Kind) Matches(def, use End) bool {
	if k.matches == nil {
		return def.Name == use.Name
	}
	return k.matches(def, use)
}

// Needle is the word by which the other ends are looked up.
func (e End) Needle() string {
	if e.Kind.needle != nil {
		return e.Kind.needle(e.Name)
	}
	return lastWord(e.Name)
}

// lastWord keeps the hyphens of a name, which are indexed with it.
func lastWord(name string) string {
	pieces := strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && r != '-' && !text.IsWordByte(byte(r)) })
	for _, piece := range slices.Backward(pieces) {
		if piece = strings.Trim(piece, "-"); piece != "" && piece[0] > '9' {
			return piece
		}
	}
	return ""
}
