package standards

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/sys/config"
)

// importStyle is how a rule file takes in another.
type importStyle uint8

const (
	importProse   importStyle = iota // @path, if it is a document
	importAnyFile                    // @path
	importLinks                      // as importProse, and Markdown links too
)

const (
	maxImportHops = 4
	maxImports    = 200 // from one rule file, directly or not
)

// imports lists the paths that the page takes in, and the lines that do nothing else.
func (p *page) imports(style importStyle) (targets []string, bare map[int]string) {
	bare = map[int]string{}
	for i, l := range p.lines {
		if l.hidden || l.fenced || !strings.ContainsAny(l.text, "@[") {
			continue
		}
		var words []string
		for span, isCode := range markdown.Spans(l.text) {
			if !isCode {
				words = append(words, strings.Fields(strings.ReplaceAll(span, `\ `, "\x00"))...)
			}
		}
		for _, word := range words {
			target := strings.ReplaceAll(importTarget(word, style), "\x00", " ")
			if target == "" || style != importAnyFile && !classify.Prose(target) && !config.Outside(target) {
				continue
			}
			if len(targets) <= maxImports {
				targets = append(targets, target)
			}
			if len(words) == 1 && word[0] == '@' && !strings.Contains(l.text, "`") {
				bare[i] = target
			}
		}
	}
	return targets, bare
}

func importTarget(word string, style importStyle) string {
	target, ok := strings.CutPrefix(strings.TrimLeft(word, "(*_"), "@")
	if !ok {
		target, ok = strings.CutPrefix(word, "#[[file:") // Kiro
	}
	if !ok {
		_, target, ok = strings.Cut(word, "](mdc:") // Cursor
	}
	if !ok && style == importLinks && !strings.Contains(word, "://") {
		_, target, _ = strings.Cut(word, "](")
		target = strings.TrimPrefix(target, "/") // a link's root is the repository's
	}
	if end := strings.IndexAny(target, "#)]"); end >= 0 {
		target = target[:end]
	}
	return strings.TrimRight(target, `.,;:!?*_"'`)
}

// addImports puts each rule file's imports right after it.
func (s *Set) addImports(cache *factCache) {
	var all []*entry
	for _, root := range s.entries {
		all = append(all, root)
		if root.off == "" && root.facts != nil && len(root.facts.Imports) > 0 {
			all = append(all, s.importsOf(root, cache)...)
		}
	}
	s.entries = all
}

func (s *Set) importsOf(root *entry, cache *factCache) []*entry {
	var found []*entry
	seen := map[string]bool{root.file.Path: true}
	level := []*entry{root}
	for range maxImportHops {
		start := len(found)
		for _, from := range level {
			for _, target := range from.facts.Imports {
				file, ok := s.snap.Lookup(s.locateImport(from, root.scope.folder, target))
				if !ok || seen[file.Path] {
					continue
				}
				if seen[file.Path] = true; len(found) == maxImports {
					s.skip(root.name, "it imports too many files; the last were not read")
					return found
				}
				e := &entry{name: file.Path, file: file, dialect: root.dialect, priority: root.priority, importer: root}
				if !classify.Prose(file.Path) && path.Ext(file.Path) != path.Base(file.Path) || isReadme(file.Path) {
					e.kind = kindGuide // background, such as a manifest
				}
				if s.config.Excludes(file.Path) {
					e.off = excluded
				}
				s.describe(e, cache)
				found = append(found, e)
			}
		}
		level = slices.DeleteFunc(slices.Clone(found[start:]), func(e *entry) bool { return e.off != "" })
	}
	return found
}

// locateImport looks beside the importing file, then in the folder that it governs.
func (s *Set) locateImport(from *entry, governed, target string) string {
	var err error
	if config.Outside(target) && !strings.HasPrefix(target, ".") {
		if s.isModuleAlias(target) {
			return ""
		}
		err = config.ErrOutside
	} else {
		for i, folder := range []string{path.Dir(from.file.Path), path.Dir(from.name), governed} {
			resolved, resolveErr := config.Resolve(s.snap, path.Join(folder, target))
			_, exists := s.snap.Lookup(resolved)
			if exists || i == 0 && classify.Prose(resolved) {
				s.reached[resolved] = true
			}
			if exists {
				s.reached[path.Join(folder, target)] = true
				return resolved
			}
			if i == 0 {
				err = resolveErr
			}
		}
	}
	if errors.Is(err, config.ErrOutside) {
		s.skip(from.file.Path, "its import of "+target+" "+err.Error()+" and was not read")
	} else if classify.Prose(target) {
		s.warn("%s imports %s, which does not exist", from.file.Path, target)
	}
	return ""
}

// isModuleAlias tells JavaScript's @/components from an absolute path.
func (s *Set) isModuleAlias(target string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(target, "/"), "/")
	return top == "" || !classify.Prose(target) && len(s.snap.Under(top))+len(s.snap.Under("src/"+top)) > 0
}
