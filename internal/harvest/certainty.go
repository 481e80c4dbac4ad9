package harvest

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
)

const (
	// likelyFrom is the weight of signs from which a file is likely.
	likelyFrom = 3
	// largeAtRoot is the size past which any document in the root is a candidate.
	largeAtRoot = 2048
)

const readsLikeReport = "it reads like a report of work"

// sign is a reason for or against taking a file for an agent's summary.
type sign struct {
	weight int
	reason string
}

// nameSign weighs a name. Agents write names in capitals; people's documents on the same words are mostly in lower case.
func nameSign(name string) sign {
	stem := classify.Stem(name)
	words := slices.DeleteFunc(words.Split(stem), func(word string) bool { return word[0] <= '9' })
	if len(words) == 0 {
		return sign{}
	}
	first, last := words[0], words[len(words)-1]
	var weight int
	word := last
	switch {
	case first == "session" && (len(words) == 1 || hasAny(words, "summary", "notes", "log", "handoff")) && stem != "session":
		return sign{3, "its name"}
	case strings.HasSuffix(last, "summary") || hasAny(words, "handoff", "handover") && len(words) <= 3:
		weight = 3
	case first == "session" && len(words) > 1:
		weight, word = 3, first
	case strings.HasSuffix(last, "notes") || strings.HasSuffix(last, "overview"):
		weight = 2
	case first == "context" && stem != "context" && strings.ContainsAny(stem, "-_"):
		return sign{1, "its name"} // as often a page about some context as an agent's dump of its own
	case len(words) > 1 && hasAny(words, "summary", "complete", "completed", "completion", "report", "fixed", "fixes", "progress", "findings", "status") && stem == strings.ToUpper(stem):
		return sign{2, "its name"}
	default:
		return sign{}
	}
	if !strings.Contains(stem, strings.ToUpper(word)) {
		weight = 1
	} else if !strings.Contains(name, "/") {
		weight++
	}
	return sign{weight, "its name"}
}

// titleSign reads the first heading without parsing the file, since every document is asked.
func titleSign(content string) sign {
	const top = 30
	lines := 0
	for line := range strings.Lines(content) {
		if markdown.HeadingLevel(line) > 0 {
			words := words.Split(line)
			if hasAny(words, "summary") || hasAny(words, "session") && hasAny(words, "notes", "log", "report") {
				return sign{1, "its title"}
			} else if hasAny(words, "overview", "session") {
				return sign{0, "its title"}
			}
			break
		}
		if lines++; lines == top {
			break
		}
	}
	return sign{}
}

// findingSigns lists what makes a file a candidate; nothing does if there are none.
func findingSigns(name, content string, size int) []sign {
	signs := []sign{nameSign(name), titleSign(content)}
	if inScratch(name) && isMarkdown(name) {
		signs = append(signs, sign{likelyFrom, "it is in " + scratchFolder + "/"})
	} else if inScratch(name) {
		signs = append(signs, sign{0, "it is in " + scratchFolder + "/"})
	} else if !strings.Contains(name, "/") && size > largeAtRoot {
		signs = append(signs, sign{0, "it is over 2 KB, in the root"})
	}
	return slices.DeleteFunc(signs, func(s sign) bool { return s.reason == "" })
}

// weigh decides a candidate's certainty, but for the links to it.
func (s *source) weigh(signs []sign, ignored bool) {
	found := slices.ContainsFunc(signs, func(s sign) bool { return s.weight > 0 })
	if marks := s.summary.ReportMarks(); marks > 0 && found {
		signs = append(signs, sign{(marks + 1) / 2, readsLikeReport})
	}
	folders := strings.Split(strings.ToLower(path.Dir(s.Path)), "/")
	if !inScratch(s.Path) {
		if hasAny(folders, "docs", "doc", "documentation", "website", "site", "content", "wiki") && !hasAny(folders, "sessions", "summaries", "archive", "dev-notes", "reports") {
			signs = append(signs, sign{-1, "it is among the documentation"})
		}
		if hasAny(folders, "templates", "template") || hasAny(words.Split(path.Base(s.Path)), "template") {
			signs = append(signs, sign{-9, "it looks like a template"})
		}
		if hasAny(words.Split(s.document.Title()), "guide", "tutorial", "manual", "reference", "specification") && nameSign(s.Path).weight < likelyFrom {
			signs = append(signs, sign{-2, "its title is that of a manual"})
		}
		if s.published() {
			signs = append(signs, sign{-9, "its front matter is that of a site's page"})
		}
		if ignored && !s.inNamedFolder {
			signs = append(signs, sign{-9, "git ignores it, so it may be private"})
		}
	}
	weight := 0
	for _, sign := range signs {
		weight, s.Reasons = weight+sign.weight, append(s.Reasons, sign.reason)
	}
	if s.Certainty = Possible; weight >= likelyFrom {
		s.Certainty = Likely
	}
}

func (s *source) published() bool {
	blocks := s.document.Blocks
	return len(blocks) > 0 && blocks[0].Kind == markdown.Comment && slices.ContainsFunc(blocks[0].Lines, func(line string) bool {
		key, _, _ := strings.Cut(line, ":")
		return slices.Contains([]string{"layout", "slug", "permalink", "weight", "nav_order", "sort_rank"}, key) || strings.HasPrefix(key, "sidebar")
	})
}
