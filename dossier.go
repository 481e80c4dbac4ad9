// Package dossier gives an AI reviewer or coding agent what a maintainer would
// know about a change, within a hard token budget.
//
// [Open] a checkout, then call a method per job; [Repo.Context] is the main
// one. Every call looks at the checkout anew, and none of the reading ones
// writes to the work tree or git's index. Results marshal to the JSON that the
// command prints. Paths in results are relative to the repository's root, and
// lines count from 1.
package dossier

import (
	"context"

	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/discover"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/harvest/check"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/project/agentconfig"
	"github.com/dossier/dossier/internal/project/doctor"
	"github.com/dossier/dossier/internal/project/setup"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/query"
)

// Schema is the version of the results' JSON shapes.
const Schema = project.Schema

// Budgets, in o200k_base tokens.
const (
	DefaultBudget    = review.DefaultBudget
	MinBudget        = pack.MinBudget
	DefaultMapBudget = query.DefaultMapBudget
)

// The thresholds that a pair of coupled files reaches by default.
const (
	DefaultMinShared     = query.DefaultMinShared
	DefaultMinConfidence = query.DefaultMinConfidence
)

// The outcomes of a [Discovery].
const (
	OutcomePass     = discover.Pass
	OutcomeEscalate = discover.Escalate // no finding passed the gate, or all sources failed
	OutcomeBlocked  = discover.Blocked  // a health check failed, or the session cannot be joined
)

// ErrUsage matches, through [errors.Is], a request that is wrong in any repository.
var ErrUsage = usage.Err

// Repo is a git checkout or a plain folder. It is safe for concurrent use.
type Repo struct{ checkout *project.Checkout }

// Open finds the checkout that holds dir. Outside git, dir itself is the project.
// Paths in requests are taken from dir.
func Open(ctx context.Context, dir string, options Options) (*Repo, error) {
	return repoOf(project.Open(ctx, dir, options, alerts.Names()))
}

// Worktree opens a working tree of the same repository, named by its branch or
// by a folder in it, and refuses any other folder. The caller closes it.
func (r *Repo) Worktree(ctx context.Context, name string) (*Repo, error) {
	return repoOf(r.checkout.Worktree(ctx, name))
}

func repoOf(checkout *project.Checkout, err error) (*Repo, error) {
	if err != nil {
		return nil, err
	}
	return &Repo{checkout}, nil
}

// Root is the absolute path that results' paths are relative to.
func (r *Repo) Root() string { return r.checkout.Root }

// Close ends the git processes that the Repo started.
func (r *Repo) Close() error { return r.checkout.Close() }

// Context builds the dossier for a change, a task or named files.
func (r *Repo) Context(ctx context.Context, req ContextRequest) (*Dossier, error) {
	return review.Context(ctx, r.checkout, req)
}

// Split is [Repo.Context] for a change that may be too large for one budget.
// It gives as many dossiers as it takes to show every hunk exactly once, with
// related files together.
func (r *Repo) Split(ctx context.Context, req ContextRequest) (*Dossiers, error) {
	return review.Split(ctx, r.checkout, req)
}

// Divide is [Repo.Split] for a reader who may not want every part: each is built when it is asked for.
func (r *Repo) Divide(ctx context.Context, req ContextRequest) (*Division, error) {
	return review.Divide(ctx, r.checkout, req)
}

// PostAlerts is [Repo.Context] for a pull request, and posts the alerts to it.
// If they cannot be posted, it returns both an error and the dossier.
func (r *Repo) PostAlerts(ctx context.Context, req ContextRequest, to PostRequest) (*Dossier, error) {
	return review.PostAlerts(ctx, r.checkout, req, to)
}

// AlertKinds lists the kinds of [Alert], the gravest first.
func AlertKinds() []string { return alerts.Names() }

// Review sends the dossier to a model, in parts if it is large, and verifies
// the comments. If a part or the posting fails, it returns both an error and what it has.
func (r *Repo) Review(ctx context.Context, req ReviewRequest) (*Review, error) {
	return review.Ask(ctx, r.checkout, req)
}

// Verify finds each comment's quote in the code. It needs no model.
func (r *Repo) Verify(ctx context.Context, req VerifyRequest) (*Verification, error) {
	return review.Verify(ctx, r.checkout, req)
}

// Snapshot names the working tree by its content, as [Change.Snapshot] does.
// It differs after any edit, and suits [VerifyRequest.Snapshot].
func (r *Repo) Snapshot(ctx context.Context) (string, error) {
	return review.Snapshot(ctx, r.checkout)
}

// Standards finds the rules that the project wrote, in any tool's format.
func (r *Repo) Standards(ctx context.Context, req StandardsRequest) (*Standards, error) {
	return query.FindStandards(ctx, r.checkout, req)
}

// Outline gives a file's imports, signatures, doc comments, members and variables.
func (r *Repo) Outline(ctx context.Context, name string) (*Outline, error) {
	return query.OutlineOf(ctx, r.checkout, name)
}

// Quote gives code as it stands, with secrets masked: for each name, its definitions
// whole, or the lines of FILE or FILE:FROM-TO, or the definition around FILE:LINE.
func (r *Repo) Quote(ctx context.Context, names ...string) (*SearchResults, error) {
	return query.Quote(ctx, r.checkout, names)
}

// Map ranks definitions: those of the focus files, those that they use, those
// in their folders, then the most referenced.
func (r *Repo) Map(ctx context.Context, req MapRequest) (*Map, error) {
	return query.MapOf(ctx, r.checkout, req)
}

// Refs finds a definition's references in the working tree.
func (r *Repo) Refs(ctx context.Context, req RefsRequest) (*Refs, error) {
	return query.FindRefs(ctx, r.checkout, req)
}

// Search finds code in the working tree by its words and names and, if the
// user has an embeddings model, by its meaning.
func (r *Repo) Search(ctx context.Context, req SearchRequest) (*SearchResults, error) {
	return query.Search(ctx, r.checkout, req)
}

// Hotspots ranks the existing files by how much they have changed lately.
func (r *Repo) Hotspots(ctx context.Context, req HotspotsRequest) (*Hotspots, error) {
	return query.FindHotspots(ctx, r.checkout, req)
}

// Coupling finds the existing files that tend to change in the same commits.
func (r *Repo) Coupling(ctx context.Context, req CouplingRequest) (*Coupling, error) {
	return query.FindCoupling(ctx, r.checkout, req)
}

// Discover reads the sources and the history, scores the problems that they
// show, and adds those that pass the gate to the queue in .dossier/findings.
// An outcome other than a pass is no error.
func (r *Repo) Discover(ctx context.Context, req DiscoverRequest) (*Discovery, error) {
	return discover.Run(ctx, r.checkout, req)
}

// Findings reads the queue, and writes nothing. What a commit on the default branch says that it fixes counts as shipped.
func (r *Repo) Findings(ctx context.Context, req FindingsRequest) (*Findings, error) {
	return discover.List(ctx, r.checkout, req)
}

// Decide records a decision about all of the findings, or if one is unknown about none.
func (r *Repo) Decide(ctx context.Context, decision Decision) (*Findings, error) {
	return discover.Decide(ctx, r.checkout, decision)
}

// PlanHarvest finds agents' summary files and says what knowledge they hold. It changes nothing.
func (r *Repo) PlanHarvest(ctx context.Context, req HarvestRequest) (*HarvestPlan, error) {
	return harvest.MakePlan(ctx, r.checkout, req)
}

// PreviewHarvest says what [Repo.Harvest] would do. It changes nothing.
func (r *Repo) PreviewHarvest(ctx context.Context, req HarvestRequest, choice HarvestChoice) (*HarvestReport, error) {
	return harvest.Preview(ctx, r.checkout, req, choice)
}

// Harvest writes the approved items into the knowledge folder, and cleans up their
// files. It does all of that or none, waits for any other run, and can be undone.
func (r *Repo) Harvest(ctx context.Context, req HarvestRequest, choice HarvestChoice) (*HarvestReport, error) {
	return harvest.Apply(ctx, r.checkout, req, choice)
}

// UndoHarvest restores every file that the last run changed. It refuses to overwrite a later edit.
func (r *Repo) UndoHarvest(ctx context.Context) (*HarvestUndo, error) {
	return harvest.UndoLast(ctx, r.checkout)
}

// Check holds the knowledge folder and the rule files against the working tree.
func (r *Repo) Check(ctx context.Context, req CheckRequest) (*CheckReport, error) {
	return check.Run(ctx, r.checkout, req)
}

// Init writes a commented config that fits the project. It overwrites nothing.
func (r *Repo) Init(ctx context.Context) (*Setup, error) {
	return setup.Init(ctx, r.checkout)
}

// Agents lists the clients that [Repo.InitAgents] can set up.
func Agents() []string { return agentconfig.Names() }

// InitAgents adds the server to each client's config, and keeps all else in
// the file. If one config cannot be read, none is edited.
func (r *Repo) InitAgents(req AgentRequest) (*AgentSetup, error) {
	return agentconfig.InitAgents(r.checkout, req)
}

// Doctor tries git, the config, the index, the history, the data folder, and
// any model or Qdrant server. A check that fails is no error.
func (r *Repo) Doctor(ctx context.Context, req DoctorRequest) (*Health, error) {
	return doctor.Diagnose(ctx, r.checkout, req)
}

// Index warms the cache and reports on it. No other call needs it first.
func (r *Repo) Index(ctx context.Context) (*IndexReport, error) {
	return setup.Index(ctx, r.checkout)
}

// PullModel downloads and verifies a model, which search and similar code use
// from then on, in every repository. If it fails, the previous model stays.
func PullModel(ctx context.Context, request PullModelRequest) (*PulledModel, error) {
	return setup.PullModel(ctx, request)
}
