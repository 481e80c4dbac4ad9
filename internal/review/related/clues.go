package related

// Clue is one kind of evidence that a file belongs with a change. Its value runs from 0 to 1.
type Clue int

// The clues. Where one is relative, the best file has 1.
const (
	CoChange      Clue = iota // weight of the commits shared with changed files, relative
	Confidence                // share of a changed file's commits that touched it
	Loyalty                   // share of its own commits that touched a changed file
	Broken                    // an alert is raised in it
	Lacks                     // the changed lines need a name or parameter that it does not have yet
	Uses                      // it refers to changed definitions, more so to rarely used ones
	UsesSignature             // it refers to a definition whose signature changed
	Used                      // the changed lines refer to its definitions
	Imported                  // a changed file imports it
	Depends                   // it imports a package that the change adds, removes or moves to another version
	Exercises                 // it is a test that reaches a changed function, if only through callers
	Implements                // it holds a base or an implementation of a changed method
	TestPair                  // it is a changed file's test, or a changed test's subject
	SameName                  // its name resembles a changed file's
	Named                     // the change uses the words of its name
	SameFolder                // it lies beside a changed file, more so in a small folder
	Words                     // BM25 of the changed lines, relative
	Context                   // BM25 of the hunks and the changed files' names, relative
	RareNames                 // rare identifiers of the changed lines that it holds, relative
	LostWords                 // rare identifiers that the change removes and that it still holds
	LostLines                 // it holds all the identifiers of a removed line, as few files do
	KeptLines                 // it holds all the identifiers of a line beside the change, as few files do
	Similar                   // it holds similar code
	Activity                  // how often it changes, relative
	Fresh                     // how lately it changed
	Size                      // logarithm of its length
	SameLanguage
	WantedTest   // it is a test, and no test is changed
	WantedSource // it is no test, and only tests are changed
	FurtherTest  // it is a test, and tests are changed already
	Aside        // it is an example or generated
	ClueCount
)

// Signal is a family of clues.
type Signal string

// The signals. Priors describe a file, and are no reason to name it.
const (
	History    Signal = "history"
	References Signal = "references"
	Naming     Signal = "naming"
	Text       Signal = "text"
	Priors     Signal = "priors"
)

// Signal is the family that the clue belongs to.
func (c Clue) Signal() Signal {
	switch {
	case c <= Loyalty:
		return History
	case c <= Implements:
		return References
	case c <= SameFolder:
		return Naming
	case c <= Similar:
		return Text
	}
	return Priors
}

// Values has a number for each clue.
type Values [ClueCount]float64

// Weights is the log-odds that each clue adds, as `bench/related -fit` finds them, rounded.
var Weights = Values{
	CoChange: 2.2, Confidence: 1.0, Loyalty: 1.4,
	Broken: 3.9, Lacks: 3.8, Uses: 0.2, UsesSignature: 1.1, Used: 0.1, Imported: 0.5, Exercises: 0.9, Implements: 0.4,
	Depends:  11, // set by hand: a lockfile gives no other clue
	TestPair: 0.4, SameName: 0.2, Named: 1.6, SameFolder: 0.6,
	Words: 1.2, Context: 1.9, RareNames: 1.7, LostWords: 2.6, LostLines: 1.1, KeptLines: 0.7, Similar: 0.7,
	Activity: -0.6, Fresh: 0.6, Size: -0.3, SameLanguage: 3.2, WantedTest: 1.0, WantedSource: 1.1, FurtherTest: 0.1, Aside: -1.3,
}
