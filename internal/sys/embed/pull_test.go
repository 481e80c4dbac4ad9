package embed

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/embed/embedtest"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func mustPull(t *testing.T, name string) (installed Installed, downloaded []string) {
	t.Helper()
	installed, err := Pull(t.Context(), name, func(file string, done, total int64) {
		if done == total {
			downloaded = append(downloaded, file)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return installed, downloaded
}

// wantDefault checks the default model's ID, which is "" for none.
func wantDefault(t *testing.T, want string) {
	t.Helper()
	model, err := Default(t.Context())
	if err != nil || (model == nil) != (want == "") || model != nil && model.ID() != want {
		t.Errorf("the default is %v (%v), want %q", model, err, want)
	}
}

func TestPullFillsTheUsualCacheAndSetsTheDefault(t *testing.T) {
	isolate(t)
	dir, home := embedtest.Model(t, "a", "b"), t.TempDir()
	storage := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect")
		}
		embedtest.Hub(DefaultName, dir, "").ServeHTTP(w, r)
	})
	t.Setenv("HF_ENDPOINT", serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer saved" {
			t.Error("the hub got no token")
		}
		embedtest.Hub(DefaultName, dir, storage).ServeHTTP(w, r)
	}))
	t.Setenv("HF_HOME", home)
	mustWrite(t, filepath.Join(home, "token"), []byte("saved\n"))
	wantDefault(t, "")

	installed, downloaded := mustPull(t, "")
	root := filepath.Join(home, "hub", "models--"+strings.ReplaceAll(DefaultName, "/", "--"))
	ref, _ := os.ReadFile(filepath.Join(root, "refs", "main"))
	want := Installed{DefaultName, installed.ID, filepath.Join(root, "snapshots", embedtest.Commit), embedtest.Dim, false}
	if installed != want || string(ref) != embedtest.Commit || !slices.Equal(downloaded, layouts[0].files()) {
		t.Errorf("got %+v at %s, from %v", installed, ref, downloaded)
	}
	wantDefault(t, installed.ID)

	mustWrite(t, filepath.Join(installed.Dir, "model.safetensors"), []byte("damaged"))
	if _, downloaded := mustPull(t, DefaultName+"@"+embedtest.Commit); !slices.Equal(downloaded, []string{"model.safetensors"}) {
		t.Errorf("to mend one file, downloaded %v", downloaded)
	}
	t.Setenv("HF_ENDPOINT", serve(t, func(http.ResponseWriter, *http.Request) { t.Error("asked the hub while offline") }))
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("DOSSIER_EMBED_MODEL", DefaultName)
	if again, _ := mustPull(t, ""); again != installed {
		t.Errorf("offline: %+v", again)
	}
	wantDefault(t, installed.ID)
}

func TestAFailedPullKeepsTheOldDefault(t *testing.T) {
	isolate(t)
	old, _ := mustPull(t, embedtest.Model(t, "old"))
	hub := embedtest.Hub("a/b", embedtest.Model(t, "new"), "")
	onDownload := func(misbehave http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, ".safetensors") {
				misbehave(w, r)
			} else {
				hub.ServeHTTP(w, r)
			}
		}
	}
	transformer := embedtest.Write(t, twoWords, embedtest.Weights(tensors{"encoder": plainTable}))
	for want, handler := range map[string]http.HandlerFunc{
		"does not match its checksum": onDownload(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 5000)) }),
		"dropped the connection":      onDownload(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") }),
		"has no a/b@main":             http.NotFound,
		"set HF_TOKEN":                func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"not a Model2Vec model":       embedtest.Hub("a/b", transformer, "").ServeHTTP,
		"gives no commit": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Repo-Commit", "../..")
			fmt.Fprint(w, "{}")
		},
	} {
		cache := t.TempDir()
		t.Setenv("HF_HUB_CACHE", cache)
		t.Setenv("HF_ENDPOINT", serve(t, handler))
		_, err := Pull(t.Context(), "a/b", nil)
		wantError(t, err, want)
		wantDefault(t, old.ID)
		if left, _ := filepath.Glob(filepath.Join(cache, "*", "blobs", "*.*")); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
	for _, name := range []string{"potion", "../no/such", "a/b@../c"} {
		_, err := Pull(t.Context(), name, nil)
		wantError(t, err, "neither a folder nor")
	}
}

func TestPullFindsTheSentenceTransformersLayout(t *testing.T) {
	isolate(t)
	dir := t.TempDir()
	for i, data := range [][]byte{[]byte("{}"), twoWords, embedtest.Weights(tensors{"embedding.weight": plainTable})} {
		mustWrite(t, filepath.Join(dir, layouts[2].files()[i]), data)
	}
	t.Setenv("HF_ENDPOINT", serve(t, embedtest.Hub("a/b", dir, "").ServeHTTP))
	if installed, _ := mustPull(t, "a/b"); installed.Dimensions != 2 {
		t.Errorf("got %+v", installed)
	}
}

func TestSettingsComeBeforeThePulledModel(t *testing.T) {
	isolate(t)
	pulledDir, configured := embedtest.Model(t, "a"), embedtest.Model(t, "b")
	t.Setenv("DOSSIER_EMBED_MODEL", configured)
	if installed, _ := mustPull(t, pulledDir); !installed.Overridden {
		t.Error("the pull does not say that it is overridden")
	}
	wantDefault(t, mustOpen(t, configured).ID())
	t.Setenv("DOSSIER_EMBED_MODEL", "off")
	wantDefault(t, "")
	for name, want := range map[string]string{"./model": "nor an absolute folder", "a/b": "dossier model pull a/b"} {
		t.Setenv("DOSSIER_EMBED_MODEL", name)
		_, err := Default(t.Context())
		wantError(t, err, want)
	}

	t.Setenv("DOSSIER_EMBED_MODEL", "")
	if err := os.RemoveAll(pulledDir); err != nil {
		t.Fatal(err)
	}
	_, err := Default(t.Context())
	wantError(t, err, "holds no model")
	mustWrite(t, filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "dossier", pulledFile), []byte(`{"format": 1, "di`))
	_, err = Default(t.Context())
	wantError(t, err, "is damaged")
}
