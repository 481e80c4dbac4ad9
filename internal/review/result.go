package review

import (
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Dossier is what a reviewer needs for one change.
type Dossier struct {
	Schema int `json:"schema"`
	// Text is the dossier as Markdown or XML, ready for a model.
	Text string `json:"-"`
	// Shown is Items as Text has them: each changed function is woven into its hunks.
	Shown []pack.Item `json:"-"`

	Change       Change          `json:"change"`
	Budget       pack.Budget     `json:"budget"`
	Alerts       []alerts.Alert  `json:"alerts"`
	Ignores      []alerts.Ignore `json:"ignores"`
	Items        []pack.Item     `json:"items"`
	RelatedFiles []related.File  `json:"related_files"`   // best first
	Tests        []Test          `json:"tests,omitempty"` // for a task: those to extend
	Omitted      []pack.Omitted  `json:"omitted"`
	Skipped      []snapshot.Skip `json:"skipped"`
	Coverage     []string        `json:"coverage"` // what was not analysed or not found
	// Post is what became of the alerts on a pull request, if they were to be posted.
	Post *forge.Posting `json:"post,omitempty"`
}

// Test is a file of tests.
type Test struct {
	Path    string `json:"path"`
	Command string `json:"command"` // runs it from the repository's root; empty if that is not known
}

// Dossiers is a change in parts.
type Dossiers struct {
	Schema int        `json:"schema"`
	Parts  []*Dossier `json:"parts"`
}

// Change says what a dossier is about.
type Change struct {
	Base        string        `json:"base"`     // a commit id; empty if there is none
	Head        string        `json:"head"`     // a commit id; empty if the new side is not committed
	Snapshot    string        `json:"snapshot"` // names the new side by its content
	Description string        `json:"description"`
	Files       []ChangedFile `json:"files"`
}

// ChangedFile is one file of a change.
type ChangedFile struct {
	Path    string `json:"path"`
	Status  string `json:"status"`             // added, modified, deleted or renamed
	OldPath string `json:"old_path,omitempty"` // of a renamed file
}

func newChangedFile(file change.File) ChangedFile {
	changed := ChangedFile{Path: file.Path, Status: string(file.Status)}
	if file.Status == change.Renamed {
		changed.OldPath = file.OldPath
	}
	return changed
}

func (j *Job) describe(subject impact.Subject) Change {
	described := Change{Base: j.base, Snapshot: j.Files.ID(), Description: "the named files", Files: convert.All(subject.ChangedFiles(), newChangedFile)}
	if j.Change != nil {
		described.Head, described.Description = j.Change.Head, j.Change.Description
	}
	return described
}

func (j *Job) newDossier(part Part) *Dossier {
	d := &Dossier{
		Schema: project.Schema, Text: part.Packed.Text, Shown: part.Packed.Shown, Change: j.describe(part.Subject),
		Budget: pack.Budget{Limit: part.Limit, Used: part.Packed.Used, Sections: part.Packed.Sections},
		Alerts: convert.OrEmpty(part.Alerts), Ignores: convert.OrEmpty(part.Ignores),
		Items: convert.OrEmpty(part.Packed.Items), RelatedFiles: convert.OrEmpty(part.Related),
		Omitted: convert.OrEmpty(part.Packed.Cuts), Skipped: convert.OrEmpty(part.Offers.AllSkipped), Coverage: convert.OrEmpty(part.Offers.Coverage),
	}
	d.Change.Description = part.Offers.Title
	d.Tests = convert.All(part.Offers.Tests, func(f pack.File) Test { return Test{f.Path, f.Remark} })
	return d
}
