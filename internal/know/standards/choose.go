package standards

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
)

// Focus is what a dossier is about.
type Focus struct {
	Paths []string
	Text  string // the changed lines, the names of the changed symbols and the intent
}

// choice is an entry whose scope takes in the focus.
type choice struct {
	*entry
	reason   string
	nearness int   // how specific its scope is; 0 is the whole repository
	named    bool  // it is about a changed file
	match    match // of the whole text
}

// choose keeps the order of the entries. Specs and proposals in the result may still have no section that bears.
func (s *Set) choose(focus Focus) ([]choice, *query) {
	var documents, specs []*entry
	for _, e := range s.entries {
		if e.off == "" && e.facts != nil && len(e.facts.Terms) > 0 {
			documents = append(documents, e)
		}
	}
	q := newQuery(s.withoutSpecs(focus), documents)
	matches := map[*entry]match{}
	for _, e := range documents {
		if matches[e] = q.match(e.facts.Terms); e.kind == kindSpec || e.priority == priorityAdditional {
			specs = append(specs, e)
		}
	}
	named := q.namedFor(specs, matches)
	touched := map[string]bool{}
	for _, path := range focus.Paths {
		touched[s.openSpec.changeOf(path)] = true
	}
	var chosen []choice
	for _, e := range s.entries {
		c, ok := inScope(e, focus.Paths)
		root := e.root()
		if c.match = matches[e]; ok && root.scope.Mode == byTopic {
			c.reason = q.topicFits(root, matches[root])
			ok = c.reason != ""
		}
		if file, isNamed := named[e]; isNamed {
			c.named, c.reason = true, "about "+path.Base(file)
		} else if change := s.openSpec.changeOf(e.name); change != "" && touched[change] && e.kind == kindProposal {
			c.named, c.reason = true, "the proposal that this change is part of"
		}
		if ok {
			c.reason += e.origin()
			chosen = append(chosen, c)
		}
	}
	return chosen, q
}

// withoutSpecs drops the paths whose names say how they are filed, not what they are about.
func (s *Set) withoutSpecs(focus Focus) Focus {
	focus.Paths = slices.DeleteFunc(slices.Sorted(slices.Values(focus.Paths)), func(path string) bool {
		_, isSpec := s.openSpec.kindOf(path)
		return isSpec || s.openSpec.changeOf(path) != "" || classify.Changelog(path)
	})
	return focus
}

func inScope(e *entry, paths []string) (choice, bool) {
	c, scope := choice{entry: e}, &e.root().scope
	if e.off != "" || e.kind == kindTasks {
		return c, false
	}
	if scope.folder == "" && scope.Mode == always {
		c.reason = e.role()
		return c, true
	}
	for _, path := range paths {
		pattern, ok := scope.covers(path)
		if !ok {
			continue
		}
		c.reason = "applies to " + cmp.Or(pattern, scope.folder+"/")
		literal, _, _ := strings.Cut(pattern, "*")
		if c.nearness = 2 * strings.Count(literal, "/"); strings.Trim(pattern, "*/") != "" {
			c.nearness++
		}
		if scope.folder != "" {
			c.nearness += 2 * (1 + strings.Count(scope.folder, "/"))
		}
		return c, true
	}
	return c, false
}

// role says why an entry without a narrower scope counts.
func (e *entry) role() string {
	switch {
	case e.part == partRules:
		return "the project's review rules"
	case e.priority < priorityReference && e.kind == kindRule:
		return "the project's context"
	case e.kind == kindSpec:
		return "spec"
	case e.priority == priorityOpenSpec:
		return "active change"
	case e.dialect == &plain && e.importer == nil:
		return "listed in the config"
	case e.dialect.kind == kindGuide:
		return e.dialect.tool
	}
	return "applies to all files"
}

func (e *entry) origin() string {
	switch {
	case e.importer != nil:
		return ", imported by " + e.importer.name
	case e.name != e.file.Path:
		return ", linked from " + e.name
	}
	return ""
}
