// Package alerts is the second stage of a dossier. The impact goes in,
// and what the author may have got wrong comes out, with the places that show it.
package alerts

import (
	"cmp"
	"context"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/config"
)

// Kinds lists the kinds of alert, the gravest first. Each is a file here.
var Kinds = []Kind{
	Secret,
	DanglingReference,
	StaleCall,
	BrokenLink,
	RuleChanged,
	UnchangedTwin,
	MissingPartner,
}

// Kind is all that is declared of a kind of alert.
type Kind struct {
	Name        string // as JSON, the config and --fail-on spell it
	Severity    string // on the scale of a reviewer's comments; a proven fault is high or above
	Description string

	check func(*Input, *Found)
	// afterRanking marks a kind that reads [Input.BestRelated], and so is no clue to it.
	afterRanking bool
}

// Names lists the names of [Kinds].
func Names() []string { return convert.All(Kinds, func(k Kind) string { return k.Name }) }

// Alert is something that the author may have got wrong.
type Alert struct {
	Kind    string `json:"kind"` // as --fail-on spells it
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Group   *Group `json:"group,omitempty"` // if the alert stands for many with one cause
	// CausePath and CauseLine are the changed line behind an alert that stands on an untouched one, if there is such.
	CausePath string `json:"-"`
	CauseLine int    `json:"-"`
}

// Severity is critical, high, medium or low, as for a reviewer's comment. Proven faults are high or above.
func (a Alert) Severity() string {
	if i := slices.Index(Names(), a.Kind); i >= 0 {
		return Kinds[i].Severity
	}
	return "low"
}

// Input is what alerts are raised from. They need the whole change, so a part raises none.
type Input struct {
	*impact.Impact
	Config    *config.Config
	Standards *standards.Set
	History   *history.History

	BestRelated      string // the unchanged file that most belongs with the change; "" for none
	BestRelatedScore float64
}

// Found is the alerts, in the order of [Kinds] and then by place.
type Found struct {
	Alerts  []Alert
	Ignores []Ignore // by place
	Quotes  []Quote
	Notes   []string // what was not checked

	kind   string            // that is being checked
	causes map[string]string // by message
}

// A Quote is places that a reviewer should see to judge an alert.
type Quote struct {
	References []graph.Reference
	Reason     string
	Score      float64
	Link       bool // they are ends of a link, not code that calls
}

// Find raises the alerts that need no related files.
func Find(ctx context.Context, in *Input) *Found { return FindKinds(ctx, in, Kinds) }

// FindKinds is [Find] for some of the kinds.
func FindKinds(ctx context.Context, in *Input, kinds []Kind) *Found {
	out := &Found{}
	if in.Part == nil {
		out.listIgnores(in)
	}
	out.run(ctx, in, kinds, false)
	out.noteUnread(in)
	return out
}

// AddAfterRanking raises the others.
func (out *Found) AddAfterRanking(ctx context.Context, in *Input) { out.run(ctx, in, Kinds, true) }

func (out *Found) run(ctx context.Context, in *Input, kinds []Kind, afterRanking bool) {
	earlier := len(out.Alerts)
	for _, kind := range kinds {
		if out.kind = kind.Name; kind.afterRanking == afterRanking && in.Part == nil && ctx.Err() == nil {
			kind.check(in, out)
		}
	}
	out.Alerts = slices.DeleteFunc(out.Alerts, func(a Alert) bool { return in.Config.Silenced(a.Kind, a.Path) })
	out.Alerts = append(out.Alerts[:earlier], out.applyIgnores(in, out.Alerts[earlier:])...)
	names := Names()
	slices.SortFunc(out.Alerts, func(a, b Alert) int {
		return cmp.Or(slices.Index(names, a.Kind)-slices.Index(names, b.Kind), cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	out.Alerts = slices.Compact(out.Alerts)
	traceCauses(in, out.Alerts)
}

func (out *Found) raise(path string, line int, message string) {
	out.Alerts = append(out.Alerts, Alert{Kind: out.kind, Path: path, Line: line, Message: message})
}

func (out *Found) quote(references []graph.Reference, reason string, score float64) {
	out.Quotes = append(out.Quotes, Quote{references, reason, score, false})
}

func (out *Found) quoteLinks(references []graph.Reference, reason string) {
	out.Quotes = append(out.Quotes, Quote{references, reason, 2, true})
}

func (out *Found) note(sentence string) { out.Notes = append(out.Notes, sentence) }
