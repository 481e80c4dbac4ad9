package dossier

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// Setup is what [Repo.Init] did.
type Setup struct {
	Schema  int      `json:"schema"`
	Created []string `json:"created"`
	Kept    []string `json:"kept"` // files that were there already, and are unchanged
}

// Init writes a commented config that fits the project. It overwrites nothing.
func (r *Repo) Init(ctx context.Context) (*Setup, error) {
	for _, name := range config.Spellings(config.Path) {
		// On disk, not in the snapshot, since git may ignore it.
		if _, err := os.Lstat(filepath.Join(r.root, name)); err == nil {
			return &Setup{Schema: Schema, Created: []string{}, Kept: []string{name}}, nil
		}
	}
	files, err := r.worktree(ctx)
	if err != nil {
		return nil, err
	}
	set, _, err := r.discoverStandards(ctx, files)
	if err != nil {
		return nil, err
	}
	switch err := safefile.Create(r.root, config.Path, []byte(set.Starter())); {
	case errors.Is(err, fs.ErrExist):
		return &Setup{Schema: Schema, Created: []string{}, Kept: []string{config.Path}}, nil
	case err != nil:
		return nil, fmt.Errorf("write the config: %w", err)
	}
	return &Setup{Schema: Schema, Created: []string{config.Path}, Kept: []string{}}, nil
}
