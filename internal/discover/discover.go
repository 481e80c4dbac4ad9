// Package discover takes sources such as reports and pages, and a project's code and history. It gives a ranked
// queue of findings: problems with their evidence, never solutions.
package discover

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/discover/record"
	"github.com/dossier/dossier/internal/discover/relevance"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/project/doctor"
	"github.com/dossier/dossier/internal/sys/git"
)

// The gate, and the gate of the one retry.
const (
	Threshold      = 0.6
	RetryThreshold = 0.5
)

// DefaultMax is how many findings of a run may wait undecided.
const DefaultMax = 25

// sourceFolder is where a project keeps its sources.
const sourceFolder = "findings"

// The outcomes of a run.
const (
	Pass     = "pass"
	Escalate = "escalate"
	Blocked  = "blocked" // before anything was read or written
)

// Result is what a run found.
type Result struct {
	Outcome, Reason string
	Threshold       float64
	Added           []*findings.Finding // new to the queue, or back in it; ranked, as the next two are
	Queued          []*findings.Finding // waiting from before
	Below           []*findings.Finding // under the threshold, and not stored
	Closed          []*findings.Finding // met again, and shipped or rejected
	Shipped         []*findings.Finding // by commits that this run noticed
	Gone            []*findings.Finding // whose cause this run no longer found
	Deferred        int                 // would pass, but found no room
	Sources         []ingest.Report
	Graph           ClaimGraph
	Strategy        string // how a model judged, if one did
	Notes           []string
	Session         string
	Checkpoints     []record.Checkpoint
	Timestamp       string
	Activity        Activity
}

// Active ranks the findings that are added or queued.
func (r *Result) Active() []*findings.Finding {
	all := slices.Concat(r.Added, r.Queued)
	findings.Rank(all)
	return all
}

// Above counts the active findings that reach the threshold.
func (r *Result) Above() int {
	return convert.Count(r.Active(), func(f *findings.Finding) bool { return f.Score >= r.Threshold })
}

// Processed counts the sources that were read or that failed.
func (r *Result) Processed() int { return r.count(ingest.StatusRead) + r.count(ingest.StatusFailed) }

func (r *Result) count(status ingest.Status) int {
	return convert.Count(r.Sources, func(source ingest.Report) bool { return source.Status == status })
}

// run is the state of one discovery.
type run struct {
	Request
	*doctor.Report
	*Result
	Git     *git.Repo // nil for a plain folder
	Options ingest.Options
	Focus   Focus
	Data    record.Dir
	Now     time.Time

	queue      *findings.Queue
	experience findings.Experience
	messages   []git.Message
	admissions []*findings.Finding
	packages   func() inUse
	tests      func() *reach
	verdicts   map[string]*verdict // by finding, so that a retry asks nothing twice
}

// Run reads the sources and the history, scores the problems that they show, and adds
// those that pass the gate to the queue. An outcome other than [Pass] is no error.
func Run(ctx context.Context, c *project.Checkout, req Request) (*Discovery, error) {
	for _, id := range []string{req.Session, req.Finding} {
		if id != "" && !record.ValidID(id) {
			return nil, usage.Errorf("%q cannot be the id of a session or finding; give the id alone, without a path", id)
		}
	}
	if req.Max < 0 {
		return nil, usage.Errorf("--max cannot be negative")
	}
	health, err := doctor.Examine(ctx, c, req.DoctorRequest)
	if err != nil {
		return nil, err
	}
	defer health.Project.Done()
	r := &run{
		Request: req, Report: health, Git: c.Git, Now: time.Now(), verdicts: map[string]*verdict{},
		Options: ingest.Options{Root: c.Root, Dir: filepath.Join(c.Root, c.Prefix), Fetch: req.Fetch, Confined: req.Confined, Notify: func(message string) { c.Notify(message) }},
	}
	r.packages = sync.OnceValue(func() inUse { return packagesOf(r.View.Snapshot()) })
	r.tests = sync.OnceValue(func() *reach { return newReach(r.View) })
	r.Data.Root, r.Data.Name = c.DataFolder(req.DataDir)
	r.Result = &Result{Outcome: Blocked, Threshold: Threshold, Timestamp: record.Timestamp(r.Now)}
	if health.View != nil {
		if r.Focus, err = focusOn(health.Project, req.Focus); err != nil {
			return nil, err
		}
	}
	if err := r.discover(ctx); err != nil {
		return nil, err
	}
	d := newDiscovery(r.Result)
	d.Health, d.project = health.Checks, filepath.Base(c.Root)
	return d, nil
}

func (r *run) discover(ctx context.Context) error {
	if check, blocks := r.Blocking(); blocks {
		r.Reason = fmt.Sprintf("the %s check failed: %s; %s", check.Name, check.Detail, check.Remedy)
		return nil
	}
	if r.openSession() == nil {
		return nil
	}
	if err := r.read(ctx); err != nil {
		return err
	}
	if !r.DryRun {
		unlock, err := lockQueue(ctx, r.Project.Checkout)
		if err != nil {
			return err
		}
		defer unlock()
	}
	// Another run may have moved the session on while this one read or waited.
	if session := r.openSession(); session != nil {
		return r.decide(ctx, session)
	}
	return nil
}

func (r *run) openSession() *record.Session {
	session, err := r.Data.Open(r.Request.Session, r.Finding, r.Now)
	if err != nil {
		r.Reason = err.Error()
		return nil
	}
	return session
}

func (r *run) read(ctx context.Context) error {
	sources := ingest.Named(r.Request.Sources, r.Options)
	if len(r.Request.Sources) == 0 {
		rules, err := r.Project.Standards(ctx)
		if err != nil {
			return err
		}
		r.Options.PassOver = func(path string) bool { return rules.Governs(path) || r.Config.Excludes(path) }
		folders := []string{sourceFolder}
		if r.Data.Root == r.Options.Root && r.Data.Name != project.DefaultDataFolder && r.Data.Name != "." {
			folders = append(folders, r.Data.Name+"/"+sourceFolder)
		}
		sources = ingest.Scan(r.Options, folders...)
	}
	r.Result.Sources = ingest.Read(ctx, sources, r.Options)
	var err error
	if r.messages, err = relevance.Messages(ctx, r.Git, r.Head); err == nil && r.minesCode() {
		err = r.findAdmissions(ctx)
	}
	return cmp.Or(ctx.Err(), err)
}

// decide runs with the queue locked.
func (r *run) decide(ctx context.Context, session *record.Session) (err error) {
	if !r.DryRun {
		if err := session.Begin(healthReport(r.Report), r.Now); err != nil {
			return err
		}
	}
	patterns, err := r.recall(ctx)
	if err != nil {
		return err
	}
	r.Activity = activityOf(r.View, r.History)
	own := r.ownFindings()
	candidates, err := r.weigh(ctx, own)
	if err != nil {
		return err
	}
	candidates = r.retire(candidates)
	allFailed := r.count(ingest.StatusFailed) > 0 && !slices.ContainsFunc(r.Result.Sources, hadContent)
	if !allFailed && !r.passes(candidates) {
		if r.Threshold = RetryThreshold; len(r.Request.Sources) == 0 {
			r.Result.Sources = append(r.Result.Sources, ingest.Read(ctx, ingest.ScanDocs(r.Options), r.Options)...)
			if candidates, err = r.weigh(ctx, own); err != nil {
				return err
			}
			candidates = r.retire(candidates)
		}
	}
	r.admit(candidates)
	if r.Outcome, r.Reason = Pass, r.failure(allFailed); r.Reason != "" {
		r.Outcome = Escalate
	}
	if r.DryRun {
		return nil
	}
	if err := r.queue.Save(); err != nil {
		return err
	}
	if patterns != nil {
		if err := patterns.Save(r.queue.Patterns()); err != nil {
			return err
		}
	}
	return r.finish(session)
}

// hadContent reports whether a source was read, and is more than a list of addresses.
func hadContent(source ingest.Report) bool {
	return source.Status == ingest.StatusRead && source.Adapter != ingest.ShortcutAdapter
}

// recall loads the queue and what it teaches. The patterns are nil if their file is damaged.
func (r *run) recall(ctx context.Context) (patterns *record.Patterns, err error) {
	if r.queue, err = findings.Load(r.Options.Root); err != nil {
		return nil, err
	}
	if r.Head != "" {
		if r.Shipped, err = r.queue.Ship(ctx, r.Git); err != nil {
			return nil, err
		}
	}
	known := r.queue.Patterns()
	if patterns, err = r.Data.Patterns(r.Now); err != nil {
		r.note(err.Error())
	} else {
		known = append(known, patterns.Read...)
	}
	r.experience = findings.Recall(known, r.Now)
	return patterns, nil
}

func (r *run) note(message string) {
	if !slices.Contains(r.Notes, message) {
		r.Notes = append(r.Notes, message)
	}
}

// failure is why the run escalates, if it does.
func (r *run) failure(allFailed bool) string {
	var remedy string
	switch {
	case allFailed:
		first := r.Result.Sources[slices.IndexFunc(r.Result.Sources, func(s ingest.Report) bool { return s.Status == ingest.StatusFailed })]
		return fmt.Sprintf("all sources failed: %s: %s", first.Source, first.Note)
	case r.Above() > 0:
		return ""
	case r.Focus.Text != "":
		remedy = "widen or drop --focus"
	case r.Processed() == 0 && len(r.Below)+len(r.Closed) == 0:
		return "no source was read, and the history shows no finding; name a file, folder or URL, or put one in " + sourceFolder + "/"
	}
	var why []string
	if len(r.Below) > 0 {
		why = append(why, fmt.Sprintf("the best has %.2f", r.Below[0].Score))
	}
	if len(r.Closed) > 0 {
		why = append(why, text.Count(len(r.Closed), "finding")+" shipped or rejected before")
	}
	return fmt.Sprintf("no finding reaches %g, even on the retry (%s); %s", r.Threshold,
		cmp.Or(strings.Join(why, ", "), "none was found"), cmp.Or(remedy, "name other sources"))
}
