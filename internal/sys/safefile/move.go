package safefile

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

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
			return folder.Rename(temp, base)
		})
	})
}

// Rename gives a file another name in the same folder, replacing any file of that name.
func Rename(root, name, newBase string) error {
	return within(root, name, false, func(folder *os.Root, base string, _ fs.FileInfo) error {
		defer syncFolder(folder)
		return folder.Rename(base, newBase)
	})
}

// Remove deletes a regular file.
func Remove(root, name string) error {
	return within(root, name, false, func(folder *os.Root, base string, _ fs.FileInfo) error {
		defer syncFolder(folder)
		return folder.Remove(base)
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
