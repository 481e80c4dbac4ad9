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
	Joined                    // it has the other end of a route, a template, a key or their like
	SharedShapes              // it is in another language, and has rare names of the changed lines in some spelling
	NearShapes                // the same for the lines around them, relative
	MadeFrom                  // it is generated from a changed file
	TestPair                  // it is a changed file's test, or a changed test's subject
	SameName                  // its name resembles a changed file's
	Companion                 // it lies beside a changed file, and has its name but for the extension
	SameSubject               // its name and folder have the words of a changed file's
	Named                     // the change uses the words of its name
	PartlyNamed               // the changed lines and definitions use the rarest of those words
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
	Nearby       // share of its folders that it has in common with a changed file
	Settings     // it is a manifest, or a file of settings or commands
	Habit        // share of the changed files' commits that touched any file of its language
	Mixed        // share of those that touched a file in another language
	Unmixed      // that share is next to nothing
	WantedTest   // it is a test, and no test is changed
	WantedSource // it is no test, and only tests are changed
	FurtherTest  // it is a test, and tests are changed already
	Being        // every file has it, so that the two sets of weights can differ by a constant
	Aside        // it is an example or generated
	ClueCount
)

// Signal is a family of clues.
type Signal string

// The signals. Priors describe a file, and are no reason to name it.
const (
	History    Signal = "history"
	References Signal = "references"
	Links      Signal = "links"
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
	case c <= MadeFrom:
		return Links
	case c <= SameFolder:
		return Naming
	case c <= Similar:
		return Text
	}
	return Priors
}

// Values has a number for each clue.
type Values [ClueCount]float64

// Model has the log-odds that each clue adds.
type Model struct {
	Same  Values // for a file in the language of a changed one, or a document
	Other Values // for any other
}

func (m *Model) of(lead *Lead) *Values {
	if lead.Other {
		return &m.Other
	}
	return &m.Same
}

// SetByHand lists the clues that no task has, since each hides a file that somebody wrote, and shows no lockfile.
var SetByHand = []Clue{Depends, MadeFrom}

// Weights is the model as `bench/related -fit` finds it, rounded.
var Weights = Model{
	Same: Values{
		CoChange: 2.4, Confidence: 0.5, Loyalty: 1,
		Broken: 1.1, Lacks: 2.6, Uses: 0.6, UsesSignature: 1.7, Used: 0.2, Imported: 0.1, Depends: 10,
		Exercises: 1, Implements: 0.1,
		Joined: 0.8, SharedShapes: 0.1, NearShapes: 0.1, MadeFrom: 6,
		TestPair: 0.1, SameName: 0.5, Companion: 0.1, SameSubject: 0.1, Named: 1.4, PartlyNamed: 0.7, SameFolder: 0.1,
		Words: 1.2, Context: 1.1, RareNames: 1.2, LostWords: 1.6, LostLines: 2.6, KeptLines: 0.7, Similar: 0.5,
		Activity: -1.1, Fresh: 0.4, Size: 1, SameLanguage: 0.6, Nearby: 0.7, Settings: -0.3, Habit: 1.9, Mixed: -1.8, Unmixed: -0.2,
		WantedTest: 1, WantedSource: 2.1, FurtherTest: 0.9, Being: -1.6, Aside: -0.3,
	},
	Other: Values{
		CoChange: 1.5, Confidence: 0.5, Loyalty: 0.9,
		Broken: 1.8, Lacks: 0.7, Uses: 0.1, UsesSignature: 0.3, Used: 0.1, Imported: 0.1, Depends: 10,
		Exercises: 0.1, Implements: 0.1,
		Joined: 1.4, SharedShapes: 1.3, NearShapes: 1.3, MadeFrom: 6,
		TestPair: 0.1, SameName: 0.8, Companion: 0.7, SameSubject: 0.8, Named: 0.6, PartlyNamed: 2.6, SameFolder: 0.1,
		Words: 0.9, Context: 0.8, RareNames: 0.7, LostWords: 1.5, LostLines: 0.1, KeptLines: 0.6, Similar: 0.1,
		Activity: 0.4, Fresh: 1.6, Size: -2, SameLanguage: -0.3, Nearby: -0.4, Settings: -1, Habit: 0.9, Mixed: 1.8, Unmixed: 0.2,
		WantedTest: -2.3, WantedSource: -1.7, FurtherTest: -0.9, Being: 1.6, Aside: -1,
	},
}
