package hub

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dossier/dossier/internal/sys/webapi"
)

// root is the repository's folder in the cache.
func (r Repo) root() (string, error) {
	cache := cmp.Or(pathFrom("HF_HUB_CACHE"), pathFrom("HUGGINGFACE_HUB_CACHE"), below(home(), "hub"))
	if cache == "" {
		return "", errors.New("there is no folder for models; set HOME or HF_HOME")
	}
	return filepath.Abs(filepath.Join(cache, "models--"+strings.ReplaceAll(r.Name, "/", "--")))
}

// home is the same on every platform, as it is for Hugging Face's own clients.
func home() string {
	user, _ := os.UserHomeDir()
	return cmp.Or(pathFrom("HF_HOME"), below(pathFrom("XDG_CACHE_HOME"), "huggingface"), below(user, ".cache/huggingface"))
}

func pathFrom(variable string) string {
	path := os.Getenv(variable)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		user, _ := os.UserHomeDir()
		return below(user, rest)
	}
	return path
}

func below(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}

// token is HF_TOKEN, else the one that `hf auth login` saved.
func token() string {
	if token := os.Getenv("HF_TOKEN"); token != "" {
		return token
	}
	saved, _ := os.ReadFile(cmp.Or(pathFrom("HF_TOKEN_PATH"), below(home(), "token"))) // public models need none
	return string(bytes.TrimSpace(saved))
}

// matches reports whether the file at path has the right content.
func (f remoteFile) matches(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	if len(f.checksum) == 2*sha1.Size {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", f.size)
	}
	_, err = io.Copy(hash, file)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == f.checksum
}

// download gives the blob its name only once it is whole and verified.
func (f remoteFile) download(ctx context.Context, client *webapi.Client, path, blob string, progress Progress) error {
	body, err := client.Open(ctx, path)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := os.MkdirAll(filepath.Dir(blob), 0o777); err != nil {
		return cacheError(err)
	}
	partial, err := os.Create(temporary(blob))
	if err != nil {
		return cacheError(err)
	}
	defer os.Remove(partial.Name())
	_, err = io.Copy(partial, io.TeeReader(io.LimitReader(body, f.size), &progressWriter{file: f, report: progress}))
	if err = cmp.Or(err, partial.Sync(), partial.Close()); errors.As(err, new(*fs.PathError)) {
		return cacheError(err)
	} else if err != nil {
		return err
	}
	if !f.matches(partial.Name()) {
		return client.Errorf("sent a %s that does not match its checksum; try again", f.name)
	}
	return cacheError(os.Rename(partial.Name(), blob))
}

type progressWriter struct {
	file   remoteFile
	done   int64
	report Progress
}

func (m *progressWriter) Write(p []byte) (int, error) {
	if m.done += int64(len(p)); m.report != nil {
		m.report(m.file.name, m.done, m.file.size)
	}
	return len(p), nil
}

// link points path at blob, with a hard link where symlinks are not allowed, or are a privilege as on Windows.
func link(blob, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	relative, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	next := temporary(path)
	defer os.Remove(next)
	if runtime.GOOS == "windows" || os.Symlink(relative, next) != nil {
		if err := os.Link(blob, next); err != nil {
			return err
		}
	}
	return os.Rename(next, path)
}

func temporary(path string) string { return path + "." + rand.Text()[:8] + ".incomplete" }

func cacheError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the model cannot be saved: %w; free some space, or set HF_HOME to a folder that you can write to", err)
}
