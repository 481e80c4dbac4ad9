package embed

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/embed/hub"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// DefaultName is the model that Pull gets when none is named.
const DefaultName = "minishlab/blink-code-16M-int8"

// Installed describes the model that Pull made the default.
type Installed struct {
	Name, ID, Dir string
	Dimensions    int
	// Overridden says that the user's settings choose something else.
	Overridden bool
}

// pulled is the record of the last pull, kept beside the user's settings.
type pulled struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Dir    string `json:"dir"`
}

const (
	pulledFile   = "model.json"
	pulledFormat = 1
)

// Pull makes a model the default. The name is a folder, which is used where it
// is, or OWNER/NAME[@REVISION] on Hugging Face. Only a model that opens replaces
// the previous one. Progress may be nil.
func Pull(ctx context.Context, name string, progress func(file string, done, total int64)) (Installed, error) {
	settingsDir, err := userconfig.Dir()
	if err != nil {
		return Installed{}, err
	}
	config, err := userconfig.Load()
	if err != nil {
		return Installed{}, err
	}
	choice, err := obtain(ctx, cmp.Or(name, DefaultName), progress)
	if err != nil {
		return Installed{}, err
	}
	model, err := openStatic(choice.Name, choice.Dir)
	if err != nil {
		return Installed{}, err
	}
	if err := remember(settingsDir, choice); err != nil {
		return Installed{}, fmt.Errorf("the model cannot be made the default: %w; set DOSSIER_EMBED_MODEL to %s instead", err, choice.Dir)
	}
	overridden := config.Embeddings.URL != ""
	if configured := config.Embeddings.Model; configured != "" && !overridden {
		other, _ := locate(configured) // what cannot be found is not this model
		overridden = other.Dir != choice.Dir
	}
	return Installed{choice.Name, model.id, choice.Dir, model.table.dim, overridden}, nil
}

func obtain(ctx context.Context, name string, progress hub.Progress) (pulled, error) {
	// A checkout that holds a folder named like the default model does not get to replace it.
	if info, err := os.Stat(expandHome(name)); err == nil && info.IsDir() && name != DefaultName {
		dir, err := filepath.Abs(expandHome(name))
		return pulled{Name: filepath.Base(dir), Dir: dir}, err
	}
	repo, err := hub.Parse(name)
	if err != nil {
		return pulled{}, fmt.Errorf("%.200q is neither a folder nor a model's name; give one such as %s", name, DefaultName)
	}
	dir, err := repo.Download(ctx, convert.All(layouts, layout.files), progress)
	return pulled{Name: repo.Name, Dir: dir}, err
}

func remember(settingsDir string, choice pulled) error {
	choice.Format = pulledFormat
	record, err := json.MarshalIndent(choice, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(settingsDir, 0o700); err != nil {
		return err
	}
	return safefile.Write(settingsDir, pulledFile, append(record, '\n'))
}

// lastPulled gives the zero value when nothing was pulled.
func lastPulled() (pulled, error) {
	settingsDir, err := userconfig.Dir()
	if err != nil {
		return pulled{}, nil // without a home, nothing can have been pulled
	}
	path := filepath.Join(settingsDir, pulledFile)
	record, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return pulled{}, nil
	}
	var choice pulled
	if err != nil || json.Unmarshal(record, &choice) != nil || choice.Format != pulledFormat || !filepath.IsAbs(choice.Dir) {
		return pulled{}, fmt.Errorf("%s is damaged or from a later release; run `dossier model pull` again", path)
	}
	return choice, nil
}
