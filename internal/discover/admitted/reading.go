package admitted

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A reading is what files hold that may become findings.
type reading struct {
	flaws     []flaw
	notes     []note
	skips     []skip
	blocks    []block
	leftovers []leftover
	pointers  []leftover // paths
	tests     []testCase
	spellings map[string]spelling
}

// recordsThePast knows the path of a document that is true of its own day.
var recordsThePast = text.Pattern(`(?i)change|release|news|history|upgrad|migrat|deprecat|archive|blog|_posts|adr|rfc|proposal|design|plan|summar|template|licen[cs]e|(?:^|/)\.[^g]|\d\.[\dx]|\d{3}|/v\d`)

// isManual knows where documents are kept up to date. Those elsewhere are often records of work.
var isManual = text.Pattern(`(?i)^[^/]+$|(?:^|/)(?:docs?|documentation|guides?|book|manual|man|site|website|\.github)/|/(?:readme|contributing)[^/]*$`)

var plainName = text.Pattern(`^\w+$`)

// read goes once through the files that people write.
func (p Project) read(ctx context.Context) (all reading) {
	files, floors := p.View.Files(), p.floors()
	each := make([]reading, len(files))
	snapshot.InParallel(len(files), func(i int) {
		switch file := files[i]; {
		case ctx.Err() != nil || file.Generated || classify.Fixture(file.Path) || mayBeCopied(file.Path):
		case classify.Prose(file.Path):
			if isManual().MatchString(file.Path) && !classify.Changelog(file.Path) && !classify.Test(file.Path) && !recordsThePast().MatchString(file.Path) {
				each[i] = p.readDocument(file.Path)
			}
		case classify.Example(file.Path) || strings.HasPrefix(file.Path, "docs/"):
		case file.Syntax().IsProgram():
			each[i] = p.readCode(file, floors)
		case isSetting(file.Path):
			each[i] = p.readSettings(file.Path)
		}
	})
	for _, r := range each {
		all.flaws, all.notes, all.skips = append(all.flaws, r.flaws...), append(all.notes, r.notes...), append(all.skips, r.skips...)
		all.leftovers, all.pointers, all.tests = append(all.leftovers, r.leftovers...), append(all.pointers, r.pointers...), append(all.tests, r.tests...)
		all.blocks = append(all.blocks, r.blocks...)
		for word, own := range r.spellings {
			all.spell(word, own)
		}
	}
	return all
}

func (p Project) readCode(file *index.File, floors []floor) (r reading) {
	content, _ := p.View.Snapshot().Text(file.Path) // what cannot be read admits nothing
	if p.isSynced(file.Path, content) {
		return r
	}
	s := newSource(file.Path, content, file.Syntax())
	r.notes = s.notes()
	if classify.Test(file.Path) || strings.Contains(content, "#[ignore") {
		r.skips = s.skips()
	}
	if !p.isMaintained(file.Path) {
		return r
	}
	parsed := p.View.Facts(file.Path)
	if parsed == nil || slices.ContainsFunc(parsed.Definitions, func(d facts.Definition) bool { return d.Span.End > len(s.lines) }) { // it is being edited
		return r
	}
	r.tests = s.testCases(parsed)
	if parsed.Partial {
		return r
	}
	r.leftovers, r.blocks = p.leftovers(s, parsed), s.blocks()
	r.flaws = slices.Concat(p.misdocumented(s, parsed), s.obsolete(floors), s.unusedImports(parsed))
	if len(r.tests) > 0 {
		r.flaws = append(r.flaws, slices.Concat(s.twins(parsed), s.emptyChecks(parsed), p.unmarked(s, parsed))...)
	}
	for i, line := range s.lines {
		said := s.comment(i)
		if said == "" {
			if !p.inTest(s.path, i+1) && strings.Count(line, " ") > text.Indentation(line)+3 && strings.ContainsAny(line, `"'`) {
				r.readProse(s.path, i+1, firstString(line))
			}
			continue
		}
		if own, members := p.pointers(s.path, said, line, i+1), p.goneMembers(s.path, said, i+1); (own != nil || members != nil) && s.speaksOfToday(i) {
			r.pointers, r.flaws = append(r.pointers, own...), append(r.flaws, members...)
		}
		r.readProse(s.path, i+1, said)
	}
	return r
}

// readDocument leaves out code blocks, which show samples.
func (p Project) readDocument(file string) (r reading) {
	content, _ := p.View.Snapshot().Text(file)
	lines := text.Lines(content)
	for i, block := range markdown.ByLine(markdown.Parse(lines), len(lines)) {
		if block != nil && (block.Kind == markdown.Code || block.Kind == markdown.Comment) {
			lines[i] = ""
		}
	}
	for i, line := range lines {
		if own, members := p.pointers(file, line, line, i+1), p.goneMembers(file, line, i+1); (own != nil || members != nil) && !recalls().MatchString(strings.Join(lines[max(i-1, 0):i+1], " ")) {
			r.pointers, r.flaws = append(r.pointers, own...), append(r.flaws, members...)
		}
		r.readProse(file, i+1, line)
		for span, isCode := range markdown.Spans(line) {
			name := strings.TrimSuffix(strings.Trim(span, "`"), "()")
			if isCode && mention.Compound(name) && plainName().MatchString(name) && p.isOnlyTalkedOf(name) && len(p.View.Shaped(name)) <= len(p.View.Mentioning(name)) &&
				!recalls().MatchString(strings.Join(lines[max(i-2, 0):min(i+3, len(lines))], " ")) {
				r.leftovers = append(r.leftovers, leftover{path: file, name: name, line: i + 1, said: line})
			}
		}
	}
	if path.Ext(file) == ".md" {
		r.flaws = append(r.flaws, p.deadLinks(file, lines)...)
	}
	return r
}

func (p Project) readSettings(file string) (r reading) {
	content, _ := p.View.Snapshot().Text(file)
	for i, line := range text.Lines(content) {
		for _, m := range mention.FindInCode(strings.NewReplacer("<", " ", ">", " ", "[", " ", "]", " ").Replace(line)) {
			if strings.Contains(m.Path, "/") {
				r.pointers = append(r.pointers, leftover{path: file, name: path.Join(".", m.Path), line: i + 1, said: line})
			}
		}
	}
	return r
}
