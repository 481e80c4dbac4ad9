package change

import (
	"testing"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Any bytes are either refused or give two sides that stay inside the project.
func FuzzPatch(f *testing.F) {
	f.Add("--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n")
	f.Add("diff --git a/b c b/d\nsimilarity index 100%\nrename from b c\nrename to d\n")
	f.Add("diff --git a/new b/new\nnew file mode 120000\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+../x\n\\ No newline at end of file\n")
	f.Add("From 1111111111111111111111111111111111111111 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Drop\n\n---\n" +
		"diff --git a/b c b/b c\ndeleted file mode 100644\n--- a/b c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n")
	f.Fuzz(func(t *testing.T, patch string) {
		c := &Change{New: snapshot.FromMap(map[string]string{"src/a.txt": "one\ntwo\nthree\n", "b c": "x\n"})}
		if c.applyPatch(Request{Patch: []byte(patch)}, place{root: "/project", name: "the files"}) != nil {
			return
		}
		for _, side := range []*snapshot.Snapshot{c.Old, c.New} {
			for _, file := range side.Files() {
				if !snapshot.SafePath(file.Path) {
					t.Fatalf("the patch wrote %q", file.Path)
				}
			}
		}
		if _, err := Between(t.Context(), c.Old, c.New); err != nil {
			t.Fatal(err)
		}
	})
}
