package safefile

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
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
