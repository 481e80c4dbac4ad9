package snapshot

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
)

// maxHeld bounds the bytes of uncommitted files that one snapshot keeps in memory.
const maxHeld = 32 << 20

var errEdited = fmt.Errorf("edited while it was being read: %w", ErrMissing)

// disk reads files below a folder, and never what a symbolic link leads to.
type disk struct {
	root    string
	newHash func() hash.Hash
}

func (d disk) id(content []byte) string { return blobID(d.newHash(), content) }

func (d disk) pathOf(name string) string {
	return d.root + string(filepath.Separator) + filepath.FromSlash(name)
}

func (d disk) lstat(path string) (fs.FileInfo, error) { return os.Lstat(d.pathOf(path)) }

// stream gives use the size and content of a regular file, or the target of a link.
func (d disk) stream(path string, use func(size int64, content io.Reader) error) error {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return err
	}
	defer root.Close()
	listed, err := root.Lstat(path)
	switch {
	case err != nil:
		return err
	case listed.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(path)
		if err != nil {
			return err
		}
		return use(int64(len(target)), bytes.NewBufferString(filepath.ToSlash(target)))
	case !listed.Mode().IsRegular():
		return ErrNotRegular
	}
	// The file may have become a pipe or a link since Lstat: do not wait on it, and check.
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	opened, err := file.Stat()
	if err != nil || !opened.Mode().IsRegular() || !os.SameFile(listed, opened) {
		return errEdited
	}
	return use(opened.Size(), io.LimitReader(file, opened.Size()))
}

func (d disk) read(path string, limit int64) (content []byte, err error) {
	err = d.stream(path, func(size int64, from io.Reader) error {
		if size > limit {
			return ErrTooLarge
		}
		content = make([]byte, size)
		if _, err := io.ReadFull(from, content); err != nil {
			return errEdited
		}
		return nil
	})
	return content, err
}

// streamID hashes a file of any size.
func (d disk) streamID(path string) (string, error) {
	sum := d.newHash()
	err := d.stream(path, func(size int64, from io.Reader) error {
		fmt.Fprintf(sum, "blob %d\x00", size)
		_, err := io.Copy(sum, from)
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

// diskBlobs serves the files of a snapshot that git does not hold. It keeps what it
// hashed while there is room, so that an edit during the call cannot part a file
// from its id; the rest is read again and checked.
type diskBlobs struct {
	disk
	readers sync.Map // by path, a Reader
	held    atomic.Int64
}

// add returns the id of the content that load gave, and serves it from now on.
func (b *diskBlobs) add(path string, content []byte, load func() ([]byte, error)) string {
	if b.held.Add(int64(len(content))) <= maxHeld {
		b.readers.Store(path, Reader(func(_ File, limit int64) ([]byte, error) { return Bounded(content, limit) }))
		return b.id(content)
	}
	size := int64(len(content))
	b.readers.Store(path, Reader(func(file File, limit int64) ([]byte, error) {
		if size > limit {
			return nil, ErrTooLarge
		}
		if again, err := load(); err == nil && b.id(again) == file.ID {
			return again, nil
		}
		return nil, errEdited
	}))
	return b.id(content)
}

// addOversize is add for a file that is too large ever to be read. The id that
// it returns is a stand-in, so that a stray data set is not hashed on every call.
func (b *diskBlobs) addOversize(path string, size int64) string {
	b.readers.Store(path, Reader(func(File, int64) ([]byte, error) { return nil, ErrTooLarge }))
	return b.id(fmt.Appendf(nil, "\x00oversize %d %s", size, path))
}

// reader serves the files that were added, and leaves others to stored.
func (b *diskBlobs) reader(stored Reader) Reader {
	return func(file File, limit int64) ([]byte, error) {
		if read, ok := b.readers.Load(file.Path); ok {
			return read.(Reader)(file, limit)
		}
		return stored(file, limit)
	}
}

func modeOnDisk(info fs.FileInfo) Mode {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return Symlink
	case info.Mode()&0o100 != 0:
		return Executable
	}
	return Regular
}

// InParallel calls do for each number below n, on every core.
func InParallel(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	run := int64(min(1+n/256, 64)) // neighbours share their folders, and the memory that is written
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for end := next.Add(run); end-run < int64(n); end = next.Add(run) {
				for i := end - run; i < min(end, int64(n)); i++ {
					do(int(i))
				}
			}
		})
	}
	workers.Wait()
}
