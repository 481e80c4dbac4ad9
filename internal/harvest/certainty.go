package harvest

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/sys/snapshot"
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
	case first == "session" && (len(words) == 1 || convert.Shares(words, "summary", "notes", "log", "handoff")) && stem != "session":
		return sign{3, "its name"}
	case strings.HasSuffix(last, "summary") || convert.Shares(words, "handoff", "handover") && len(words) <= 3:
		weight = 3
	case first == "session" && len(words) > 1:
		weight, word = 3, first
	case strings.HasSuffix(last, "notes") || strings.HasSuffix(last, "overview"):
		weight = 2
	case first == "context" && stem != "context" && strings.ContainsAny(stem, "-_"):
		return sign{1, "its name"} // as often a page about some context as an agent's dump of its own
	case len(words) > 1 && convert.Shares(words, "summary", "complete", "completed", "completion", "report", "fixed", "fixes", "progress", "findings", "status") && stem == strings.ToUpper(stem):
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
			if convert.Shares(words, "summary") || convert.Shares(words, "session") && convert.Shares(words, "notes", "log", "report") {
				return sign{1, "its title"}
			} else if convert.Shares(words, "overview", "session") {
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
	if inScratch(name) {
		signs = append(signs, sign{likelyFrom * convert.Bit(isMarkdown(name)), "it is in " + scratchFolder + "/"})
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
		if convert.Shares(folders, "docs", "doc", "documentation", "website", "site", "content", "wiki") && !convert.Shares(folders, "sessions", "summaries", "archive", "dev-notes", "reports") {
			signs = append(signs, sign{-1, "it is among the documentation"})
		}
		if convert.Shares(folders, "templates", "template") || convert.Shares(words.Split(path.Base(s.Path)), "template") {
			signs = append(signs, sign{-9, "it looks like a template"})
		}
		if convert.Shares(words.Split(s.document.Title()), "guide", "tutorial", "manual", "reference", "specification") && nameSign(s.Path).weight < likelyFrom {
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

func isMarkdown(name string) bool { return classify.FormatOf(name).Name == "markdown" }

func under(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

func inScratch(name string) bool { return strings.Contains("/"+name, "/"+scratchFolder+"/") }

// protected says what a file is if, going by its path, it must never be offered.
func (p workspace) protected(name string) string {
	lower := strings.ToLower(name)
	words := words.Split(classify.Stem(name))
	joined, folders := strings.Join(words, ""), strings.Split(path.Dir(lower), "/")
	switch {
	case !snapshot.SafePath(name) || folders[0] == ".dossier" || folders[0] == ".ocr":
		return "a tool's own file"
	case under(lower, strings.ToLower(p.Knowledge)):
		return "part of the knowledge folder"
	case strings.Contains("/"+lower, "/"+scratchFolder+"/archive/") || strings.Contains("/"+lower, "/"+scratchFolder+"/backup/"):
		return "archived already"
	case !isMarkdown(name) && path.Ext(lower) != ".txt" || !classify.Prose(name):
		return "not Markdown or text"
	case strings.HasPrefix(joined, "readme"):
		return "a README"
	case convert.Shares(words, "license", "licence", "licenses", "licences", "copying", "copyright", "notice", "notices", "unlicense", "patents"):
		return "a licence"
	case classify.Changelog(name) || text.HasAny(joined, "changelog", "releasenote", "patchnote", "upgradenote", "whatsnew") || convert.Shares(words, "release") && convert.Shares(words, "notes") ||
		convert.Shares(folders, "releases", "release-notes", "release_notes", "releasenotes", "changelog", "changelogs"):
		return "a changelog or release notes"
	case slices.Contains([]string{"codeofconduct", "conduct", "security", "support", "governance", "authors", "maintainers", "contributors", "trademark"}, joined):
		return "one of the project's standing documents"
	case p.Governs(name) || joined == "skill" || strings.HasPrefix(lower, ".") && !inScratch(name) &&
		convert.Shares(folders, "command", "commands", "agent", "agents", "skill", "skills", "prompts", "workflows", "issue_template"):
		return "a rule file or a prompt"
	}
	return ""
}

// protectedByContent knows the table of contents of an mdBook or a GitBook.
func protectedByContent(name, content string) string {
	if !strings.EqualFold(classify.Stem(name), "summary") {
		return ""
	}
	chapters, others := 0, 0
	markdown.Walk(markdown.Parse(text.Lines(content)), func(b *markdown.Block) {
		if strings.HasPrefix(b.Text, "[") && strings.HasSuffix(b.Text, ")") && len(markdown.Links(b.Text)) > 0 {
			chapters++
		} else if b.Kind != markdown.Heading && b.Kind != markdown.Comment {
			others++
		}
	})
	if chapters > 0 && chapters >= others {
		return "a book's table of contents"
	}
	return ""
}
