package admitted

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/discover/relevance"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// window is how far back fixes and reverts count.
	window = 5 * year
	// mostFixes bounds the versions of files that are read and parsed, the newest first.
	mostFixes = 600
	// A fix of more files or functions than these says little about any one.
	widestFix, mostFunctions = 3, 3
)

var (
	saysFix   = anyOf(`fix|fixe[sd]|bugfix|hotfix|bug|regression|crash|segfault|npe|(?:avoid|don't|not|stop) (?:\w+ ){0,2}(?:panic|deadlock)\w*|prevent|correctly`)
	closesBug = text.Pattern(`(?i)\bfix(?:e[sd])?:? (?:#|https?://)`)
	// noBug knows the subjects of what mends no behaviour.
	noBug = text.Pattern(`(?i)^\W*(?:add|feat|chore|refactor|perf|support|implement|introduce|allow|improve|update|bump|remove|use|ci|build|tests?)\b|\((?:types?|ci|build|deps|tests?)\)|` +
		`\b(?:typos?|spell\w*|\w*docs?|documentation|comments?|\w*lint\w*|clippy|mypy|pyright|phpstan|psalm|rubocop|error ?prone|coverity|findings?|vet|go fix|\w*fmt|style|cs|formatting|indent\w*|warnings?|tests?|ci|builds?|compil\w+|` +
		`types|type to|typing\w*|type (?:hint|annotation|error|definition|check)s?|signatures?|generics?|imports?|deprecat\w+|nits?|review|changelog|wording|grammar|naming|messages?|msg|analy[sz]er|` +
		`cleanup|unused|static analysis|performance|allocations?|revert\w*|simplif\w+|refactor\w*|ambigu\w+|fixup|compat\w*|version|slow\w*|circular|debug|misc|minor fixes|tweak)\b`)
)

func subjectOf(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return strings.TrimSpace(subject)
}

func isFix(message string) bool {
	subject := subjectOf(message)
	return (saysFix().MatchString(subject) || closesBug().MatchString(message)) && !noBug().MatchString(subject)
}

// A fix is what a commit that mends a bug did to one file.
type fix struct {
	history.Edit
	file    string // today's path
	subject string
	message string
	tested  bool
}

// A mend is the part of a fix that lies in one function.
type mend struct {
	*fix
	added, removed []string
	conditions     []string // the added lines that decide something
}

type function struct{ file, name string }

func (p Project) isProduct(path string) bool {
	file := p.View.File(path)
	return file != nil && relevance.IsProduct(file) && !classify.Tooling(path)
}

// recentFixes lists them, the newest first.
func (p Project) recentFixes() []*fix {
	messages, undone := map[string]string{}, map[string]bool{}
	for _, m := range p.Messages {
		if isFix(m.Text) {
			messages[m.Commit] = m.Text
		}
		undone[revertedBy(m.Text)] = true
	}
	var fixes []*fix
	for _, file := range p.View.Files() {
		if file.Language == nil || !p.isProduct(file.Path) {
			continue
		}
		for _, e := range p.History.Edits(file.Path) {
			if message := messages[e.Commit]; message != "" && !undone[e.Commit] && !e.Routine && p.age(e.Date) < window && convert.Count(e.Files, p.isProduct) <= widestFix {
				fixes = append(fixes, &fix{e, file.Path, subjectOf(message), message, slices.ContainsFunc(e.Files, mayTest)})
			}
		}
	}
	slices.SortStableFunc(fixes, func(a, b *fix) int { return b.Date.Compare(a.Date) })
	return convert.UniqueBy(fixes[:min(len(fixes), mostFixes)], func(f *fix) [2]string { return [2]string{f.file, f.subject} }) // a fix may be picked twice
}

// changedLines gives the lines that differ between two texts. A removed line has the place of the line before it.
func changedLines(ctx context.Context, before, after string) (changed []change.Line) {
	diff, err := change.Between(ctx, snapshot.FromMap(map[string]string{"file": before}), snapshot.FromMap(map[string]string{"file": after}))
	if err != nil || len(diff.Files) == 0 {
		return nil
	}
	for _, hunk := range diff.Files[0].Hunks {
		at := hunk.NewStart
		for _, line := range hunk.Lines {
			at = cmp.Or(line.New, at)
			if line.New, line.Text = at, text.Squeeze(line.Text); line.Op != change.Keep {
				changed = append(changed, line)
			}
		}
	}
	return changed
}

// mendsOf finds the functions that the fixes changed, in the files as each fix left them.
func (p Project) mendsOf(ctx context.Context, fixes []*fix) (map[function][]mend, error) {
	name := func(f *fix) string { return f.Commit + "/" + f.file }
	versions := map[string]string{}
	for _, f := range fixes {
		versions[name(f)] = p.History.Text(ctx, f.Version)
	}
	then, err := p.View.At(ctx, snapshot.FromMap(versions))
	if err != nil {
		return nil, err
	}
	then.Load(then.Files())
	mends := map[function][]mend{}
	for _, f := range fixes {
		parsed, before := then.Facts(name(f)), p.History.Text(ctx, f.Before)
		if parsed == nil || before == "" {
			continue
		}
		syntax := p.View.Syntax(f.file)
		old, now := newSource(f.file, before, syntax), newSource(f.file, versions[name(f)], syntax)
		parts := map[string]mend{}
		for _, line := range changedLines(ctx, before, versions[name(f)]) {
			d := functionAt(parsed, line.New)
			if f.tested = f.tested || parsed.InTest(line.New); d == nil || parsed.InTest(line.New) || !strings.Contains(before, d.Name) {
				continue
			}
			switch part := parts[d.Qualified()]; {
			case line.Old == 0 && line.New == d.Line: // a signature has no behaviour
			case line.Old > 0 && old.hasCode(line.Old-1):
				parts[d.Qualified()] = mend{f, part.added, append(part.removed, line.Text), part.conditions}
			case line.Old == 0 && now.hasCode(line.New-1):
				if now.decides(line.New - 1) {
					part.conditions = append(part.conditions, line.Text)
				}
				parts[d.Qualified()] = mend{f, append(part.added, line.Text), part.removed, part.conditions}
			}
		}
		for name, part := range parts {
			if key := (function{f.file, name}); len(parts) <= mostFunctions && !slices.Equal(part.added, part.removed) {
				mends[key] = append(mends[key], part)
			}
		}
	}
	return mends, nil
}

// functionAt is the outermost function around a line, or nil.
func functionAt(parsed *facts.File, line int) (found *facts.Definition) {
	for at := parsed.DefinitionAt(line); at >= 0; at = parsed.Definitions[at].Parent {
		if d := &parsed.Definitions[at]; d.Kind.Callable() {
			found = d
		}
	}
	return found
}
