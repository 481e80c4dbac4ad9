package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/evidence"
)

const (
	rounds, stepSize = 400, 0.05
	// startingWeight is where each clue's weight starts, and what it is drawn back to where tasks are few.
	startingWeight = 0.05
	pull           = 2
)

// fit finds the model under which the places that hold a proof are the likeliest, by gradient
// ascent on the logarithms of the clues' weights and on the traits' own. The most telling proof counts double.
func fit(results []result) evidence.Model {
	var m, speed evidence.Model
	for clue := range m.Clues {
		m.Clues[clue] = startingWeight
	}
	step := func(gradient float64, speed *float64) float64 {
		*speed = 0.9**speed + 0.1*gradient*gradient
		return stepSize * gradient / math.Sqrt(*speed+1)
	}
	for range rounds {
		var gradient evidence.Model
		for _, r := range results {
			for i := range r.places {
				addGradient(&gradient, m, &r.places[i].Place, r.places[i].proof, r.weight())
			}
		}
		for clue, weight := range m.Clues {
			if evidence.Clue(clue).Kind() == "links" {
				m.Clues[clue] = evidence.Weights.Clues[clue]
				continue
			}
			m.Clues[clue] *= math.Exp(step(gradient.Clues[clue]-pull*math.Log(weight/startingWeight), &speed.Clues[clue]))
		}
		for trait, weight := range m.Traits {
			m.Traits[trait] += step(gradient.Traits[trait]-pull*weight, &speed.Traits[trait])
		}
	}
	m.Signs = fitSigns(results)
	return m
}

// weight counts a mined task for less: what a fix edits is often not what proves the fault.
func (t task) weight() float64 {
	if t.Evidence[0].Relation == edited {
		return 0.3
	}
	return 1
}

// fitSigns moves one weight at a time, for as long as that makes the lines of the proofs hotter.
func fitSigns(results []result) [evidence.SignCount]float64 {
	likelihood := func(m evidence.Model) (sum float64) {
		for _, r := range results {
			for _, w := range r.places {
				if w.proof >= 0 {
					p, share := r.Evidence[w.proof], 0.01
					for _, heat := range m.Heat(w.signs)[max(p.From-w.Span.Start, 0):min(p.To-w.Span.Start+1, w.Span.Len())] {
						share += heat
					}
					sum += r.weight() * math.Log(share)
				}
			}
		}
		for _, weight := range m.Signs {
			sum -= pull * math.Pow(math.Log(weight), 2)
		}
		return sum
	}
	var best evidence.Model
	for sign := range best.Signs {
		best.Signs[sign] = 1
	}
	for range 20 {
		for sign := range best.Signs {
			for _, factor := range []float64{1.2, 1 / 1.2} {
				tried := best
				if tried.Signs[sign] *= factor; likelihood(tried) > likelihood(best) {
					best = tried
				}
			}
		}
	}
	return best.Signs
}

// addGradient takes the rank of the proof that the place holds, or -1.
func addGradient(gradient *evidence.Model, m evidence.Model, place *evidence.Place, rank int, weight float64) {
	support, factor := m.Parts(place)
	if support == 0 {
		return
	}
	slope := -support * factor // of the log-likelihood, by the logarithm of the rate
	if rank >= 0 {
		slope = -slope / math.Expm1(-slope) * float64(1+convert.Bit(rank == 0))
	}
	slope *= weight
	for clue, value := range place.Clues {
		gradient.Clues[clue] += slope * value * m.Clues[clue] / support
	}
	for trait, value := range place.Traits {
		gradient.Traits[trait] += slope * value
	}
}

func printModel(m evidence.Model) {
	fmt.Printf("clues, in the order of their constants: %.3f\ntraits: %.2f\nsigns: %.2f\n", m.Clues, m.Traits, m.Signs)
}

func kinds() (names []string) {
	for clue := range evidence.ClueCount {
		names = append(names, clue.Kind())
	}
	return slices.Compact(names)
}

func without(m evidence.Model, kind string) evidence.Model {
	for clue := range evidence.ClueCount {
		if clue.Kind() == kind {
			m.Clues[clue] = 0
		}
	}
	return m
}
