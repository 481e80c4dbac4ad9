package embed

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/embed/embedtest"
)

type tensors = map[string]embedtest.Tensor

func tensorOf(kind string, values any, shape ...int) embedtest.Tensor {
	return embedtest.Tensor{Type: kind, Shape: shape, Values: values}
}

// isolate gives the test a home of its own, and none of the user's settings.
func isolate(t testing.TB) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); slices.ContainsFunc([]string{"DOSSIER_EMBED", "HF_", "HUGGINGFACE", "XDG_"},
			func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
}

func mustOpen(t testing.TB, dir string) Model {
	t.Helper()
	model, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func mustEmbed(t testing.TB, model Model, texts ...string) []Vector {
	t.Helper()
	vectors, err := model.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) {
		t.Fatalf("%d vectors for %d texts: %v", len(vectors), len(texts), err)
	}
	return vectors
}

func mustWrite(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, words)
	}
}

var (
	twoWords = embedtest.Tokenizer("a", "b")
	// The unknown token's row would show if it were counted.
	plainTable = tensorOf("F32", []float32{9, 9, 1, 0, 0, -2}, 3, 2)
)

func TestEveryKindOfTableGivesTheSameVector(t *testing.T) {
	isolate(t)
	for name, table := range map[string]tensors{
		"F32":                   {"embeddings": plainTable},
		"sentence transformers": {"embedding.weight": plainTable},
		"F64":                   {"embeddings": tensorOf("F64", []float64{9, 9, 1, 0, 0, -2}, 3, 2)},
		"F16":                   {"embeddings": tensorOf("F16", []uint16{0x4880, 0x4880, 0x3C00, 0, 0, 0xC000}, 3, 2)},
		"F16 subnormal":         {"embeddings": tensorOf("F16", []uint16{9, 9, 0x0200, 0, 0, 0x8400}, 3, 2)},
		"BF16":                  {"embeddings": tensorOf("BF16", []uint16{0x4110, 0x4110, 0x3F80, 0, 0, 0xC000}, 3, 2)},
		"I8":                    {"embeddings": tensorOf("I8", []int8{9, 9, 50, 0, 0, -100}, 3, 2)},
		"weights and mapping": {
			"embeddings": tensorOf("F32", []float32{0, -1, 1, 0}, 2, 2),
			"mapping":    tensorOf("I64", []int64{0, 1, 0}, 3),
			"weights":    tensorOf("F64", []float64{9, 0.5, 1}, 3),
		},
	} {
		model := mustOpen(t, embedtest.Write(t, twoWords, embedtest.Weights(table)))
		got := mustEmbed(t, model, "A a ? b a a a", "unknown words", "")
		if want := NewVector([]float32{5, -2}); !slices.Equal(got[0], want) {
			t.Errorf("%s: got %v, want %v", name, got[0].Floats(), want.Floats())
		}
		if got[1].Cosine(got[1]) != 0 || got[2].Dim() != 2 {
			t.Errorf("%s: texts without tokens give %v and %v", name, got[1], got[2])
		}
	}
}

func TestLongTextsAreCutAsTheConfigSays(t *testing.T) {
	isolate(t)
	dir := embedtest.Write(t, embedtest.Tokenizer("aaa", "b"), embedtest.Weights(tensors{"embeddings": plainTable}))
	for config, want := range map[string]int{`{}`: 512, `{"max_length": null}`: 600, "\ufeff{\"max_length\": 7}\r\n": 7} {
		mustWrite(t, filepath.Join(dir, "config.json"), []byte(config))
		if got := len(mustOpen(t, dir).(*static).tokens(nil, strings.Repeat("b ", 600))); got != want {
			t.Errorf("%s: %d tokens, want %d", config, got, want)
		}
	}
}

func TestBadModelsNameTheCause(t *testing.T) {
	isolate(t)
	good := embedtest.Weights(tensors{"embeddings": plainTable})
	for want, files := range map[string][2][]byte{
		"cut short at":         {twoWords, good[:len(good)-1]},
		"it is cut short;":     {twoWords, good[:20]},
		"Git LFS pointer":      {twoWords, []byte("version https://git-lfs.github.com/spec/v1\n")},
		"not a safetensors":    {twoWords, []byte("<!DOCTYPE html>")},
		"is not JSON":          {twoWords[:len(twoWords)-9], good},
		"the tokenizer has 2":  {embedtest.Tokenizer("a"), good},
		"not a Model2Vec":      {twoWords, embedtest.Weights(tensors{"encoder.layer.0": plainTable})},
		"wrong shape":          {twoWords, embedtest.Weights(tensors{"embeddings": tensorOf("F32", []float32{1, 2}, 3, 2)})},
		"unsupported type":     {twoWords, embedtest.Weights(tensors{"embeddings": tensorOf("BOOL", []int8{1, 1, 1}, 3, 1)})},
		"points outside":       {twoWords, embedtest.Weights(tensors{"embeddings": plainTable, "mapping": tensorOf("I32", []int32{0, 3, 0}, 3)})},
		"not finite":           {twoWords, embedtest.Weights(tensors{"embeddings": tensorOf("F16", []uint16{0, 0x7C00, 0}, 3, 1)})},
		"choose another model": {[]byte(`{"normalizer": {"type": "Precompiled"}}`), good},
	} {
		model, err := Open(embedtest.Write(t, files[0], files[1]))
		if err == nil {
			_, err = model.Embed(t.Context(), []string{"a b"})
		}
		wantError(t, err, want)
	}
	_, err := Open(t.TempDir())
	wantError(t, err, "holds no model")
}

func TestWeightsThatShrinkWhileOpenAreAnError(t *testing.T) {
	isolate(t)
	dir := embedtest.Model(t, "a")
	model := mustOpen(t, dir)
	mustWrite(t, filepath.Join(dir, "model.safetensors"), nil)
	_, err := model.Embed(t.Context(), []string{"a"})
	wantError(t, err, "model.safetensors cannot be used")
}

func TestIDFollowsTheContent(t *testing.T) {
	isolate(t)
	dir := embedtest.Write(t, twoWords, embedtest.Weights(tensors{"embeddings": plainTable}))
	weights := filepath.Join(dir, "model.safetensors")
	age := func(by time.Duration) {
		for _, name := range layouts[0].files() {
			if err := os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-by)); err != nil {
				t.Fatal(err)
			}
		}
	}
	first := mustOpen(t, dir).ID()
	age(time.Hour)
	if stored, recalled := mustOpen(t, dir).ID(), mustOpen(t, dir).ID(); stored != first || recalled != first {
		t.Errorf("one model has the IDs %s, %s and %s", first, stored, recalled)
	}
	mustWrite(t, weights, embedtest.Weights(tensors{"embeddings": tensorOf("F32", []float32{9, 9, 1, 0, 0, 2}, 3, 2)}))
	fresh := mustOpen(t, dir).ID()
	age(time.Minute)
	if later := mustOpen(t, dir).ID(); fresh == first || later != fresh {
		t.Errorf("after an edit of the same size: %s, then %s, was %s", fresh, later, first)
	}
}

func TestEmbedFromManyGoroutines(t *testing.T) {
	isolate(t)
	dir := embedtest.Model(t, "delete remove", "file", "user")
	want := mustEmbed(t, mustOpen(t, dir), "delete file")[0]
	model := mustOpen(t, dir)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, err := model.Embed(t.Context(), []string{"user", "Remove(file)"}); err != nil || !slices.Equal(got[1], want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	group.Wait()

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Embed(ctx, []string{"file"}); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

func FuzzWeights(f *testing.F) {
	f.Add(embedtest.Weights(tensors{"embeddings": plainTable}))
	f.Add(embedtest.Weights(tensors{
		"embeddings": tensorOf("I8", []int8{1, 2}, 1, 2),
		"mapping":    tensorOf("I32", []int32{0, 0, 0}, 3),
		"weights":    tensorOf("F16", []uint16{1, 2, 3}, 3),
	}))
	f.Fuzz(func(t *testing.T, file []byte) {
		table, err := newTable(strings.NewReader(string(file)), int64(len(file)), 3)
		if err != nil {
			return
		}
		total := make([]float32, table.dim)
		if table.sum(total, []int32{0, 1, 2, 1, 0}) != nil {
			return
		}
		if vector := NewVector(total); vector.Cosine(vector) != 0 && !(vector.Cosine(vector) > 0.999) {
			t.Errorf("%v is not normalised", vector)
		}
	})
}
