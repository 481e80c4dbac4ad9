// Package evidence is the fourth stage of a dossier. The impact goes in, with its alerts and related
// files, and line ranges come out, each with a reason and a worth, before any budget.
package evidence

import (
	"context"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// kinds lists the kinds of evidence, each of which is a file here. None reads what another offers, but for
// coverage, which comes last. Their order only breaks ties, and picks the first reason of a function
// that is quoted for several.
var kinds = []func(*Input, *Offers){
	offerAlerted,
	offerIntent,
	offerDiff,
	offerStandards,
	offerNamedFiles,
	offerEnclosing,
	offerDefinitions,
	offerRelated,
	offerCallers,
	offerTests,
	offerKnowledge,
	offerFindings,
	offerMap,
	offerSimilar,
	offerInstructions,
}

// Input is what the earlier stages found, and what the project has written down.
type Input struct {
	*impact.Impact
	Alerted     []alerts.Quote
	Related     related.Files
	Similar     []related.Match
	SearchNotes []string // what went wrong with the embeddings model

	Rules     *snapshot.Snapshot // where rules, config and knowledge come from
	Config    *config.Config
	Standards *standards.Set
	AllRules  bool // the rules have a budget of their own, so none is left out for being beside the point
	History   *history.History
}

// Offers is all that the dossier could show.
type Offers struct {
	pack.Input
	AllSkipped []snapshot.Skip // Input.Skipped has only those that bear on the subject

	quoted map[*facts.Definition]*quotedSite
}

func newOffers() *Offers { return &Offers{quoted: map[*facts.Definition]*quotedSite{}} }

// Gather finds everything that a maintainer would know about the subject.
func Gather(ctx context.Context, in *Input) (*Offers, error) {
	out := newOffers()
	for _, offer := range kinds {
		if ctx.Err() == nil {
			offer(in, out)
		}
	}
	describeCoverage(in, out)
	return out, ctx.Err()
}

// add offers a candidate, unless it has nothing to show.
func (out *Offers) add(c pack.Candidate) {
	c.Forms = shrinking(c.Forms)
	if language := lang.Detect(c.Path); language != nil && c.Language == "" {
		c.Language = language.Fence
	}
	if len(c.Forms) > 0 {
		out.Candidates = append(out.Candidates, c)
	}
}

// note says in the dossier what was not analysed or not found.
func (out *Offers) note(sentence string) { out.Coverage = append(out.Coverage, sentence) }
