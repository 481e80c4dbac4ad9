// Package pack is the last stage of a dossier. Candidates and a token budget go in, and
// the text comes out, with what was shown and what was cut; it knows nothing of git or code.
package pack

// Kind is what an item is. It decides the section that pays for it.
type Kind string

// The kinds of item, as JSON spells them.
const (
	Intent       Kind = "intent"
	Diff         Kind = "diff"
	Standard     Kind = "standard"
	Knowledge    Kind = "knowledge"
	Finding      Kind = "finding"
	Outline      Kind = "outline"
	Enclosing    Kind = "enclosing"
	Definition   Kind = "definition"
	Caller       Kind = "caller"
	Usage        Kind = "usage"
	Link         Kind = "link"
	Test         Kind = "test"
	History      Kind = "history"
	Dependency   Kind = "dependency"
	Similar      Kind = "similar"
	Map          Kind = "map"
	Instructions Kind = "instructions"
)

// Line is one line of a candidate, with its secrets already masked.
type Line struct {
	Number int  // in the candidate's file; 0 for a line that is not in it, such as a removed one
	Mark   byte // in a diff: ' ', '+' or '-'
	Old    int  // in a diff: the number on the old side
	Start  int  // in a hunk's header: where its first line stands on the new side, as Old is on the old
	Text   string
}

// Form is one way to show a candidate. A gap in its line numbers is an elision.
// A hunk's form comes from [Hunk].
type Form []Line

// Candidate is something that the dossier could show.
type Candidate struct {
	Kind     Kind
	Path     string
	Symbol   string
	Reason   string  // why a reviewer should see it
	Language string  // for the code fence
	Score    float64 // within a section, the higher is paid first
	Together bool    // it shares a heading with others of its kind, file and reason
	Margin   int     // for prose: the lines just above it that say nothing, and so are no elision
	// Forms run from the fullest to the smallest. For code, after the last
	// comes a pointer, which is only the path, lines and reason. A map entry
	// has one form: labels for what is around the symbol, then the symbol.
	Forms []Form
	// Worth, for the first forms, is the chance that a reviewer needs what each shows. Those compete by worth
	// for their tokens, after every form that Score pays for, and stay out below the floor.
	Worth []float64
}

// Alert is something that the author may have got wrong.
type Alert struct {
	Kind    string
	Path    string
	Line    int
	Message string
}

// File is a path with a remark: a changed file's status, why a file is related, or why it was skipped.
type File struct {
	Path   string
	Remark string
}

// Input is all that a dossier may hold.
type Input struct {
	Title      string // what the dossier is about, in one line
	Named      bool   // it is about files as they stand, not about a change
	Task       bool   // it is about a change that is yet to be made
	Changed    []File
	Alerts     []Alert
	Ignores    []Alert  // the comments that ask to wave one through
	Related    []File   // best first
	Tests      []File   // for a task, each with the command that runs it
	Coverage   []string // what was not analysed or not found, a sentence each
	Skipped    []File
	Candidates []Candidate
}
