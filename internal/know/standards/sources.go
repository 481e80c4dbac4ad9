package standards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// Source is a whole file, or a whole value of a YAML file.
type Source struct {
	Path     string
	Part     string // "context" or "rules" of a config, or the glob of a path instruction
	Priority int    // 1 config, 2 OpenSpec, 3 rule files and references, 4 additional
	Reason   string
	Scope    string // the files that it governs; empty for all
	Text     string
}

// Verdict is why a source does or does not apply.
type Verdict struct {
	Path    string
	Applies bool
	Reason  string
}

// All lists every source that is switched on, by priority.
func (s *Set) All() []Source {
	var chosen []choice
	for _, e := range s.entries {
		if e.off != "" {
			continue
		}
		c := choice{entry: e, reason: e.role()}
		if scope := e.narrowScope(); scope != "" {
			c.reason = "applies to " + scope
		}
		c.reason += e.origin()
		chosen = append(chosen, c)
	}
	sources, _ := s.sources(chosen)
	return sources
}

// For lists the sources that apply to the files, or to those under the folders, by priority.
func (s *Set) For(paths []string) []Source {
	sources, _ := s.sources(s.applying(paths))
	return sources
}

// Explain judges every source that was found against the paths.
func (s *Set) Explain(paths []string) []Verdict {
	chosen := s.applying(paths)
	_, repeats := s.sources(chosen)
	reasons := map[*entry]string{}
	for _, c := range chosen {
		reasons[c.entry] = c.reason + repeats[c.entry]
	}
	var verdicts []Verdict
	for _, e := range s.entries {
		reason, applies := reasons[e]
		switch {
		case applies:
		case e.off != "":
			reason = e.off
		case e.kind == kindTasks:
			reason = "a task list is not a rule"
		case e.root().scope.Mode == manual:
			reason = "only when asked for by name" + e.origin()
		case e.narrowScope() != "":
			reason = "only for " + e.narrowScope() + e.origin()
		default:
			reason = e.role() + " on another topic"
		}
		verdicts = append(verdicts, Verdict{e.name, applies, reason})
	}
	return verdicts
}

func (e *entry) narrowScope() string {
	if scope := &e.root().scope; scope.folder != "" || scope.Mode != always {
		return scope.String()
	}
	return ""
}

// applying takes the files as they stand for the focus. A spec applies if any section of it bears.
func (s *Set) applying(paths []string) []choice {
	chosen, q := s.choose(s.focusOn(paths))
	reasons := map[*entry]string{}
	for _, part := range s.documentSections(chosen, q, &checklist{}, kindGuide, kindSpec, kindProposal) {
		reasons[part.entry] = cmp.Or(reasons[part.entry], part.Reason)
	}
	var kept []choice
	for _, c := range chosen {
		if c.kind == kindSpec || c.kind == kindProposal {
			c.reason = reasons[c.entry]
		}
		if c.reason != "" {
			kept = append(kept, c)
		}
	}
	return kept
}

func (s *Set) focusOn(paths []string) Focus {
	const maxFiles, maxBytes = 20, 32 << 10
	var focus Focus
	for _, path := range paths {
		under := s.snap.Under(strings.TrimSuffix(path, "/"))
		if len(under) == 0 {
			focus.Paths = append(focus.Paths, path)
		}
		for _, file := range under {
			focus.Paths = append(focus.Paths, file.Path)
		}
	}
	for _, path := range focus.Paths[:min(len(focus.Paths), maxFiles)] {
		content, _ := s.snap.Text(path) // a file that is not there yet still has a name
		focus.Text += strings.ToValidUTF8(content[:min(len(content), maxBytes)], "") + "\n"
	}
	return focus
}

// sources shows each text once, and says for the entries left out where it is.
func (s *Set) sources(chosen []choice) ([]Source, map[*entry]string) {
	var sources []Source
	repeats, byText := map[*entry]string{}, map[string]int{}
	for _, c := range chosen {
		key := c.part + c.inline
		if c.inline == "" {
			p := s.rulePage(c.entry)
			if key = text.Squeeze(p.text(p.trim(span{0, len(p.lines)}))); key == "" {
				repeats[c.entry] = "; it has no text of its own"
				continue
			}
		}
		i, repeated := byText[key]
		if !repeated {
			byText[key] = len(sources)
			sources = append(sources, Source{c.file.Path, c.part, c.priority, c.reason, c.narrowScope(), s.text(c.entry)})
			continue
		}
		first := &sources[i]
		if first.Path != c.name {
			repeats[c.entry] = "; shown as " + first.Path
		}
		// The one copy stands for both scopes.
		if scope := c.narrowScope(); first.Scope != "" && scope == "" {
			first.Scope, first.Reason = "", c.reason
		} else if first.Scope != "" && !slices.Contains(strings.Split(first.Scope, "; "), scope) {
			first.Scope += "; " + scope
		}
	}
	return sources, repeats
}
