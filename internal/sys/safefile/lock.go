package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/dossier/dossier/internal/base/convert"
)

// Lock waits until this caller alone holds the named lock file, which it makes
// and never removes. The system releases it if the process dies. If it has to
// wait, it first calls waiting, which may be nil.
func Lock(ctx context.Context, root, name string, waiting func()) (unlock func(), err error) {
	const retry = 20 * time.Millisecond
	// The library opens by path, so the way there is checked first.
	if err := within(root, name, true, func(*os.Root, string, fs.FileInfo) error { return nil }); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(root, filepath.FromSlash(name)), flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, retry)
	}
	if err != nil {
		return nil, describe(name, err)
	}
	return func() { _ = lock.Unlock() }, nil // closing the file releases it in any case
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
