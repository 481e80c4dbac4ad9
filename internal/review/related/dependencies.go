package related

import (
	"fmt"
	"math"

	"github.com/dossier/dossier/internal/code/dependencies"
	"github.com/dossier/dossier/internal/review/impact"
)

// followDependencies leads to the files that import a package whose version changes, or that is gone.
func followDependencies(in *Input, out *collector) {
	// Beside changed code, an upgrade is a small part of the change, and that code's own clues say more.
	share := 1.0
	if len(in.ChangedCode()) > 0 {
		share = 0.2
	}
	for _, report := range in.Dependencies() {
		for i, importers := range report.Importers {
			c, risk := report.Changes[i], 0.85
			verb, fate := "imports", "whose version changes"
			switch c.Step {
			case dependencies.Removed:
				risk, fate = 1, "which is removed"
			case dependencies.Added:
				risk, fate = 0.7, "which is added"
			case dependencies.Major, dependencies.Downgrade:
				risk = 1
			}
			if importers.Guessed {
				verb = "possibly imports"
			}
			// Of a package that is used everywhere, no one importer says much.
			risk /= 1 + math.Log(float64(max(len(importers.Paths), 1)))/20
			for _, path := range importers.Paths {
				out.lead(path, Depends, share*risk*(3+impact.RoleWeight(path))/4, fmt.Sprintf("%s %s, %s", verb, c.Name, fate))
			}
		}
	}
}
