package alerts

import (
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/config"
)

// RuleChanged is a warning.
var RuleChanged = Kind{
	Name: "rule_changed", Severity: "medium", Description: "the change edits a rule or config file",
	check: checkRules,
}

// checkRules alerts on any edit to what judges the change, even one that
// --only or --exclude keeps out of the diff.
func checkRules(in *Input, out *Found) {
	if in.Change == nil {
		return
	}
	for _, path := range in.Change.Touched {
		if !in.Standards.Governs(path) && !config.IsConfig(path) && path != in.Config.InstructionsPath {
			continue
		}
		judging, _ := in.Change.Rules.Lookup(path)
		changed, exists := in.Change.New.Lookup(path)
		message := "the change edits this rule or config file"
		if !exists {
			message = "the change removes this rule or config file"
		}
		if judging.ID == changed.ID {
			message += "; this dossier follows the edit"
		} else {
			message += "; this dossier follows the rules as they were before"
		}
		out.raise(path, firstChangedLine(in, path), message)
	}
}

func firstChangedLine(in *Input, path string) int {
	if file := in.File(path); file != nil && file.Change.Status != change.Deleted && len(file.Lines) > 0 {
		return file.Lines[0].Start
	}
	return 1
}
