package admitted

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func (p Project) stale(l leftover, claim, proof string) flaw {
	where := l.path
	if p.View.Syntax(l.path).IsProgram() {
		where = "A comment in " + p.around(l.path, l.line)
	}
	return flaw{
		category: StaleComment, subject: path.Base(l.path) + " " + l.name, summary: where + " " + claim,
		path: l.path, line: l.line, proof: fmt.Sprintf("says %q, but %s", withoutMarks(l.said), proof), doubt: 0.04 * float64(convert.Bit(p.inTest(l.path, l.line))),
	}
}

// gone doubts a name that may live on outside the project: a constant, a qualified one, or one that the text has outlived by many years.
func (p Project) gone(l leftover, from string, edit history.Edit) flaw {
	w := p.stale(l, "describes "+l.name+", which is gone",
		fmt.Sprintf("%s on %s took the name out of %s", git.Short(edit.Commit), edit.Date.Format(time.DateOnly), from))
	opens := strings.HasPrefix(withoutMarks(l.said), l.name+" ")
	if !opens && (strings.ToUpper(l.name[:2]) == l.name[:2] && l.name[0] != '_' || strings.Contains(l.said, "."+l.name) || p.age(edit.Date) > 10*year) {
		w.doubt += 0.12
	}
	return w
}

var member = text.Pattern(`\b([A-Z][a-z]\w+)(?:#|::|\.)([a-z]\w+)(\(?)`)

// goneMembers finds what a text calls a member of one of the project's types, although no code has that name.
func (p Project) goneMembers(file, said string, line int) (found []flaw) {
	if !text.HasAny(said, "#", "::", "(", "`") || !strings.ContainsAny(said, "#:.") {
		return nil
	}
	for _, m := range member().FindAllStringSubmatch(said, -1) {
		if !mention.Compound(m[2]) || !p.isOnlyTalkedOf(m[2]) {
			continue
		}
		homes := p.View.Defining(m[1])
		if len(homes) != 1 || !p.isProduct(homes[0].Path) || mayBeInherited(p.View.Facts(homes[0].Path), m[1]) {
			continue
		}
		name := strings.TrimSuffix(m[0], "(")
		w := p.stale(leftover{path: file, name: m[2], line: line, said: said}, "refers to "+name+", which does not exist", "neither "+homes[0].Path+" nor any other code has "+m[2])
		found = append(found, w)
	}
	return found
}

// mayBeInherited reports whether a type may have members that the project does not spell out.
func mayBeInherited(parsed *facts.File, name string) bool {
	return parsed == nil || slices.ContainsFunc(parsed.DefinitionsNamed(name), func(i int) bool {
		d := &parsed.Definitions[i]
		return !d.Kind.IsType() || d.Is(facts.Open|facts.Alias) || len(d.Bases) > 0
	})
}

// goneElsewhere gives the lines that name what another file defined when they were written. It reads a few old versions of each file.
func (p Project) goneElsewhere(ctx context.Context, comments []leftover) (found []flaw, err error) {
	const samples, mostRead = 4, 6000
	byName := map[string][]leftover{}
	for _, l := range comments {
		byName[l.name] = append(byName[l.name], l)
	}
	type version struct {
		key, path string
		since     []history.Edit
	}
	var versions []version
	texts, read := map[string]string{}, 0
	for _, file := range slices.Compact(slices.Sorted(maps.Values(p.History.Names()))) { // deleted ones too
		if len(byName) == 0 || read >= mostRead || !p.View.Syntax(file).IsProgram() || mayTest(file) || classify.Example(file) || classify.Vendored(file) {
			continue
		}
		edits := p.History.Edits(file)
		for i := len(edits) - 1; i > 0; i -= len(edits)/samples + 1 {
			read++
			content := p.History.Text(ctx, edits[i].Version)
			for name := range text.Identifiers(content) {
				if byName[name] != nil {
					v := version{edits[i].Commit + "/" + file, file, edits[:i+1]}
					versions, texts[v.key] = append(versions, v), content
					break
				}
			}
		}
	}
	then, err := p.View.At(ctx, snapshot.FromMap(texts))
	if err != nil {
		return nil, err
	}
	then.Load(then.Files())
	for _, v := range versions {
		parsed := then.Facts(v.key)
		for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
			name := parsed.Definitions[i].Name
			if byName[name] == nil || parsed.Definitions[i].Is(facts.Overriding) || name == classify.Stem(v.path) && p.View.File(v.path) != nil {
				continue
			}
			edit, gone := p.lastWith(ctx, v.since, leftover{path: v.path, name: name}, 1)
			if at := slices.IndexFunc(byName[name], func(l leftover) bool {
				own := p.History.EditsWith(ctx, l.path, l.said)
				return gone && (p.View.File(v.path) != nil || p.age(edit.Date) < window) && len(own) > 0 && own[len(own)-1].Date.Before(edit.Date)
			}); at >= 0 {
				found = append(found, p.gone(byName[name][at], v.path, edit))
			}
			delete(byName, name)
		}
	}
	return found, nil
}

// isMaintained reports whether a file's comments and private names are the project's to keep right.
func (p Project) isMaintained(file string) bool { return p.isProduct(file) || classify.Test(file) }
