package verify

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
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
	if strings.Contains(quote, "[masked]") || notebook.Is(s.file.Path) && !strings.Contains(quote, `\n"`) {
		return s.masked()
	}
	return s.raw()
}

// newLineAt is the new side's line just before or after a removed one; 0 if the file is gone.
func newLineAt(file *change.File, old int) int {
	for _, hunk := range file.Hunks {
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

// resolve finds the file that a reviewer means: also by a diff's a/ or b/, a full
// path, its name before a rename, or the end of its path if only one changed file has it.
func (c *checker) resolve(name string) (string, bool) {
	if name = strings.Trim(name, " `\"'"); name == "" {
		return "", false
	}
	slashed := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	slashed = strings.TrimPrefix(strings.TrimPrefix(slashed, filepath.ToSlash(c.Root)+"/"), "/")
	for _, candidate := range []string{name, slashed, strings.TrimPrefix(slashed, "a/"), strings.TrimPrefix(slashed, "b/")} {
		if _, exists := c.Files.Lookup(candidate); exists || c.changed[candidate] != nil {
			return candidate, true
		}
		for _, file := range c.ChangedFiles() {
			if file.OldPath == candidate {
				return file.Path, true
			}
		}
	}
	endings := convert.Filter(c.ChangedFiles(), func(file change.File) bool {
		// The second is a full path on the machine where the reviewer ran.
		return strings.HasSuffix(strings.ToLower("/"+file.Path), strings.ToLower("/"+slashed)) ||
			(name[0] == '/' || strings.Contains(name, ":")) && strings.HasSuffix(slashed, "/"+file.Path)
	})
	if len(endings) != 1 {
		return "", false
	}
	return endings[0].Path, true
}
