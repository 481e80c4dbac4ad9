package standards

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
)

// Rule is a text that says how the code is today, and so can go stale.
type Rule struct {
	Path   string
	Text   string
	Inline bool // Text is one value of a YAML file
	// Globs is the number of patterns that scope it, and Idle those of them that match no file.
	Globs int
	Idle  []string
	// Limit is how many characters Tool reads of it; 0 if there is no known limit.
	Tool  string
	Limit int
}

// Rules lists the rule files and the guides that tools read, once each. Specs
// and proposals are left out, since they may name what does not exist yet.
func (s *Set) Rules() []Rule {
	var rules []Rule
	seen := map[string]bool{}
	for _, e := range s.entries {
		key := e.file.Path + "\x00" + e.part
		document := e.inline != "" || e.importer == nil || classify.Prose(e.file.Path)
		if e.off != "" || seen[key] || e.kind > kindGuide || e.priority == priorityAdditional || !document {
			continue
		}
		seen[key] = true
		rule := Rule{Path: e.file.Path, Text: s.text(e), Inline: e.inline != ""}
		rule.Tool, rule.Limit = e.limit()
		for _, pattern := range e.scope.Globs {
			if !strings.HasPrefix(pattern, "!") {
				if rule.Globs++; !s.matchesAny(e, pattern) {
					rule.Idle = append(rule.Idle, pattern)
				}
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

func (s *Set) matchesAny(e *entry, pattern string) bool {
	alone := scope{trigger: trigger{Mode: byGlob}, folder: e.scope.folder}
	alone.globs, _ = glob.Compile([]string{pattern}, e.dialect.bare) // one that cannot be used matches nothing
	for _, file := range s.snap.Under(e.scope.folder) {
		if _, ok := alone.covers(file.Path); ok {
			return true
		}
	}
	return false
}

// limit gives the size past which the entry's tool cuts it, by that tool's documentation.
func (e *entry) limit() (tool string, characters int) {
	switch {
	case e.importer != nil:
	case slices.Contains([]string{"AGENTS.md", "AGENTS.override.md"}, path.Base(e.name)):
		return "Codex", 32 << 10
	case e.dialect.tool == "Windsurf":
		return e.dialect.tool, 12000
	case e.dialect.tool == "Bugbot":
		return e.dialect.tool, 30000
	case e.dialect.tool == codeRabbit && e.inline != "":
		return e.dialect.tool, 20000
	}
	return "", 0
}
