package embed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/userconfig"
)

// byLength is the vector that the test's endpoint gives a text of n bytes.
func byLength(n int) []float32 { return []float32{float32(n % 100), float32(n / 100), 127} }

// answer is an endpoint that replies backwards, unless refuse gives a status and a body.
func answer(refuse func(inputs []string) (int, string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/v1/embeddings" || request.Model != "m" || slices.Contains(request.Input, "") {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		if status, body := refuse(request.Input); status != 0 && request.Input[0] != "dossier" {
			http.Error(w, body, status)
			return
		}
		var data []any
		for i, input := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"index": i, "embedding": byLength(len(input))})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}
}

func connect(t *testing.T, refuse func([]string) (int, string)) Model {
	t.Helper()
	model, err := openEndpoint(t.Context(), userconfig.Embeddings{URL: serve(t, answer(refuse)), Model: "m"}, time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func wantLengths(t *testing.T, vectors []Vector, lengths ...int) {
	t.Helper()
	for i, n := range lengths {
		if !slices.Equal(vectors[i], NewVector(byLength(n))) {
			t.Errorf("vector %d is %v, not that of %d bytes", i, vectors[i][scaleBytes:], n)
		}
	}
}

func TestEndpointFromTheEnvironment(t *testing.T) {
	isolate(t)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer mine" {
			t.Errorf("Authorization is %q", got)
		}
		answer(func([]string) (int, string) { return 0, "" })(w, r)
	})
	t.Setenv("DOSSIER_EMBED_URL", url)
	_, err := Default(t.Context())
	wantError(t, err, "has no model")

	t.Setenv("DOSSIER_EMBED_MODEL", "m")
	t.Setenv("DOSSIER_EMBED_API_KEY", "mine")
	for _, path := range []string{"", "/v1/", "/v1/embeddings"} {
		t.Setenv("DOSSIER_EMBED_URL", url+path)
		wantDefault(t, "m@"+url+"/v1/3")
	}
	t.Setenv("DOSSIER_EMBED_DIMENSIONS", "256")
	_, err = Default(t.Context())
	wantError(t, err, "3 dimensions where 256")
}

func TestEndpointKeepsTheOrderAcrossBatchesAndRetries(t *testing.T) {
	var calls atomic.Int32
	model := connect(t, func(inputs []string) (int, string) {
		if len(inputs) > Batch {
			t.Errorf("a batch of %d", len(inputs))
		}
		return []int{0, http.StatusTooManyRequests}[calls.Add(1)%2], ""
	})
	texts, lengths := []string{" \n"}, []int{}
	for n := 1; n < 150; n++ {
		texts, lengths = append(texts, strings.Repeat("x", n)), append(lengths, n)
	}
	vectors := mustEmbed(t, model, append(texts, strings.Repeat("x", 2*maxTextRunes))...)
	wantLengths(t, vectors[1:], append(lengths, maxTextRunes)...)
	if !model.Remote() || !slices.Equal(vectors[0], NewVector(make([]float32, 3))) {
		t.Errorf("a blank text gives %v", vectors[0])
	}
}

func TestEndpointLimitsAreFound(t *testing.T) {
	for status, body := range map[int]string{
		413: "",
		400: `{"error": "the input length exceeds the context length"}`,
		500: `{"error": {"message": "input is too large to process. increase the physical batch size"}}`,
	} {
		model := connect(t, func(inputs []string) (int, string) {
			if len(inputs) > 2 || slices.ContainsFunc(inputs, func(s string) bool { return len(s) > 300 }) {
				return status, body
			}
			return 0, ""
		})
		wantLengths(t, mustEmbed(t, model, "a", strings.Repeat("é", 500), "bb", "ccc", strings.Repeat("d", 300)), 1, 250, 2, 3, 300)
	}
}

func TestSecretsDoNotLeave(t *testing.T) {
	token := "ghp_" + "Zq8vT3mKx1LwR7nYb5HcD2fJ9sGp4AeU6oiV"
	model := connect(t, func(inputs []string) (int, string) {
		if sent := strings.Join(inputs, " "); strings.Contains(sent, token[:12]) {
			t.Errorf("sent %.80q", sent[max(0, len(sent)-80):])
		}
		return 0, ""
	})
	mustEmbed(t, model, `token = "`+token+`"`, strings.Repeat("x ", maxTextRunes/2-10)+token)
}

func TestBadRepliesNameTheCause(t *testing.T) {
	two := func(second string) string {
		return fmt.Sprintf(`{"data": [{"index": 1, "embedding": [1, 2, 3]}, %s]}`, second)
	}
	for body, want := range map[string]string{
		`{"data": []}`:                            "0 vectors for 2 texts",
		two(`{"index": 0, "embedding": [1, 2]}`):  "2 dimensions where 3",
		two(`{"index": 1, "embedding": [1,2,3]}`): "one vector for each",
		two(`{"index": 2, "embedding": [1,2,3]}`): "one vector for each",
		two(`{"index": 0, "embedding": null}`):    "one vector for each",
		two(`{"index": 0, "embedding": "AACA"}`):  "expected JSON",
	} {
		_, err := connect(t, func([]string) (int, string) { return http.StatusOK, body }).Embed(t.Context(), []string{"a", "b"})
		wantError(t, err, want)
	}
	_, err := connect(t, func([]string) (int, string) { return 413, "" }).Embed(t.Context(), []string{"a", strings.Repeat("b", 900)})
	wantError(t, err, "answered 413")
}
