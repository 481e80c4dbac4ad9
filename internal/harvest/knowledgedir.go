package harvest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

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
	documents  []*knowledge.Document // of entries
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
		s.documents = append(s.documents, found.document)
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

func (s *knowledgeDir) mayHold(target string) bool {
	return snapshot.SafePath(target) && target == text.OneLine(target) && !strings.Contains(target, `\`) && knowledge.IsFile(target, s.folder) &&
		s.categoryOf(target) != "" && !knowledge.IsNavigation(target) && !reserved(strings.ToLower(strings.TrimSuffix(path.Base(target), path.Ext(target))))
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
