package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// checkout is a working tree, of which each folder is looked at once. Opening
// each on the way to every file would cost more than reading the file.
type checkout struct {
	disk
	folders sync.Map // whether each is reachable
}

// reaches reports whether a folder can be reached without passing a symbolic link.
func (c *checkout) reaches(folder string) bool {
	if known, ok := c.folders.Load(folder); ok {
		return known.(bool)
	}
	ok := folder == "."
	if !ok && SafePath(folder) && c.reaches(folderOf(folder)) {
		info, err := c.lstat(folder)
		ok = err == nil && info.IsDir() || errors.Is(err, fs.ErrPermission)
	}
	c.folders.Store(folder, ok)
	return ok
}

// copyOf gives a blob's content if the file at its path has it. The id proves that, whatever becomes of the path meanwhile.
func (c *checkout) copyOf(blob File, limit int64) ([]byte, bool) {
	if !c.reaches(folderOf(blob.Path)) {
		return nil, false
	}
	info, err := c.lstat(blob.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, false
	}
	file, err := os.OpenFile(c.pathOf(blob.Path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err == nil && c.id(content) == blob.ID
}
