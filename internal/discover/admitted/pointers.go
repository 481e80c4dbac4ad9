package admitted

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/git"
)

// recordsThePast knows the path of a document that is true of its own day.
var recordsThePast = text.Pattern(`(?i)change|release|news|history|upgrad|migrat|deprecat|archive|blog|adr|rfc|proposal|design|plan|summar|(?:^|/)\.|\d\.[\dx]|\d{3}|/v\d`)

// pointers lists the paths that a line spells out with their folder, or links to.
func pointers(file, said, whole string, line int) (found []leftover) {
	if !strings.Contains(said, "/") && !strings.Contains(said, "](") {
		return nil
	}
	for _, m := range mention.Find(said) {
		if m.Setting == mention.Linked && m.Path != "" {
			found = append(found, leftover{path: file, name: path.Join(path.Dir(file), m.Path), line: line, said: whole})
		} else if strings.Contains(m.Path, "/") {
			found = append(found, leftover{path: file, name: path.Clean(m.Path), line: line, said: whole})
		}
	}
	return found
}

// pointersInDocuments leaves out code blocks, which show samples.
func (p Project) pointersInDocuments() (found []leftover) {
	for _, file := range p.View.Files() {
		if !classify.Prose(file.Path) || file.Generated || classify.Changelog(file.Path) || mayTest(file.Path) || recordsThePast().MatchString(file.Path) {
			continue
		}
		content, _ := p.View.Snapshot().Text(file.Path)
		lines := text.Lines(content)
		for i, block := range markdown.ByLine(markdown.Parse(lines), len(lines)) {
			if block != nil && block.Kind == markdown.Code {
				continue
			}
			if own := pointers(file.Path, lines[i], lines[i], i+1); own != nil && !remembers().MatchString(strings.Join(lines[max(i-1, 0):i+1], " ")) {
				found = append(found, own...)
			}
		}
	}
	return found
}

// goneFiles gives the lines that point at a file which a commit moved or deleted.
func (p Project) goneFiles(ctx context.Context, all []leftover) (found []*findings.Finding) {
	lastNames, endings := p.History.Names(), map[string]bool{}
	for _, file := range p.View.Snapshot().Files() {
		for rest, more := file.Path, true; more; _, rest, more = strings.Cut(rest, "/") {
			endings[rest] = true // a path may count from any folder
		}
	}
	for _, l := range convert.UniqueBy(all, func(l leftover) string { return l.name }) {
		now := lastNames[l.name]
		if now == "" || endings[l.name] || now == l.name && !p.wasDeleted(ctx, now) {
			continue
		}
		proof := "it is " + now + " now"
		if !endings[now] {
			edits, own := p.History.Edits(now), p.History.EditsWith(ctx, l.path, l.said)
			if len(edits) == 0 || len(own) == 0 || !own[len(own)-1].Date.Before(edits[0].Date) { // it may be built, or the reader's to write
				continue
			}
			proof = fmt.Sprintf("%s on %s deleted it", git.Short(edits[0].Commit), edits[0].Date.Format(time.DateOnly))
		}
		found = append(found, p.staleFinding(l, "points at "+l.name+", which is gone", proof))
	}
	return found
}

// wasDeleted tells a file that a commit deleted from one that this checkout leaves out.
func (p Project) wasDeleted(ctx context.Context, file string) bool {
	edits := p.History.Edits(file)
	return len(edits) > 0 && p.History.Text(ctx, edits[0].Version) == "" && p.History.Text(ctx, edits[0].Before) != ""
}
