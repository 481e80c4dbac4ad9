package journal

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
)

// ErrNothingToUndo means that no run is left to take back.
var ErrNothingToUndo = errors.New("there is no harvest to undo")

// Undo is what taking a run back did.
type Undo struct {
	Schema      int       `json:"schema"`
	Time        time.Time `json:"time"`        // of the run
	Interrupted bool      `json:"interrupted"` // it had not finished
	Restored    []string  `json:"restored"`
	Removed     []string  `json:"removed"`
	Left        []string  `json:"left"` // edited since the interruption, and so left alone
}

// Interrupted reports, without writing or waiting, whether a run in this tree is unfinished.
func (p Place) Interrupted() bool {
	r, _ := p.newest(pending, p.own) // Recover reports a record that cannot be read
	return r != nil
}

// Recover rolls back a run that did not finish. It gives nil if there is none.
func (j *Journal) Recover() (*Undo, error) {
	r, err := j.newest(pending, j.own)
	if r == nil {
		return nil, err
	}
	return j.finishRollBack(r)
}

// finishRollBack is for a run, or an earlier undo of it, that was interrupted.
func (j *Journal) finishRollBack(r *run) (*Undo, error) {
	reversal, err := j.rollBack(r)
	if err != nil {
		return nil, fmt.Errorf("roll back an interrupted harvest: %w; no file is lost: mend that and run again", err)
	}
	reversal.Interrupted = true
	return reversal, nil
}

// Undo takes back the last run in this tree or, failing that, the last one whose
// worktree is gone. It changes nothing if that would overwrite a later edit.
func (j *Journal) Undo() (*Undo, error) {
	for _, suits := range []func(*run) bool{j.own, j.orphaned} {
		if r, err := j.newest(pending, suits); err != nil {
			return nil, err
		} else if r != nil {
			return j.finishRollBack(r)
		}
		if r, err := j.newest(done, suits); err != nil {
			return nil, err
		} else if r != nil {
			return j.undo(r)
		}
	}
	return nil, ErrNothingToUndo
}

func (j *Journal) undo(r *run) (*Undo, error) {
	var edited []string
	for _, s := range r.Steps {
		found, err := j.read(s.Path)
		switch now := s.sumOf(found); {
		case err != nil:
		case now == s.Before.sum():
		case !s.reversible(now):
			edited = append(edited, s.Path)
		case s.Before != nil:
			_, err = j.readCopy(s.Before)
		}
		if err != nil {
			return nil, fmt.Errorf("undo: %w; no file was changed", err)
		}
	}
	if len(edited) > 0 {
		return nil, fmt.Errorf("undo would overwrite later edits to %s, so no file was changed; move those files away and run it again, or take the originals from %s",
			strings.Join(edited, ", "), filepath.Join(j.Store, "copies"))
	}
	if err := j.setState(r, pending); err != nil {
		return nil, fmt.Errorf("undo: %w; no file was changed", err)
	}
	reversal, err := j.rollBack(r)
	if err != nil {
		return nil, fmt.Errorf("undo: %w; no file is lost: mend that and run it again", err)
	}
	return reversal, nil
}

// sumOf is the Sum of a file at the step's path. One that differs from what the run wrote
// in its line ends alone, as a checkout under core.autocrlf leaves it, counts as that.
func (s step) sumOf(found *file) string {
	now := found.sum()
	if found == nil || now == s.Before.sum() {
		return now
	}
	withLF := bytes.ReplaceAll(found.content, []byte("\r\n"), []byte("\n"))
	if Sum(withLF) == s.After || Sum(bytes.ReplaceAll(withLF, []byte("\n"), []byte("\r\n"))) == s.After {
		return s.After
	}
	if Sum(withLF) == s.Before.sum() || Sum(bytes.ReplaceAll(withLF, []byte("\n"), []byte("\r\n"))) == s.Before.sum() {
		return s.Before.sum()
	}
	return now
}

// reversible reports whether a file with this Sum holds nothing that the run did not put there.
func (s step) reversible(now string) bool { return now == s.After || now == "" }

// rollBack goes through the steps backwards, so sources return before their archived copies go.
func (j *Journal) rollBack(r *run) (*Undo, error) {
	reversal := &Undo{Time: r.Time}
	swept := map[string]bool{}
	for _, s := range slices.Backward(r.Steps) {
		if folder := path.Dir(s.Path); !swept[folder] {
			swept[folder] = true
			safefile.Sweep(j.Root, folder)
		}
		if slices.Contains(reversal.Left, s.CopyOf) {
			continue // another file has the source's place, so its archived copy stays
		}
		if err := j.reverse(s, reversal); err != nil {
			return nil, err
		}
	}
	for _, folder := range slices.Backward(r.Folders) {
		safefile.RemoveIfEmpty(j.Root, folder)
	}
	slices.Sort(reversal.Restored)
	slices.Sort(reversal.Removed)
	slices.Sort(reversal.Left)
	return reversal, j.setState(r, undone)
}

func (j *Journal) reverse(s step, reversal *Undo) error {
	found, err := j.read(s.Path)
	switch now := s.sumOf(found); {
	case errors.Is(err, safefile.ErrSymlink), err == nil && now != s.Before.sum() && !s.reversible(now):
		reversal.Left = append(reversal.Left, s.Path)
		return nil
	case err != nil, now == s.Before.sum():
		return err
	case s.Before == nil:
		reversal.Removed = append(reversal.Removed, s.Path)
		return j.disk.remove(j.Root, s.Path)
	}
	content, err := j.readCopy(s.Before)
	if err != nil {
		return err
	}
	reversal.Restored = append(reversal.Restored, s.Path)
	return j.disk.write(j.Root, s.Path, content, s.Before.attributes())
}
