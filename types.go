package dossier

import (
	"github.com/dossier/dossier/internal/discover"
	"github.com/dossier/dossier/internal/discover/record"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/harvest/check"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/project/agentconfig"
	"github.com/dossier/dossier/internal/project/doctor"
	"github.com/dossier/dossier/internal/project/setup"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/query"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Each type is declared by the package that fills it in or reads it, where its fields are documented.

type (
	// Options adjusts a [Repo]. The zero value suits most programs.
	Options = project.Options
	// LLM chooses a language model: a command, or else an endpoint. What is unset comes
	// from the environment and then the user's own config, never from the repository.
	LLM = project.LLM
	// Skipped is a file or folder that was not analysed.
	Skipped = snapshot.Skip
)

type (
	// ContextRequest asks for a dossier. The zero value means the working tree
	// against its merge base with the target branch or, if that is empty, the last
	// commit. Unset settings come from the project's config, then from the defaults.
	ContextRequest = review.ContextRequest
	// Dossier is what a reviewer needs for one change.
	Dossier = review.Dossier
	// Dossiers is a change in parts.
	Dossiers = review.Dossiers
	// Division is a change whose parts are built when they are asked for. They show the files
	// as they were when it was made. It outlives its [Repo], and is safe for concurrent use.
	Division = review.Division
	// Change says what a dossier is about.
	Change = review.Change
	// Test is a file of tests that a task should extend.
	Test = review.Test
	// ChangedFile is one file of a change.
	ChangedFile = review.ChangedFile
	// Budget is the ceiling and the exact count of [Dossier.Text], in o200k_base tokens.
	Budget = pack.Budget
	// SectionUsage is about how many tokens a section took, and how many were cut from it.
	SectionUsage = pack.SectionUsage
	// Item is one piece of a dossier.
	Item = pack.Item
	// Omitted is what the budget cut of one kind from one file.
	Omitted = pack.Omitted
	// Alert is something that the author may have got wrong.
	Alert = alerts.Alert
	// AlertGroup is the places that one [Alert] stands for, since they have one cause.
	AlertGroup = alerts.Group
	// AlertPlace is one of them.
	AlertPlace = alerts.Place
	// Ignore is a comment that asks to wave an alert through.
	Ignore = alerts.Ignore
	// RelatedFile is an unchanged file that belongs with the change.
	RelatedFile = related.File
)

type (
	// ReviewRequest asks a model to review a change, or named files.
	ReviewRequest = review.Request
	// Review is a model's comments, verified, with the alerts that need no model.
	Review = review.Review
	// Asked is one thing that a model asked to see, and what it was given.
	Asked = review.Asked
	// Lines is a range of a file.
	Lines = review.Lines
	// PostRequest names a pull request to post to. What is unset comes from the CI's variables, never from the repository.
	PostRequest = review.PostRequest
	// PostError says why a result, which is good in itself, is not on the pull request.
	PostError = review.PostError
	// Posting is what was written to a pull request, or in a dry run what would be.
	Posting = forge.Posting
	// InlineComment is a comment on a line of a pull request's diff.
	InlineComment = forge.Inline
	// Remark is an alert or a model's verified comment, as a pull request has it.
	Remark = forge.Remark
	// Usage is what a model was sent and what it wrote.
	Usage = llm.Usage
	// VerifyRequest asks whether a reviewer's comments fit the code.
	VerifyRequest = review.VerifyRequest
	// Verification is every comment, in order, with what became of it.
	Verification = review.Verification
	// Comment is a reviewer's remark, checked against the code and with secrets masked.
	Comment = review.Comment
)

type (
	// StandardsRequest asks for a project's rules. The zero value means all of them, from the working tree.
	StandardsRequest = query.StandardsRequest
	// Standards is a project's rules, merged and attributed.
	Standards = query.Standards
	// StandardSource is a whole rule file or document, or one value of a config file.
	StandardSource = query.StandardSource
	// RuleVerdict is why a rule file does or does not apply.
	RuleVerdict = query.RuleVerdict
	// Outline is one file's structure.
	Outline = query.Outline
	// Import is one name or module that a file takes from another.
	Import = query.Import
	// OutlineEntry is one definition.
	OutlineEntry = query.OutlineEntry
	// MapRequest asks for a repository map.
	MapRequest = query.MapRequest
	// Map is the repository's most telling definitions.
	Map = query.Map
	// MapSymbol is one definition on the map.
	MapSymbol = query.MapSymbol
	// RefsRequest asks who uses a definition, or what it calls.
	RefsRequest = query.RefsRequest
	// Refs is the definitions that a request names, and their references.
	Refs = query.Refs
	// Definition is where a name is defined.
	Definition = query.Definition
	// Reference is one use of a definition.
	Reference = query.Reference
	// SearchRequest asks for code. It has a Query or a Like, not both.
	SearchRequest = query.SearchRequest
	// SearchResults is the chunks that answer a request, best first.
	SearchResults = query.SearchResults
	// SearchResult is a definition, a piece of a long one, or a run of other lines.
	SearchResult = query.SearchResult
	// HistoryScope narrows a report on the history of HEAD.
	HistoryScope = query.HistoryScope
	// HistoryCoverage says what a report rests on, and what it leaves out.
	HistoryCoverage = query.HistoryCoverage
	// HotspotsRequest asks which files change most.
	HotspotsRequest = query.HotspotsRequest
	// Hotspots is the files that change most.
	Hotspots = query.Hotspots
	// Hotspot is one file's churn, under all the names that it has had.
	Hotspot = query.Hotspot
	// CouplingRequest asks which files change together.
	CouplingRequest = query.CouplingRequest
	// Coupling is the pairs of files that change together.
	Coupling = query.Coupling
	// CoupledPair is two files that change together. Its counts leave out
	// releases, bots' commits and sweeps over many files.
	CoupledPair = query.CoupledPair
)

type (
	// DiscoverRequest asks what is worth building against.
	DiscoverRequest = discover.Request
	// Discovery is what one run found. Each list of findings is ranked.
	Discovery = discover.Discovery
	// SourceReport is what became of a source.
	SourceReport = discover.SourceReport
	// ClaimGraph is how the claims of a run stand to each other.
	ClaimGraph = discover.ClaimGraph
	// ClaimFault is some findings, and what is wrong with their relations.
	ClaimFault = discover.ClaimFault
	// Checkpoint is a question that a run asks of itself at the end, and the answer.
	Checkpoint = record.Checkpoint
	// Finding is a problem with its evidence.
	Finding = discover.Finding
	// ScoreParts make a score: 0.6 Relevance + 0.1 Novelty + 0.2 Impact + Churn + Experience, kept from 0 to 1.
	ScoreParts = findings.Parts
	// FindingEvidence is one thing that ties a finding to the code, as that stood when it was found.
	FindingEvidence = findings.Evidence
	// FindingSource is one report of a finding.
	FindingSource = findings.Mention
	// FindingEvent is a change of status.
	FindingEvent = discover.FindingEvent
	// FindingsRequest chooses from the queue.
	FindingsRequest = discover.FindingsRequest
	// Findings is part of the queue.
	Findings = discover.Findings
	// Decision gives findings a status.
	Decision = discover.Decision
)

type (
	// HarvestRequest says which summaries to harvest. The zero value scans the whole checkout.
	HarvestRequest = harvest.Request
	// HarvestPlan is what the summaries hold, and where it would go. Its JSON can be saved and applied later.
	HarvestPlan = harvest.Plan
	// HarvestFile is a summary.
	HarvestFile = harvest.File
	// HarvestItem is a section of a summary.
	HarvestItem = harvest.Item
	// HarvestTodo is a task that a summary leaves open.
	HarvestTodo = harvest.Todo
	// HarvestOrigin is a section that an entry comes from.
	HarvestOrigin = harvest.Origin
	// HarvestQueued is a finding made of what a summary leaves open.
	HarvestQueued = harvest.Queued
	// HarvestChoice is what a person approved.
	HarvestChoice = harvest.Choice
	// HarvestReport is what a run did, or would do.
	HarvestReport = harvest.Report
	// HarvestEntry is an item in its knowledge file.
	HarvestEntry = harvest.Entry
	// HarvestSource is what becomes of a summary.
	HarvestSource = harvest.Source
	// HarvestUndo is what taking a run back did.
	HarvestUndo = harvest.Undo
	// CheckRequest says which knowledge and rule files to check. The zero value means all.
	CheckRequest = check.Request
	// CheckReport is what knowledge and rule files say that the code does not bear out.
	CheckReport = check.Report
	// CheckProblem is one thing to mend.
	CheckProblem = check.Problem
)

type (
	// Setup is what [Repo.Init] did.
	Setup = setup.Setup
	// AgentRequest asks for the MCP server to be added to clients' project configs.
	AgentRequest = agentconfig.AgentRequest
	// AgentSetup is what [Repo.InitAgents] did, or would do.
	AgentSetup = agentconfig.AgentSetup
	// AgentEdit is the edit to one client's config.
	AgentEdit = agentconfig.AgentEdit
	// DoctorRequest says what else to check.
	DoctorRequest = doctor.Request
	// Health is what works, and how to mend what does not.
	Health = doctor.Health
	// HealthCheck is one thing that was tried.
	HealthCheck = doctor.Check
	// IndexReport says what the index holds for the working tree.
	IndexReport = setup.IndexReport
	// LanguageCount is the indexed part of one language; "text" is what is not parsed.
	LanguageCount = setup.LanguageCount
	// PullModelRequest names an embeddings model to get.
	PullModelRequest = setup.PullModelRequest
	// PulledModel is the embeddings model that [PullModel] made the user's default.
	PulledModel = setup.PulledModel
)
