package embed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/embed/tokenizer"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// layout names a model's files, relative to its folder.
type layout struct{ config, tokenizer, weights string }

// layouts are Model2Vec's own, then the two of Sentence Transformers.
var layouts = []layout{
	{"config.json", "tokenizer.json", "model.safetensors"},
	{"config_sentence_transformers.json", "tokenizer.json", "model.safetensors"},
	{"config_sentence_transformers.json", "0_StaticEmbedding/tokenizer.json", "0_StaticEmbedding/model.safetensors"},
}

func (l layout) files() []string { return []string{l.config, l.tokenizer, l.weights} }

// defaultMaxTokens is where Model2Vec cuts a text, unless the model says otherwise.
const defaultMaxTokens = 512

var errNotStatic = errors.New("it has no table of embeddings, so this is not a Model2Vec model")

// static is a Model2Vec model: a text's vector is the mean of its tokens' vectors.
type static struct {
	name, id    string
	weightsPath string
	tokenizer   *tokenizer.Tokenizer
	table       *table
	maxTokens   int // 0 for no limit
}

// Open reads the Model2Vec model in a folder.
func Open(dir string) (Model, error) {
	model, err := openStatic(filepath.Base(dir), dir)
	if err != nil {
		return nil, err
	}
	return model, nil
}

func openStatic(name, dir string) (*static, error) {
	files, err := findLayout(dir)
	if err != nil {
		return nil, err
	}
	m := &static{name: name, weightsPath: files.weights}
	if m.maxTokens, err = readMaxTokens(files.config); err != nil {
		return nil, unusable(files.config, err)
	}
	source, err := os.ReadFile(files.tokenizer)
	if err == nil {
		m.tokenizer, err = tokenizer.Parse(string(source))
	}
	if err != nil {
		return nil, unusable(files.tokenizer, err)
	}
	if m.table, err = openTable(files.weights, m.tokenizer.Size()); err != nil {
		return nil, unusable(files.weights, err)
	}
	sum, err := fingerprint(files.files())
	if err != nil {
		return nil, unusable(files.weights, err)
	}
	m.id = fmt.Sprintf("%s@%.16s/%d", name, sum, m.table.dim)
	return m, nil
}

// findLayout returns the paths of the model's files in dir.
func findLayout(dir string) (layout, error) {
	missing := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	}
	for _, l := range layouts {
		found := layout{filepath.Join(dir, l.config), filepath.Join(dir, l.tokenizer), filepath.Join(dir, l.weights)}
		if !slices.ContainsFunc(found.files(), missing) {
			return found, nil
		}
	}
	return layout{}, fmt.Errorf("%s holds no model (config.json, tokenizer.json and model.safetensors); check the folder, or run `dossier model pull`", dir)
}

func readMaxTokens(path string) (int, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	source, _ := text.Decode(raw)
	config := struct {
		MaxLength *int32 `json:"max_length"`
	}{new(int32(defaultMaxTokens))}
	if json.Unmarshal([]byte(source), &config) != nil {
		return 0, errors.New("it is not JSON, or its max_length is not a whole number")
	}
	if config.MaxLength == nil {
		return 0, nil
	}
	return max(int(*config.MaxLength), 0), nil
}

// openTable leaves the file open until the table is collected.
func openTable(path string, tokens int) (*table, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	// Unlike os.Open, this lets Windows delete or replace the file meanwhile.
	file, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	var t *table
	if err == nil {
		t, err = newTable(file, info.Size(), tokens)
	}
	if err != nil {
		file.Close()
	}
	return t, err
}

func unusable(path string, cause error) error {
	cause = safefile.Cause(cause)
	remedy := "get the model again with `dossier model pull`"
	if unsupported := (*tokenizer.UnsupportedError)(nil); errors.Is(cause, errNotStatic) || errors.As(cause, &unsupported) {
		remedy = "choose another model, such as minishlab/potion-code-16M-v2, or serve this one from an endpoint"
	}
	return fmt.Errorf("%s cannot be used: %w; %s", path, cause, remedy)
}

func (m *static) ID() string { return m.id }

func (m *static) Remote() bool { return false }

func (m *static) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	vectors := make([]Vector, len(texts))
	total := make([]float32, m.table.dim)
	var ids []int32
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ids = m.tokens(ids, text)
		clear(total)
		if err := m.table.sum(total, ids); err != nil {
			return nil, unusable(m.weightsPath, err)
		}
		vectors[i] = NewVector(total)
	}
	return vectors, nil
}

// tokens follows Model2Vec: cut the text where the limit should fall for tokens
// of median length, cut the tokens at the limit, and drop the unknown ones.
func (m *static) tokens(scratch []int32, text string) []int32 {
	if m.maxTokens > 0 {
		text = firstRunes(text, m.maxTokens*m.tokenizer.MedianLength())
	}
	ids := m.tokenizer.Encode(scratch[:0], text)
	if m.maxTokens > 0 {
		ids = ids[:min(len(ids), m.maxTokens)]
	}
	unknown := m.tokenizer.Unknown()
	return slices.DeleteFunc(ids, func(id int32) bool { return id == unknown })
}

func firstRunes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for at := range text {
		if n--; n < 0 {
			return text[:at]
		}
	}
	return text
}

// settled is how old a file must be before its time says that it has not changed.
const settled = 2 * time.Second

// fingerprint hashes the files' contents. That takes far longer than opening a
// model, so the result is kept in the user's cache until a size or time changes.
func fingerprint(paths []string) (string, error) {
	var stamp strings.Builder
	trusted := true
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano())
		trusted = trusted && time.Since(info.ModTime()).Abs() > settled
	}
	cache, err := os.UserCacheDir()
	absolute, _ := filepath.Abs(paths[0])
	if err != nil || !trusted {
		return hashFiles(paths)
	}
	name := fmt.Sprintf("dossier/models/%.16x", sha256.Sum256([]byte(absolute)))
	kept, _ := safefile.Read(cache, name) // absent or damaged means hashed again
	if sum, ok := strings.CutPrefix(string(kept), stamp.String()); ok && len(sum) == 2*sha256.Size {
		return sum, nil
	}
	sum, err := hashFiles(paths)
	if err == nil && os.MkdirAll(cache, 0o700) == nil {
		_ = safefile.Write(cache, name, []byte(stamp.String()+sum)) // a read-only home only costs time
	}
	return sum, err
}

func hashFiles(paths []string) (string, error) {
	hash := sha256.New()
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
