//go:build !linux && !darwin

package snapshot

import (
	"io/fs"
	"time"
)

// inodeInfo returns when a file's inode last changed and its number, where the system tells.
func inodeInfo(fs.FileInfo) (changed time.Time, inode uint64, ok bool) {
	return time.Time{}, 0, false
}
