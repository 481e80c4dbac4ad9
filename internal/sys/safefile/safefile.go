// Package safefile takes a root folder and a name below it, with forward slashes, and reads, writes, moves or
// locks that file. A crash leaves the old content or the new, and a checkout's symlinks cannot redirect anything.
package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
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
		return publish(folder, data, mode, func(temp string) error { return rename(folder, temp, base) })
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
	return fmt.Errorf("%s: %w", name, Cause(err))
}

// From takes a path from a folder, unless it is absolute.
func From(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// Cause is an error without the path that it may hold.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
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

func rename(folder *os.Root, from, to string) error {
	return patiently(func() error { return folder.Rename(from, to) })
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
	if err = cmp.Or(err, file.Close()); err != nil {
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

// Attributes is what a file has besides its content.
type Attributes struct {
	Mode     fs.FileMode // the permissions
	Modified time.Time
}

// Stat describes a regular file. An absent one gives fs.ErrNotExist.
func Stat(root, name string) (attributes Attributes, err error) {
	err = within(root, name, false, func(_ *os.Root, _ string, info fs.FileInfo) error {
		if info == nil {
			return fs.ErrNotExist
		}
		attributes = Attributes{info.Mode().Perm(), info.ModTime()}
		return nil
	})
	return attributes, err
}

// Restore is Write for a file that is to have the given attributes from the moment it appears.
func Restore(root, name string, data []byte, attributes Attributes) error {
	return within(root, name, true, func(folder *os.Root, base string, _ fs.FileInfo) error {
		return publish(folder, data, &attributes.Mode, func(temp string) error {
			_ = folder.Chtimes(temp, time.Time{}, attributes.Modified) // the content is what must not be lost
			return rename(folder, temp, base)
		})
	})
}

// Rename gives a file another name in the same folder, replacing any file of that name.
func Rename(root, name, newBase string) error {
	return within(root, name, false, func(folder *os.Root, base string, _ fs.FileInfo) error {
		defer syncFolder(folder)
		return rename(folder, base, newBase)
	})
}

// Remove deletes a regular file.
func Remove(root, name string) error {
	return within(root, name, false, func(folder *os.Root, base string, _ fs.FileInfo) error {
		defer syncFolder(folder)
		return patiently(func() error { return folder.Remove(base) })
	})
}

// RemoveIfEmpty deletes a folder that holds nothing, and leaves anything else alone.
func RemoveIfEmpty(root, name string) {
	parent, err := openFolder(root, path.Dir(name), false)
	if err != nil {
		return
	}
	defer parent.Close()
	if info, err := parent.Lstat(path.Base(name)); err == nil && info.IsDir() {
		_ = parent.Remove(path.Base(name)) // it fails if the folder is not empty
	}
}

// Sweep deletes the temporary files that a killed writer left in a folder. The
// caller must know that nobody is writing there.
func Sweep(root, folder string) {
	names, _ := List(root, folder) // what cannot be listed cannot be swept
	for _, name := range names {
		if strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix) {
			_ = Remove(root, path.Join(folder, name)) // litter costs nothing but space
		}
	}
}

// Append adds whole lines to a log in one write. A last line that a crash cut
// short is ended first, so that it spoils no other.
func Append(root, name string, lines []byte) error {
	return within(root, name, true, func(folder *os.Root, base string, old fs.FileInfo) error {
		file, err := folder.OpenFile(base, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		if old != nil && old.Size() > 0 {
			var last [1]byte
			if _, err := file.ReadAt(last[:], old.Size()-1); err == nil && last[0] != '\n' {
				lines = append([]byte{'\n'}, lines...)
			}
		}
		if _, err = file.Write(lines); err == nil {
			err = file.Sync()
		}
		return errors.Join(err, file.Close())
	})
}

// EnsureLines appends those of the lines that a file, such as a .gitignore, lacks.
func EnsureLines(root, name string, lines ...string) error {
	old, err := Read(root, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	present := strings.FieldsFunc(string(old), func(r rune) bool { return r == '\n' || r == '\r' })
	missing := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(present, line) })
	if len(missing) == 0 {
		return nil
	}
	return Append(root, name, []byte(strings.Join(missing, "\n")+"\n"))
}

// List returns, sorted, the names of what a folder holds. An absent one holds nothing.
func List(root, name string) ([]string, error) {
	folder, err := openFolder(root, name, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, describe(name, err)
	}
	defer folder.Close()
	entries, err := fs.ReadDir(folder.FS(), ".")
	return convert.All(entries, fs.DirEntry.Name), describe(name, err)
}
