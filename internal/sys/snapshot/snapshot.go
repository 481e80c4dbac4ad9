// Package snapshot takes a commit, git's index, the working tree or a plain folder. It gives the same view of
// each: a sorted list of paths and blob ids, whose content is read on demand.
package snapshot

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git"
)

// MaxTextSize bounds a file that is read whole, to be diffed or quoted.
const MaxTextSize = 8 << 20

// Why a listed file cannot be read. Each costs that file and nothing else.
var (
	ErrTooLarge   = git.ErrTooLarge
	ErrBinary     = errors.New("binary")
	ErrMissing    = git.ErrMissing
	ErrNotRegular = errors.New("not a regular file")
)

// Mode is the kind of a tree entry.
type Mode uint8

// A Symlink's content is its target, which is never followed on disk.
const (
	Regular Mode = iota
	Executable
	Symlink
	Submodule
)

// IsFile reports whether the entry holds a file's own content.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// File is one entry of a snapshot.
type File struct {
	Path string // from the root, with forward slashes
	ID   string // git's blob id, in hex
	Mode Mode
}

// Skip names a file that was left out, and why.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Reader returns a file's bytes, or ErrTooLarge if there are more than limit.
// It is safe for concurrent use.
type Reader func(file File, limit int64) ([]byte, error)

// Snapshot is an immutable list of files, and the means to read them.
type Snapshot struct {
	files   []File
	read    Reader
	skipped []Skip
	lacks   func(File) bool // may be nil

	naming sync.Once
	id     string

	findOwn sync.Once
	own     classify.OwnFolders
}

// New takes ownership of files, whose paths must differ.
func New(files []File, read Reader, skipped []Skip) *Snapshot {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return &Snapshot{files: files, read: read, skipped: skipped}
}

// FromMap makes a snapshot of regular files held in memory, by path.
func FromMap(contents map[string]string) *Snapshot {
	files := make([]File, 0, len(contents))
	for path, content := range contents {
		files = append(files, File{Path: path, ID: BlobID([]byte(content))})
	}
	return New(files, func(file File, limit int64) ([]byte, error) { return Bounded(contents[file.Path], limit) }, nil)
}

// Bounded is what a [Reader] gives for content that is held in memory: a copy, or ErrTooLarge.
func Bounded[T string | []byte](content T, limit int64) ([]byte, error) {
	if int64(len(content)) > limit {
		return nil, ErrTooLarge
	}
	return append([]byte{}, content...), nil
}

// BlobID is the id that a SHA-1 repository gives to content.
func BlobID(content []byte) string { return blobID(sha1.New(), content) }

func blobID(sum hash.Hash, content []byte) string {
	sum.Write(fmt.Appendf(nil, "blob %d\x00", len(content)))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}

// Files lists the entries by path. The caller must not change the list.
func (s *Snapshot) Files() []File { return s.files }

// Skipped lists what exists but could not be taken in.
func (s *Snapshot) Skipped() []Skip { return s.skipped }

// Lookup finds the entry at path.
func (s *Snapshot) Lookup(path string) (File, bool) {
	i, ok := s.search(path)
	if !ok {
		return File{}, false
	}
	return s.files[i], true
}

// Enclosing finds the entry at a clean, relative path or else on the way to it, as a link or a submodule may be.
// If there is none, it gives the zero value.
func (s *Snapshot) Enclosing(name string) File {
	for ; name != "."; name = path.Dir(name) {
		if file, ok := s.Lookup(name); ok {
			return file
		}
	}
	return File{}
}

// Under lists the entries below a folder; "" and "." name the root.
func (s *Snapshot) Under(folder string) []File {
	if folder == "" || folder == "." {
		return s.files
	}
	from, _ := s.search(folder + "/")
	to, _ := s.search(folder + "0") // '0' follows '/'
	return s.files[from:to]
}

func (s *Snapshot) search(path string) (int, bool) {
	return slices.BinarySearchFunc(s.files, path, func(f File, p string) int { return strings.Compare(f.Path, p) })
}

// Read returns an entry's bytes, or ErrTooLarge if there are more than limit.
func (s *Snapshot) Read(file File, limit int64) ([]byte, error) {
	if file.Mode == Submodule {
		return nil, ErrNotRegular
	}
	return s.read(file, limit)
}

// Lacks reports whether reading an entry would surely give ErrMissing. For thousands, that is quicker than trying.
func (s *Snapshot) Lacks(file File) bool { return s.lacks != nil && s.lacks(file) }

// Text returns the regular file at path, decoded. An absent one gives fs.ErrNotExist.
func (s *Snapshot) Text(path string) (string, error) {
	file, ok := s.Lookup(path)
	if !ok {
		return "", fs.ErrNotExist
	}
	if !file.Mode.IsFile() {
		return "", ErrNotRegular
	}
	raw, err := s.Read(file, MaxTextSize)
	if err != nil {
		return "", err
	}
	decoded, ok := text.Decode(raw)
	if !ok {
		return "", ErrBinary
	}
	return decoded, nil
}

// Doubtful reports whether Text gives the file with letters that may be wrong.
func (s *Snapshot) Doubtful(path string) bool {
	file, ok := s.Lookup(path)
	if !ok || !file.Mode.IsFile() {
		return false
	}
	raw, _ := s.Read(file, MaxTextSize) // what cannot be read has no letters
	return text.Doubtful(raw)
}

// ID names the snapshot by its paths and contents.
func (s *Snapshot) ID() string {
	s.naming.Do(func() {
		sum := sha256.New()
		var entry []byte
		for _, file := range s.files {
			entry = append(append(append(append(entry[:0], file.Path...), 0), file.ID...), 0)
			sum.Write(entry)
		}
		s.id = hex.EncodeToString(sum.Sum(nil)[:10])
	})
	return s.id
}

// Differences lists, sorted, the paths whose entries differ between two snapshots.
func Differences(a, b *Snapshot) []string {
	var paths []string
	for x, y := a.files, b.files; len(x) > 0 || len(y) > 0; {
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].Path < y[0].Path:
			paths, x = append(paths, x[0].Path), x[1:]
		case len(x) == 0 || y[0].Path < x[0].Path:
			paths, y = append(paths, y[0].Path), y[1:]
		default:
			if x[0] != y[0] {
				paths = append(paths, x[0].Path)
			}
			x, y = x[1:], y[1:]
		}
	}
	return paths
}

// Overlay returns s with the given paths as they are in top: replaced, added or absent.
func (s *Snapshot) Overlay(top *Snapshot, paths []string) *Snapshot {
	if len(paths) == 0 {
		return s
	}
	fromTop := make(map[string]bool, len(paths))
	for _, path := range paths {
		fromTop[path] = true
	}
	files := slices.DeleteFunc(slices.Clone(s.files), func(file File) bool { return fromTop[file.Path] })
	for path := range fromTop {
		if file, ok := top.Lookup(path); ok {
			files = append(files, file)
		}
	}
	return New(files, func(file File, limit int64) ([]byte, error) {
		if fromTop[file.Path] {
			return top.read(file, limit)
		}
		return s.read(file, limit)
	}, s.skipped)
}
