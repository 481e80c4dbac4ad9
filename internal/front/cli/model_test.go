package cli

import (
	"encoding/json"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/embed/embedtest"
)

func TestModelPull(t *testing.T) {
	folder := embedtest.Model(t, "cart")
	hub := httptest.NewServer(embedtest.Hub(embed.DefaultName, folder, ""))
	defer hub.Close()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "LocalAppData", "HF_HOME", "HF_HUB_CACHE"} {
		t.Setenv(variable, t.TempDir())
	}
	for _, variable := range []string{"HF_TOKEN", "HF_HUB_OFFLINE", "DOSSIER_EMBED_URL", "DOSSIER_EMBED_MODEL"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HF_ENDPOINT", hub.URL)
	pull := func(wantCode int, wantOut, wantErr string, args ...string) string {
		t.Helper()
		var out, notes strings.Builder
		code := Run(t.Context(), append([]string{"model", "pull"}, args...), Streams{Out: &out, Err: &notes})
		if code != wantCode || !strings.Contains(out.String(), wantOut) || !strings.Contains(notes.String(), wantErr) || wantErr == "" && notes.Len() > 0 {
			t.Errorf("%v: exit %d\nstdout: %s\nstderr: %s", args, code, &out, &notes)
		}
		return out.String()
	}

	var pulled dossier.PulledModel
	if err := json.Unmarshal([]byte(pull(exitDone, `"schema": 1`, "", "--format", "json")), &pulled); err != nil || pulled.Name != embed.DefaultName {
		t.Errorf("got %+v, %v", pulled, err)
	}
	pull(exitFailed, "", "has no nobody/nothing@main", "nobody/nothing")
	if model, err := embed.Default(t.Context()); err != nil || model == nil || model.ID() != pulled.ID {
		t.Errorf("the default is %v (%v), want %s", model, err, pulled.ID)
	}
	pull(exitUsage, "", "wrong number of arguments", "a/b", "c/d")
	pull(exitDone, "(64 dimensions) is now the default model.\nFiles: "+folder, "", "-C", filepath.Dir(folder), filepath.Base(folder))
	t.Setenv("DOSSIER_EMBED_MODEL", "off")
	pull(exitDone, folder, "your settings come before this model", folder)
}
