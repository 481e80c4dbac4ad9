package dossier

import (
	"slices"

	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/evidence"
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

	Change       Change        `json:"change"`
	Budget       Budget        `json:"budget"`
	Alerts       []Alert       `json:"alerts"`
	Items        []Item        `json:"items"`
	RelatedFiles []RelatedFile `json:"related_files"` // best first
	Omitted      []Omitted     `json:"omitted"`
	Skipped      []Skipped     `json:"skipped"`
	Coverage     []string      `json:"coverage"` // what was not analysed or not found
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

// Budget is the ceiling and the exact count of [Dossier.Text], in o200k_base tokens.
type Budget struct {
	Limit    int            `json:"limit"`
	Used     int            `json:"used"`
	Sections []SectionUsage `json:"sections"`
}

// SectionUsage is about how many tokens a section took, and how many were cut from it.
type SectionUsage struct {
	Section string `json:"section"`
	Used    int    `json:"used"`
	Cut     int    `json:"cut"`
}

// Item is one piece of a dossier.
type Item struct {
	// Kind is intent, diff, standard, knowledge, finding, outline, enclosing,
	// definition, caller, test, similar, map or instructions.
	Kind      string `json:"kind"`
	Path      string `json:"path"`
	StartLine int    `json:"start_line"` // 0 if the item is no range of a file
	EndLine   int    `json:"end_line"`
	Symbol    string `json:"symbol"`
	Reason    string `json:"reason"`
	Tokens    int    `json:"tokens"`
	// Text is those lines, with secrets masked and elisions marked by "…".
	// It is empty where there was room only to point at them.
	Text string `json:"text"`
	// LineNumbers has the number of each line of Text: on the old side for a
	// removed line, 0 for an elision or a hunk's header. The map has none.
	LineNumbers []int `json:"-"`
}

// Alert is something that the author may have got wrong.
type Alert struct {
	Kind    string `json:"kind"` // one of [AlertKinds]
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// AlertKinds lists the kinds of [Alert], the gravest first.
func AlertKinds() []string { return slices.Clone(evidence.AlertKinds) }

// RelatedFile is an unchanged file that belongs with the change.
type RelatedFile struct {
	Path    string   `json:"path"`
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
}

// Omitted is what the budget cut of one kind from one file.
type Omitted struct {
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
}

// Skipped is a file or folder that was not analysed.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func newDossier(job review.Request, limit int, part review.Part) *Dossier {
	d := &Dossier{
		Schema: Schema,
		Text:   part.Packed.Text,
		Change: Change{Base: job.Base, Snapshot: job.Files.ID(), Description: part.Evidence.Title, Files: []ChangedFile{}},
		Budget: Budget{Limit: limit, Used: part.Packed.Used, Sections: mapAll(part.Packed.Sections, func(u pack.Usage) SectionUsage {
			return SectionUsage{string(u.Section), u.Used, u.Cut}
		})},
		Alerts: mapAll(part.Evidence.Alerts, func(a pack.Alert) Alert { return Alert(a) }),
		Items: mapAll(part.Packed.Items, func(i pack.Item) Item {
			return Item{string(i.Kind), i.Path, i.StartLine, i.EndLine, i.Symbol, i.Reason, i.Tokens, i.Text, i.Numbers}
		}),
		RelatedFiles: mapAll(part.Evidence.RelatedFiles, func(f related.File) RelatedFile { return RelatedFile(f) }),
		Omitted:      mapAll(part.Packed.Cuts, func(c pack.Cut) Omitted { return Omitted{string(c.Kind), c.Path, c.Tokens} }),
		Skipped:      newSkipped(part.Evidence.AllSkipped),
		Coverage:     orEmpty(part.Evidence.Coverage),
	}
	if part.Change != nil {
		d.Change.Head, d.Change.Files = part.Change.Head, mapAll(part.ChangedFiles(), newChangedFile)
	}
	return d
}

func newChangedFile(file change.File) ChangedFile {
	changed := ChangedFile{Path: file.Path, Status: string(file.Status)}
	if file.Status == change.Renamed {
		changed.OldPath = file.OldPath
	}
	return changed
}

func newSkipped(skips []snapshot.Skip) []Skipped {
	return mapAll(skips, func(skip snapshot.Skip) Skipped { return Skipped(skip) })
}
