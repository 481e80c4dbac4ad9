// Package setup does the optional chores. A checkout or a model's name goes in, and a
// starter config, a warm cache or a downloaded model comes out, with a report of it.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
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

// IndexReport says what the index holds for the working tree.
type IndexReport struct {
	Schema     int             `json:"schema"`
	Files      int             `json:"files"`
	Parsed     int             `json:"parsed"` // of Files, those that the cache lacked
	Languages  []LanguageCount `json:"languages"`
	Partial    []string        `json:"partial"` // parsed only in part
	Skipped    []snapshot.Skip `json:"skipped"`
	Commits    int             `json:"commits"`
	Model      string          `json:"model"` // whose vectors were made; empty for none
	Notes      []string        `json:"notes"` // what went wrong with the model or Qdrant
	CacheDir   string          `json:"cache_dir"`
	CacheBytes int64           `json:"cache_bytes"`
}

// LanguageCount is the indexed part of one language; "text" is what is not parsed.
type LanguageCount struct {
	Language string `json:"language"`
	Files    int    `json:"files"`
	Lines    int    `json:"lines"`
}

// Index warms the cache and reports on it. No other call needs it first.
func Index(ctx context.Context, c *project.Checkout) (*IndexReport, error) {
	p, view, err := c.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	past, err := p.RecentHistory(ctx)
	if err != nil {
		return nil, err
	}
	searcher := search.Open(view, c.Git)
	if err := searcher.Warm(ctx); err != nil {
		return nil, err
	}
	report := &IndexReport{
		Model: searcher.Model(ctx), Notes: convert.OrEmpty(searcher.Notes()),
		Schema: project.Schema, Files: len(view.Files()), Parsed: view.Parsed(), Languages: []LanguageCount{}, Partial: []string{},
		Skipped: convert.OrEmpty(slices.Concat(view.Snapshot().Skipped(), index.FoldSkips(view.Skipped()))),
		Commits: past.Commits, CacheDir: view.Cache().Dir(), CacheBytes: view.Cache().Size(),
	}
	for _, file := range view.Files() {
		language := "text"
		if file.Language != nil {
			language = file.Language.Name
		}
		i := slices.IndexFunc(report.Languages, func(l LanguageCount) bool { return l.Language == language })
		if i < 0 {
			i, report.Languages = len(report.Languages), append(report.Languages, LanguageCount{Language: language})
		}
		report.Languages[i].Files++
		report.Languages[i].Lines += file.Lines
		if file.Partial {
			report.Partial = append(report.Partial, file.Path)
		}
	}
	slices.SortFunc(report.Languages, func(a, b LanguageCount) int { return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Language, b.Language)) })
	return report, nil
}

// PullModelRequest names an embeddings model to get.
type PullModelRequest struct {
	// Name is a Model2Vec model: OWNER/NAME[@REVISION] on Hugging Face, or a
	// folder. Empty means the recommended code model.
	Name string
	// Progress is called as the bytes of each file arrive.
	Progress func(done, total int64)
}

// PulledModel is the embeddings model that [PullModel] made the user's default.
type PulledModel struct {
	Schema     int    `json:"schema"`
	Name       string `json:"name"`
	ID         string `json:"id"` // differs whenever the vectors would
	Dimensions int    `json:"dimensions"`
	Dir        string `json:"dir"`
	// Overridden says that the user's settings choose another model, or none.
	Overridden bool `json:"overridden"`
}

// PullModel downloads and verifies a model, which search and similar code use
// from then on, in every repository. If it fails, the previous model stays.
func PullModel(ctx context.Context, request PullModelRequest) (*PulledModel, error) {
	model, err := embed.Pull(ctx, request.Name, func(_ string, done, total int64) {
		if request.Progress != nil {
			request.Progress(done, total)
		}
	})
	if err != nil {
		return nil, err
	}
	return &PulledModel{project.Schema, model.Name, model.ID, model.Dimensions, model.Dir, model.Overridden}, nil
}
