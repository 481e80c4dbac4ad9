package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
)

// Locate finds and creates the cache folder of the project at root:
// $DOSSIER_CACHE_DIR, else one under git's common directory, else one in the
// user's cache directory. It returns "" if none of them can be written.
func Locate(gitCommonDir, root string) (string, error) {
	if dir := os.Getenv("DOSSIER_CACHE_DIR"); dir != "" {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return "", fmt.Errorf("DOSSIER_CACHE_DIR: %w; name a folder that can be written", err)
		}
		return dir, nil
	}
	if gitCommonDir != "" {
		dir := filepath.Join(gitCommonDir, "dossier", "cache")
		// An unpacked archive can hold a link here, to make us write elsewhere.
		if !isLink(filepath.Dir(dir)) && !isLink(dir) && makeWritable(dir) {
			return dir, nil
		}
		root = gitCommonDir
	}
	if userCache, err := os.UserCacheDir(); err == nil {
		sum := sha256.Sum256([]byte(root))
		if dir := filepath.Join(userCache, "dossier", "projects", hex.EncodeToString(sum[:8])); makeWritable(dir) {
			return dir, nil
		}
	}
	return "", nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// makeWritable tries a write, since permission bits say nothing of a read-only mount.
func makeWritable(dir string) bool {
	if os.MkdirAll(dir, 0o755) != nil {
		return false
	}
	probe, err := os.CreateTemp(dir, "*"+tempSuffix)
	if err != nil {
		return false
	}
	probe.Close()
	os.Remove(probe.Name())
	return true
}
