package harvest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// continued ends the title of a file that takes over from a full one.
const continued = " (continued)"

// staged is all that a run will do: its edits, and the report of them.
type staged struct {
	Edits    []journal.Edit
	unqueued []Todo
	Report
}

type stager struct {
	workspace
	staged
	dir      *knowledgeDir
	bySource map[string][]*slot // the files that took each summary's items
	related  map[*slot][]*slot  // the older files that each of those is related to
	sources  map[string]*Source
	files    map[string]File
}

// stage works out the edits for a choice, against the files as they are now.
// The plan may have come from a file, so nothing in it is trusted.
func stage(p workspace, plan *Plan, choice Choice) (*staged, error) {
	items, err := choice.approved(plan)
	if err != nil {
		return nil, err
	}
	s := &stager{workspace: p, bySource: map[string][]*slot{}, related: map[*slot][]*slot{}, sources: map[string]*Source{}, files: map[string]File{}}
	if s.dir, err = openKnowledgeDir(p); err != nil {
		return nil, err
	}
	texts, harvested := make([][]string, len(items)), map[string]bool{}
	for i, item := range items {
		if texts[i], err = choice.textOf(item); err != nil {
			return nil, err
		}
		if item.Text == "" {
			s.Notes = append(s.Notes, fmt.Sprintf("item %s adds nothing: %s", item.ID, item.Skip))
		}
		for _, origin := range item.origins() {
			harvested[origin.Source] = harvested[origin.Source] || texts[i] != nil
		}
	}
	if err := s.cleanUp(plan, choice, harvested); err != nil {
		return nil, err
	}
	s.noteUnapproved(plan, items)
	s.repoint()
	for i := range items {
		if err := s.write(&items[i], texts[i]); err != nil {
			return nil, err
		}
	}
	s.relate()
	s.navigate()
	s.finish(plan)
	if choice.NoQueue {
		s.unqueued = s.Todos
	} else {
		err = s.queue()
	}
	return &s.staged, err
}

func (s *stager) write(item *Item, lines []string) error {
	if lines == nil {
		return nil
	}
	if where, repeats := s.dir.duplicates.find(item.Fingerprint, markdown.Parse(lines)); repeats {
		s.Notes = append(s.Notes, fmt.Sprintf("item %s adds nothing: it is already in %s", item.ID, where))
		return nil
	}
	kind := knowledge.Kind(cmp.Or(item.Guess, item.Kind))
	if item.Target == "" {
		item.Target = path.Join(s.Knowledge, s.dir.category(item.Topic, item.About), kind.Folder(), fileName(item.Topic, kind))
	}
	damaged := func(o Origin) bool { return s.sources[o.Source] == nil || !knowledge.IsFingerprint(o.Fingerprint) }
	if !slices.Contains(knowledge.Kinds, kind) || !s.dir.mayHold(item.Target) || slices.ContainsFunc(item.origins(), damaged) {
		return fmt.Errorf("item %s of the plan is damaged, or its target is no file of a category in %s; make a new plan", item.ID, s.Knowledge)
	}
	for i, name := range item.About {
		item.About[i] = text.OneLine(name)
	}
	if found := s.dir.at(item.Target); item.Extends != "" && found.page != nil && found.page.Extend(item.Extends, item.entry(lines, s.references(item, found.path))) {
		s.record(item, found)
		return nil
	}
	// The plan's file has room, unless it or the text has grown since.
	found := s.dir.withRoom(item.Target, item.length(lines)+2, knowledge.MaxLines-1)
	if found.page == nil || found.page.Len() == 0 {
		topic := text.OneLine(item.Topic)
		if first := s.dir.at(firstPart(found.path)); first != found && first.page != nil {
			topic += continued
		}
		found.page = knowledge.NewPage(found.path, s.dir.categoryOf(found.path), kind, topic, s.date())
		found.title = found.page.Title()
	}
	found.page.AddEntry(item.entry(lines, s.references(item, found.path)))
	s.record(item, found)
	for _, replaced := range item.Replaces {
		name, fingerprint, _ := strings.Cut(replaced, "#")
		if old := s.dir.at(name); old.page != nil && old.page.Supersede(fingerprint, knowledge.Link(old.path, found.path, text.OneLine(item.Title))) {
			old.changed = true
			s.Notes = append(s.Notes, fmt.Sprintf("item %s takes back an entry of %s, which is marked as superseded", item.ID, old.path))
		}
	}
	return nil
}

// record notes that a file took an item.
func (s *stager) record(item *Item, found *slot) {
	entry := Entry{ID: item.ID, Title: item.Title, Path: found.path, Created: found.was == "" && !found.changed, LinesBefore: found.lines}
	entry.Text, entry.LinesAfter = strings.TrimSpace(strings.Join(found.page.TakeAdded(), "\n")), found.page.Len()
	found.lines, found.changed, s.Entries = found.page.Len(), true, append(s.Entries, entry)
	s.related[found] = append(s.related[found], s.dir.related(found.path, item.About)...)
	s.bySource[item.Source] = convert.Unique(append(s.bySource[item.Source], found))
}

// relate links each file that took an entry to its other parts, to the files that the same summary went into, and to older files on its subject.
func (s *stager) relate() {
	room := map[*slot]int{}
	link := func(from, to *slot) {
		if from != to && from.page != nil && to.page != nil && room[from] < maxRelated && from.page.Relate(to.path, to.title) {
			from.changed, room[from] = true, room[from]+1
		}
	}
	for _, source := range s.Sources {
		for _, found := range s.bySource[source.Path] {
			if first := s.dir.at(firstPart(found.path)); found.was == "" {
				link(found, first)
				link(first, found)
			}
			for _, other := range slices.Concat(s.bySource[source.Path], s.related[found]) {
				link(found, other)
			}
			s.related[found] = nil
		}
	}
}

// navigate leads from the folder's page to each category, and from there to each file that took an entry.
func (s *stager) navigate() {
	routed := map[string]bool{}
	for _, entry := range s.Entries {
		category := s.dir.categoryOf(entry.Path)
		home := path.Join(s.Knowledge, category, "navigation.md")
		if found := s.dir.at(entry.Path); !routed[entry.Path] {
			route := knowledge.Route{Target: entry.Path, Title: found.title, About: entry.Title}
			if strings.HasSuffix(found.title, continued) {
				route.Title += ": " + entry.Title
			}
			own := s.dir.at(path.Join(path.Dir(entry.Path), "navigation.md"))
			if own.was != "" && own.path != home {
				s.route(own.path, category, route)
			}
			if found.was == "" || own.was == "" {
				s.route(home, category, route)
			}
		}
		if top := s.dir.at(path.Join(s.Knowledge, "navigation.md")); !routed[category] && (top.page == nil || !top.page.Names(home)) {
			s.route(top.path, "", knowledge.Route{Target: home, Title: strings.TrimSuffix(cmp.Or(s.dir.at(home).title, category), " Navigation"), About: "Knowledge about " + category})
		}
		routed[entry.Path], routed[category] = true, true
	}
}

// route adds to a navigation page or, once that is full, to the next, which it then leads to.
func (s *stager) route(name, category string, r knowledge.Route) {
	const reserve = 10 // for a new section, and then the way to the next page
	isNew := s.dir.at(r.Target).was == ""
	for n := 1; ; n++ {
		if isNew {
			n = max(n, s.dir.next[name]) // a new file is on no page yet
		}
		found := s.dir.at(part(name, n))
		switch {
		case found.closed:
			s.Notes = append(s.Notes, fmt.Sprintf("%s was left alone, as it is a link, is not UTF-8 or ends in an open code block; add %s to it yourself", found.path, r.Target))
			return
		case found.page == nil || found.page.Len() == 0:
			found.page = knowledge.NewNavigation(found.path, category, s.date())
			found.title = found.page.Title()
		case found.page.Names(r.Target):
			return
		}
		if found.page.Len()+reserve < knowledge.MaxLines {
			found.page.AddRoute(r)
			found.changed, s.dir.next[name] = true, n
			return
		}
		if more := part(name, n+1); !found.page.Names(more) {
			found.page.ContinueIn(more)
			found.changed = true
		}
	}
}

func (s *stager) finish(plan *Plan) {
	for _, key := range slices.Sorted(maps.Keys(s.dir.slots)) {
		found := s.dir.slots[key]
		if !found.changed {
			continue
		}
		if found.was != "" {
			found.page.Touch(s.date())
		}
		s.Edits = append(s.Edits, journal.Edit{Path: found.path, Was: found.was, Content: found.page.Bytes()})
		if knowledge.IsNavigation(found.path) {
			s.Navigation = append(s.Navigation, found.path)
		}
	}
	// A file's last entry accounts for the cross-references too.
	last := map[string]bool{}
	for i, entry := range slices.Backward(s.Entries) {
		if page := s.dir.at(entry.Path).page; !last[entry.Path] {
			last[entry.Path], s.Entries[i].LinesAfter = true, page.Len()
			s.Entries[i].Text = strings.TrimSpace(entry.Text + "\n" + strings.Join(page.TakeAdded(), "\n"))
		}
	}
	s.Todos = convert.Filter(plan.Todos, func(todo Todo) bool { return s.sources[todo.Source] != nil })
}

// What becomes of the sources.
const (
	Archive = "archive"
	Delete  = "delete"
	Keep    = "keep"
)

// Cleanups lists them.
var Cleanups = []string{Archive, Delete, Keep}

// textOf gives the lines to write for an item; none if the person emptied it.
// They come from an editor or a file, so they are masked and checked here.
func (c Choice) textOf(item Item) ([]string, error) {
	content, edited := c.Edits[item.ID]
	if !edited {
		content = item.Text
	}
	content, _ = text.Decode([]byte(strings.TrimSpace(content)))
	if content == "" {
		return nil, nil
	}
	lines := text.Lines(secrets.MaskDocument(item.Source, content))
	if markdown.HeadingLevel(lines[0]) != 2 {
		lines = append([]string{"## " + text.OneLine(item.Title), ""}, lines...)
	}
	if most := distill.MaxLines + 20; len(lines) > most {
		return nil, usage.Errorf("item %s has %d lines; shorten it to %d", item.ID, len(lines), most)
	}
	if knowledge.OpenPage("", []byte(strings.Join(lines, "\n"))) == nil {
		return nil, usage.Errorf("item %s leaves a code block or a comment open; close it", item.ID)
	}
	return lines, nil
}
