package verify

import (
	"io/fs"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/change"
)

// nearness is how close some lines are to the change.
type nearness int

const (
	outside nearness = iota
	inHunk           // unchanged, but shown in the diff
	edited
)

// side is one version of a file.
type side struct {
	name        string
	file        *excerpt.File
	near        map[int]nearness // by line
	named       facts.Spans      // by the symbol of the comment that is being placed
	raw, masked func() *squeezed // made when first needed
	places      map[wanted]*places
}

func (c *checker) side(path, name string) *side {
	key := [2]string{path, name}
	if c.sides[key] != nil {
		return c.sides[key]
	}
	s := &side{name: name, file: &excerpt.File{Err: fs.ErrNotExist}, near: map[int]nearness{}}
	s.raw = sync.OnceValue(func() *squeezed { return squeeze(text.Lines(s.file.Unmasked(s.file.All()))) })
	s.masked = sync.OnceValue(func() *squeezed { return squeeze(s.file.Lines(s.file.All())) })
	c.sides[key] = s
	changed := c.changed[path]
	if name == New {
		s.file = c.readers[New].File(path)
	} else if changed != nil && changed.OldPath != "" {
		s.file = c.readers[Old].File(changed.OldPath)
	}
	if changed != nil {
		s.markHunks(changed.Hunks)
	}
	for _, selection := range c.Named {
		if span := selection.Span; selection.Path == path {
			if span.Len() == 0 {
				span = s.file.All()
			}
			for line := span.Start; line <= span.End; line++ {
				s.near[line] = edited
			}
		}
	}
	return s
}

func (s *side) markHunks(hunks []change.Hunk) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			number := line.New
			if s.name == Old {
				number = line.Old
			}
			if s.near[number] = edited; line.Op == change.Keep {
				s.near[number] = inHunk
			}
		}
	}
}

func (s *side) nearness(span facts.Span) (nearest nearness) {
	for line := span.Start; line <= span.End; line++ {
		nearest = max(nearest, s.near[line])
	}
	return nearest
}

// searchable is the text to look for a quote in. One taken from a dossier has its secrets masked,
// and a notebook's cells without their JSON.
func (s *side) searchable(quote string) *squeezed {
	if isMasked(quote) || notebook.Is(s.file.Path) && !strings.Contains(quote, `\n"`) {
		return s.masked()
	}
	return s.raw()
}

func isMasked(quote string) bool { return strings.Contains(quote, "[masked]") }

// holds reports whether the side has a whole word.
func (s *side) holds(word string) bool {
	in := s.searchable(word)
	return slices.ContainsFunc(in.Offsets(word), func(at int) bool { return in.standsApart(at, word, false) })
}

// newLineAt is the new side's line just before or after a removed one; 0 if the file is gone.
func newLineAt(file *change.File, old int) int {
	first := sort.Search(len(file.Hunks), func(i int) bool { return file.Hunks[i].OldStart+file.Hunks[i].OldLines >= old })
	for _, hunk := range file.Hunks[first:] {
		at := slices.IndexFunc(hunk.Lines, func(line change.Line) bool { return line.Old >= old })
		if at < 0 {
			continue
		}
		for _, line := range hunk.Lines[at:] {
			if line.New > 0 {
				return line.New
			}
		}
		return max(hunk.NewStart+hunk.NewLines-1, 0)
	}
	return 0
}
