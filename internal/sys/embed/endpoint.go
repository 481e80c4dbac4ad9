package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/userconfig"
	"github.com/dossier/dossier/internal/sys/webapi"
)

const (
	// maxTextRunes is about 2,000 tokens of code. A full batch of them stays
	// under OpenAI's 300,000 tokens a request.
	maxTextRunes = 6000
	// minTextRunes fits any model, so a refusal of it is not about size.
	minTextRunes = 100
	retryBackoff = 500 * time.Millisecond
	// A batch on a laptop's processor can take minutes.
	requestTimeout = 5 * time.Minute
	// Long enough for a local server to load its model.
	probeTimeout = time.Minute
)

// endpoint is a service that answers OpenAI's POST /embeddings.
type endpoint struct {
	client    *webapi.Client
	model     string
	requested int // dimensions asked for, or 0
	dim       int
}

// openEndpoint embeds one fixed word to learn the dimension, so that the ID has
// it before any stored vector is trusted.
func openEndpoint(ctx context.Context, settings userconfig.Embeddings, backoff time.Duration) (Model, error) {
	if settings.Model == "" {
		return nil, errors.New("the embeddings endpoint has no model; set DOSSIER_EMBED_MODEL, or embeddings.model in your config.yaml")
	}
	base, key := settings.URL, settings.APIKey
	if address, err := url.Parse(base); err == nil {
		address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/embeddings"), "/v1")
		if base = address.String(); key == "" && address.Scheme == "https" && address.Host == "api.openai.com" {
			key = os.Getenv("OPENAI_API_KEY")
		}
	}
	client, err := webapi.New("the embeddings endpoint", base, webapi.Options{
		Credentials: map[string]string{"Authorization": webapi.Bearer(key)},
		Timeout:     requestTimeout,
		Backoff:     backoff,
		Final:       isTooLarge,
	})
	if err != nil {
		return nil, err
	}
	e := &endpoint{client: client, model: settings.Model, requested: settings.Dimensions, dim: settings.Dimensions}
	probing, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	probe, err := e.request(probing, []string{"dossier"})
	if err != nil && probing.Err() != nil && ctx.Err() == nil {
		return nil, client.Errorf("did not answer within %s; try again later", probeTimeout)
	} else if err != nil {
		return nil, err
	}
	e.dim = probe[0].Dim()
	return e, nil
}

// ID has the address because some servers ignore the model's name.
func (e *endpoint) ID() string { return fmt.Sprintf("%s@%s/%d", e.model, e.client.URL(), e.dim) }

func (e *endpoint) Remote() bool { return true }

func (e *endpoint) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	vectors := make([]Vector, len(texts))
	var inputs []string
	var places []int
	for i, text := range texts {
		// Masked before it is cut, since half a secret is not recognised.
		input := firstRunes(strings.TrimSpace(secrets.Mask("", text)), maxTextRunes)
		if input == "" { // services refuse it
			vectors[i] = NewVector(make([]float32, e.dim))
		} else {
			inputs, places = append(inputs, input), append(places, i)
		}
	}
	for batch := range slices.Chunk(inputs, Batch) {
		answers, err := e.fit(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, vector := range answers {
			vectors[places[0]], places = vector, places[1:]
		}
	}
	return vectors, nil
}

// fit halves a batch that is refused as too large, and then a single text. So
// what is embedded of a text does not depend on the texts sent with it.
func (e *endpoint) fit(ctx context.Context, inputs []string) ([]Vector, error) {
	vectors, err := e.request(ctx, inputs)
	if !isTooLarge(err) {
		return vectors, err
	}
	if len(inputs) == 1 {
		if half := len([]rune(inputs[0])) / 2; half >= minTextRunes {
			return e.fit(ctx, []string{firstRunes(inputs[0], half)})
		}
		return nil, err
	}
	if vectors, err = e.fit(ctx, inputs[:len(inputs)/2]); err != nil {
		return nil, err
	}
	rest, err := e.fit(ctx, inputs[len(inputs)/2:])
	return append(vectors, rest...), err
}

// isTooLarge goes by the words, as llama.cpp says so with a 500 and others with a 400.
func isTooLarge(err error) bool {
	code, message := webapi.Status(err)
	if code != http.StatusBadRequest && code != http.StatusUnprocessableEntity && code != http.StatusInternalServerError {
		return code == http.StatusRequestEntityTooLarge
	}
	return text.HasAny(strings.ToLower(message), "too large", "too long", "too many", "larger than", "maximum", "context length", "context size", "batch size", "tokens per request")
}

func (e *endpoint) request(ctx context.Context, inputs []string) ([]Vector, error) {
	request := struct {
		Model      string   `json:"model"`
		Input      []string `json:"input"`
		Dimensions int      `json:"dimensions,omitempty"`
	}{e.model, inputs, e.requested}
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if err := e.client.JSON(ctx, http.MethodPost, "/embeddings", request, &reply); err != nil {
		return nil, err
	}
	if len(reply.Data) != len(inputs) {
		return nil, e.client.Errorf("sent %d vectors for %d texts; check that %s is an embeddings model", len(reply.Data), len(inputs), e.model)
	}
	vectors := make([]Vector, len(inputs))
	numbered := false // some services number nothing, and keep the order
	for _, item := range reply.Data {
		numbered = numbered || item.Index != 0
	}
	for at, item := range reply.Data {
		if numbered {
			at = item.Index
		}
		switch dim := len(item.Embedding); {
		case at < 0 || at >= len(vectors) || vectors[at] != nil || dim == 0 || dim > maxDimensions:
			return nil, e.client.Errorf("did not send one vector for each text; check that it is OpenAI-compatible")
		case e.dim != 0 && dim != e.dim:
			return nil, e.client.Errorf("sent vectors of %d dimensions where %d were expected; if its model has changed, run the command again, and check embeddings.dimensions", dim, e.dim)
		}
		vectors[at] = NewVector(item.Embedding)
	}
	return vectors, nil
}
