package harvest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const (
	defaultCategory = "development"
	generalTopic    = "General"
	// thinEntry is the bytes under which one entry is not worth a file.
	thinEntry = 1200
	// maxReferences bounds the sections that an entry links to. Its marker knows them all.
	maxReferences = 8
	maxRelated    = 3
	// frameLines is what a file needs besides its entries: the head, and the list of related files.
	frameLines = 7 + 3 + maxRelated
)

// fullAt is the length at which a kind's file takes no more entries.
var fullAt = map[knowledge.Kind]int{knowledge.Concept: 100, knowledge.Example: 80, knowledge.Guide: 150, knowledge.Lookup: 100, knowledge.Error: 150}

// placeAll chooses the items' files. Entries of a kind share one if they are about the same source file, or else from
// summaries on the same topic. A thin entry that is alone on its subject goes into its folder's general file.
func (s *knowledgeDir) placeAll(items []*Item) {
	items = convert.Filter(items, func(item *Item) bool { return item.Extends == "" })
	type key struct{ kind, topic string }
	onFile, groups := map[key]int{}, map[key][]*Item{}
	for _, item := range items {
		for _, topic := range codeTopics(item) {
			onFile[key{item.Kind, topic}]++
		}
	}
	for _, item := range items {
		topics := codeTopics(item)
		if i := slices.IndexFunc(topics, func(topic string) bool { return onFile[key{item.Kind, topic}] > 1 }); i >= 0 {
			item.Topic = topics[i]
		}
		groups[key{item.Kind, item.Topic}] = append(groups[key{item.Kind, item.Topic}], item)
	}
	names, thin := map[*Item]string{}, map[string][]*Item{}
	for _, item := range items {
		kind, group := knowledge.Kind(item.Kind), groups[key{item.Kind, item.Topic}]
		if names[item] = s.onSubject(item, kind); names[item] != "" {
			continue
		}
		about := slices.Concat(convert.All(group, func(item *Item) []string { return item.About })...)
		folder := path.Join(s.folder, s.category(item.Topic, about), kind.Folder())
		if names[item] = path.Join(folder, fileName(item.Topic, kind)); len(group) == 1 && len(item.Text) < thinEntry {
			thin[folder] = append(thin[folder], item)
		}
	}
	for folder, lone := range thin {
		// The first entry of a folder needs a file in any case, and may as well name it.
		if len(lone) > 1 || slices.ContainsFunc(s.documents, func(d *knowledge.Document) bool { return path.Dir(d.Path) == folder }) {
			for _, item := range lone {
				item.Topic, names[item] = generalTopic, path.Join(folder, fileName(generalTopic, knowledge.Kind(item.Kind)))
			}
		}
	}
	for _, item := range items {
		s.place(item, names[item])
	}
}

// codeTopics names the source files that an item is about, as a title would.
func codeTopics(item *Item) (topics []string) {
	for _, name := range item.About {
		name, _, _ = strings.Cut(name, "#")
		stem := classify.Stem(name)
		if slices.Contains([]string{"index", "main", "mod", "lib", "route", "page", "__init__"}, stem) && strings.Contains(name, "/") {
			stem = path.Base(path.Dir(name))
		}
		if topic := strings.Join(words.Parts(stem), " "); topic != "" && path.Ext(name) != "" && !isMarkdown(name) {
			topics = append(topics, topic)
		}
	}
	return convert.Unique(topics)
}

// place counts an item's lines against the first part of a file that has room.
func (s *knowledgeDir) place(item *Item, name string) {
	kind, lines := knowledge.Kind(item.Kind), item.length(strings.Split(item.Text, "\n"))+1
	found := s.withRoom(name, lines, fullAt[kind])
	item.Target, item.Creates = found.path, found.was == ""
	found.lines = cmp.Or(found.lines, frameLines) + lines
}

// onSubject finds a file of the kind whose whole name is among the item's words: the one with the longest.
func (s *knowledgeDir) onSubject(item *Item, kind knowledge.Kind) string {
	said := words.Split(item.Topic + " " + item.Title + " " + strings.Join(codeTopics(item), " "))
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
	if best != "" || kind == knowledge.Guide {
		return best
	}
	// Failing that, a file of the kind that is about the same definition.
	for _, name := range item.About {
		file, symbol, _ := strings.Cut(name, "#")
		for _, found := range s.byFile[file] {
			if symbol != "" && path.Base(path.Dir(found.path)) == kind.Folder() && s.mayHold(found.path) &&
				slices.ContainsFunc(found.document.Mentions, func(m knowledge.Mention) bool { return m.Recorded && m.Name == symbol }) {
				return firstPart(found.path)
			}
		}
	}
	return ""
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
func (item *Item) entry(text, sources []string) knowledge.Harvested {
	fingerprints := convert.Unique(convert.All(item.origins(), func(o Origin) string { return o.Fingerprint }))
	return knowledge.Harvested{Text: text, Fingerprints: fingerprints, About: item.About, Sources: sources}
}

// length is the lines that the item takes in its file.
func (item *Item) length(text []string) int {
	return len(item.entry(text, make([]string, min(1+len(item.Also), maxReferences))).Lines())
}
