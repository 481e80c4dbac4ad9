package pack

import "slices"

// Dossier is the packed result.
type Dossier struct {
	Text     string
	Used     int // the exact count of Text
	Items    []Item
	Shown    []Item // the items as Text has them, with each changed function woven into its hunks
	Cuts     []Omitted
	Sections []SectionUsage
}

// Item is one piece of a dossier.
type Item struct {
	// Kind is intent, diff, standard, knowledge, finding, outline, enclosing,
	// definition, caller, usage, link, test, history, dependency, similar, map or instructions.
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

// Omitted is what the budget cut of one kind from one file.
type Omitted struct {
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
}

// Budget is the ceiling and the exact count of the text, in o200k_base tokens.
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

// DiffCut reports whether any hunk was dropped.
func (d Dossier) DiffCut() bool {
	return slices.ContainsFunc(d.Cuts, func(cut Omitted) bool { return Kind(cut.Kind) == Diff })
}

// Lost reports whether a file lost anything of a kind.
func (d Dossier) Lost(kind Kind, path string) bool {
	return slices.ContainsFunc(d.Cuts, func(cut Omitted) bool { return cut.Path == path && Kind(cut.Kind) == kind })
}
