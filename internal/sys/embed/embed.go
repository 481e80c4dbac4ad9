// Package embed takes texts, and gives a vector for each. It runs a Model2Vec model in process, or asks an
// OpenAI-compatible endpoint.
package embed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/sys/embed/hub"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Model is a source of vectors. It is safe for concurrent use.
type Model interface {
	// ID differs whenever the vectors would. Vectors of two IDs are never compared.
	ID() string
	// Remote says that Embed sends the texts, masked, over the network.
	Remote() bool
	// Embed gives one vector for each text, or none and an error.
	Embed(ctx context.Context, texts []string) ([]Vector, error)
}

// Batch is the most texts that an endpoint is sent at once. A caller that
// stores vectors after so many loses little when it is interrupted.
const Batch = 64

// Default returns the model that the user chose: an endpoint, else a configured
// local model, else the last one pulled. Without any it returns nil, nil.
func Default(ctx context.Context) (Model, error) {
	config, err := userconfig.Load()
	if err != nil {
		return nil, err
	}
	var choice pulled
	switch settings := config.Embeddings; {
	case slices.Contains([]string{"off", "none", "no", "false"}, strings.ToLower(settings.Model)):
		return nil, nil
	case settings.URL != "":
		return openEndpoint(ctx, settings, retryBackoff)
	case settings.Model != "":
		choice, err = locate(settings.Model)
	default:
		choice, err = lastPulled()
	}
	if err != nil || choice.Dir == "" {
		return nil, err
	}
	model, err := openStatic(choice.Name, choice.Dir)
	if err != nil {
		return nil, err
	}
	return model, nil
}

// locate finds a configured model without the network. A relative folder is
// refused, since the checkout would then choose the model.
func locate(name string) (pulled, error) {
	if dir := expandHome(name); filepath.IsAbs(dir) {
		return pulled{Name: filepath.Base(dir), Dir: dir}, nil
	}
	repo, err := hub.Parse(name)
	if err != nil {
		return pulled{}, fmt.Errorf("the embeddings model %.80q is neither OWNER/NAME nor an absolute folder; if an endpoint serves it, set DOSSIER_EMBED_URL too", name)
	}
	dir := repo.Cached()
	if dir == "" {
		return pulled{}, fmt.Errorf("the embeddings model %s is not downloaded; run `dossier model pull %[1]s`, or give a folder's absolute path", name)
	}
	return pulled{Name: repo.Name, Dir: dir}, nil
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
