// Package regress takes labelled examples, and gives the weights of their signals.
package regress

import (
	"math"

	"github.com/dossier/dossier/internal/base/convert"
)

// Example is one observation. All have their signals in the same order.
type Example struct {
	Signals []float64
	Holds   bool
}

// Logistic takes Newton's step for one weight at a time, with a penalty on large weights.
func Logistic(examples []Example) []float64 {
	const rounds = 300
	if len(examples) == 0 {
		return nil
	}
	weights, sums := make([]float64, len(examples[0].Signals)), make([]float64, len(examples))
	for range rounds {
		for k := range weights {
			slope, curve := weights[k], 1.0
			for i, e := range examples {
				p := 1 / (1 + math.Exp(-sums[i]))
				slope, curve = slope+(p-float64(convert.Bit(e.Holds)))*e.Signals[k], curve+p*(1-p)*e.Signals[k]*e.Signals[k]
			}
			weights[k] -= slope / curve
			for i, e := range examples {
				sums[i] -= slope / curve * e.Signals[k]
			}
		}
	}
	return weights
}
