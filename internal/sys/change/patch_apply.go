package change

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// edit is what a patch does to one file.
type edit struct {
	from, to         string // empty where the file does not exist
	oldID, newID     string // abbreviated blob ids, if the patch gives them
	oldMode, newMode string // in octal, if the patch gives them
	copied, binary   bool
	fragments        []fragment
}

// fragment is one hunk of a patch.
type fragment struct{ old, new span }

type span struct {
	start int      // as the hunk's header has it
	lines []string // with their line feeds
	kept  []int    // which of them are context
}

// reversed returns the edits that undo a series.
func reversed(edits []edit) []edit {
	var undo []edit
	for _, e := range slices.Backward(edits) {
		back := edit{from: e.to, to: e.from, oldID: e.newID, newID: e.oldID, oldMode: e.newMode, newMode: e.oldMode, binary: e.binary}
		for _, f := range e.fragments {
			back.fragments = append(back.fragments, fragment{old: f.new, new: f.old})
		}
		if e.copied {
			back.to, back.fragments = "", nil
		}
		undo = append(undo, back)
	}
	return undo
}

// patchedTree is a snapshot with edits made in memory, and a measure of how well they fitted.
type patchedTree struct {
	base  *snapshot.Snapshot
	files map[string]*patchedFile // nil for a deleted file

	exact   int // files whose id or mode was just what the patch began from
	drift   int // lines between where hunks were expected and where they were found
	matched int // lines that hunks were found by
}

type patchedFile struct {
	snapshot.File
	read func(limit int64) ([]byte, error)
}

func newPatchedTree(base *snapshot.Snapshot) *patchedTree {
	return &patchedTree{base: base, files: map[string]*patchedFile{}}
}

// fitsBetter decides between a patch and its reverse where both apply, as when it only appends lines.
func (t *patchedTree) fitsBetter(other *patchedTree) bool {
	return cmp.Or(t.exact-other.exact, other.drift-t.drift, t.matched-other.matched) > 0
}

func (t *patchedTree) lookup(path string) *patchedFile {
	if file, edited := t.files[path]; edited {
		return file
	}
	file, ok := t.base.Lookup(path)
	if !ok {
		return nil
	}
	return &patchedFile{file, func(limit int64) ([]byte, error) { return t.base.Read(file, limit) }}
}

func (t *patchedTree) snapshot() *snapshot.Snapshot {
	var files []snapshot.File
	for _, file := range t.files {
		if file != nil {
			files = append(files, file.File)
		}
	}
	top := snapshot.New(files, func(file snapshot.File, limit int64) ([]byte, error) { return t.files[file.Path].read(limit) }, nil)
	return t.base.Overlay(top, slices.Collect(maps.Keys(t.files)))
}

func (t *patchedTree) apply(edits []edit) error {
	for _, e := range edits {
		if err := t.applyOne(e); err != nil {
			return err
		}
	}
	return nil
}

// standIn begins the content of a file whose edits the patch does not give as lines.
const standIn = "\x01not in the patch "

func (t *patchedTree) applyOne(e edit) error {
	file := &patchedFile{}
	file.setContent("")
	if e.from != "" {
		source := t.lookup(e.from)
		if source == nil {
			return fmt.Errorf("%q does not exist", e.from)
		}
		if e.oldID != "" && strings.HasPrefix(source.ID, e.oldID) || e.oldMode != e.newMode && source.Mode == snapshot.ModeOf(e.oldMode) {
			t.exact++
		}
		*file = *source
	}
	if e.to != "" && e.to != e.from && t.lookup(e.to) != nil {
		return fmt.Errorf("%q exists already", e.to)
	}
	if e.newMode != "" && (e.from == "" || e.newMode != e.oldMode) {
		file.Mode = snapshot.ModeOf(e.newMode)
	}
	if e.binary || e.newMode == git.ModeSubmodule {
		file.setContent("\x00" + standIn + e.newID + fmt.Sprintf("%q", e.to)) // it is never shown, so it need only differ
	} else if len(e.fragments) > 0 {
		if err := t.rewrite(file, e.fragments); err != nil {
			return fmt.Errorf("in %q, %w", cmp.Or(e.from, e.to), err)
		}
	}
	if e.from != "" && !e.copied {
		t.files[e.from] = nil
	}
	if e.to != "" {
		file.Path, t.files[e.to] = e.to, file
	}
	return nil
}

func (f *patchedFile) setContent(content string) {
	f.ID = snapshot.BlobID([]byte(content))
	f.read = func(limit int64) ([]byte, error) { return snapshot.Bounded(content, limit) }
}

// rewrite applies hunks to a file's decoded text, each as near as it can to where the last one suggests.
func (t *patchedTree) rewrite(file *patchedFile, fragments []fragment) error {
	raw, err := file.read(snapshot.MaxTextSize)
	if err != nil {
		return err
	}
	content, ok := text.Decode(raw)
	if !ok {
		return errors.New("the content is binary")
	}
	lines := slices.Collect(strings.Lines(content))
	var result []string
	done, shift := 0, 0
	for n, f := range fragments {
		stated := f.old.start - min(len(f.old.lines), 1) // an empty side names the line before it
		expected := min(max(stated+shift, done), len(lines))
		at, ok := findLines(lines, f.old.lines, done, expected)
		if !ok {
			return fmt.Errorf("hunk %d does not match at or near line %d", n+1, f.old.start)
		}
		t.drift += max(at-stated-shift, stated+shift-at)
		t.matched += len(f.old.lines)
		result = append(append(result, lines[done:at]...), f.replacement(lines[at:at+len(f.old.lines)])...)
		done, shift = at+len(f.old.lines), at-stated
	}
	result = append(result, lines[done:]...)
	for i := range len(result) - 1 {
		if !strings.HasSuffix(result[i], "\n") {
			result[i] += "\n"
		}
	}
	file.setContent(strings.Join(result, ""))
	return nil
}

// replacement is the fragment's new side, with its context as the file has it,
// since mail and editors strip the spaces that end a patch's lines.
func (f fragment) replacement(found []string) []string {
	lines := slices.Clone(f.new.lines)
	for i, at := range f.new.kept {
		lines[at] = found[f.old.kept[i]]
	}
	return lines
}

// findLines returns the place nearest to expected, and not before from, where lines has want.
func findLines(lines, want []string, from, expected int) (int, bool) {
	same := func(a, b string) bool { return strings.TrimRight(a, " \t\r\n") == strings.TrimRight(b, " \t\r\n") }
	for distance := 0; distance <= len(lines); distance++ {
		for _, at := range []int{expected + distance, expected - distance} {
			if at >= from && at+len(want) <= len(lines) && slices.EqualFunc(lines[at:at+len(want)], want, same) {
				return at, true
			}
		}
	}
	return 0, false
}
