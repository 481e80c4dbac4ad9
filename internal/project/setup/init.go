// Package setup does the optional chores. A checkout or a model's name goes in, and a
// starter config, a warm cache or a downloaded model comes out, with a report of it.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// Setup is what [Init] did.
type Setup struct {
	Schema  int      `json:"schema"`
	Created []string `json:"created"`
	Kept    []string `json:"kept"` // files that were there already, and are unchanged
}

// Init writes a commented config that fits the project. It overwrites nothing.
func Init(ctx context.Context, c *project.Checkout) (*Setup, error) {
	for _, name := range config.Spellings(config.Path) {
		// On disk, not in the snapshot, since git may ignore it.
		if _, err := os.Lstat(filepath.Join(c.Root, name)); err == nil {
			return &Setup{Schema: project.Schema, Created: []string{}, Kept: []string{name}}, nil
		}
	}
	p, err := c.Load(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	set, err := p.Standards(ctx)
	if err != nil {
		return nil, err
	}
	p.Warn(ctx)
	switch err := safefile.Create(c.Root, config.Path, []byte(set.Starter())); {
	case errors.Is(err, fs.ErrExist):
		return &Setup{Schema: project.Schema, Created: []string{}, Kept: []string{config.Path}}, nil
	case err != nil:
		return nil, fmt.Errorf("write the config: %w", err)
	}
	return &Setup{Schema: project.Schema, Created: []string{config.Path}, Kept: []string{}}, nil
}
