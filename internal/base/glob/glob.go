// Package glob takes the patterns that people write in config and rule files. It gives a list that says, in
// bounded time, whether a path matches.
package glob

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dossier/dossier/internal/base/convert"
)

// Limits on one list, since braces multiply.
const (
	maxExpansions = 1000
	maxLength     = 1000
)

// Bare says where a pattern without a slash, such as *.go, matches.
type Bare uint8

// Tools disagree on this.
const (
	AtTop Bare = iota
	AnyDepth
	Floating // at any depth, as is every pattern that does not start with a slash
)

// List is a list of patterns. The last that matches decides; one that starts
// with "!" decides against. A pattern without a wildcard at its end also matches
// all that is under a folder. The zero List matches nothing.
type List struct{ patterns []pattern }

type pattern struct {
	written string
	glob    string // without braces
	prefix  string // the part of glob before any wildcard
	negated bool
}

// Compile leaves out the patterns that it cannot use, and names the first in its error.
func Compile(patterns []string, bare Bare) (List, error) {
	var list List
	var first error
	room := maxExpansions + len(patterns)
	for _, written := range patterns {
		body, negated := strings.CutPrefix(strings.TrimSpace(written), "!")
		globs, err := expand(slashed(body), &room)
		if err != nil {
			first = cmp.Or(first, fmt.Errorf("the glob %.60q %w", written, err))
			continue
		}
		if negated && len(list.patterns) == 0 && len(patterns) == 1 {
			list.add(written, "**", false)
		}
		for _, glob := range globs {
			list.addForms(written, glob, bare, negated)
		}
	}
	return list, first
}

// slashed turns Windows separators into slashes, and keeps escapes such as \[.
func slashed(glob string) string {
	if strings.Contains(glob, "/") {
		return glob
	}
	return strings.ReplaceAll(glob, `\`, "/")
}

func (l *List) addForms(written, glob string, bare Bare, negated bool) {
	glob = strings.TrimRight(glob, "/")
	anchored := strings.HasPrefix(glob, "/") || strings.HasPrefix(glob, "./") || strings.HasPrefix(glob, "**")
	if bare == AnyDepth && !strings.Contains(glob, "/") || bare == Floating && !anchored {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	if rest, ok := strings.CutPrefix(glob, "**."); ok {
		glob = "**/*." + rest
	}
	forms := []string{glob}
	if strings.Contains(glob, "[") && !strings.Contains(glob, `\[`) {
		// Web frameworks name folders like [id].
		forms = append(forms, strings.ReplaceAll(glob, "[", `\[`))
	}
	for _, form := range forms {
		l.add(written, form, negated)
		if last := form[strings.LastIndexByte(form, '/')+1:]; !strings.HasSuffix(last, "*") && !strings.HasPrefix(last, "*.") {
			l.add(written, form+"/**", negated)
		}
	}
}

func (l *List) add(written, glob string, negated bool) {
	prefix := glob
	if i := strings.IndexAny(glob, `*?[\`); i >= 0 {
		prefix = glob[:i]
	}
	l.patterns = append(l.patterns, pattern{written, glob, prefix, negated})
}

// Match returns the pattern, as it was written, that takes path in.
func (l List) Match(path string) (string, bool) {
	for i := len(l.patterns) - 1; i >= 0; i-- {
		if p := &l.patterns[i]; strings.HasPrefix(path, p.prefix) && doublestar.MatchUnvalidated(p.glob, path) {
			return p.written, !p.negated
		}
	}
	return "", false
}

// Matches reports whether the list takes path in.
func (l List) Matches(path string) bool {
	_, ok := l.Match(path)
	return ok
}

// expand multiplies out braces, spending room on each result.
func expand(glob string, room *int) ([]string, error) {
	if len(glob) > maxLength {
		return nil, errors.New("is too long; split it")
	}
	var done []string
	for queue := []string{glob}; len(queue) > 0; queue = queue[1:] {
		if len(done)+len(queue) > *room {
			return nil, fmt.Errorf("expands to over %d patterns; use fewer braces", maxExpansions)
		}
		next := queue[0]
		open := strings.IndexByte(next, '{')
		if open < 0 {
			done = append(done, next)
			continue
		}
		length := outsideBraces(next[open+1:], "}")
		if length < 0 {
			return nil, errors.New("has no closing brace; add one")
		}
		for _, choice := range cut(next[open+1:open+1+length], ",") {
			queue = append(queue, next[:open]+strings.TrimSpace(choice)+next[open+length+2:])
		}
	}
	*room -= len(done)
	return done, nil
}

// Split reads patterns that are separated by commas or line ends, each perhaps in quotes.
func Split(s string) []string {
	patterns := convert.All(cut(s, ",\n"), func(part string) string { return strings.Trim(part, " \t\"'`“”‘’") })
	return convert.Filter(patterns, func(pattern string) bool { return pattern != "" })
}

func cut(s, separators string) []string {
	var parts []string
	for {
		i := outsideBraces(s, separators)
		if i < 0 {
			return append(parts, s)
		}
		parts, s = append(parts, s[:i]), s[i+1:]
	}
}

// outsideBraces finds the first of chars that no brace encloses.
func outsideBraces(s, chars string) int {
	depth := 0
	for i := range len(s) {
		switch {
		case depth == 0 && strings.IndexByte(chars, s[i]) >= 0:
			return i
		case s[i] == '{':
			depth++
		case s[i] == '}' && depth > 0:
			depth--
		}
	}
	return -1
}
