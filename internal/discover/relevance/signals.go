package relevance

import "math"

// Signals is what is measured of a report, in the order of the weights.
type Signals [10]float64

// weights are a logistic regression's, fitted by bench/discover.
var weights = Signals{
	0.19, // always 1
	1.32, // the summary's words that speak for this project
	1.31, // and against it
	1.54, // the same for the detail
	0.68,
	2.54,  // names of files and definitions that few projects have
	1.83,  // of dependencies
	0.55,  // of files and definitions that many have
	0.35,  // names that are only mentioned
	-1.33, // names that are nowhere
}

// bias puts the gate where about 8% of other projects' commit subjects pass it.
const bias = 0.5

func (s Signals) probability() float64 {
	sum := bias
	for i, signal := range s {
		sum += weights[i] * signal
	}
	return 1 / (1 + math.Exp(-sum))
}

func signalsOf(v *vocabulary, text wording, named resolution) Signals {
	// A text's words are not independent evidence, so their sum is divided by the root of their number.
	scales := [2]float64{math.Sqrt(float64(text.inSummary)), math.Sqrt(float64(len(text.words) - text.inSummary + 4))}
	against := [2]float64{0.6 + 0.4*v.maturity(), 0.2 + 0.8*v.maturity()}
	s := Signals{0: 1}
	for i, word := range text.words {
		part := 0
		if i >= text.inSummary {
			part = 1
		}
		lift := v.lift(word.Term) / scales[part]
		s[1+2*part] += max(lift, 0)
		s[2+2*part] += min(lift, 0) * against[part]
	}
	for i, count := range named.counts[firm:] {
		s[5+i] = math.Log1p(count)
	}
	return s
}
