package evidence

import "math"

// Clue is one way in which a place is tied to the change. Its value grows with the rarity of the tie.
type Clue int

// The clues, by the kind of evidence that gives them.
const (
	Called        Clue = iota // the changed lines start to call it
	Uncalled                  // they stop calling it
	CalledBeside              // the changed code goes on calling it
	CalledOnward              // one of those calls it in turn
	CalledWrapped             // one of those only hands on to it
	Named                     // a type or a value that the changed code names
	OtherEnd                  // it reads what the change writes, or writes what the change reads
	AlsoUses                  // it uses the same field, variable or constant in the same way
	UsesBeside                // it uses one that the changed function has on a line nearby
	AlsoCalls                 // it calls what the changed lines start or stop calling
	ListsPeers                // it uses the neighbours of a new member, as a switch does
	AlsoNames                 // it has a rare name of the changed lines that leads to no definition
	SharesKey                 // one of the two has that name in a string
	Joined                    // it is the other end of a route, a template, a key or their like
	Crosses                   // it is in another language, and has a name from in or near the changed lines
	Calls                     // it calls a changed function
	Notices                   // it calls one whose signature or result changed
	CallsOnward               // it calls one of those callers
	CallsWrapper              // it calls one that only hands on
	Overrides                 // a base, an override or a sibling of a changed method
	OtherHalf                 // decode to encode, close to open; a constructor or copy of a type that gained a field
	Encloses                  // the change is in it, and it is too long to be shown whole
	ClueCount
)

// Kind names the file that gives the clue.
func (c Clue) Kind() string {
	switch {
	case c <= Named:
		return "definitions"
	case c <= ListsPeers:
		return "usage"
	case c <= SharesKey:
		return "names"
	case c <= Crosses:
		return "links"
	case c <= CallsWrapper:
		return "callers"
	case c <= OtherHalf:
		return "counterparts"
	}
	return "enclosing"
}

// Trait is something about a place that makes any tie to it count for more or less.
type Trait int

// The traits.
const (
	InChangedFile Trait = iota
	NearChange          // how few lines lie between it and a hunk
	InRelatedFile       // its file's score among the related files
	SharesNames         // the rare names of the changed lines that it holds
	Length              // the logarithm of its lines
	NoFunction
	Aside // it is an example, a benchmark or a test
	Crowd // the logarithm of how many ties all places have, by their strength
	TraitCount
)

// Model gives every place its worth on one scale: the chance that a reviewer needs it to judge the change.
type Model struct {
	Clues  [ClueCount]float64
	Traits [TraitCount]float64
	Signs  [SignCount]float64
}

// Weights is the model as `bench/regressions -fit` finds it, rounded. The two clues
// of links are set by hand, since those tasks are from libraries and tools, which have few.
var Weights = Model{
	Clues: [ClueCount]float64{
		Called: 0.339, Uncalled: 0.079, CalledBeside: 0.074, CalledOnward: 0.124, CalledWrapped: 0.047, Named: 0.046,
		OtherEnd: 0.101, AlsoUses: 0.04, UsesBeside: 0.041, AlsoCalls: 0.029, ListsPeers: 0.068, AlsoNames: 0.075,
		SharesKey: 0.141, Joined: 0.2, Crosses: 1, Calls: 0.095, Notices: 0.113, CallsOnward: 0.033,
		CallsWrapper: 0.172, Overrides: 0.091, OtherHalf: 0.048, Encloses: 0.036,
	},
	Traits: [TraitCount]float64{
		InChangedFile: 0.53, NearChange: 0.07, InRelatedFile: 0.31, SharesNames: 0.65, Length: 0.27,
		NoFunction: -0.74, Aside: -0.11, Crowd: -1.25,
	},
	Signs: [SignCount]float64{
		NearTie: 1.44, Whole: 0.69, NearHunk: 1.2, SameNames: 0.83, Deciding: 1,
	},
}

// Parts gives what a place's clues add up to, and what its traits multiply that by.
func (m Model) Parts(p *Place) (support, factor float64) {
	for clue, value := range p.Clues {
		support += value * m.Clues[clue]
	}
	for trait, value := range p.Traits {
		factor += value * m.Traits[trait]
	}
	return support, math.Exp(factor)
}

func (m Model) worth(p *Place) float64 {
	support, factor := m.Parts(p)
	return -math.Expm1(-support * factor)
}

// rarity is what one of so many users of a name says.
func rarity(users int) float64 { return math.Pow(float64(max(users, 1)), -0.8) }
