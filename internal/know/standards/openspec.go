package standards

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
)

// openSpec tells OpenSpec's files by their paths.
type openSpec struct {
	configs        []string
	specs, changes glob.List
	changeFolders  []string // each holds a folder for every change, and the archive
}

func (o *openSpec) archived(name string) bool {
	return strings.Contains(name, "openspec/changes/archive/") || o.changeOf(name) == "archive"
}

// changeOf names the change that the file is part of, if any.
func (o *openSpec) changeOf(name string) string {
	for _, folder := range o.changeFolders {
		if rest, ok := strings.CutPrefix(name, folder); ok {
			if change, _, ok := strings.Cut(rest, "/"); ok {
				return change
			}
		}
	}
	return ""
}

func (o *openSpec) kindOf(name string) (kind, bool) {
	switch {
	case slices.Contains(o.configs, name):
		return kindRule, true
	case !o.specs.Matches(name) && !o.changes.Matches(name) || o.archived(name):
		return 0, false
	case !o.changes.Matches(name):
		return kindSpec, true
	case path.Base(name) == "tasks.md":
		return kindTasks, true
	}
	return kindProposal, true
}

func (s *Set) addOpenSpec() {
	settings := s.config.OpenSpec
	if !settings.Enabled {
		return
	}
	o := &s.openSpec
	o.specs, o.changes = s.openSpecGlobs(settings.Specs), s.openSpecGlobs(settings.ActiveChanges)
	for _, pattern := range settings.ActiveChanges {
		literal, _, _ := strings.Cut(path.Clean(pattern)+"/", "*")
		o.changeFolders = append(o.changeFolders, literal[:strings.LastIndexByte(literal, '/')+1])
	}
	s.addOpenSpecConfig(settings.Config)
	var changes []*entry
	for _, file := range s.snap.Files() {
		kind, ok := o.kindOf(file.Path)
		if !ok || kind == kindRule {
			continue
		}
		if d, _ := dialectOf(file.Path); d != nil {
			continue
		}
		switch e := (&entry{name: file.Path, dialect: &plain, kind: kind, priority: priorityOpenSpec}); {
		case !s.locate(e):
		case kind == kindSpec:
			s.entries = append(s.entries, e)
		default:
			changes = append(changes, e)
		}
	}
	s.entries = append(s.entries, changes...)
}

func (s *Set) openSpecGlobs(patterns []string) glob.List {
	list, err := glob.Compile(patterns, glob.AtTop)
	if err != nil {
		s.warn("context_discovery.openspec: %v", err)
	}
	return list
}

// addOpenSpecConfig takes the context of a YAML file, or the whole of any other.
func (s *Set) addOpenSpecConfig(configured string) {
	s.openSpec.configs = []string{"openspec/config.yaml", "openspec/config.yml", "openspec/project.md"}
	custom := configured != "" && path.Clean(configured) != s.openSpec.configs[0]
	if custom {
		s.openSpec.configs = []string{path.Clean(configured)}
	}
	for _, name := range s.openSpec.configs {
		e := &entry{name: name, dialect: &plain, priority: priorityOpenSpec}
		if !s.locate(e) {
			if custom {
				s.warn("the config names %s as OpenSpec's config, but it does not exist; correct or remove it", name)
			}
			continue
		}
		if e.off == "" && isYAML(name) {
			if e.inline = s.readSettings(name).Get("context").Text(); e.inline == "" {
				e.off = "it has no context"
			}
		}
		if s.entries = append(s.entries, e); e.off == "" {
			return
		}
	}
}

// subject is what a document is named for: "cart" in specs/cart/spec.md and in docs/cart.md.
func subject(name string) string {
	stem := classify.Stem(name)
	if slices.Contains([]string{"spec", "proposal", "design", "index", "readme", "rule"}, strings.ToLower(stem)) {
		return path.Base(path.Dir(name))
	}
	return strings.TrimSuffix(stem, ".instructions")
}
