package snapshot

import (
	"io/fs"
	"syscall"
	"time"
)

// inodeInfo returns when a file's inode last changed and its number, where the system tells.
func inodeInfo(info fs.FileInfo) (changed time.Time, inode uint64, ok bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return time.Time{}, 0, false
	}
	return time.Unix(stat.Ctimespec.Unix()), stat.Ino, true
}
