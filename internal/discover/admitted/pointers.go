package admitted

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git"
)

// onForge knows the address of a file on a default branch.
var onForge = text.Pattern(`https://[\w.]+/[\w.-]+/([\w.-]+)/(?:-/)?(?:blob|tree)/(?:main|master|HEAD|trunk)/([\w./-]*\w)`)

// pointers lists the paths that a line spells out with their folder, or gives the address of.
func (p Project) pointers(file, said, whole string, line int) (found []leftover) {
	if !strings.Contains(said, "/") {
		return nil
	}
	for _, m := range mention.Find(said) {
		if m.Setting != mention.Linked && strings.Contains(m.Path, "/") {
			found = append(found, leftover{path: file, name: path.Clean(m.Path), line: line, said: whole})
		}
	}
	if text.HasAny(said, "/blob/", "/tree/") {
		for _, m := range onForge().FindAllStringSubmatch(said, -1) {
			if strings.EqualFold(m[1], p.Name) {
				found = append(found, leftover{path: file, name: m[2], line: line, said: whole, fromRoot: true})
			}
		}
	}
	return found
}

// isSetting knows a file that tells tools which files to work on. What git ignores is meant to be absent.
func isSetting(file string) bool {
	kind, name := classify.FormatOf(file).Kind, path.Base(file)
	return (kind == classify.Settings || kind == classify.Commands || text.IsListed(name, " CODEOWNERS .gitattributes MANIFEST.in ") || strings.HasSuffix(name, "ignore")) &&
		name != ".gitignore" && (strings.Count(file, "/") == 0 || file[0] == '.' || classify.Manifest(file) && !mayTest(file)) && !classify.Changelog(file)
}

// goneFiles gives the lines that point at a file which a commit moved or deleted.
func (p Project) goneFiles(ctx context.Context, all []leftover) (found []flaw) {
	lastNames, endings := p.History.Names(), map[string]bool{}
	for _, file := range p.View.Snapshot().Files() {
		for rest, more := file.Path, true; more; _, rest, more = strings.Cut(rest, "/") {
			endings[rest] = true // a path may count from any folder
		}
	}
	for _, l := range convert.UniqueBy(all, func(l leftover) string { return l.path + " " + l.name }) {
		now := lastNames[l.name]
		if _, there := p.View.Snapshot().Lookup(l.name); now == "" || there || endings[l.name] && !l.fromRoot || now == l.name && !p.wasDeleted(ctx, now) {
			continue
		}
		proof := "it is " + now + " now"
		if _, there := p.View.Snapshot().Lookup(now); !there {
			edits, own := p.History.Edits(now), p.History.EditsWith(ctx, l.path, l.said)
			if len(edits) == 0 || len(own) == 0 || !own[len(own)-1].Date.Before(edits[0].Date) { // it may be built, or the reader's to write
				continue
			}
			proof = fmt.Sprintf("%s on %s deleted it", git.Short(edits[0].Commit), edits[0].Date.Format(time.DateOnly))
		} else if strings.HasPrefix(now, l.name+".") { // it is made from that sample
			continue
		}
		w := p.stale(l, "points at "+l.name+", which is gone", proof)
		if w.subject = l.name; isSetting(l.path) {
			w.category, w.subject = StaleSetting, l.path
		} else if l.fromRoot {
			w.category = DeadLink
		}
		found = append(found, w)
	}
	return found
}

// wasDeleted tells a file that a commit deleted from one that this checkout leaves out.
func (p Project) wasDeleted(ctx context.Context, file string) bool {
	edits := p.History.Edits(file)
	return len(edits) > 0 && p.History.Text(ctx, edits[0].Version) == "" && p.History.Text(ctx, edits[0].Before) != ""
}
