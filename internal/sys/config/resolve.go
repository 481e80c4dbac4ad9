package config

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

// ErrOutside marks a path or symlink that is never read.
var ErrOutside = errors.New("leads out of the repository")

// Outside reports whether a path, taken from the root, names something beyond it.
func Outside(name string) bool {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	return name == ".." || name == "~" || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "/") ||
		strings.HasPrefix(name, "~/") || len(name) > 2 && name[1:3] == ":/"
}

// Resolve follows the symlinks in a path that the repository names, inside the
// snapshot only. What the result names need not exist.
func Resolve(snap *snapshot.Snapshot, name string) (string, error) {
	const maxLinks, maxTarget = 16, 4096
	for range maxLinks {
		if Outside(name) {
			return "", ErrOutside
		}
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		link, ok := firstLink(snap, name)
		if !ok {
			return name, nil
		}
		raw, err := snap.Read(link, maxTarget)
		if err != nil {
			return "", err
		}
		target := strings.TrimSpace(string(raw))
		if Outside(target) && !strings.HasPrefix(target, ".") {
			return "", ErrOutside
		}
		name = path.Join(path.Dir(link.Path), target, name[len(link.Path):])
	}
	return "", errors.New("is a loop of symlinks")
}

func firstLink(snap *snapshot.Snapshot, name string) (snapshot.File, bool) {
	for ; name != "."; name = path.Dir(name) {
		if file, ok := snap.Lookup(name); ok {
			return file, file.Mode == snapshot.Symlink
		}
	}
	return snapshot.File{}, false
}

// ReadText decodes the file that name leads to, and gives its real path. An
// absent file gives fs.ErrNotExist.
func ReadText(snap *snapshot.Snapshot, name string) (content, realPath string, err error) {
	if realPath, err = Resolve(snap, name); err != nil {
		return "", "", err
	}
	content, err = snap.Text(realPath)
	if _, listed := snap.Lookup(realPath); listed && errors.Is(err, fs.ErrNotExist) {
		err = snapshot.ErrMissing
	}
	return content, realPath, err
}
