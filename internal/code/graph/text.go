package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

// A name that is in more unparsed files than this is not distinctive after all.
const (
	maxTextFiles    = 50
	maxLinesPerFile = 20
)

// inText finds the target's name in templates, queries, schemas and configuration.
func (q *search) inText(view *index.View) {
	d := q.target.Get()
	if resolve.IsLocal(q.target) || d.Kind == facts.Constructor {
		return
	}
	var templates, others []resolve.Entry
	for _, entry := range q.Files.Mentioning(d.Name) {
		switch {
		case view.File(entry.Path).Generated || classify.Prose(entry.Path) || classify.Lockfile(entry.Path) || classify.Changelog(entry.Path):
		case entry.Language == nil:
			others = append(others, entry)
		case entry.Language.HasTemplate && q.templateSees(entry.Path):
			templates = append(templates, entry)
		}
	}
	if resolve.IsDistinctive(d.Name) && len(others) <= maxTextFiles {
		templates = append(templates, others...)
	}
	for _, entry := range templates {
		q.scanText(entry.Path, d.Name)
	}
}

// templateSees reports whether the template of a component may mean the target by its name.
func (q *search) templateSees(path string) bool {
	f, name := q.Files.File(path), q.target.Get().Name
	if f == nil || f == q.target.File {
		return f != nil
	}
	if own := q.Names.InFile(f, name); len(own) > 0 && !q.target.IsMember() {
		return slices.Contains(own.Defs(), q.target)
	}
	return resolve.IsDistinctive(name)
}

func (q *search) scanText(path, name string) {
	content, err := q.Source.Snapshot().Text(path)
	if err != nil {
		return
	}
	var scripts []facts.Span
	if f := q.Files.File(path); f != nil {
		scripts = f.Scripts
	}
	count := 0
	for i, line := range text.Lines(content) {
		if resolve.HasWord(line, name) && !slices.ContainsFunc(scripts, func(s facts.Span) bool { return s.Contains(i + 1) }) {
			q.found = append(q.found, hit{Reference{path, i + 1, -1, KindUse, resolve.Possible}, classify.Test(path), 5})
			if count++; count == maxLinesPerFile {
				return
			}
		}
	}
}
