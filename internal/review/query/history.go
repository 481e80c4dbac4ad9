package query

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/project"
)

// The thresholds that a pair of coupled files reaches by default.
const (
	DefaultMinShared     = 3
	DefaultMinConfidence = 0.5
)

// HistoryScope narrows a report on the history of HEAD.
type HistoryScope struct {
	Path string // a file or folder; empty for the whole repository
	// Since is a date ("2025-01-31"), or an age ("90d", "6 months") counted
	// back from HEAD's date; empty for all commits.
	Since string
	Limit int // the most rows to give; 0 gives all
}

// HistoryCoverage says what a report rests on, and what it leaves out.
type HistoryCoverage struct {
	CommitsRead int      `json:"commits_read"`
	Shallow     bool     `json:"shallow"` // the clone lacks older history
	Total       int      `json:"total"`   // how many rows there are, whatever the limit
	Notes       []string `json:"notes"`   // among them, which threshold emptied the report
}

// HotspotsRequest asks which files change most.
type HotspotsRequest struct {
	HistoryScope
	MinCommits int
}

// Hotspots is the files that change most.
type Hotspots struct {
	Schema int       `json:"schema"`
	Files  []Hotspot `json:"files"` // by falling score
	HistoryCoverage
}

// Hotspot is one file's churn, under all the names that it has had.
type Hotspot struct {
	Path          string  `json:"path"`
	Commits       int     `json:"commits"`
	Added         int     `json:"added"`
	Deleted       int     `json:"deleted"`
	Lines         int     `json:"lines"`
	RelativeChurn float64 `json:"relative_churn"` // lines added and deleted for each present line
	Score         float64 `json:"score"`          // from recent commits and size; the first file has 1
}

// CouplingRequest asks which files change together.
type CouplingRequest struct {
	HistoryScope
	MinShared     int      // 0 means [DefaultMinShared]
	MinConfidence *float64 // from 0 to 1; [DefaultMinConfidence] by default
	OnlyHidden    bool
}

// Coupling is the pairs of files that change together.
type Coupling struct {
	Schema int           `json:"schema"`
	Pairs  []CoupledPair `json:"pairs"` // strongest first
	HistoryCoverage
}

// CoupledPair is two files that change together. Its counts leave out
// releases, bots' commits and sweeps over many files.
type CoupledPair struct {
	A              string  `json:"a"` // within the request's path
	B              string  `json:"b"`
	Shared         int     `json:"shared"`            // commits that touched both
	Confidence     float64 `json:"confidence"`        // the greater of the next two
	ConfidenceAToB float64 `json:"confidence_a_to_b"` // the share of A's commits that touched B
	ConfidenceBToA float64 `json:"confidence_b_to_a"`
	Hidden         bool    `json:"hidden"` // no import joins them, and they are not a file and its test
}

// FindHotspots ranks the existing files by how much they have changed lately.
func FindHotspots(ctx context.Context, c *project.Checkout, req HotspotsRequest) (*Hotspots, error) {
	if req.MinCommits < 0 {
		return nil, usage.Errorf("--min-commits cannot be negative; leave it out for every file")
	}
	past, err := openHistory(ctx, c, req.HistoryScope)
	if err != nil {
		return nil, err
	}
	defer past.done()
	found, err := past.Hotspots(ctx, history.HotspotOptions{Scope: past.scope, MinCommits: req.MinCommits, Lines: past.lines})
	if err != nil {
		return nil, err
	}
	result := &Hotspots{Schema: project.Schema, HistoryCoverage: past.coverage(found.Total, found.Empty)}
	if found.Uncounted > 0 {
		result.Notes = append(result.Notes, "Line counts leave out "+text.Count(found.Uncounted, "edit")+" whose content this clone lacks.")
	}
	result.Files = convert.All(found.Files, func(f history.Hotspot) Hotspot {
		churn := float64(f.Added+f.Deleted) / float64(max(f.Lines, 1))
		return Hotspot{f.Path, f.Commits, f.Added, f.Deleted, f.Lines, toFourPlaces(churn), toFourPlaces(f.Score)}
	})
	return result, nil
}

// FindCoupling finds the existing files that tend to change in the same commits.
func FindCoupling(ctx context.Context, c *project.Checkout, req CouplingRequest) (*Coupling, error) {
	options := history.CouplingOptions{
		MinShared: cmp.Or(req.MinShared, DefaultMinShared), MinConfidence: DefaultMinConfidence, OnlyHidden: req.OnlyHidden,
	}
	if req.MinConfidence != nil {
		options.MinConfidence = *req.MinConfidence
	}
	if options.MinShared < 1 || !(options.MinConfidence >= 0 && options.MinConfidence <= 1) {
		return nil, usage.Errorf("a threshold is out of range; give --min-shared 1 or more, and --min-confidence from 0 to 1")
	}
	past, err := openHistory(ctx, c, req.HistoryScope)
	if err != nil {
		return nil, err
	}
	defer past.done()
	options.Scope, options.Joined = past.scope, graph.Joined(past.view)
	found := past.Coupling(options)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &Coupling{project.Schema, convert.All(found.Pairs, newCoupledPair), past.coverage(found.Total, found.Empty)}, nil
}

func newCoupledPair(p history.Pair) CoupledPair {
	aToB, bToA := p.Confidences()
	return CoupledPair{p.A, p.B, p.Shared, toFourPlaces(max(aToB, bToA)), toFourPlaces(aToB), toFourPlaces(bToA), p.Hidden}
}

func toFourPlaces(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// openedHistory is the history of HEAD, beside the files as they stand.
type openedHistory struct {
	*history.History
	view  *index.View
	scope history.Scope
	done  func()
}

func openHistory(ctx context.Context, c *project.Checkout, req HistoryScope) (*openedHistory, error) {
	since, err := history.ParseSince(req.Since)
	switch {
	case err != nil:
		return nil, usage.Errorf("%w", err)
	case req.Limit < 0:
		return nil, usage.Errorf("--limit cannot be negative; 0 gives all")
	case c.Git == nil:
		return nil, fmt.Errorf("%s is not in a git repository, so it has no history; run in a clone, or use -C DIR", c.Root)
	}
	p, view, err := c.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	past := &openedHistory{view: view, scope: history.Scope{Limit: req.Limit, Exists: existsIn(view)}, done: p.Done}
	if req.Path != "" {
		past.scope.Path, err = p.Locate(req.Path)
	}
	if err == nil {
		past.History, err = p.History(ctx, history.Options{})
	}
	if err != nil {
		p.Done()
		return nil, err
	}
	if past.Commits > 0 {
		past.scope.Since = since(past.Date)
	}
	return past, nil
}

func (h *openedHistory) coverage(total int, empty string) HistoryCoverage {
	c := HistoryCoverage{CommitsRead: h.Commits, Shallow: h.Shallow, Total: total, Notes: []string{}}
	if empty != "" {
		c.Notes = append(c.Notes, empty)
	}
	if h.Shallow {
		c.Notes = append(c.Notes, fmt.Sprintf("History is short: this clone holds %s in full. If it is shallow, run: git fetch --unshallow", text.Count(h.Commits, "commit")))
	}
	return c
}

func (h *openedHistory) lines(name string) int {
	if file := h.view.File(name); file != nil {
		return file.Lines
	}
	content, _ := h.view.Snapshot().Text(name) // what is not text has no lines
	return len(text.Lines(content))
}

// existsIn tells which paths are files that the config does not exclude.
func existsIn(view *index.View) func(name string) bool {
	excluded := map[string]bool{}
	for _, skip := range view.Skipped() {
		excluded[skip.Path] = skip.Reason == index.Excluded
	}
	return func(name string) bool {
		file, ok := view.Snapshot().Lookup(name)
		return ok && file.Mode.IsFile() && !excluded[name]
	}
}
