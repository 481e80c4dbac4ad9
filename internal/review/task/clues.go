package task

// Clue is one reason to think that a task will change a file. Its value runs from 0 to about 1.
type Clue int

// The clues. Where one is relative, the best file has 1.
const (
	InFrame     Clue = iota // a frame of a stack trace lies in it, more so an inner one
	Serves                  // it defines a route that the task has, or that route's handler
	PathGiven               // the task has its path or its name
	Says                    // it has a message or a label that the task quotes, or shows that by its key
	Defines                 // it defines a name of the task's, as few files do
	Holds                   // it holds rare names of the task's
	Spells                  // a line of it has a run of the task's words
	BestChunk               // BM25 of its best chunk, relative
	TitleCover              // the share of the title that it has
	InNames                 // the task's words in the names that it defines, relative
	Sentence                // it has the best chunk for some one sentence
	Meant                   // its score in a search with the user's embeddings model
	InPath                  // the share of the title that is in its path
	InFolders               // the same for its folders alone
	NameSaid                // the share of its name that is in the task
	RareName                // its name has a word of the task's, as few names do
	RareFolder              // the same for its folder and the title
	Alike                   // commits with like subjects touched it, relative
	FolderAlike             // the share of those that touched its folder
	Associated              // the share of the commits with each of the task's words that touched it
	SameIssue               // a commit touched it that names the same issue, or that the task names
	Partner                 // it changes together with the leading files
	Imported                // they import it
	Linked                  // it has the other end of a name in their likeliest lines
	Related                 // it would be a related file of a change to those lines
	Recent                  // the last few commits touched it
	Size                    // the logarithm of its length
	Habit                   // the share of like commits that touched its language
	RoleAsked               // it is a test, a document, a translation or settings, and the title asks for such
	IsTest
	IsProse
	IsTranslation
	IsAside // generated, an example, a fixture or a further locale
	ClueCount
)

// Priors is the signal of the clues that describe a file, and are no reason to name it.
const Priors = "priors"

// Signal is the family that the clue belongs to.
func (c Clue) Signal() string {
	switch {
	case c <= Spells:
		return "exact"
	case c <= Meant:
		return "words"
	case c <= RareFolder:
		return "paths"
	case c <= SameIssue:
		return "history"
	case c <= Related:
		return "onward"
	}
	return Priors
}

// Values has a number for each clue.
type Values [ClueCount]float64

// Unfitted lists the clues that commit messages seldom give, or give only in passing, and that which needs a model.
var Unfitted = []Clue{InFrame, Serves, PathGiven, Says, Meant}

// Weights has the log-odds that each clue adds, as `bench/tasks -fit` finds them, rounded.
var Weights = Values{
	InFrame: 8, Serves: 4, PathGiven: 3, Says: 4, Defines: 1, Holds: 1.2, Spells: 0.5,
	BestChunk: 1.9, TitleCover: 0.3, InNames: 0.9, Sentence: 0.8, Meant: 1,
	InPath: 0.3, InFolders: 1.6, NameSaid: 0.8, RareName: 0.6, RareFolder: 1.1,
	Alike: 1.7, FolderAlike: 1, Associated: 0.5, SameIssue: 1.4,
	Partner: 0.6, Imported: 0.6, Linked: 0.9, Related: 1.1,
	Recent: 0.5, Size: -0.5, Habit: 0.9, RoleAsked: 1.1, IsTest: -3.2, IsProse: -2, IsTranslation: -1.1, IsAside: -1,
}
