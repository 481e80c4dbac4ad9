package discover

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
)

// Focus narrows a run to a part of the code, or to a topic. The zero value leaves it open.
type Focus struct {
	Text   string
	IsPath bool // Text is a file or folder, from the root
}

// Holds reports whether a finding is about the path, or has at least half of the topic's words.
func (focus Focus) Holds(f *findings.Finding) bool {
	if focus.Text == "" {
		return true
	}
	if focus.IsPath {
		return slices.ContainsFunc(f.Files(), func(file string) bool {
			return focus.Text == "." || within(file, focus.Text) || within(focus.Text, file)
		})
	}
	topic, shared := keywords.Of(focus.Text), 0
	for _, word := range keywords.Of(strings.Join(append(f.Files(), f.Category, f.Summary, f.Detail), "\n")) {
		if slices.ContainsFunc(topic, func(wanted keywords.Word) bool { return wanted.Term == word.Term }) {
			shared++
		}
	}
	return 2*shared >= len(topic)
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// focusOn takes what names a file or folder as that, and anything else as a topic.
func focusOn(p *project.Project, given string) (Focus, error) {
	if given = strings.TrimSpace(given); given == "" {
		return Focus{}, nil
	}
	located, err := p.Locate(given)
	switch {
	case err == nil:
		return Focus{Text: located, IsPath: true}, nil
	case strings.Contains(given, "/") && !strings.Contains(given, " "):
		return Focus{}, err
	case len(keywords.Of(given)) == 0:
		return Focus{}, usage.Errorf("%q is too vague for a focus; give a file, a folder or a topic", given)
	}
	return Focus{Text: given}, nil
}
