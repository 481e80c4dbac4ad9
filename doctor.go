package dossier

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/dossier/dossier/internal/discover/record"
	"github.com/dossier/dossier/internal/project/doctor"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/llm"
)

// DoctorRequest says what else to check.
type DoctorRequest struct {
	// DataDir is where discovery keeps its record, from the repository's root; .dossier by default.
	DataDir string
	LLM     LLM
	NoModel bool // leave the language model alone, even if one is set up
}

// Health is what works, and how to mend what does not.
type Health struct {
	Schema  int           `json:"schema"`
	Healthy bool          `json:"healthy"` // no check failed
	Checks  []HealthCheck `json:"checks"`
}

// HealthCheck is one thing that was tried.
type HealthCheck struct {
	Name   string `json:"name"`
	Status string `json:"status"` // ok; off, for what is optional; warning; or failed, which blocks discovery
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
}

// Doctor tries git, the config, the index, the history, the data folder, and
// any model or Qdrant server. A check that fails is no error.
func (r *Repo) Doctor(ctx context.Context, req DoctorRequest) (*Health, error) {
	report, done, err := r.examine(ctx, req)
	if err != nil {
		return nil, err
	}
	done()
	_, blocked := report.Blocking()
	return &Health{Schema, !blocked, mapAll(report.Checks, newHealthCheck)}, nil
}

func newHealthCheck(c doctor.Check) HealthCheck {
	return HealthCheck{c.Name, string(c.Status), c.Detail, c.Remedy}
}

func (r *Repo) dataDir(name string) record.Dir {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.root, cmp.Or(name, record.DefaultDir))
	}
	return record.Locate(r.root, filepath.Clean(name))
}

// examine gives a report whose view is valid until done is called.
func (r *Repo) examine(ctx context.Context, req DoctorRequest) (report *doctor.Report, done func(), err error) {
	data := r.dataDir(req.DataDir)
	closeCache := func() {}
	subject := doctor.Subject{Root: r.root, Git: r.git, Index: r.indexOptions(), DataRoot: data.Root, DataName: data.Name, OpenModel: req.LLM.client}
	subject.OpenCache = func() (*cache.Cache, error) {
		store, done, err := r.openCache()
		if err == nil {
			closeCache = done
		}
		return store, err
	}
	if req.NoModel {
		subject.OpenModel = func() (*llm.Client, error) { return nil, llm.ErrNoModel }
	}
	if report, err = doctor.Examine(ctx, subject); err != nil {
		closeCache()
		return nil, nil, err
	}
	return report, closeCache, nil
}
