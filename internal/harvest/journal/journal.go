// Package journal takes a set of edits to files, and applies them so that no byte is lost whenever the process
// dies or the disk fills. It gives a record by which they can be undone.
//
// Its store, which is no part of the cache, holds:
//
//	lock                    held from Open to Close
//	copies/SUM/NAME         a file as it was before a run replaced or removed it
//	runs/NNNNNN.STATE.json  a run's record; STATE is pending, done or undone
//
// The invariants, which dictate the order of writes:
//
//  1. Before a run touches the tree, a copy of every file that it will replace
//     or remove is durable, and after those its record, as pending.
//  2. Copies and records are never altered or deleted. A run changes state by a
//     rename, which is atomic and needs no free space.
//  3. Every file in the tree is replaced atomically, and only if it holds, when
//     read just before, exactly what the record expects.
//  4. Removals come last, so a source goes only when its knowledge and its
//     archived copy are durable.
//  5. A pending run is rolled back before anything else is done. Rolling back
//     goes by what each file holds, so it can be interrupted and repeated, and
//     it leaves alone a file that someone has edited since.
//  6. Undo makes a done run pending again. So there is one way back.
package journal

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// ErrChanged means that a file does not hold what the caller saw in it.
var ErrChanged = errors.New("has changed since the plan was made")

// Place says where a journal works. Both folders are absolute.
type Place struct {
	Root  string // the tree that runs change
	Store string // worktrees of one repository share it
}

// At gives a tree's place. Outside git, commonDir is empty and the store is in the tree.
func At(root, commonDir string) Place {
	if commonDir == "" {
		return Place{root, filepath.Join(root, ".dossier", "harvest")}
	}
	return Place{root, filepath.Join(commonDir, "dossier", "harvest")}
}

// Edit is what a run does to one file.
type Edit struct {
	Path    string
	Was     string // the Sum of what it must hold now; empty if it must not exist
	Content []byte
	Remove  bool
	CopyOf  string // in place of Content, a file that the run removes; the copy keeps its mode and date
}

// Journal is the sole right to change a tree, until it is closed.
type Journal struct {
	Place
	disk   disk
	unlock func()
}

// disk is every way in which the journal writes, so that tests can fail each in turn.
type disk interface {
	write(root, name string, data []byte, attributes *safefile.Attributes) error
	rename(root, name, newBase string) error
	remove(root, name string) error
}

type realDisk struct{}

func (realDisk) rename(root, name, newBase string) error { return safefile.Rename(root, name, newBase) }
func (realDisk) remove(root, name string) error          { return safefile.Remove(root, name) }

func (realDisk) write(root, name string, data []byte, attributes *safefile.Attributes) error {
	if attributes == nil {
		return safefile.Write(root, name, data)
	}
	return safefile.Restore(root, name, data, *attributes)
}

// Sum names a file's content.
func Sum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// CopyPath is where, in the store, a run keeps the file that had this path and Sum.
func CopyPath(name, sum string) string {
	const enough = 24
	return path.Join("copies", sum[:min(enough, len(sum))], path.Base(name))
}

// Open waits for any other run to end, calling waiting first if there is one.
func Open(ctx context.Context, place Place, waiting func()) (*Journal, error) {
	// The store's own two folders are entered by safefile, since a checkout may have put a link there.
	parent := filepath.Dir(place.Store)
	unlock, err := safefile.Lock(ctx, filepath.Dir(parent), path.Join(filepath.Base(parent), filepath.Base(place.Store), "lock"), waiting)
	if err != nil {
		return nil, fmt.Errorf("%w; nothing is moved unless an undo record can be kept in %s", err, place.Store)
	}
	return &Journal{Place: place, disk: realDisk{}, unlock: unlock}, nil
}

// Close lets the next run begin.
func (j *Journal) Close() { j.unlock() }

// Apply makes all the edits or, with an error, none. The caller has called Recover.
func (j *Journal) Apply(ctx context.Context, edits []Edit, now time.Time) error {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.rank() - b.rank() })
	r, err := j.prepare(ctx, edits, now)
	if err != nil {
		return fmt.Errorf("%w; no file was changed", err)
	}
	if err = j.perform(ctx, r, edits); err == nil {
		err = j.setState(r, done)
	}
	if err == nil {
		return nil
	}
	if _, backErr := j.rollBack(r); backErr != nil {
		return fmt.Errorf(`%w; no file is lost: mend that, then run "dossier harvest undo" to put back what had changed`, err)
	}
	return fmt.Errorf("%w; every file is as it was", err)
}

// rank puts first the edits whose undoing needs no free space, and removals last.
func (e Edit) rank() int {
	switch {
	case e.Remove:
		return 2
	case e.Was != "":
		return 1
	}
	return 0
}

// prepare checks the tree, then saves the copies and the record. It fills in the content of each CopyOf.
func (j *Journal) prepare(ctx context.Context, edits []Edit, now time.Time) (*run, error) {
	r := &run{state: pending, record: record{Version: formatVersion, Worktree: j.worktree(), Time: now.UTC()}}
	old, seen := map[string]*file{}, map[string]bool{}
	for _, edit := range edits {
		if seen[edit.Path] || !snapshot.SafePath(edit.Path) {
			return nil, fmt.Errorf("%q cannot be written", edit.Path)
		}
		found, err := j.expect(edit.Path, edit.Was)
		if err != nil {
			return nil, err
		}
		old[edit.Path], seen[edit.Path] = found, true
	}
	for i := range edits {
		edit := &edits[i]
		s := step{Path: edit.Path, CopyOf: edit.CopyOf}
		if edit.CopyOf != "" {
			if old[edit.CopyOf] == nil {
				return nil, fmt.Errorf("%s is not part of the run", edit.CopyOf)
			}
			edit.Content = old[edit.CopyOf].content
		}
		if !edit.Remove {
			s.After = Sum(edit.Content)
		}
		if was := old[edit.Path]; was != nil {
			s.Before = &version{Sum: edit.Was, Copy: CopyPath(edit.Path, edit.Was), Mode: uint32(was.Mode), Modified: was.Modified.UTC()}
			if err := errors.Join(ctx.Err(), j.keepCopy(s.Before, was.content)); err != nil {
				return nil, err
			}
		}
		r.Steps = append(r.Steps, s)
		for folder := path.Dir(edit.Path); folder != "." && !seen[folder]; folder = path.Dir(folder) {
			if _, err := os.Lstat(filepath.Join(j.Root, folder)); errors.Is(err, fs.ErrNotExist) {
				r.Folders = append(r.Folders, folder)
			}
			seen[folder] = true
		}
	}
	slices.Sort(r.Folders)
	return r, j.save(r)
}

func (j *Journal) keepCopy(v *version, content []byte) error {
	if _, err := j.readCopy(v); err == nil {
		return nil
	}
	// Summaries can hold secrets, so the copy is for its owner only.
	if err := j.disk.write(j.Store, v.Copy, content, &safefile.Attributes{Mode: 0o600, Modified: v.Modified}); err != nil {
		return fmt.Errorf("keep a copy in %s: %w", j.Store, err)
	}
	return nil
}

func (j *Journal) readCopy(v *version) ([]byte, error) {
	content, err := safefile.Read(j.Store, v.Copy)
	if err == nil && Sum(content) != v.Sum {
		err = fmt.Errorf("%s is damaged", v.Copy)
	}
	return content, err
}

func (j *Journal) perform(ctx context.Context, r *run, edits []Edit) error {
	originals := map[string]*safefile.Attributes{}
	for _, s := range r.Steps {
		originals[s.Path] = s.Before.attributes()
	}
	for _, edit := range edits {
		_, err := j.expect(edit.Path, edit.Was)
		switch {
		case err != nil:
		case ctx.Err() != nil:
			err = ctx.Err()
		case edit.Remove:
			err = j.disk.remove(j.Root, edit.Path)
		default:
			err = j.disk.write(j.Root, edit.Path, edit.Content, originals[edit.CopyOf])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// file is a file of the tree as it is now.
type file struct {
	safefile.Attributes
	content []byte
}

func (f *file) sum() string {
	if f == nil {
		return ""
	}
	return Sum(f.content)
}

// read gives nil for an absent file.
func (j *Journal) read(name string) (*file, error) {
	var f file
	var err error
	if f.Attributes, err = safefile.Stat(j.Root, name); err == nil {
		f.content, err = safefile.Read(j.Root, name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &f, err
}

func (j *Journal) expect(name, sum string) (*file, error) {
	found, err := j.read(name)
	if err == nil && found.sum() != sum {
		err = fmt.Errorf("%s %w", name, ErrChanged)
	}
	return found, err
}
