// Package safefile takes a root folder and a name below it, with forward slashes, and reads, writes, moves or
// locks that file. A crash leaves the old content or the new, and a checkout's symlinks cannot redirect anything.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// ErrSymlink means that the name, or a folder on the way to it, is a symlink.
var ErrSymlink = errors.New("is a symlink, which is never followed; replace it with a real file or folder")

const tempPrefix, tempSuffix = ".dossier-", ".tmp"

// Write makes or replaces the file, and the folders above it. A replaced file keeps its permissions.
func Write(root, name string, data []byte) error {
	return within(root, name, true, func(folder *os.Root, base string, old fs.FileInfo) error {
		var mode *fs.FileMode
		if old != nil {
			mode = new(old.Mode().Perm())
		}
		return publish(folder, data, mode, func(temp string) error { return folder.Rename(temp, base) })
	})
}

// Create is Write for a file that must be new. If it exists, it is left alone
// and the error is fs.ErrExist.
func Create(root, name string, data []byte) error {
	return within(root, name, true, func(folder *os.Root, base string, old fs.FileInfo) error {
		if old != nil {
			return fs.ErrExist
		}
		return publish(folder, data, nil, func(temp string) error {
			// Unlike a rename, a link fails if another process got there first.
			err := folder.Link(temp, base)
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return writeNew(folder, base, data, nil) // a file system without hard links
			}
			return err
		})
	})
}

// Read returns the file's bytes. An absent one gives fs.ErrNotExist.
func Read(root, name string) (data []byte, err error) {
	err = within(root, name, false, func(folder *os.Root, base string, _ fs.FileInfo) error {
		data, err = folder.ReadFile(base)
		return err
	})
	return data, err
}

// within calls do in name's folder, with what is known of the regular file there, if any.
func within(root, name string, makeFolders bool, do func(folder *os.Root, base string, old fs.FileInfo) error) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return fmt.Errorf("%s is outside %s", name, root)
	}
	parent, base := path.Split(path.Clean(filepath.ToSlash(name)))
	folder, err := openFolder(root, parent, makeFolders)
	if err != nil {
		return describe(name, err)
	}
	defer folder.Close()
	old, err := folder.Lstat(base)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return describe(name, err)
	case old.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s %w", name, ErrSymlink)
	case !old.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; move it away", name)
	}
	return describe(name, do(folder, base, old))
}

// describe names the caller's file in place of a temporary or partial name.
func describe(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// openFolder descends a step at a time, since os.Root follows links that stay inside it.
func openFolder(root, name string, create bool) (*os.Root, error) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	for step := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		next, err := descend(folder, step, create)
		folder.Close()
		if err != nil {
			return nil, err
		}
		folder = next
	}
	return folder, nil
}

func descend(folder *os.Root, step string, create bool) (*os.Root, error) {
	info, err := folder.Lstat(step)
	if create && errors.Is(err, fs.ErrNotExist) {
		if err := folder.Mkdir(step, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		syncFolder(folder)
		info, err = folder.Lstat(step)
	}
	if err != nil {
		return nil, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return nil, fmt.Errorf("%s %w", step, ErrSymlink)
	}
	return folder.OpenRoot(step)
}

// publish puts data in a temporary file, which place gives its real name.
func publish(folder *os.Root, data []byte, mode *fs.FileMode, place func(temp string) error) error {
	temp := tempPrefix + rand.Text() + tempSuffix
	if err := writeNew(folder, temp, data, mode); err != nil {
		return err
	}
	err := place(temp)
	_ = folder.Remove(temp) // already gone after a rename
	syncFolder(folder)
	return err
}

func writeNew(folder *os.Root, name string, data []byte, mode *fs.FileMode) error {
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if mode != nil {
		_ = file.Chmod(*mode) // some file systems have no permissions
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = folder.Remove(name) // the write's error is the one to report
	}
	return err
}

// syncFolder makes a new name durable where the system allows; Windows and some mounts do not.
func syncFolder(folder *os.Root) {
	if dir, err := folder.Open("."); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
