package graph

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
)

// A name that is in more unparsed files than this is not distinctive after all.
const (
	maxTextFiles    = 50
	maxLinesPerFile = 20
)

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// isDistinctive reports whether a name is unlikely to turn up by chance: it joins several words.
func isDistinctive(name string) bool {
	name = strings.Trim(name, "_#$")
	lower := strings.IndexFunc(name, unicode.IsLower)
	return len(name) >= 6 && (strings.Contains(name, "_") || lower >= 0 && strings.ContainsFunc(name[lower:], unicode.IsUpper))
}

// inText finds the target's name in templates, queries, schemas and configuration.
func (q *search) inText() {
	d := q.target.get()
	if isLocal(q.target) || d.Kind == lang.Constructor {
		return
	}
	var templates, others []*index.File
	for _, entry := range q.filesMentioning(d.Name) {
		switch {
		case entry.Generated || classify.Prose(entry.Path) || classify.Lockfile(entry.Path) || classify.Changelog(entry.Path):
		case entry.Language == nil:
			others = append(others, entry)
		case entry.Language.HasTemplate && q.templateSees(entry.Path):
			templates = append(templates, entry)
		}
	}
	if isDistinctive(d.Name) && len(others) <= maxTextFiles {
		templates = append(templates, others...)
	}
	for _, entry := range templates {
		q.scanText(entry.Path, d.Name)
	}
}

// templateSees reports whether the template of a component may mean the target by its name.
func (q *search) templateSees(path string) bool {
	f, name := q.file(path), q.target.get().Name
	if f == nil || f == q.target.file {
		return f != nil
	}
	if own := q.inFile(f, name); len(own) > 0 && !q.target.isMember() {
		return slices.Contains(own.defs(), q.target)
	}
	return isDistinctive(name)
}

func (q *search) scanText(path, name string) {
	content, err := q.view.Snapshot().Text(path)
	if err != nil {
		return
	}
	var scripts []lang.Span
	if f := q.file(path); f != nil {
		scripts = f.Scripts
	}
	count := 0
	for i, line := range text.Lines(content) {
		if hasWord(line, name) && !slices.ContainsFunc(scripts, func(s lang.Span) bool { return s.Contains(i + 1) }) {
			q.found = append(q.found, hit{Reference{path, i + 1, -1, KindUse, Possible}, classify.Test(path), 5})
			if count++; count == maxLinesPerFile {
				return
			}
		}
	}
}

func hasWord(line, word string) bool {
	for at := 0; ; at += len(word) {
		i := strings.Index(line[at:], word)
		if i < 0 || word == "" {
			return false
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(line[:at])
		after, _ := utf8.DecodeRuneInString(line[at+len(word):])
		if !isWordRune(before) && !isWordRune(after) {
			return true
		}
	}
}
