package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/discover/relevance"
	"github.com/dossier/dossier/internal/know/history"
)

// The least that two files share to count as coupled.
const (
	leastShared     = 3
	leastConfidence = 0.5
)

// Activity is what the history says of the product's code.
type Activity struct {
	Files []Churn        // the busiest first
	Pairs []history.Pair // the strongest first
	hot   map[string]bool
}

// Churn is how much a file changes.
type Churn struct {
	Path           string
	Lines, Commits int
	Activity       float64 // its commits, with old and routine ones counting less
	Hot            bool    // it is in the busiest tenth
}

func (t Activity) isHot(path string) bool { return t.hot[path] }

func isCode(view *index.View, path string) bool {
	file := view.File(path)
	return file != nil && relevance.IsProduct(file)
}

func activityOf(view *index.View, past *history.History) Activity {
	t := Activity{hot: map[string]bool{}}
	for _, file := range view.Files() {
		if relevance.IsProduct(file) {
			t.Files = append(t.Files, Churn{file.Path, file.Lines, len(past.Touching(file.Path)), past.Activity(file.Path), false})
		}
	}
	slices.SortFunc(t.Files, func(a, b Churn) int {
		return cmp.Or(cmp.Compare(b.Activity, a.Activity), strings.Compare(a.Path, b.Path))
	})
	for i := range (len(t.Files) + 9) / 10 {
		if file := &t.Files[i]; file.Commits > 1 { // to be added is not to churn
			file.Hot, t.hot[file.Path] = true, true
		}
	}
	// A schema or a setting that must follow the code counts; what merely accompanies a change does not.
	counts := func(path string) bool {
		file := view.File(path)
		return file != nil && (relevance.IsProduct(file) || !chunk.SyntaxOf(path).IsProgram() && !file.Generated && path[0] != '.' &&
			!classify.Prose(path) && !classify.Test(path) && !classify.Example(path) && !classify.Changelog(path)) && !classify.Manifest(path)
	}
	pairs := past.Coupling(history.CouplingOptions{
		Scope: history.Scope{Exists: counts, Limit: 200}, MinShared: leastShared, MinConfidence: leastConfidence, Joined: graph.Joined(view),
	}).Pairs
	t.Pairs = slices.DeleteFunc(pairs, func(p history.Pair) bool { return !isCode(view, p.A) && !isCode(view, p.B) })
	return t
}
