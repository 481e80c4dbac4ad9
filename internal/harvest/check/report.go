package check

import "github.com/dossier/dossier/internal/sys/snapshot"

// Request says which knowledge and rule files to check. The zero value means all.
type Request struct {
	Paths []string // files or folders
}

// Report is what knowledge and rule files say that the code does not bear out.
type Report struct {
	Schema   int             `json:"schema"`
	Problems []Problem       `json:"problems"` // by path and line
	Errors   int             `json:"errors"`
	Warnings int             `json:"warnings"`
	Checked  []string        `json:"checked"`
	Skipped  []snapshot.Skip `json:"skipped"`
}

// Problem is one thing to mend.
type Problem struct {
	Severity string `json:"severity"` // "error" or "warning"
	// Kind is missing_path, missing_symbol, broken_link, empty_glob, not_in_navigation or oversize.
	Kind        string `json:"kind"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Subject     string `json:"subject"`     // the path, name or glob, as written
	Replacement string `json:"replacement"` // what it is called now, if that is known
	Message     string `json:"message"`
}
