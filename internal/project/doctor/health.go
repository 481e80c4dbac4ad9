// Package doctor checks what Dossier works with, by using it. A checkout goes in,
// and a list of checks comes out, with a remedy for each fault.
package doctor

import (
	"context"

	"github.com/dossier/dossier/internal/project"
)

// Request says what else to check.
type Request struct {
	// DataDir is where discovery keeps its record, from the repository's root; .dossier by default.
	DataDir string
	LLM     project.LLM
	NoModel bool // leave the language model alone, even if one is set up
}

// Health is what works, and how to mend what does not.
type Health struct {
	Schema  int     `json:"schema"`
	Healthy bool    `json:"healthy"` // no check failed
	Checks  []Check `json:"checks"`
}

// Check is one thing that was tried.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"` // ok; off, for what is optional; warning; or failed, which blocks discovery
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
}

// Diagnose tries everything. A check that fails is no error.
func Diagnose(ctx context.Context, c *project.Checkout, req Request) (*Health, error) {
	report, err := Examine(ctx, c, req)
	if err != nil {
		return nil, err
	}
	report.Project.Done()
	_, blocked := report.Blocking()
	return &Health{project.Schema, !blocked, report.Checks}, nil
}
