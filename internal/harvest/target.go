package harvest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const (
	defaultCategory = "development"
	maxRelated      = 5
	// frameLines is what a file needs besides its entries: the head, and the list of related files.
	frameLines = 7 + 3 + maxRelated
)

// fullAt is the length at which a kind's file takes no more entries.
var fullAt = map[knowledge.Kind]int{knowledge.Concept: 100, knowledge.Example: 80, knowledge.Guide: 150, knowledge.Lookup: 100, knowledge.Error: 150}

// place chooses an item's file and counts its lines against that. near is a file that says much the same, if any.
func (s *knowledgeDir) place(item *Item, kind knowledge.Kind, category, near string) {
	name := near
	if path.Base(path.Dir(near)) != kind.Folder() {
		name = cmp.Or(s.onSubject(item, kind), path.Join(s.folder, category, kind.Folder(), fileName(item.Topic, kind)))
	}
	lines := len(item.entry(strings.Split(item.Text, "\n"), "").Lines()) + 1
	found := s.withRoom(name, lines, fullAt[kind])
	item.Target, item.Creates = found.path, found.was == ""
	if found.lines == 0 {
		found.lines = frameLines
	}
	found.lines += lines
}

// onSubject finds a file of the kind whose whole name is among the item's words: the one with the longest.
func (s *knowledgeDir) onSubject(item *Item, kind knowledge.Kind) string {
	said := words.Split(item.Topic + " " + item.Title)
	if kind == knowledge.Error { // a file of errors is about an area
		said = append(said, words.Split(path.Base(item.Source)+" "+strings.Join(item.About, " "))...)
	}
	best, longest := "", 0
	for _, word := range said {
		for _, found := range s.byWord[word] {
			subject := nameWords(found.path)
			missing := slices.ContainsFunc(subject, func(word string) bool { return !slices.Contains(said, word) })
			if !missing && len(subject) > longest && path.Base(path.Dir(found.path)) == kind.Folder() && (kind != knowledge.Guide || len(subject) > 1) {
				best, longest = found.path, len(subject)
			}
		}
	}
	return best
}

// category takes one that the summary's subject or code names, else goes by what that code is.
func (s *knowledgeDir) category(topic string, about []string) string {
	votes, best := map[string]int{}, defaultCategory
	vote := func(category string, weight int) {
		if votes[category] += weight; 2*votes[category] > len(about) && votes[category] > votes[best] {
			best = category
		}
	}
	for _, name := range about {
		name, _, _ = strings.Cut(name, "#")
		if i := slices.IndexFunc(s.categories, func(c string) bool { return c != "core" && strings.Contains("/"+name, "/"+c+"/") }); i >= 0 {
			vote(s.categories[i], 1)
		} else if format := classify.FormatOf(name).Name; slices.Contains([]string{"css", "html", "tsx", "jsx", "vue", "svelte"}, format) {
			vote("ui", 1)
		} else if slices.Contains([]string{"sql", "prisma", "notebook"}, format) {
			vote("data", 1)
		}
	}
	for _, category := range s.categories {
		if category != "core" && slices.Contains(words.Split(topic), strings.ToLower(category)) {
			vote(category, len(about)+1)
		}
	}
	return best
}

// fileName is made of letters, digits and hyphens only, so no title can lead out of the folder.
func fileName(topic string, kind knowledge.Kind) string {
	const longest = 48
	slug := ""
	for _, word := range words.Split(topic) {
		first, _ := utf8.DecodeRuneInString(word)
		last, _ := utf8.DecodeLastRuneInString(slug)
		if slug != "" && (!words.Unspaced(first) || !words.Unspaced(last)) {
			word = "-" + word
		}
		if len(slug)+len(word) > longest {
			break
		}
		slug += word
	}
	switch {
	case kind == knowledge.Error:
		slug = strings.TrimSuffix(strings.TrimSuffix(slug, "-errors"), "-error") + "-errors"
	case kind == knowledge.Example:
		slug = strings.TrimSuffix(strings.TrimSuffix(slug, "-examples"), "-example") + "-example"
	case slug == "" || knowledge.IsNavigation(slug+".md") || reserved(slug):
		slug += "-notes"
	}
	return strings.TrimPrefix(slug, "-") + ".md"
}

// reserved knows the names that Windows refuses, and those that would make the file a rule for agents.
func reserved(slug string) bool {
	return slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt", "agent", "agents", "claude", "gemini", "review", "contributing", "crush", "warp", "readme"},
		strings.TrimRight(slug, "0123456789"))
}

// entry gives the item as it would be written, with the given text.
func (item *Item) entry(text []string, source string) knowledge.Harvested {
	return knowledge.Harvested{Text: text, Fingerprint: item.Fingerprint, About: item.About, Source: source}
}
