//go:build integration

package embed

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/userconfig"
)

// TestRealEndpoint needs a server, such as llama.cpp's or Ollama.
func TestRealEndpoint(t *testing.T) {
	settings := userconfig.Embeddings{
		URL: os.Getenv("DOSSIER_TEST_EMBED_URL"), Model: os.Getenv("DOSSIER_TEST_EMBED_MODEL"), APIKey: os.Getenv("DOSSIER_TEST_EMBED_API_KEY"),
	}
	if settings.URL == "" {
		t.Skip("set DOSSIER_TEST_EMBED_URL and DOSSIER_TEST_EMBED_MODEL")
	}
	model, err := openEndpoint(t.Context(), settings, retryBackoff)
	if err != nil {
		t.Fatal(err)
	}
	const query, answer = "remove a customer from the database", "func deleteUser(db *DB, id int) error"
	// More than one batch, with a blank text and one beyond a small model's context.
	texts := []string{query, " ", strings.Repeat("x[i] += 1; ", 2000), "ファイルを読む \xff"}
	for i := range Batch {
		texts = append(texts, fmt.Sprintf("draw circle %d", i))
	}
	vectors := mustEmbed(t, model, append(texts, answer)...)
	last := vectors[len(texts)]
	for i, other := range vectors[1:len(texts)] {
		if vectors[0].Cosine(other) >= vectors[0].Cosine(last) {
			t.Errorf("%.30q is nearer to the query than its answer", texts[i+1])
		}
	}
	if alone := mustEmbed(t, model, answer)[0]; alone.Cosine(last) < 0.99 || vectors[2].Cosine(vectors[2]) < 0.99 {
		t.Errorf("a text's vector depends on its batch, or a long text has none")
	}
}
