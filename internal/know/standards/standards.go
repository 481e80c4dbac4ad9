// Package standards takes a snapshot and its config, and finds the rules written there for people and coding
// agents, in every tool's format. It gives all of them, or the sections that govern a change.
package standards

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// The priorities of sources. On a conflict the lower number wins.
const (
	priorityConfig = iota + 1
	priorityOpenSpec
	priorityReference
	priorityAdditional
)

// kind decides how much of a document a dossier gets.
type kind uint8

const (
	kindRule     kind = iota // written for agents or reviewers: all of it
	kindGuide                // written for people: what bears on the change or on how code is written
	kindSpec                 // what bears on the change
	kindProposal             // the same, but it may never come true
	kindTasks                // none of it
)

// entry is one way in which a text comes to count. A file may have several.
type entry struct {
	name     string        // the path at which it was found
	file     snapshot.File // where its text really is
	dialect  *dialect
	kind     kind
	priority int
	scope    scope
	facts    *facts
	importer *entry // the rule file whose scope it shares
	off      string // why it counts for nothing
	inFolder bool   // the config lists its folder or a glob, not the file

	inline string // its text, if that is a value in a YAML file
	part   string // which value
}

// root is the entry whose scope this one has.
func (e *entry) root() *entry { return cmp.Or(e.importer, e) }

// Set is every source of standards in a snapshot. It is safe for concurrent use.
type Set struct {
	snap     *snapshot.Snapshot
	config   *config.Config
	openSpec openSpec
	listed   []listing
	named    []glob.List // by tools' settings
	settings toolSettings

	entries  []*entry        // by priority, then by precedence
	reached  map[string]bool // what is imported or linked to, or would be if it existed
	warnings []string
	skipped  []snapshot.Skip
	texts    sync.Map // by path
}

// Discover finds the sources. One that cannot be read costs only itself. The store may be nil.
func Discover(ctx context.Context, snap *snapshot.Snapshot, cfg *config.Config, store Store) (*Set, error) {
	s := &Set{snap: snap, config: cfg, reached: map[string]bool{}}
	s.settings = s.readToolSettings()
	s.addGuidance()
	s.addOpenSpec()
	s.addRuleFiles()
	s.addListed()
	s.addNamed()
	cache := openFacts(store, s.entries)
	for _, e := range s.entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.describe(e, cache)
	}
	s.applyOverrides()
	s.addImports(cache)
	cache.save()
	slices.SortFunc(s.skipped, func(a, b snapshot.Skip) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	s.skipped = slices.Compact(s.skipped)
	return s, nil
}

// Warnings lists what the project should mend, without the config's own warnings.
func (s *Set) Warnings() []string { return s.warnings }

// Skipped lists the rule files and imports that were not read.
func (s *Set) Skipped() []snapshot.Skip { return s.skipped }

// Governs reports whether the path is, or by its name would be, a rule file, a
// file that one imports, or config.
func (s *Set) Governs(path string) bool {
	if config.IsConfig(path) || slices.Contains(s.config.Files, path) || isToolSettings(path) || s.reached[path] {
		return true
	}
	if s.openSpec.archived(path) {
		return false
	}
	if kind, ok := s.openSpec.kindOf(path); ok {
		return kind != kindTasks
	}
	if d, folder := s.dialectOf(path); d != nil {
		return !s.vendored(folder)
	}
	return s.isNamed(path) || slices.ContainsFunc(s.listed, func(l listing) bool { return l.matches(path) })
}

func (s *Set) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

func (s *Set) skip(path, reason string) {
	s.skipped = append(s.skipped, snapshot.Skip{Path: path, Reason: reason})
}

// read decodes a file once.
func (s *Set) read(path string) (string, error) {
	if content, ok := s.texts.Load(path); ok {
		return content.(string), nil
	}
	content, err := s.snap.Text(path)
	if err == nil {
		s.texts.Store(path, content)
	}
	return content, err
}

// text is empty for a file that has become unreadable since Discover.
func (s *Set) text(e *entry) string {
	if e.inline != "" {
		return e.inline
	}
	content, _ := s.read(e.file.Path)
	return content
}
