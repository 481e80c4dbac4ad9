package harvest

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// cleanUp decides where each summary goes, before the entries that refer to it are written.
func (s *stager) cleanUp(plan *Plan, choice Choice, harvested map[string]bool) error {
	folder := path.Join(ArchiveFolder, s.date())
	taken, next := map[string]bool{}, map[string]int{}
	if choice.Cleanup == Archive {
		names, err := safefile.List(s.Root, folder)
		if err != nil {
			return fmt.Errorf("the archive %w", err)
		}
		for _, name := range names {
			taken[strings.ToLower(name)] = true
		}
	}
	for _, file := range plan.Files {
		if slices.Contains(file.Reasons, notUnicode) {
			remedy := map[bool]string{true: "check its entries", false: "save it as UTF-8, or name it"}[harvested[file.Path]]
			s.Notes = append(s.Notes, fmt.Sprintf("%s is %s; %s", file.Path, text.NotUnicode, remedy))
		}
		if !harvested[file.Path] && !file.covered() {
			continue
		}
		if err := s.verify(file); err != nil {
			return err
		}
		source := Source{Path: file.Path, Size: file.Size, Harvested: harvested[file.Path], Action: Keep}
		if source.Harvested || choice.Unharvested {
			source.Action = choice.Cleanup
		}
		if source.Action == Archive {
			base := path.Base(file.Path)
			for next[base] == 0 || taken[strings.ToLower(part(base, next[base]))] {
				next[base]++
			}
			source.To, taken[strings.ToLower(part(base, next[base]))] = path.Join(folder, part(base, next[base])), true
			s.Edits = append(s.Edits, journal.Edit{Path: source.To, CopyOf: file.Path})
		}
		if source.Action == Delete {
			s.BytesFreed += file.Size
		}
		if source.Action != Keep {
			s.Edits = append(s.Edits, journal.Edit{Path: file.Path, Was: file.SHA256, Remove: true})
			if len(file.LinkedFrom) > 0 {
				s.Notes = append(s.Notes, fmt.Sprintf("%s refers to %s, and will lead nowhere without it", strings.Join(file.LinkedFrom, ", "), file.Path))
			}
		}
		s.Sources, s.files[file.Path] = append(s.Sources, source), file
	}
	for i := range s.Sources {
		s.sources[s.Sources[i].Path] = &s.Sources[i]
	}
	const ignore = ArchiveFolder + "/.gitignore"
	if _, err := safefile.Stat(s.Root, ignore); len(next) > 0 && s.ShowsArchive && errors.Is(err, fs.ErrNotExist) {
		s.Edits = append(s.Edits, journal.Edit{Path: ignore, Content: []byte("*\n")})
	}
	return nil
}

// noteUnapproved says which of the files that go still hold items that were offered.
func (s *stager) noteUnapproved(plan *Plan, approved []Item) {
	left := map[string]int{}
	for step, items := range map[int][]Item{1: plan.Items, -1: approved} {
		for _, item := range items {
			if item.Skip == "" {
				left[item.Source] += step
			}
		}
	}
	for _, source := range s.Sources {
		if source.Action != Keep && left[source.Path] > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("%s has %s that you did not approve", source.Path, text.Count(left[source.Path], "offered item")))
		}
	}
}

func (s *stager) verify(file File) error {
	if what := s.protected(file.Path); what != "" {
		return fmt.Errorf("%w; make a new plan", protectedError(file.Path, what))
	}
	raw, _, err := readBounded(s.Root, file.Path)
	if err != nil || journal.Sum(raw) != file.SHA256 {
		return fmt.Errorf("%s %w, so nothing was done; make a new plan", file.Path, journal.ErrChanged)
	}
	content, _ := text.Decode(raw)
	if what := protectedByContent(file.Path, content); what != "" {
		return fmt.Errorf("%w; make a new plan", protectedError(file.Path, what))
	}
	return nil
}

// references says where the full text of each of an item's sections is once the run is over.
func (s *stager) references(item *Item, page string) []string {
	origins := item.origins()
	references := convert.All(origins[:min(len(origins), maxReferences)], func(o Origin) string { return s.reference(o, page) })
	if more := len(origins) - maxReferences; more > 0 {
		references[maxReferences-1] += ", and " + text.Count(more, "more section")
	}
	if item.Shortened {
		references[0] += "; it says more"
	}
	return references
}

func (s *stager) reference(from Origin, page string) string {
	reference := fmt.Sprintf("%s, lines %d-%d", s.locationOf(from.Source, page), from.StartLine, from.EndLine)
	// The archive is on one machine; a committed file is in every clone.
	if now, listed := s.Files.Lookup(from.Source); listed && s.Committed != nil {
		if committed, _ := s.Committed.Lookup(from.Source); committed.ID == now.ID {
			const enough = 12
			reference += " (`git show " + now.ID[:enough] + "`)"
		}
	}
	return reference
}

func (s *stager) locationOf(name, page string) string {
	switch source := s.sources[name]; source.Action {
	case Archive:
		name = source.To
	case Delete:
		kept := journal.CopyPath(name, s.files[name].SHA256)
		store, err := filepath.Rel(s.Root, s.Store)
		if err != nil || !filepath.IsLocal(store) {
			return markdown.AsCode("dossier/harvest/"+kept) + " in git's common directory"
		}
		name = path.Join(filepath.ToSlash(store), kept)
	}
	return knowledge.Link(page, name, text.OneLine(path.Base(name)))
}

// repoint mends the references of earlier entries to a summary that was kept then and moves now.
func (s *stager) repoint() {
	for _, found := range s.dir.slots {
		if found.page != nil && found.page.Repoint(func(target string) string {
			if source := s.sources[target]; source != nil && source.Action != Keep {
				return s.locationOf(target, found.path)
			}
			return ""
		}) {
			found.changed = true
		}
	}
}
