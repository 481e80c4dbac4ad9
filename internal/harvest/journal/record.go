package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// formatVersion rises only when an older release would misread a record. Fields
// may be added without that, and every release reads all earlier versions.
//
//	1  the first
const formatVersion = 1

const runsFolder = "runs"

type state string

const (
	pending state = "pending"
	done    state = "done"
	undone  state = "undone"
)

// record is all that is needed to take a run back.
type record struct {
	Version  int       `json:"version"`
	Worktree string    `json:"worktree"` // from the store, so that a moved repository keeps its records
	Time     time.Time `json:"time"`
	Steps    []step    `json:"steps"`             // in the order in which they are made
	Folders  []string  `json:"folders,omitempty"` // that the run makes, each after its parent
}

type step struct {
	Path   string   `json:"path"`
	Before *version `json:"before,omitempty"`       // nil if there was no file
	After  string   `json:"after_sha256,omitempty"` // empty if the file is removed
	CopyOf string   `json:"archive_of,omitempty"`
}

type version struct {
	Sum      string    `json:"sha256"`
	Copy     string    `json:"copy"` // from the store
	Mode     uint32    `json:"mode"`
	Modified time.Time `json:"modified"`
}

func (v *version) sum() string {
	if v == nil {
		return ""
	}
	return v.Sum
}

func (v *version) attributes() *safefile.Attributes {
	if v == nil {
		return nil
	}
	return &safefile.Attributes{Mode: fs.FileMode(v.Mode).Perm(), Modified: v.Modified}
}

// run is a record and what its file's name says.
type run struct {
	record
	number int
	state  state
}

func (r *run) file() string { return fmt.Sprintf("%s/%06d.%s.json", runsFolder, r.number, r.state) }

// worktree is spelled as it comes back from JSON, which has only valid UTF-8.
func (p Place) worktree() string {
	name, err := filepath.Rel(p.Store, p.Root)
	if err != nil {
		name = p.Root // on another drive
	}
	return string([]rune(filepath.ToSlash(name)))
}

// orphaned reports whether the worktree in which the run was made is gone.
func (p Place) orphaned(r *run) bool {
	_, err := os.Stat(safefile.From(p.Store, filepath.FromSlash(r.Worktree)))
	return errors.Is(err, fs.ErrNotExist)
}

// runs lists the runs, newest first, without reading their records.
func (p Place) runs() ([]*run, error) {
	names, err := safefile.List(p.Store, runsFolder)
	var runs []*run
	for _, name := range names {
		digits, rest, _ := strings.Cut(name, ".")
		number, _ := strconv.Atoi(digits) // any other name fails the comparison below
		if r := (&run{number: number, state: state(strings.TrimSuffix(rest, ".json"))}); path.Base(r.file()) == name {
			runs = append(runs, r)
		}
	}
	slices.SortFunc(runs, func(a, b *run) int { return b.number - a.number })
	return runs, err
}

// newest finds the last run in the given state that suits; nil if there is none.
func (p Place) newest(in state, suits func(*run) bool) (*run, error) {
	runs, err := p.runs()
	for _, r := range runs {
		if r.state != in {
			continue
		}
		content, err := safefile.Read(p.Store, r.file())
		if err == nil {
			r.record, err = parseRecord(content)
		}
		if err != nil {
			return nil, fmt.Errorf("the undo record %s: %w", filepath.Join(p.Store, r.file()), err)
		}
		if suits(r) {
			return r, nil
		}
	}
	return nil, err
}

func (p Place) own(r *run) bool { return r.Worktree == p.worktree() }

func parseRecord(content []byte) (record, error) {
	var r record
	err := json.Unmarshal(content, &r)
	if r.Version > formatVersion {
		return r, errors.New("a later release wrote it; upgrade dossier")
	}
	unsafe := func(name string) bool { return !snapshot.SafePath(name) }
	if err != nil || r.Version < 1 || slices.ContainsFunc(r.Folders, unsafe) ||
		slices.ContainsFunc(r.Steps, func(s step) bool { return unsafe(s.Path) || s.Before != nil && unsafe(s.Before.Copy) }) {
		return r, errors.New("it is damaged; move it away, and take any file that you miss from ../copies")
	}
	return r, nil
}

// save gives the run the next number.
func (j *Journal) save(r *run) error {
	runs, err := j.runs()
	if err != nil {
		return err
	}
	if r.number = 1; len(runs) > 0 {
		r.number = runs[0].number + 1
	}
	content, err := json.MarshalIndent(r.record, "", "  ")
	if err == nil {
		safefile.Sweep(j.Store, runsFolder)
		err = j.disk.write(j.Store, r.file(), append(content, '\n'), nil)
	}
	if err != nil {
		return fmt.Errorf("write the undo record in %s: %w", j.Store, err)
	}
	return nil
}

func (j *Journal) setState(r *run, to state) error {
	next := run{number: r.number, state: to}
	if err := j.disk.rename(j.Store, r.file(), path.Base(next.file())); err != nil {
		return err
	}
	r.state = to
	return nil
}
