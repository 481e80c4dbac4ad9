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
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

// A leftover is a name at a line that nothing else in the code has. Only the history can tell whether a commit left it behind.
type leftover struct {
	path, name string
	line       int
	said       string            // the line
	unused     *facts.Definition // nil for a name in a comment
}

// remembers knows a comment that speaks of the past, or of other code, on purpose.
var remembers = anyOf(`previous\w*|former\w*|used to|no longer|instead|rather|old|legacy|was|were|deprecated|renamed|removed|replace\w*|original\w*|since|versionchanged|` +
	`e\.g|example|like|such as|equivalent|similar|copied|adapted|based on|not|don't|avoid|https?`)

// leftovers lists a file's private definitions that nothing names, and the names in its comments that no code has.
func (p Project) leftovers(s *source, parsed *facts.File) (found []leftover) {
	inCode, anywhere := s.names(), map[string]int{}
	spelled := map[string]bool{} // a name in another letter case misleads nobody
	for name := range inCode {
		spelled[strings.ToLower(name)] = true
	}
	for i, line := range s.lines {
		for name := range text.Identifiers(line) {
			anywhere[name]++
			if said := s.comment(i); mention.Compound(name) && said != "" && !spelled[strings.ToLower(name)] && !isQualified(said, name) &&
				(parsed.DefinitionAt(i+1) >= 0 || isDoc(parsed, i+1)) && !looksLikeCode().MatchString(said) &&
				!remembers().MatchString(s.paragraph(i)) && p.isOnlyTalkedOf(name) {
				found = append(found, leftover{path: s.path, name: name, line: i + 1, said: line})
			}
		}
	}
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if !d.Exported && anywhere[d.Name] == 1 && d.Kind != facts.Constructor && d.Kind != facts.Module && !parsed.InTest(d.Line) &&
			!d.Is(facts.Declaration|facts.Wrapped|facts.Overriding|facts.Provider|facts.Assigned) && len(p.View.Shaped(d.Name)) <= 1 && len(p.View.Mentioning(d.Name)) == 1 &&
			!mayBeComposed(d.Name, inCode) {
			found = append(found, leftover{s.path, d.Name, d.Line, s.lines[d.Line-1], d})
		}
	}
	return convert.UniqueBy(found, func(l leftover) string { return l.name })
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

// isQualified knows a name of another package, which lives on there.
func isQualified(said, name string) bool { return text.HasAny(said, "."+name, "::"+name) }

func isDoc(parsed *facts.File, line int) bool {
	return slices.ContainsFunc(parsed.Definitions, func(d facts.Definition) bool { return d.Doc.Contains(line) })
}

var looksLikeCode = pattern(`[;{}(,]$|\w\(.*\)$| :?= `)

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

// leftoverFindings gives those that were in use when their line was written.
func (p Project) leftoverFindings(ctx context.Context, all []leftover) (found []*findings.Finding) {
	const mostTraced = 1000
	for _, l := range all[:min(len(all), mostTraced)] {
		edit, left := p.lastWith(ctx, p.History.EditsWith(ctx, l.path, l.said), l, 1+convert.Bit(l.unused != nil))
		if !left {
			continue
		}
		when := fmt.Sprintf("%s on %s", git.Short(edit.Commit), edit.Date.Format(time.DateOnly))
		f := &findings.Finding{
			ID: findings.ID(StaleComment, path.Base(l.path), l.name), Category: StaleComment,
			Summary:  fmt.Sprintf("A comment in %s describes %s, which is gone", p.around(l.path, l.line), l.name),
			Detail:   "The comment was written for code that has changed since, and misleads whoever reads it.",
			Evidence: []findings.Evidence{{Kind: findings.File, Path: l.path, Line: l.line, Text: fmt.Sprintf("says %q, but %s took the name out of the code", withoutMarks(l.said), when)}},
			Parts:    findings.Parts{Relevance: 0.71, Impact: 0.2},
		}
		if l.unused != nil {
			f.ID, f.Category, f.Parts = findings.ID(UnusedCode, path.Base(l.path), l.name), UnusedCode, findings.Parts{Relevance: 0.78, Impact: 0.35}
			f.Summary = fmt.Sprintf("The private %s %s in %s is no longer used", l.unused.Kind, l.unused.Qualified(), l.path)
			f.Detail = "Either it is dead, or the commit dropped its last use by mistake."
			f.Evidence[0].Text = fmt.Sprintf("is the only place that names it, since %s took out its last use", when)
		}
		found = append(found, f)
	}
	return found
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
