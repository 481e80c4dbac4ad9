package alerts

import (
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/secrets"
)

// Secret is a proven fault.
var Secret = Kind{
	Name: "secret", Severity: "critical", Description: "an added line seems to hold a credential",
	check: checkSecrets,
}

// checkSecrets alerts on credentials in added lines. Tests, examples and
// documents are full of made-up passwords, so there only a known format counts.
func checkSecrets(in *Input, out *Found) {
	for _, file := range in.Files {
		madeUp := classify.Test(file.Path) || classify.Example(file.Path) || classify.Prose(file.Path)
		for _, span := range file.Shown {
			for _, finding := range secrets.Find(file.Path, in.New.Text(file.Path, span)) {
				if line := span.Start + finding.Line - 1; file.Lines.Covers(line) && (finding.Certain || !madeUp && !finding.Stock) {
					out.raise(file.Path, line, "this line seems to hold a credential ("+finding.Rule+"); it is masked here")
				}
			}
		}
	}
}
