// Package evidence is the fourth stage of a dossier. The impact goes in, with its alerts and related
// files, and line ranges come out, each with a reason and a worth, before any budget.
package evidence

import (
	"context"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/review/task"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// kinds lists the kinds of evidence, each of which is a file here. None reads what
// another offers, and their order only breaks ties. All code is then weighed on one scale.
var kinds = []func(*Input, *Offers){
	offerAlerted,
	offerIntent,
	offerDiff,
	offerDependencies,
	offerStandards,
	offerNamedFiles,
	offerEnclosing,
	offerDefinitions,
	offerRelated,
	offerCallers,
	offerUsage,
	offerNamesakes,
	offerLinks,
	offerCounterparts,
	offerTests,
	offerHistory,
	offerKnowledge,
	offerFindings,
	offerMap,
	offerSimilar,
	offerInstructions,
}

// taskKinds takes its place for a task, which has no diff to explain.
var taskKinds = []func(*Input, *Offers){
	offerIntent,
	offerStandards,
	offerSpots,
	offerDefinitions,
	offerRelated,
	offerCallers,
	offerUsage,
	offerLinks,
	offerCounterparts,
	offerTests,
	offerTestFiles,
	offerPrecedent,
	offerKnowledge,
	offerFindings,
	offerMap,
	offerInstructions,
}

// Input is what the earlier stages found, and what the project has written down.
type Input struct {
	*impact.Impact
	Task        *task.Found // nil for a change or named files
	Alerted     []alerts.Quote
	Related     related.Files
	Similar     []related.Match
	SearchNotes []string // what went wrong with the embeddings model

	Floor   float64 // the least worth for a token that the packer will take
	FullMap bool    // the map has a budget of its own

	Rules     *snapshot.Snapshot // where rules, config and knowledge come from
	Config    *config.Config
	Standards *standards.Set
	AllRules  bool // the rules have a budget of their own, so none is left out for being beside the point
	History   *history.History
	Origins   func() []Origin // from [StartOrigins]
}

// isBrowsing reports whether the subject is named files, whose reader has no question yet.
func (in *Input) isBrowsing() bool { return in.Change == nil && in.Task == nil }

// Offers is all that the dossier could show.
type Offers struct {
	pack.Input
	AllSkipped []snapshot.Skip // Input.Skipped has only those that bear on the subject

	Places []*Place // the code that was weighed, the best first

	byKey map[placeKey]*Place
	names nameWeights
	view  *index.View
}

func newOffers(in *Input) *Offers {
	return &Offers{byKey: map[placeKey]*Place{}, names: changedNames(in), view: in.New.View}
}

// Gather finds everything that a maintainer would know about the subject.
func Gather(ctx context.Context, in *Input) (*Offers, error) {
	out, offers := newOffers(in), kinds
	if in.Task != nil {
		offers = taskKinds
	}
	for _, offer := range offers {
		if ctx.Err() == nil {
			offer(in, out)
		}
	}
	weigh(in, out)
	describeCoverage(in, out)
	return out, ctx.Err()
}

// Hunks offers the diff alone.
func Hunks(changed *impact.Impact) *Offers {
	out := &Offers{view: changed.New.View}
	offerDiff(&Input{Impact: changed}, out)
	return out
}

// WithoutEvidence keeps only what is said about the subject: its title, files, alerts and coverage.
func (out *Offers) WithoutEvidence() *Offers {
	kept := &Offers{Input: out.Input, AllSkipped: out.AllSkipped}
	kept.Candidates = nil
	return kept
}

// add offers a candidate, unless it has nothing to show.
func (out *Offers) add(c pack.Candidate) {
	if c.Worth == nil {
		c.Forms = shrinking(c.Forms)
	}
	if language := out.view.Language(c.Path); language != nil && c.Language == "" {
		c.Language = language.Fence
	}
	if len(c.Forms) > 0 {
		out.Candidates = append(out.Candidates, c)
	}
}

// note says in the dossier what was not analysed or not found.
func (out *Offers) note(sentence string) { out.Coverage = append(out.Coverage, sentence) }
