package embed

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func BenchmarkScan100k(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	query := NewVector(randomValues(random, 256))
	var all []byte
	for range 100_000 {
		all = append(all, NewVector(randomValues(random, 256))...)
	}
	for b.Loop() {
		for vector := range slices.Chunk(all, len(query)) {
			query.Cosine(vector)
		}
	}
}

func benchSetting(b *testing.B, variable string) string {
	if os.Getenv(variable) == "" {
		b.Skipf("set %s to a folder", variable)
	}
	return os.Getenv(variable)
}

func BenchmarkOpenAndQuery(b *testing.B) {
	dir := benchSetting(b, "DOSSIER_BENCH_MODEL")
	isolate(b)
	mustOpen(b, dir)
	for b.Loop() {
		mustEmbed(b, mustOpen(b, dir), "where are failed requests retried with a backoff")
	}
}

// BenchmarkEmbedTree embeds a tree's Go files, in pieces the size of a function, with a newly opened model.
func BenchmarkEmbedTree(b *testing.B) {
	dir, tree := benchSetting(b, "DOSSIER_BENCH_MODEL"), os.DirFS(benchSetting(b, "DOSSIER_BENCH_TREE"))
	isolate(b)
	var texts []string
	var size int64
	err := fs.WalkDir(tree, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := fs.ReadFile(tree, path)
		for piece := range slices.Chunk(source, 1000) {
			texts, size = append(texts, string(piece)), size+int64(len(piece))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(size)
	for b.Loop() {
		mustEmbed(b, mustOpen(b, dir), texts...)
	}
}
