package standards

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// The parts of a config file that are sources.
const (
	partContext = "context"
	partRules   = "rules"
)

const excluded = "the config excludes it"

func (s *Set) addGuidance() {
	for _, g := range s.config.Guidance {
		s.addInline(g.Path, priorityConfig, partContext, g.Context)
		var groups []string
		for _, group := range severities(g) {
			if len(group.rules) > 0 {
				groups = append(groups, "### "+group.name+"\n"+group.text())
			}
		}
		s.addInline(g.Path, priorityConfig, partRules, strings.Join(groups, "\n\n"))
	}
}

func (s *Set) addInline(name string, priority int, part, content string) {
	if content != "" {
		s.entries = append(s.entries, inlineEntry(name, priority, part, content))
	}
}

func inlineEntry(name string, priority int, part, content string) *entry {
	return &entry{name: name, file: snapshot.File{Path: name}, dialect: &plain, priority: priority, part: part, inline: content}
}

// locate finds the file that the entry's name leads to. It returns false if the name leads nowhere.
func (s *Set) locate(e *entry) bool {
	file, ok := s.snap.Lookup(e.name)
	if !ok || file.Mode == snapshot.Symlink {
		resolved, err := config.Resolve(s.snap, e.name)
		if err != nil {
			e.file.Path, e.off = e.name, "not read: it "+err.Error()
			s.skip(e.name, "rule file "+e.off)
			return true
		}
		if ok {
			s.reached[resolved] = true
		}
		if file, ok = s.snap.Lookup(resolved); !ok {
			return false
		}
		s.reached[resolved] = true
	}
	if e.file = file; s.config.Excludes(e.name) || s.config.Excludes(file.Path) {
		e.off = excluded
	}
	return true
}

// addRuleFiles adds every file that a tool would find by its name.
func (s *Set) addRuleFiles() {
	var found []*entry
	for _, file := range s.snap.Files() {
		names := []string{file.Path}
		if file.Mode == snapshot.Symlink {
			names = s.namesThrough(file.Path)
		}
		for _, name := range names {
			if d, folder := s.dialectOf(name); d != nil && file.Mode != snapshot.Submodule {
				found = append(found, &entry{name: name, dialect: d, kind: d.kind, priority: priorityReference, scope: scope{folder: folder}})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *entry) int {
		if a.dialect == b.dialect {
			return cmp.Compare(a.scope.folder, b.scope.folder)
		}
		return cmp.Compare(a.dialect.rank(), b.dialect.rank())
	})
	for _, e := range found {
		if e.off = s.whyNot(e); e.off != "" {
			e.file.Path = e.name
		} else if !s.locate(e) {
			e.file.Path, e.off = e.name, "not read: it is a symlink to nothing"
			s.skip(e.name, "rule file "+e.off)
		}
		if e.off == "" && e.dialect.tool == codeRabbit && isYAML(e.name) {
			s.addCodeRabbit(e)
			continue
		}
		if e.dialect.tool == geminiCode && len(s.settings.geminiIgnores) > 0 {
			s.setTrigger(e, trigger{Mode: byGlob, Globs: append([]string{"**"}, s.settings.geminiIgnores...)})
		}
		s.entries = append(s.entries, e)
	}
}

// dialectOf also knows the names that the project has given to a tool's files.
func (s *Set) dialectOf(name string) (*dialect, string) {
	d, folder := dialectOf(name)
	if d == nil && slices.Contains(s.settings.geminiNames, path.Base(name)) {
		return dialectOf(path.Join(path.Dir(name), "GEMINI.md"))
	}
	return d, folder
}

// namesThrough lists the files that appear under a link to a folder of rules, or else the link itself.
func (s *Set) namesThrough(link string) []string {
	if !mayHoldRules(link) {
		return []string{link}
	}
	folder, err := config.Resolve(s.snap, link)
	if d, _ := dialectOf(link); err != nil && d == nil && !strings.Contains(strings.TrimPrefix(path.Base(link), "."), ".") {
		s.skip(link, "folder not searched for rules: it "+err.Error())
	}
	if err != nil || folder == "." || len(s.snap.Under(folder)) == 0 {
		return []string{link}
	}
	s.reached[link] = true
	var names []string
	for _, file := range s.snap.Under(folder) {
		names = append(names, link+file.Path[len(folder):])
	}
	return names
}

func (s *Set) whyNot(e *entry) string {
	switch references := s.config.References; {
	case s.vendored(e.scope.folder):
		return "it belongs to vendored code"
	case s.openSpec.archived(e.name):
		return "it is in OpenSpec's archive"
	case e.dialect.tool == claude && s.settings.claudeExcludes.Matches(e.name):
		return "claudeMdExcludes names it"
	case references != nil && slices.Contains(config.DefaultReferences(), e.name) &&
		!slices.ContainsFunc(slices.Concat(references, s.config.Additional), func(written string) bool { return s.listing(written).matches(e.name) }):
		return "the config's references leave it out"
	}
	return ""
}

// applyOverrides lets an AGENTS.override.md that says anything replace the AGENTS.md beside it.
func (s *Set) applyOverrides() {
	overridden := map[string]bool{}
	for _, e := range s.entries {
		if folder, ok := strings.CutSuffix(e.name, "AGENTS.override.md"); ok && e.off == "" {
			overridden[folder+"AGENTS.md"] = true
		}
	}
	for _, e := range s.entries {
		if overridden[e.name] && e.off == "" {
			e.off = "AGENTS.override.md replaces it"
		}
	}
}

// listing is a path, folder or glob in the config's references or additional.
type listing struct {
	literal string
	globs   glob.List
}

func (s *Set) listing(written string) listing {
	globs, err := glob.Compile([]string{written}, glob.AtTop)
	if err != nil {
		s.warn("context_discovery: %v", err)
	}
	return listing{path.Clean(strings.ReplaceAll(written, `\`, "/")), globs}
}

// matches takes only documents from a folder, but whatever a glob's extension asks for.
func (l listing) matches(name string) bool {
	return name == l.literal || l.globs.Matches(name) &&
		(classify.Prose(name) || strings.Contains(path.Base(l.literal), ".")) && (!classify.Vendored(name) || classify.Vendored(l.literal))
}

// addListed adds the config's references and additional files. One that a tool claims keeps that tool's scope.
func (s *Set) addListed() {
	have := map[string]*entry{}
	for _, e := range s.entries {
		have[e.name] = e
	}
	add := func(written string, priority int, kind kind) {
		matched := false
		for _, name := range s.expand(written) {
			e := &entry{name: name, dialect: &plain, kind: kind, priority: priority, inFolder: name != path.Clean(written)}
			if known := have[name]; known != nil && known.dialect.scope == nil || known != nil && strings.ContainsAny(written, "*{") {
				matched = true
			} else if s.locate(e) {
				// Naming a manual or scoped rule outright asks for it everywhere.
				matched, have[name], s.entries = true, e, append(s.entries, e)
			}
		}
		if !matched && (priority == priorityAdditional || !slices.Contains(config.DefaultReferences(), written)) {
			s.warn("the config lists %s, which matches no file; correct or remove it", written)
		}
	}
	for _, written := range s.config.References {
		add(written, priorityReference, kindRule)
	}
	for _, written := range s.config.Additional {
		add(written, priorityAdditional, kindGuide)
	}
}

// expand gives the files that a listing matches or, if there are none, the path as it stands.
func (s *Set) expand(written string) []string {
	l := s.listing(written)
	if config.Outside(written) && !strings.HasPrefix(written, "/") || strings.HasPrefix(written, "!") {
		return []string{l.literal}
	}
	s.listed = append(s.listed, l)
	if _, ok := s.snap.Lookup(l.literal); ok {
		return []string{l.literal}
	}
	var names []string
	for _, file := range s.snap.Files() {
		if l.matches(file.Path) && !s.openSpec.archived(file.Path) {
			names = append(names, file.Path)
		}
	}
	if names == nil {
		return []string{l.literal}
	}
	return names
}
