//go:build unix

package snapshot_test

import (
	"syscall"
	"testing"

	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestNamedPipesAreNotOpened(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", map[string]string{"tracked": "1\n"})
	r.Remove("tracked")
	check(t, syscall.Mkfifo(r.Path("tracked"), 0o600))
	check(t, syscall.Mkfifo(r.Path("untracked"), 0o600))
	wantSkipped(t, wantEdits(t, r), "tracked")
	if files := must(snapshot.Folder(t.Context(), r.Dir)).Files(); len(files) != 0 {
		t.Errorf("the folder lists %v", files)
	}
}
