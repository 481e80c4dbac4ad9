package userconfig

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"
)

const file = `embeddings:
  url: https://models.example/v1
  api_key: sesame
  model: nomic-embed-text:v1.5
  dimensions: 256
qdrant:
  url: https://qdrant.example
  api_key: 0123
`

var inFile = Config{
	Embeddings: Embeddings{"https://models.example/v1", "sesame", "nomic-embed-text:v1.5", 256},
	Qdrant:     Qdrant{"https://qdrant.example", "0123"},
}

// load reads source as the user's file, with only the given NAME=value variables.
func load(t *testing.T, source string, variables ...string) (Config, error) {
	t.Helper()
	for _, s := range new(Config).settings() {
		for _, variable := range s.variables {
			t.Setenv(variable, "")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	base := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", base)
	if source != "" {
		if err := os.CopyFS(base, fstest.MapFS{"dossier/config.yaml": {Data: []byte(source)}}); err != nil {
			t.Fatal(err)
		}
	}
	return Load()
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(file)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, source := range []string{
		file, string(wide), "\ufeff" + strings.ReplaceAll(file, "\n", " \r\n"),
		"# mine\n---\n" + strings.ReplaceAll(file, "api_key", "API-Key"),
	} {
		if got, err := load(t, source); err != nil || !reflect.DeepEqual(got, inFile) {
			t.Errorf("%q gives %+v, %v", source, got, err)
		}
	}
	for _, source := range []string{"", "# nothing\n", "embeddings:\n"} {
		if got, err := load(t, source); err != nil || !reflect.DeepEqual(got, Config{}) {
			t.Errorf("%q gives %+v, %v", source, got, err)
		}
	}
}

func TestTheEnvironmentWinsAndAKeyStaysWithItsURL(t *testing.T) {
	got, err := load(t, file, "DOSSIER_EMBED_URL=https://other.example", "DOSSIER_EMBED_MODEL=small", "QDRANT_URL=https://qdrant.example/")
	want := Config{Embeddings: Embeddings{"https://other.example", "", "small", 256}, Qdrant: Qdrant{"https://qdrant.example/", "0123"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	got, err = load(t, file, "QDRANT_URL=https://a.example", "DOSSIER_QDRANT_URL=https://b.example", "QDRANT_API_KEY=new\n")
	if err != nil || got.Qdrant != (Qdrant{"https://b.example", "new"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUnknownKeysOnlyWarn(t *testing.T) {
	got, err := load(t, "later:\n  x: 1\nembeddings:\n  modle: a\n  model: b\n")
	if err != nil || got.Embeddings.Model != "b" || len(got.Warnings) != 2 || !strings.HasSuffix(got.Warnings[1], `:4: unknown key "embeddings.modle" is ignored`) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestErrorsNameTheLineAndNoValue(t *testing.T) {
	for source, want := range map[string]string{
		"embeddings:\n  dimensions: sesame\n": "config.yaml:2: embeddings.dimensions must be a whole number",
		"\nqdrant: sesame\n":                  "config.yaml:2: expected indented",
		"qdrant:\n  api_key: [sesame, b]\n":   "config.yaml:2: qdrant.api_key must be a single value",
		"qdrant:\n  api_key: \"sesame\n":      "config.yaml:",
		"sesame":                              "config.yaml:1: expected indented",
		"\x00\x01\x00\x00\x02":                "is not text",
	} {
		if _, err := load(t, source); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q gives %v, want %q", source, err, want)
		}
	}
	if _, err := load(t, "", "DOSSIER_EMBED_DIMENSIONS=-1"); err == nil || !strings.HasPrefix(err.Error(), "DOSSIER_EMBED_DIMENSIONS must") {
		t.Errorf("got %v", err)
	}
}

func TestSettingsNeverComeFromTheWorkingFolder(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", ".")
	t.Setenv("HOME", ".")
	if dir, err := Dir(); err == nil && !filepath.IsAbs(dir) {
		t.Errorf("got %s", dir)
	}
}
