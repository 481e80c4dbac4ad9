package change

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Between is the change from one snapshot to another, judged by the rules of the first.
func Between(ctx context.Context, before, after *snapshot.Snapshot) (*Change, error) {
	c := &Change{Old: before, New: after, Rules: before}
	return c, c.compare(ctx, Request{})
}

// compare fills in what differs between c.Old and c.New, for the files that req selects.
func (c *Change) compare(ctx context.Context, req Request) error {
	c.Touched = snapshot.Differences(c.Old, c.New)
	c.Files = slices.DeleteFunc(c.listFiles(ctx), func(file File) bool { return !req.selects(file) })
	unseen := make([]string, len(c.Files))
	snapshot.InParallel(len(c.Files), func(i int) {
		if ctx.Err() == nil {
			unseen[i] = c.describe(&c.Files[i])
		}
	})
	var binary []int
	for i, reason := range unseen {
		if reason == snapshot.ErrBinary.Error() {
			binary = append(binary, i)
		}
	}
	for _, i := range c.readPastNULs(binary) {
		if unseen[i] = c.describe(&c.Files[i]); unseen[i] == "" {
			c.Files[i].Note = nulNote
		}
	}
	for i, reason := range unseen {
		if reason != "" {
			c.Skipped = append(c.Skipped, snapshot.Skip{Path: c.Files[i].Path, Reason: reason})
		}
	}
	for _, skip := range c.New.Skipped() {
		if c.mayHideEdit(skip) && req.selects(File{Path: skip.Path}) {
			c.Skipped = append(c.Skipped, skip)
		}
	}
	slices.SortStableFunc(c.Skipped, func(a, b snapshot.Skip) int { return strings.Compare(a.Path, b.Path) })
	c.Skipped = slices.CompactFunc(c.Skipped, func(a, b snapshot.Skip) bool { return a.Path == b.Path })
	return ctx.Err()
}

// mayHideEdit reports whether something that New left out could be part of the change.
func (c *Change) mayHideEdit(skip snapshot.Skip) bool {
	entry, _ := c.New.Lookup(skip.Path)
	return entry.Mode != snapshot.Submodule && skip.Reason != snapshot.NestedRepository && !slices.Contains(c.Old.Skipped(), skip)
}

// listFiles gives each touched path its status.
func (c *Change) listFiles(ctx context.Context) []File {
	var files []File
	var deleted, added []snapshot.File
	for _, path := range c.Touched {
		before, inOld := c.Old.Lookup(path)
		after, inNew := c.New.Lookup(path)
		switch {
		case !inOld:
			added = append(added, after)
		case !inNew:
			deleted = append(deleted, before)
		default:
			files = append(files, File{Path: path, OldPath: path, Status: Modified})
		}
	}
	renames := findRenames(ctx, c.Old, c.New, deleted, added)
	for _, file := range added {
		if from, ok := renames.from[file.Path]; ok {
			files = append(files, File{Path: file.Path, OldPath: from, Status: Renamed})
		} else {
			files = append(files, File{Path: file.Path, Status: Added})
		}
	}
	for _, file := range deleted {
		if !renames.moved[file.Path] {
			files = append(files, File{Path: file.Path, OldPath: file.Path, Status: Deleted})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// side is a file before or after the change; the zero value is an absent one.
type side struct {
	snapshot.File
	raw  []byte
	text string
}

func (s *side) load(from *snapshot.Snapshot) (err error) {
	if !s.exists() {
		return nil
	}
	if s.raw, err = from.Read(s.File, snapshot.MaxTextSize); err != nil || !s.Mode.IsFile() {
		return err
	}
	var ok bool
	if s.text, ok = text.Decode(s.raw); !ok {
		return snapshot.ErrBinary
	}
	return nil
}

func (s *side) exists() bool { return s.ID != "" }

func (s *side) inLFS() bool { return isLFSPointer(s.text) }

// isLFSPointer asks for more than the first line, which any file could be given.
func isLFSPointer(content string) bool {
	rest, ok := strings.CutPrefix(content, snapshot.LFSPointerPrefix)
	for line := range strings.Lines(rest) {
		if ok = ok && len(strings.Fields(line)) == 2 && text.HasAnyPrefix(line, "oid ", "size ", "ext-"); !ok {
			break
		}
	}
	return ok
}

// IsStandIn reports whether a file's text only stands for content that is elsewhere: in Git LFS, or left out of a patch.
func IsStandIn(content string) bool {
	return isLFSPointer(content) || strings.HasPrefix(content, standIn) && !strings.Contains(content, "\n")
}

// describe fills in a file's hunks and note, and returns why its content cannot be shown, if it cannot.
func (c *Change) describe(file *File) (unseen string) {
	var before, after side
	before.File, _ = c.Old.Lookup(file.OldPath)
	after.File, _ = c.New.Lookup(file.Path)
	if before.ID == after.ID && before.Mode.IsFile() == after.Mode.IsFile() {
		file.Note = modeNote(before, after)
		return ""
	}
	if before.Mode == snapshot.Submodule || after.Mode == snapshot.Submodule {
		file.Note = "submodule"
		return file.Note
	}
	err := after.load(c.New)
	if err == nil {
		err = before.load(c.Old)
	}
	switch {
	case errors.Is(err, snapshot.ErrTooLarge):
		file.Note = fmt.Sprintf("too large (over %d MiB)", snapshot.MaxTextSize>>20)
		return file.Note
	case err != nil:
		file.Note = err.Error()
		return file.Note
	case after.inLFS() || before.inLFS() && !after.exists():
		file.Note = "stored in Git LFS"
		return file.Note
	}
	file.Hunks, file.Doubtful = diffText(before.text, after.text), text.Doubtful(before.raw) || text.Doubtful(after.raw)
	file.Note = modeNote(before, after)
	if before.Mode == snapshot.Symlink && !after.exists() || after.Mode == snapshot.Symlink {
		return "symbolic link, not followed"
	}
	if len(file.Hunks) == 0 && file.Note == "" {
		file.Note = invisibleNote(before, after)
	}
	return ""
}

func modeNote(before, after side) string {
	switch {
	case after.Mode == snapshot.Symlink:
		return fmt.Sprintf("symbolic link to %.200q", after.raw)
	case before.Mode == snapshot.Symlink:
		return fmt.Sprintf("was a symbolic link to %.200q", before.raw)
	case !before.exists() || !after.exists() || before.Mode == after.Mode:
		return ""
	case after.Mode == snapshot.Executable:
		return "made executable"
	}
	return "no longer executable"
}

// invisibleNote names a difference that leaves every line as it was.
func invisibleNote(before, after side) string {
	withoutEnds := strings.NewReplacer("\r", "", "\n", "")
	switch {
	case !before.exists() || !after.exists():
		return "empty"
	case before.text != after.text:
		return "final newline only"
	case withoutEnds.Replace(string(before.raw)) == withoutEnds.Replace(string(after.raw)):
		return "line ends only"
	}
	return "encoding only"
}
