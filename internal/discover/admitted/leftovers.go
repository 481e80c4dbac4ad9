package admitted

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

// A leftover is a name at a line that nothing else in the code has. Only the history can tell whether a commit left it behind.
type leftover struct {
	path, name string
	line       int
	said       string            // the line
	unused     *facts.Definition // nil for a name in a comment
	outOfReach bool              // it is unused, whatever the history says
	fromRoot   bool              // it is a path that counts from the root
}

// remembers knows a comment that speaks of the past, or of other code, on purpose.
var remembers = anyOf(`previous\w*|former\w*|used to|no longer|instead|rather|old|legacy|was|were|deprecated|renamed|removed|replace\w*|original\w*|since|versionchanged|` +
	`e\.g|example|like|such as|equivalent|similar|copied|adapted|based on|not|don't|avoid|https?|reimplement\w*|ported|inspired|derived|borrowed|taken|can't|cannot|doesn't|unlike`)

// recalls is the same for a document, most of whose sentences compare or give examples.
var recalls = anyOf(`previous\w*|former\w*|used to be|no longer|old|legacy|was|were|deprecat\w+|renamed|removed|replaced|since|versionchanged|prior to|e\.g|for example|such as|your`)

// leftovers lists a file's private definitions that nothing names, and the names in its comments that no code has.
func (p Project) leftovers(s *source, parsed *facts.File) (found []leftover) {
	inCode, anywhere := s.names(), map[string]int{}
	spelled := map[string]bool{} // a name in another letter case misleads nobody
	for name := range inCode {
		spelled[folded(name)] = true
	}
	for i, line := range s.lines {
		said := s.comment(i)
		for name := range text.Identifiers(line) {
			anywhere[name]++
			if said != "" && mention.Compound(name) && !spelled[folded(name)] &&
				!strings.Contains(said, name+path.Ext(s.path)) && s.speaksOfToday(i) && p.isOnlyTalkedOf(name) {
				found = append(found, leftover{path: s.path, name: name, line: i + 1, said: line})
			}
		}
	}
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if (!d.Exported || isInternal(s.path, d) || classify.Test(s.path) && d.Parent < 0 && path.Ext(s.path) != ".go") && (anywhere[d.Name] == 1 || inCode[d.Name] == 1 && anywhere[d.Name] == 2 && d.Doc.Start > 0 && strings.HasPrefix(s.comment(d.Doc.Start-1), d.Name+" ")) &&
			d.Kind != facts.Constructor && d.Kind != facts.Module && (!p.inTest(s.path, d.Line) || !mayTest(d.Name) && d.Kind != facts.TestCase) &&
			!d.Is(facts.Declaration|facts.Wrapped|facts.Overriding|facts.Provider|facts.Assigned) && len(p.View.Shaped(d.Name)) <= 1 && len(p.View.Mentioning(d.Name)) == 1 &&
			!mayBeComposed(d.Name, inCode) && !p.isOffered(s, d) {
			found = append(found, leftover{path: s.path, name: d.Name, line: d.Line, said: s.lines[d.Line-1], unused: d, outOfReach: s.isOutOfReach(d)})
		}
	}
	return convert.UniqueBy(found, func(l leftover) string { return l.name })
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// keepsNames knows a note on an older version, and the numbered steps of a standard that is quoted.
var keepsNames = text.Pattern(`versionchanged|(?i:deprecated|renamed)|(?:^| )\d+\.(?:\d+\.?)* [A-Z]`)

// speaksOfToday reports whether a comment's line is about the code as it is. A long string in a test is data.
func (s *source) speaksOfToday(line int) bool {
	said := s.comment(line)
	if convert.Count([]int{-3, -2, -1, 1, 2, 3}, func(step int) bool { return text.HasAnySuffix(s.comment(line+step), ";", "{", "}") }) > 1 { // code that is commented out
		return false
	}
	near := s.comment(line-1) + " " + said + " " + s.comment(line+1)
	return !looksLikeCode().MatchString(said) && !remembers().MatchString(near) && !keepsNames().MatchString(s.paragraph(line)) &&
		(!classify.Test(s.path) || said != strings.TrimSpace(s.lines[line]))
}

// mayBeComposed reports whether the code has a start or an end of a name, as in send("#{format}_row").
func mayBeComposed(name string, inCode map[string]int) bool {
	for i := 1; i < len(name)-1; i++ {
		if name[i] == '_' && inCode[name[:i+1]]+inCode[name[i:]] > 0 {
			return true
		}
	}
	return false
}

// isQualified knows a name that may be another package's, and live on there.
func isQualified(said, name string) bool { return text.HasAny(said, "."+name, "::"+name) }

var looksLikeCode = text.Pattern(`[;{}(,]$|\w\(.*\)$| :?= `)

// isOnlyTalkedOf reports whether a name stands in a few comments and documents, and in no code.
func (p Project) isOnlyTalkedOf(name string) bool {
	const mostFiles = 4
	files := p.View.Mentioning(name)
	return len(files) <= mostFiles && !slices.ContainsFunc(files, func(file *index.File) bool {
		content, _ := p.View.Snapshot().Text(file.Path)
		return !classify.Prose(file.Path) && !classify.Changelog(file.Path) && newSource(file.Path, content, file.Syntax()).names()[name] > 0
	})
}

// lastWith finds the edit after which a file's code no longer had a name that often. The oldest edit must have left it there.
func (p Project) lastWith(ctx context.Context, newestFirst []history.Edit, l leftover, times int) (history.Edit, bool) {
	has := func(i int) bool {
		return newSource(l.path, p.History.Text(ctx, newestFirst[i].Version), p.View.Syntax(l.path)).names()[l.name] >= times
	}
	if len(newestFirst) < 2 || !has(len(newestFirst)-1) || has(0) {
		return history.Edit{}, false
	}
	return newestFirst[sort.Search(len(newestFirst), has)-1], true
}

// wasIdentifier tells a name of the code's own from a word in a string, which may be another program's and live on there.
func (p Project) wasIdentifier(ctx context.Context, version history.Version, l leftover) bool {
	s := newSource(l.path, p.History.Text(ctx, version), p.View.Syntax(l.path))
	return slices.ContainsFunc(s.tokens, func(t chunk.Token) bool { return strings.TrimLeft(s.content[t.From:t.To], "$@#") == l.name })
}

// leftBehind gives those that were in use when their line was written.
func (p Project) leftBehind(ctx context.Context, all []leftover) (found []flaw, err error) {
	const mostTraced = 1500
	var untraced []leftover
	told := map[string]bool{} // one search mends every comment with a name
	for i, l := range all {
		edit, left := history.Edit{}, false
		if i < mostTraced && !classify.Prose(l.path) && (l.unused != nil || !isQualified(l.said, l.name)) {
			edit, left = p.lastWith(ctx, p.History.EditsWith(ctx, l.path, l.said), l, 1+convert.Bit(l.unused != nil))
		}
		switch {
		case l.unused == nil && told[l.name]:
		case l.unused == nil && left && !p.wasIdentifier(ctx, edit.Before, l):
		case l.unused == nil && left:
			told[l.name] = true
			found = append(found, p.gone(l, "the code", edit))
		case l.unused == nil:
			untraced = append(untraced, l)
		case left:
			found = append(found, unusedFlaw(l, fmt.Sprintf(", since %s on %s took out its last use", git.Short(edit.Commit), edit.Date.Format(time.DateOnly))))
		case l.outOfReach:
			found = append(found, unusedFlaw(l, ", and it is not for other projects"))
		}
	}
	elsewhere, err := p.goneElsewhere(ctx, slices.DeleteFunc(untraced, func(l leftover) bool { return told[l.name] }))
	return append(found, elsewhere...), err
}

// names counts the identifiers outside comments. Those in strings count.
func (s *source) names() map[string]int {
	counts := map[string]int{}
	for _, token := range s.tokens {
		for name := range text.Identifiers(s.content[token.From:token.To]) {
			counts[name]++
		}
	}
	return counts
}
