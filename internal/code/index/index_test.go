package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func open(t *testing.T, dir string, files map[string]string) *View {
	t.Helper()
	store := cache.Open(dir)
	t.Cleanup(func() { store.Close() })
	view, err := Open(t.Context(), store, snapshot.FromMap(files), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func paths(files []*File) (list []string) {
	for _, file := range files {
		list = append(list, file.Path)
	}
	return list
}

func TestNamesAreFound(t *testing.T) {
	var many strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&many, "name%d\n", i)
	}
	view := open(t, "", map[string]string{
		"a.go": "package a\nfunc Total() {}\n", "b.go": "package a\nvar x = Total\n", "c.sql": "select Total", "d.txt": many.String(),
	})
	if got := paths(view.Mentioning("Total")); !slices.Equal(got, []string{"a.go", "b.go", "c.sql"}) {
		t.Errorf("mentioned in %v", got)
	}
	if got := paths(view.Defining("Total")); !slices.Equal(got, []string{"a.go"}) {
		t.Errorf("defined in %v", got)
	}
	for i := range 6000 {
		if got := view.File("d.txt").Mentions(fmt.Sprint("name", i)); got != (i < 3000) {
			t.Fatalf("name%d: %v", i, got)
		}
	}
}

func TestOnlyNewContentIsParsed(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"a.go": "package a\nfunc A() { _ = \"a literal\" } // a remark\n", "b.go": "package a\n"}
	open(t, dir, files).Cache().Close()
	files["b.go"], files["moved.go"] = "package a\nfunc B() {}\n", files["a.go"]
	files["copy.go"] = files["b.go"]
	view := open(t, dir, files)
	if view.Parsed() != 1 || len(view.Defining("B")) != 2 || view.Facts("moved.go").Definitions[0].Name != "A" {
		t.Errorf("parsed %d files", view.Parsed())
	}
	segments, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, segment := range segments {
		if stored, _ := os.ReadFile(segment); bytes.Contains(stored, []byte("literal")) || bytes.Contains(stored, []byte("remark")) {
			t.Error("the cache holds source text")
		}
	}
}

func TestSkipsAreReported(t *testing.T) {
	view := open(t, "", map[string]string{
		"big.go": strings.Repeat("// x\n", MaxFileSize/4), "blob.dat": "\x00\x01", "bundle.js": strings.Repeat("a();", 9000),
		"go.sum": "x", "ok.go": "package a", "vendor/x/x.go": "package x",
	})
	want := []Skip{{"big.go", TooLarge}, {"blob.dat", Binary}, {"bundle.js", Minified}, {"go.sum", Lockfile}, {"vendor/x/x.go", Vendored}}
	if !slices.Equal(view.Skipped(), want) || len(view.Files()) != 1 {
		t.Errorf("skipped %v, indexed %v", view.Skipped(), paths(view.Files()))
	}
}

func TestCancelIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := InMemory(ctx, snapshot.FromMap(map[string]string{"a.go": "package a"})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestChunksAreCachedAndRebuiltWhenLost(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{"a.go": "package a\n\nfunc A() {\n\tb()\n}\n"}
	cold := open(t, dir, files)
	want := cold.Chunks(cold.Files())[0]
	cold.Cache().Close()
	for _, lost := range []bool{false, true} {
		warm := open(t, dir, files)
		if lost {
			warm.Cache().Put(warm.File("a.go").ChunksID(), []byte("damaged"))
		}
		if got := warm.Chunks(warm.Files())[0]; want.Len() != 2 || !bytes.Equal(got, want) {
			t.Errorf("lost %v: got %x, want %x", lost, got, want)
		}
	}
}

func TestAFileIsParsedOnlyWhenAskedAbout(t *testing.T) {
	body := strings.Repeat("\nfunc f() { _ = A }\n", openingBytes/10)
	view := open(t, "", map[string]string{"a.go": "package a\nfunc A() {}\n", "b.go": "package a\nimport \"fmt\"\n" + body})
	isParsed := func(path string) bool { return view.Cache().Get(recordKey(factsRecord, view.File(path))) != nil }
	if len(view.Mentioning("A")) != 2 || isParsed("a.go") || len(view.Defining("A")) != 1 || !isParsed("a.go") {
		t.Error("a.go was parsed too early, or never")
	}
	if imports := view.OpeningImports(view.Files())[1]; len(imports) != 1 || imports[0].Module != "fmt" || isParsed("b.go") {
		t.Errorf("b.go imports %v; parsed: %v", imports, isParsed("b.go"))
	}
	if _, err := view.Complete(t.Context()); err != nil || !isParsed("b.go") {
		t.Errorf("b.go is not parsed: %v", err)
	}
}
