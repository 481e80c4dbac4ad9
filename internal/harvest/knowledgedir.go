package harvest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// knowledgeDir is the knowledge folder as it is on disk, where git may well ignore it.
type knowledgeDir struct {
	folder     string
	slots      map[string]*slot // by path in lower case, since some file systems know no other
	duplicates *duplicates
	categories []string
	byWord     map[string][]*slot // files of entries, by the first word of their names
	byFile     map[string][]*slot // the same, by each path that they mention
	next       map[string]int     // by a first part's path, the part that is being filled
}

// slot is a path in the folder.
type slot struct {
	path     string
	page     *knowledge.Page // nil until it is started
	document *knowledge.Document
	was      string // the file's Sum; empty if there is none
	closed   bool   // something is there that cannot be added to
	lines    int    // that it had, and then those planned for it
	title    string
	changed  bool
}

func openKnowledgeDir(p workspace) (*knowledgeDir, error) {
	if _, err := safefile.List(p.Root, p.Knowledge); err != nil {
		return nil, fmt.Errorf("the knowledge folder %w", err)
	}
	s := &knowledgeDir{folder: p.Knowledge, slots: map[string]*slot{}, duplicates: newDuplicates(), byWord: map[string][]*slot{}, byFile: map[string][]*slot{}, next: map[string]int{}}
	names := slices.DeleteFunc(walk(p.Root, p.Knowledge), func(name string) bool { return !knowledge.IsFile(name, p.Knowledge) })
	slots := make([]*slot, len(names))
	snapshot.InParallel(len(names), func(i int) { slots[i] = readSlot(p.Root, names[i]) })
	for _, found := range slots {
		s.slots[strings.ToLower(found.path)] = found
		if category := s.categoryOf(found.path); category != "" && !slices.Contains(s.categories, category) {
			s.categories = append(s.categories, category)
		}
		if found.document == nil || knowledge.IsNavigation(found.path) {
			continue
		}
		s.duplicates.addFile(found.document)
		for _, m := range found.document.Mentions {
			if list := s.byFile[m.Path]; m.Path != "" && m.Setting > mention.InCode && len(list) < maxRelated && !slices.Contains(list, found) {
				s.byFile[m.Path] = append(list, found)
			}
		}
		if words := nameWords(found.path); len(words) > 0 && s.categoryOf(found.path) != "" {
			s.byWord[words[0]] = append(s.byWord[words[0]], found)
		}
	}
	return s, nil
}

func readSlot(root, name string) *slot {
	found := &slot{path: name, closed: true}
	if raw, _, err := readBounded(root, name); err == nil {
		content, _ := text.Decode(raw)
		found.document, found.page, found.was = knowledge.Read(name, content), knowledge.OpenPage(name, raw), journal.Sum(raw)
		found.closed, found.lines, found.title = found.page == nil, len(found.document.Lines), found.document.Title()
	}
	return found
}

func (s *knowledgeDir) at(name string) *slot {
	key := strings.ToLower(name)
	s.slots[key] = cmp.Or(s.slots[key], &slot{path: name})
	return s.slots[key]
}

// categoryOf is empty for a file right in the folder.
func (s *knowledgeDir) categoryOf(name string) string {
	if category, _, found := strings.Cut(strings.TrimPrefix(name, s.folder+"/"), "/"); found {
		return category
	}
	return ""
}

// part names the nth file of a subject that outgrew one.
func part(name string, n int) string {
	if n <= 1 {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name)) + "-" + strconv.Itoa(n) + path.Ext(name)
}

// firstPart undoes part.
func firstPart(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if short := strings.TrimRight(stem, "0123456789"); short != stem && strings.HasSuffix(short, "-") {
		return strings.TrimSuffix(short, "-") + path.Ext(name)
	}
	return name
}

// withRoom gives the first part of the named file that can take so many lines and stay within the limit.
func (s *knowledgeDir) withRoom(name string, lines, limit int) *slot {
	for n := max(1, s.next[name]); ; n++ {
		if found := s.at(part(name, n)); !found.closed && (found.lines == 0 || found.lines+lines <= limit) {
			s.next[name] = n
			return found
		}
	}
}

// related lists the files that were there before and are on the same subject as a target, or about the same code.
func (s *knowledgeDir) related(target string, about []string) []*slot {
	var found []*slot
	if words := nameWords(target); len(words) > 0 {
		found = slices.DeleteFunc(slices.Clone(s.byWord[words[0]]), func(other *slot) bool { return !slices.Equal(nameWords(other.path), words) })
	}
	for _, name := range about {
		name, _, _ = strings.Cut(name, "#")
		found = append(found, s.byFile[name]...)
	}
	return found
}

// nameWords gives the subject of a file, without the suffix of its kind.
func nameWords(name string) []string {
	return slices.DeleteFunc(words.Split(path.Base(name)), func(word string) bool {
		return slices.Contains([]string{"md", "errors", "example", "examples", "notes"}, word)
	})
}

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
	found.lines = cmp.Or(found.lines, frameLines) + lines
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
