package harvest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/git"
)

const (
	// maxSampled bounds the summaries' own commits that are searched for names.
	maxSampled = 12
	// maxRead bounds the files that are read for a commit, or for a setting.
	maxRead = 60
)

// truth is the code as it is and as it was, against which claims are held.
type truth struct {
	view    *index.View // without documents
	code    *knowledge.Code
	past    *knowledge.Past
	history *history.History
	repo    *git.Repo    // nil outside git
	log     []git.Commit // newest first
	removed map[string]bool
}

// check takes out of the drafts what the code no longer bears out.
func (t *truth) check(ctx context.Context, drafts []*draft) {
	t.findRemoved(ctx, drafts)
	var quoted *quotedCode
	for _, d := range drafts {
		if quoted == nil || quoted.source != d.source {
			quoted = t.codeQuotedBy(ctx, d.source)
		}
		if gone := t.goneSubject(d); gone != "" {
			d.section.Skip = gone
			continue
		}
		d.withdraw(func(c distill.Claim) string {
			if gone := t.goneFile(c, d.Source); gone != "" {
				return gone
			}
			find := mention.Find
			if c.Code {
				find = mention.FindInCode
			}
			for _, m := range find(c.Text) {
				if gone := t.whyGone(m, d.Source); gone != "" && !c.Recalls {
					return gone
				}
			}
			if d.section.Kind == knowledge.Error || d.section.Kind == knowledge.Concept { // elsewhere a value is the reader's to choose
				return cmp.Or(t.changedValue(c), quoted.rewritten(c))
			}
			return t.changedDefault(c)
		})
	}
}

// goneSubject objects to a section if all the code that it names is gone, unless its point is that removal.
func (t *truth) goneSubject(d *draft) (gone string) {
	for _, m := range d.section.Mentions {
		if gone == "" && m.Setting != mention.InCode {
			gone = t.whyGone(m.Mention, d.Source)
		}
	}
	if gone == "" || len(t.code.About(d.section.Mentions, d.Source)) > 0 || slices.ContainsFunc(d.section.Claims(), func(c distill.Claim) bool { return c.Recalls }) {
		return ""
	}
	return gone
}

// goneFile objects to a claim if every file that it is said to hold in is gone.
func (t *truth) goneFile(c distill.Claim, from string) (gone string) {
	for _, m := range convert.Filter(mention.Find(c.File), func(m mention.Mention) bool { return m.Path != "" }) {
		if gone = t.whyGone(m, from); gone == "" {
			break
		}
	}
	return gone
}

// whyGone objects only to what the project once had. Any other name may be a library's.
func (t *truth) whyGone(m mention.Mention, from string) string {
	if _, name := m.Parts(); t.removed[name] {
		return name + " is no longer in the code"
	}
	if m.Path == "" || classify.Prose(m.Path) || !strings.Contains(m.Path, ".") || len(t.code.Find(m.Path, from)) > 0 {
		return ""
	}
	if was, now := t.past.Fate(m.Path, from); was != "" && now == "" && !classify.Vendored(was) {
		return m.Path + " no longer exists"
	}
	return ""
}

// findRemoved looks in some earlier commits for the names that today's code lacks.
func (t *truth) findRemoved(ctx context.Context, drafts []*draft) {
	absent := map[string]bool{}
	var own []string
	for _, d := range drafts {
		for _, m := range d.section.Mentions {
			if _, name := m.Parts(); (mention.Compound(name) || m.Called) && len(t.view.Mentioning(name)) == 0 {
				absent[name], own = true, append(own, d.source.commit)
			}
		}
	}
	var commits []string
	for back := 0; back < len(t.log); back = max(back+1, 3*back) {
		commits = append(commits, t.log[back].ID)
	}
	own = convert.Unique(own)
	for i := 0; i < len(own); i += 1 + len(own)/maxSampled {
		commits = append(commits, own[i])
	}
	t.removed = map[string]bool{}
	for _, commit := range convert.Unique(commits) {
		if commit == "" || len(absent) == 0 {
			continue
		}
		paths, _ := t.repo.Holding(ctx, commit, slices.Sorted(maps.Keys(absent))) // a clone that lacks the files knows of no removal
		paths = slices.DeleteFunc(paths, func(name string) bool {
			// Today's copy of a file that is not indexed may still have the name.
			_, exists := t.view.Snapshot().Lookup(name)
			return classify.Prose(name) || classify.Vendored(name) || exists && t.view.File(name) == nil
		})
		for _, name := range paths[:min(len(paths), maxRead)] {
			content, _ := t.repo.ReadFile(ctx, commit, name, index.MaxFileSize)
			for word := range text.Identifiers(string(content)) {
				if absent[word] {
					t.removed[word] = true
					delete(absent, word)
				}
			}
		}
	}
}

var (
	// assignment is NAME = 3 or NAME: 3, at the start of a line or of a code span.
	assignment = text.Pattern("(?m)(?:^|`)[ \t]*(?:(?:export|const|let|var|final|static) )*[\"']?([A-Za-z_]\\w+)[\"']?\\s*(?::|:?=)\\s*(\\d+(?:\\.\\d+)?)\\s*(?:[,;`#]|//|$)")
	// changedName is "`NAME` from 3 to 5".
	changedName = text.Pattern("`(\\w+)`:? (from \\d+(?:\\.\\d+)? (?:to|→|->) \\d+(?:\\.\\d+)?)")
	// fallback is what code takes for a setting that is not given, as in NAME ?? 3 and getenv("NAME", 3).
	fallback = text.Pattern(`([A-Z][A-Z0-9_]+)["'\])]*\s*(?:\?\?|\|\||,| or)\s*["']?(\d+(?:\.\d+)?)\b`)
	// asItIs is how a list of settings says that its values are those in force.
	asItIs = text.Pattern(`(?i)\b(?:defaults?|current)\b`)
	number = text.Pattern(`\d+(?:\.\d+)?`)
)

// valuesIn gives the numbers that a claim gives to names.
func valuesIn(c distill.Claim) map[string]string {
	values := map[string]string{}
	for _, found := range assignment().FindAllStringSubmatch(c.Text, -1) {
		values[found[1]] = found[2] // of a before and after, the latter
	}
	if changes := changesIn(c.Text); len(changes) == 1 && !c.Code {
		if names := convert.Filter(mention.Find(c.Text), func(m mention.Mention) bool { return m.Path == "" && m.Setting == mention.Quoted }); len(names) == 1 {
			values[names[0].Name] = changes[0].to
		}
	}
	for _, found := range changedName().FindAllStringSubmatch(c.Text, -1) {
		values[found[1]] = changesIn(found[2])[0].to
	}
	maps.DeleteFunc(values, func(name, _ string) bool { return !mention.Compound(name) })
	return values
}

// changedValue objects to a claim that sets a name to a number which the code nowhere gives it any more.
func (t *truth) changedValue(c distill.Claim) string {
	values := valuesIn(c)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if t.contradicts(name, values[name]) {
			return name + " is no longer " + values[name]
		}
	}
	return ""
}

// changedDefault is changedValue for a list of settings, which claims nothing unless it says so.
func (t *truth) changedDefault(c distill.Claim) string {
	if !asItIs().MatchString(c.Text) {
		return ""
	}
	return t.changedValue(c)
}

func (t *truth) contradicts(name, value string) (assigned bool) {
	files := t.view.Mentioning(name)
	if len(files) > maxRead {
		return false
	}
	for _, file := range files {
		content, _ := t.view.Snapshot().Text(file.Path) // it was just indexed
		for _, line := range text.Lines(content) {
			if !strings.Contains(line, name) {
				continue
			}
			line = uncommented(line)
			found := assignment().FindStringSubmatch(line)
			if found == nil {
				found = fallback().FindStringSubmatch(line)
			}
			if found != nil && found[1] == name && found[2] != value {
				assigned = true
			} else if slices.Contains(number().FindAllString(line, -1), value) {
				return false
			}
		}
	}
	return assigned
}

// withNewPaths gives the renamed files of an entry's prose their present names, unless it speaks of the move.
func (t *truth) withNewPaths(d *draft) {
	for _, c := range d.section.Claims() {
		for _, m := range mention.Find(c.Text) {
			if c.Recalls || c.Code || m.Setting != mention.Quoted || !m.NamesFile() || len(t.code.Find(m.Path, d.Source)) > 0 {
				continue
			}
			note := m.Path + " is not in the repository"
			if _, now := t.past.Fate(m.Path, d.Source); now != "" {
				note = m.Path + " is now " + now
				d.Text, d.About = strings.ReplaceAll(d.Text, "`"+m.Path, "`"+now), convert.Unique(append(d.About, now))
			}
			d.Notes = convert.Unique(append(d.Notes, note))
		}
	}
}
