package standards

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

const starter = `# Dossier's settings for this repository. Every key is optional.
version: 1

# What every reviewer should know.
# context: |
#   A payments service. Amounts are integers, in cents.

# What every change is held to. Critical rules are the last to be cut from a dossier.
# rules:
#   critical:
#     - No secret reaches a log
#   important:
#     - A bug fix comes with a test
#   consider:
#     - Prefer the standard library

%s
# Documents that a dossier quotes where they bear on the change: paths, folders or globs.
%s
# Replaces the built-in review instructions: the text, or the path of a file.
# instructions: docs/reviewing.md

# The most tokens in a dossier. docs, ast, similar and map each set one section's share.
# budget:
#   total: 30000

# Files that are never indexed or offered as context.
# exclude:
#   - "*.snap"

# Alerts that you do not want, by kind and path.
# silence:
#   missing_partner: ["docs/**"]
`

// Starter is a commented config that fits what the snapshot holds.
func (s *Set) Starter() string {
	additional := "# context_discovery:\n#   additional:\n#     - docs/architecture.md\n"
	if documents := s.likelyDocuments(); len(documents) > 0 {
		additional = "context_discovery:\n  additional:\n"
		for _, name := range documents {
			additional += "    - " + strconv.Quote(name) + "\n"
		}
	}
	return fmt.Sprintf(starter, s.foundComment(), additional)
}

func (s *Set) foundComment() string {
	const most = 12
	var names []string
	for _, e := range s.entries {
		name := e.name
		if e.priority == priorityOpenSpec {
			name = "OpenSpec's files"
		}
		if e.off == "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "# Rule files such as AGENTS.md are found without being listed. There are none yet.\n"
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more; see dossier standards", len(names)-most))
	}
	comment := "# These are found without being listed:\n"
	for _, name := range names {
		comment += "#   " + text.OneLine(name) + "\n"
	}
	return comment
}

// likelyDocuments lists the design and style documents near the root that nothing reads yet.
func (s *Set) likelyDocuments() []string {
	var found []string
	for _, file := range s.snap.Files() {
		folder, name := "", file.Path
		if top, rest, nested := strings.Cut(file.Path, "/"); nested {
			folder, name = top+"/", rest
		}
		if !classify.Prose(name) || !slices.Contains([]string{"", "docs/", "doc/", ".github/"}, folder) || s.Governs(file.Path) {
			continue
		}
		records, _, nested := strings.Cut(name, "/")
		words := words.Split(classify.Stem(name))
		switch {
		case nested && slices.Contains([]string{"adr", "adrs", "decisions", "architecture"}, records):
			found = append(found, folder+records+"/")
		case !nested && slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"architecture", "conventions", "standards", "style", "styleguide", "hacking"}, word)
		}):
			found = append(found, file.Path)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
