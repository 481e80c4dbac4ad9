package change

import (
	"bytes"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// nulNote is the note on a file that would pass for binary but for what [Change.readPastNULs] does.
const nulNote = "holds NUL bytes, which are left out here"

// readPastNULs replaces each of these files that is text apart from its NULs by that text, on both sides, so
// that no change hides a file by adding one. It takes and returns places in c.Files.
func (c *Change) readPastNULs(binary []int) (readable []int) {
	olds, news := newPatchedTree(c.Old), newPatchedTree(c.New)
	for _, i := range binary {
		file := &c.Files[i]
		format := classify.FormatOf(file.Path)
		if format.Kind == classify.Binary {
			continue
		}
		before, wasText := withoutNULs(c.Old, file.OldPath)
		after, isText := withoutNULs(c.New, file.Path)
		// A file of no known format counts only if it was plainly text until now.
		if !wasText || !isText || format.Name == "" && (before != nil || file.Status == Added) {
			continue
		}
		if before != nil {
			olds.files[file.OldPath] = before
		}
		if after != nil {
			news.files[file.Path] = after
		}
		readable = append(readable, i)
	}
	c.Old, c.New = olds.snapshot(), news.snapshot()
	return readable
}

// withoutNULs gives no file for one that is absent, or is text as it is.
func withoutNULs(from *snapshot.Snapshot, path string) (mended *patchedFile, isText bool) {
	file, exists := from.Lookup(path)
	if !exists {
		return nil, true
	}
	raw, err := from.Read(file, snapshot.MaxTextSize)
	if _, ok := text.Decode(raw); ok || err != nil {
		return nil, err == nil
	}
	raw = bytes.ReplaceAll(raw, []byte{0}, nil)
	const bytesToAStray = 10
	strays := 0
	for _, r := range string(raw) {
		if r == utf8.RuneError || r < '\t' || r > '\r' && r < ' ' {
			strays++
		}
	}
	if strays*bytesToAStray > len(raw) || !bytes.Contains(raw, []byte("\n")) {
		return nil, false
	}
	mended = &patchedFile{File: file}
	mended.setContent(string(raw))
	return mended, true
}
