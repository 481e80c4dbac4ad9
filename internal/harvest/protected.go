package harvest

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func isMarkdown(name string) bool { return classify.FormatOf(name).Name == "markdown" }

func under(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

func inScratch(name string) bool { return strings.Contains("/"+name, "/"+scratchFolder+"/") }

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// protected says what a file is if, going by its path, it must never be offered.
func (p workspace) protected(name string) string {
	lower := strings.ToLower(name)
	words := words.Split(classify.Stem(name))
	joined, folders := strings.Join(words, ""), strings.Split(path.Dir(lower), "/")
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(joined, part) })
	}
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
	case hasAny(words, "license", "licence", "licenses", "licences", "copying", "copyright", "notice", "notices", "unlicense", "patents"):
		return "a licence"
	case classify.Changelog(name) || holds("changelog", "releasenote", "patchnote", "upgradenote", "whatsnew") || hasAny(words, "release") && hasAny(words, "notes") ||
		hasAny(folders, "releases", "release-notes", "release_notes", "releasenotes", "changelog", "changelogs"):
		return "a changelog or release notes"
	case slices.Contains([]string{"codeofconduct", "conduct", "security", "support", "governance", "authors", "maintainers", "contributors", "trademark"}, joined):
		return "one of the project's standing documents"
	case p.Governs(name) || joined == "skill" || strings.HasPrefix(lower, ".") && !inScratch(name) &&
		hasAny(folders, "command", "commands", "agent", "agents", "skill", "skills", "prompts", "workflows", "issue_template"):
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
