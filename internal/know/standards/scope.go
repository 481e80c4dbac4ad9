package standards

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/glob"
)

// mode is when a rule applies, within the folder that it governs.
type mode uint8

const (
	always  mode = iota
	byGlob       // a path matches
	byTopic      // the tool's model decides; here, the rule bears on the change
	manual       // someone asks for it by name
	never
)

// trigger is what a rule file says about its own scope.
type trigger struct {
	Mode  mode
	Globs []string
	Why   string // for never
}

// scope is the files that a rule governs.
type scope struct {
	trigger
	folder string
	globs  glob.List
}

// covers returns the glob, if it took one, by which the path is in scope.
func (s *scope) covers(path string) (string, bool) {
	within := path
	if s.folder != "" {
		rest, ok := strings.CutPrefix(path, s.folder)
		if !ok || !strings.HasPrefix(rest, "/") {
			return "", false
		}
		within = rest[1:]
	}
	if s.Mode != byGlob {
		return "", s.Mode == always || s.Mode == byTopic
	}
	pattern, ok := s.globs.Match(within)
	if pattern == "" && s.folder != "" {
		// Nested rules are often written with paths from the root.
		pattern, ok = s.globs.Match(path)
	}
	return pattern, ok
}

// String says which files the scope takes in.
func (s *scope) String() string {
	files := "all files"
	switch s.Mode {
	case byGlob:
		files = strings.Join(s.Globs, ", ")
	case byTopic:
		files = "changes on its topic"
	case manual:
		return "nothing, unless asked for by name"
	}
	if s.folder != "" {
		return files + " under " + s.folder + "/"
	}
	return files
}

func globsOr(otherwise mode, globs []string) trigger {
	if len(globs) > 0 {
		return trigger{Mode: byGlob, Globs: globs}
	}
	return trigger{Mode: otherwise}
}

func topicOrManual(f frontMatter) mode {
	if f.text("description") != "" {
		return byTopic
	}
	return manual
}

func pathsScope(f frontMatter) trigger { return globsOr(always, f.list("paths", "globs")) }

func clineScope(f frontMatter) trigger {
	if strings.ReplaceAll(f["paths"], " ", "") == "[]" {
		return trigger{Mode: never, Why: "its list of paths is empty"}
	}
	return pathsScope(f)
}

func cursorScope(f frontMatter) trigger {
	if f.is("alwaysapply", "true", "yes") {
		return trigger{}
	}
	return globsOr(topicOrManual(f), f.list("globs"))
}

func ignoredByCursor(frontMatter) trigger {
	return trigger{Mode: never, Why: "Cursor reads only .mdc files in this folder"}
}

func copilotScope(f frontMatter) trigger {
	if slices.Contains(f.list("excludeagent"), "code-review") {
		return trigger{Mode: never, Why: "its excludeAgent keeps it from code review"}
	}
	return globsOr(topicOrManual(f), f.list("applyto"))
}

// commonScope reads the tools that name a mode, each with its own key and words.
func commonScope(f frontMatter) trigger {
	globs := f.list("globs", "filematchpattern", "paths", "patterns")
	for _, key := range []string{"trigger", "inclusion", "type", "apply"} {
		switch {
		case f.is(key, "always", "always_on", "always_apply"):
			return trigger{}
		case f.is(key, "glob", "filematch", "by file patterns"):
			return globsOr(topicOrManual(f), globs)
		case f.is(key, "model_decision", "auto", "agent_requested", "by model decision"):
			return trigger{Mode: byTopic}
		case f.is(key, "manual", "manually"):
			return trigger{Mode: manual}
		case f.is(key, "off"):
			return trigger{Mode: never, Why: "it is switched off"}
		}
	}
	if _, ok := f["alwaysapply"]; ok {
		return cursorScope(f)
	}
	return globsOr(always, globs)
}
