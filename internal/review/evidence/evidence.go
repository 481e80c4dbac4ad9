// Package evidence turns a change into scored candidates and alerts. Each kind
// of evidence is one file and one entry in the collectors list.
package evidence

import (
	"cmp"
	"context"
	"slices"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Subject is what a dossier is about: a change, or else named files.
type Subject struct {
	Change *change.Change
	Named  []Selection
	Intent string // the author's description, in place of commit messages
	// Part, if set, is the files and hunks of Change to attend to. Alerts need
	// the whole change, so a part raises none.
	Part []change.File
}

// ChangedFiles lists the files that the dossier is about; none for named files.
func (s Subject) ChangedFiles() []change.File {
	if s.Part != nil || s.Change == nil {
		return s.Part
	}
	return s.Change.Files
}

// Selection is a file, or with a span some of its lines.
type Selection struct {
	Path string
	Span facts.Span
}

// Sources is what the repository knows.
type Sources struct {
	View      *index.View
	OldView   *index.View        // the other side of a change; nil for named files
	Rules     *snapshot.Snapshot // where rules, config and knowledge come from
	Config    *config.Config
	Standards *standards.Set
	History   *history.History
	Search    *search.Searcher

	SimilarLimit  int
	MinSimilarity float64
}

// Evidence is all that was found, before any budget.
type Evidence struct {
	pack.Input
	Leads        related.Leads
	RelatedFiles []related.File  // best first
	AllSkipped   []snapshot.Skip // Input.Skipped has only those that bear on the subject
}

// A gatherer holds what the collectors share and what they have found.
type gatherer struct {
	Sources
	Subject
	graph, oldGraph   *graph.Graph
	source, oldSource *excerpt.Reader

	files      []*focusFile
	byPath     map[string]*focusFile
	byOldPath  map[string]*focusFile
	mentions   map[string][]*index.File
	evened     map[string][]codeLine
	quoted     map[*facts.Definition]*quotedSite
	references map[resolve.Symbol][]graph.Reference
	matches    func() ([]similarMatch, error) // searched for in the background
	found      Evidence
}

// collectors run in this order; a later one may read what an earlier one found.
var collectors = []func(*gatherer){
	(*gatherer).addIntent,
	(*gatherer).addDiff,
	(*gatherer).addStandards,
	(*gatherer).addNamedFiles,
	(*gatherer).addEnclosing,
	(*gatherer).addDefinitions,
	(*gatherer).addRelated,
	(*gatherer).addCallers,
	(*gatherer).addTests,
	(*gatherer).addKnowledge,
	(*gatherer).addFindings,
	(*gatherer).addMap,
	(*gatherer).addSimilar,
	(*gatherer).addInstructions,
	(*gatherer).addCoverage,
}

// Gather finds everything that a maintainer would know about the subject.
func Gather(ctx context.Context, subject Subject, sources Sources) (*Evidence, error) {
	g := &gatherer{
		Sources: sources, Subject: subject,
		graph: graph.New(sources.View), source: excerpt.NewReader(sources.View.Snapshot()),
		byPath: map[string]*focusFile{}, byOldPath: map[string]*focusFile{}, references: map[resolve.Symbol][]graph.Reference{},
		mentions: map[string][]*index.File{}, evened: map[string][]codeLine{}, quoted: map[*facts.Definition]*quotedSite{},
	}
	if sources.OldView != nil {
		g.oldGraph, g.oldSource = graph.New(sources.OldView), excerpt.NewReader(sources.OldView.Snapshot())
	}
	g.findFocus()
	g.matches = g.startSimilar(ctx)
	steps := collectors
	if subject.Part == nil {
		steps = slices.Concat(checks, collectors, []func(*gatherer){(*gatherer).checkPartners})
	}
	for _, collect := range steps {
		if ctx.Err() == nil {
			collect(g)
		}
	}
	if _, err := g.matches(); cmp.Or(ctx.Err(), err) != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	g.sortAlerts()
	return &g.found, nil
}

// offer adds a candidate, unless it has nothing to show.
func (g *gatherer) offer(c pack.Candidate) {
	c.Forms = shrinking(c.Forms)
	if language := lang.Detect(c.Path); language != nil && c.Language == "" {
		c.Language = language.Fence
	}
	if len(c.Forms) > 0 {
		g.found.Candidates = append(g.found.Candidates, c)
	}
}

// note says in the dossier what was not analysed or not found.
func (g *gatherer) note(sentence string) { g.found.Coverage = append(g.found.Coverage, sentence) }

// referencesTo remembers, since callers, tests and alerts ask about the same symbols.
func (g *gatherer) referencesTo(symbol resolve.Symbol) []graph.Reference {
	references, ok := g.references[symbol]
	if !ok {
		references = g.graph.References(symbol)
		g.references[symbol] = references
	}
	return references
}
