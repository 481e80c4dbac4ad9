package standards

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/looseyaml"
)

// namer is a tool whose settings list further rule files.
type namer struct {
	dialect  dialect
	settings []string
	section  []string // the keys that lead to the list's section, which may be switched off
	key      string
	byFolder bool // a file governs its own folder, not the project
}

var namers = []namer{
	{dialect{tool: codeRabbit}, []string{".coderabbit.yaml", ".coderabbit.yml"}, []string{"knowledge_base", "code_guidelines"}, "filePatterns", true},
	{dialect{tool: "opencode"}, []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}, nil, "instructions", false},
	{dialect{tool: "Aider"}, []string{".aider.conf.yml"}, nil, "read", false},
}

// addNamed adds the documents that tools' settings name, unless they count already.
func (s *Set) addNamed() {
	have := map[string]bool{}
	for _, e := range s.entries {
		have[e.name] = true
	}
	for i := range namers {
		n := &namers[i]
		for _, name := range n.settings {
			section := s.readSettings(name)
			for _, key := range n.section {
				section = section.Get(key)
			}
			if strings.EqualFold(section.Get("enabled").Text(), "false") {
				continue
			}
			for _, item := range section.Get(n.key).Items() {
				s.addNamedBy(n, name, item, have)
			}
		}
	}
}

// addNamedBy reads one item: a pattern, or CodeRabbit's object of files and the paths that they apply to.
func (s *Set) addNamedBy(n *namer, settings string, item looseyaml.Value, have map[string]bool) {
	applyTo := glob.Split(strings.Join(texts(item.Get("applyTo")), ","))
	if files := item.Get("files"); !files.IsEmpty() {
		item = files
	}
	globs, err := glob.Compile(glob.Split(strings.Join(texts(item), ",")), glob.AtTop)
	if err != nil {
		s.warn("%s: %v", settings, err)
	}
	s.named = append(s.named, globs)
	for _, file := range s.snap.Files() {
		if have[file.Path] || !isNamedBy(globs, file.Path) || s.openSpec.archived(file.Path) {
			continue
		}
		e := &entry{name: file.Path, dialect: &n.dialect, priority: priorityReference}
		if len(applyTo) > 0 {
			s.setTrigger(e, trigger{Mode: byGlob, Globs: applyTo})
		} else if folder := path.Dir(file.Path); n.byFolder && folder != "." {
			e.scope.folder = folder
		}
		if s.locate(e) {
			// One that governs only some files may be named again for others.
			have[e.name], s.entries = e.scope.folder == "" && len(applyTo) == 0, append(s.entries, e)
		}
	}
}

func isNamedBy(globs glob.List, name string) bool {
	return globs.Matches(name) && classify.Prose(name) && !classify.Vendored(name)
}

func (s *Set) isNamed(name string) bool {
	return slices.ContainsFunc(s.named, func(globs glob.List) bool { return isNamedBy(globs, name) })
}
