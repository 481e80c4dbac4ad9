package evidence

import (
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/config"
)

// checkRules alerts on any edit to what judges the change, even one that
// --only or --exclude keeps out of the diff.
func (g *gatherer) checkRules() {
	if g.Change == nil {
		return
	}
	for _, path := range g.Change.Touched {
		if !g.Standards.Governs(path) && !config.IsConfig(path) && path != g.Config.InstructionsPath {
			continue
		}
		judging, _ := g.Change.Rules.Lookup(path)
		changed, exists := g.Change.New.Lookup(path)
		message := "the change edits this rule or config file"
		if !exists {
			message = "the change removes this rule or config file"
		}
		if judging.ID == changed.ID {
			message += "; this dossier follows the edit"
		} else {
			message += "; this dossier follows the rules as they were before"
		}
		g.alert(RuleChanged, path, g.firstChangedLine(path), message)
	}
}

func (g *gatherer) firstChangedLine(path string) int {
	if file := g.byPath[path]; file != nil && file.change.Status != change.Deleted && len(file.lines) > 0 {
		return file.lines[0].Start
	}
	return 1
}
