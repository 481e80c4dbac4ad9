package evidence

import (
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/secrets"
)

// checkSecrets alerts on credentials in added lines. Tests, examples and
// documents are full of made-up passwords, so there only a known format counts.
func (g *gatherer) checkSecrets() {
	for _, file := range g.files {
		madeUp := classify.Test(file.path) || classify.Example(file.path) || classify.Prose(file.path)
		for _, span := range file.shown {
			for _, finding := range secrets.Find(file.path, g.source.File(file.path).Unmasked(span)) {
				if line := span.Start + finding.Line - 1; covers(file.lines, line) && (finding.Certain || !madeUp) {
					g.alert(Secret, file.path, line, "this line seems to hold a credential ("+finding.Rule+"); it is masked here")
				}
			}
		}
	}
}
