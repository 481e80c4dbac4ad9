package setup

import (
	"cmp"
	"context"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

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
	partial, err := view.Complete(ctx)
	if err != nil {
		return nil, err
	}
	searcher := search.Open(view, c.Git)
	if err := searcher.Warm(ctx); err != nil {
		return nil, err
	}
	report := &IndexReport{
		Model: searcher.Model(ctx), Notes: convert.OrEmpty(searcher.Notes()),
		Schema: project.Schema, Files: len(view.Files()), Parsed: view.Parsed(), Languages: []LanguageCount{},
		Partial: convert.OrEmpty(convert.All(partial, func(file *index.File) string { return file.Path })),
		Skipped: convert.OrEmpty(convert.Unique(slices.Concat(view.Snapshot().Skipped(), index.FoldSkips(view.Skipped())))),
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
	}
	slices.SortFunc(report.Languages, func(a, b LanguageCount) int { return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Language, b.Language)) })
	return report, nil
}
