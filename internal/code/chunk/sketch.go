package chunk

import (
	"math"
	"math/bits"
)

// ShapeRun is the number of tokens in a row whose shapes are hashed together.
const ShapeRun = 5

// ShapeHash hashes the shapes of the first ShapeRun tokens.
func ShapeHash(tokens []Token) uint32 {
	var h uint32
	for _, token := range tokens[:ShapeRun] {
		h = (bits.RotateLeft32(h, 7) ^ token.Shape) * 0x9e3779b1
	}
	return mix(h)
}

// Sketch estimates how much shape two texts share, whatever their names are.
// It is a MinHash with one permutation: 64 bins of 4 bits, 0 for an empty one.
type Sketch [4]uint64

// NewSketch sketches the runs of tokens.
func NewSketch(tokens []Token) Sketch {
	var least [64]uint32 // inverted, so that 0 is empty
	for i := 0; i+ShapeRun <= len(tokens); i++ {
		h := ShapeHash(tokens[i:])
		least[h%64] = max(least[h%64], math.MaxUint32-h/64)
	}
	var sketch Sketch
	for bin, h := range least {
		if h != 0 {
			sketch[bin/16] |= uint64(1+h%15) << (bin % 16 * 4)
		}
	}
	return sketch
}

// Resemblance estimates the share of all runs that both texts have.
func (s *Sketch) Resemblance(other *Sketch) float32 {
	used, differing := 0, 0
	for i, word := range s {
		used += nonzeroBins(word | other[i])
		differing += nonzeroBins(word ^ other[i])
	}
	return float32(used-differing) / float32(max(used, 1))
}

func nonzeroBins(word uint64) int {
	word |= word >> 2
	return bits.OnesCount64((word | word>>1) & 0x1111111111111111)
}
