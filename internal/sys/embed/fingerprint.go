package embed

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
)

// settled is how old a file must be before its time says that it has not changed.
const settled = 2 * time.Second

// fingerprint hashes the files' contents. That takes far longer than opening a
// model, so the result is kept in the user's cache until a size or time changes.
func fingerprint(paths []string) (string, error) {
	var stamp strings.Builder
	trusted := true
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano())
		trusted = trusted && time.Since(info.ModTime()).Abs() > settled
	}
	cache, err := os.UserCacheDir()
	absolute, _ := filepath.Abs(paths[0])
	if err != nil || !trusted {
		return hashFiles(paths)
	}
	name := fmt.Sprintf("dossier/models/%.16x", sha256.Sum256([]byte(absolute)))
	kept, _ := safefile.Read(cache, name) // absent or damaged means hashed again
	if sum, ok := strings.CutPrefix(string(kept), stamp.String()); ok && len(sum) == 2*sha256.Size {
		return sum, nil
	}
	sum, err := hashFiles(paths)
	if err == nil && os.MkdirAll(cache, 0o700) == nil {
		_ = safefile.Write(cache, name, []byte(stamp.String()+sum)) // a read-only home only costs time
	}
	return sum, err
}

func hashFiles(paths []string) (string, error) {
	hash := sha256.New()
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
