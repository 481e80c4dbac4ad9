// Package embedtest takes a vocabulary, and gives a tiny Model2Vec model for a test. It also serves such models as
// Hugging Face would.
package embedtest

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Dim is the dimension of the vectors of Model.
const Dim = 64

// Model writes a model that knows the given lower-case words, and returns its
// folder. Words in one argument, such as "delete remove", are synonyms; those
// of different arguments are unrelated. All other words are unknown.
func Model(t testing.TB, words ...string) string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	tokens, values := []string{}, make([]float32, Dim)
	for _, synonyms := range words {
		row := make([]float32, Dim)
		for i := range row {
			row[i] = float32(random.NormFloat64())
		}
		for word := range strings.FieldsSeq(synonyms) {
			tokens, values = append(tokens, word), append(values, row...)
		}
	}
	return Write(t, Tokenizer(tokens...), Weights(map[string]Tensor{"embeddings": {"F32", []int{len(tokens) + 1, Dim}, values}}))
}

// Write puts a model's files in a new folder.
func Write(t testing.TB, tokenizer, weights []byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range map[string][]byte{"config.json": []byte("{}"), "tokenizer.json": tokenizer, "model.safetensors": weights} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Tokenizer gives a BERT-style tokenizer.json. The unknown token is 0, and the others follow.
func Tokenizer(tokens ...string) []byte {
	vocabulary := map[string]int{"[UNK]": 0}
	for i, token := range tokens {
		vocabulary[token] = i + 1
	}
	return []byte(`{"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
"pre_tokenizer": {"type": "BertPreTokenizer"},
"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
"vocab": ` + string(must(json.Marshal(vocabulary))) + `}}`)
}

// Tensor is an entry of a safetensors file. Values is a slice of numbers of the type's size.
type Tensor struct {
	Type   string
	Shape  []int
	Values any
}

// Weights gives a safetensors file.
func Weights(tensors map[string]Tensor) []byte {
	entries := map[string]any{"__metadata__": map[string]string{"format": "np"}}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		tensor, start := tensors[name], len(data)
		data = must(binary.Append(data, binary.LittleEndian, tensor.Values))
		entries[name] = map[string]any{"dtype": tensor.Type, "shape": tensor.Shape, "data_offsets": []int{start, len(data)}}
	}
	header := must(json.Marshal(entries))
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
}

func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}
