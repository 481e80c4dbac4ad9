package evidence

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/review/pack"
)

// The kinds of alert, as JSON and the config spell them.
const (
	Secret            = "secret"
	DanglingReference = "dangling_reference"
	StaleCall         = "stale_call"
	RuleChanged       = "rule_changed"
	UnchangedTwin     = "unchanged_twin"
	MissingPartner    = "missing_partner"
)

// AlertKinds lists the kinds, the gravest first.
var AlertKinds = []string{Secret, DanglingReference, StaleCall, RuleChanged, UnchangedTwin, MissingPartner}

// checks raise the alerts. They run before the collectors, so that
// a place that they quote carries their reason.
var checks = []func(*gatherer){
	(*gatherer).checkSecrets,
	(*gatherer).checkRules,
	(*gatherer).checkDangling,
	(*gatherer).checkLostFiles,
	(*gatherer).checkStaleCalls,
	(*gatherer).checkTwins,
}

// alert raises an alert, unless the config silences it.
func (g *gatherer) alert(kind, path string, line int, message string) {
	if !g.Config.Silenced(kind, path) {
		g.found.Alerts = append(g.found.Alerts, pack.Alert{Kind: kind, Path: path, Line: line, Message: message})
	}
}

func (g *gatherer) sortAlerts() {
	slices.SortFunc(g.found.Alerts, func(a, b pack.Alert) int {
		return cmp.Or(
			cmp.Compare(slices.Index(AlertKinds, a.Kind), slices.Index(AlertKinds, b.Kind)),
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	g.found.Alerts = slices.Compact(g.found.Alerts)
}
