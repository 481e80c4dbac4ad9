package embedtest

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Commit is the revision of everything that Hub serves.
const Commit = "0123456789abcdef0123456789abcdef01234567"

// Hub serves a folder as the named model, the way Hugging Face does: a small
// file has its git blob id, and weights have their SHA-256. If storage is a URL,
// weights redirect to the same path there.
func Hub(name, dir, storage string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /"+name+"/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		data, err := os.ReadFile(filepath.Join(dir, r.PathValue("file")))
		if revision := r.PathValue("revision"); err != nil || revision != "main" && revision != Commit {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Repo-Commit", Commit)
		if strings.HasSuffix(r.URL.Path, ".safetensors") {
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(data)))
			if storage != "" {
				http.Redirect(w, r, storage+r.URL.Path, http.StatusFound)
				return
			}
		}
		w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write(data)
	})
	return mux
}
