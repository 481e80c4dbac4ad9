package discover

import (
	"math"
	"testing"
)

func TestBoxesFillTheSpaceInProportion(t *testing.T) {
	sizes := []float64{600, 250, 60, 40, 30, 10, 9, 1}
	boxes := squarify(sizes, func(size float64) float64 { return size }, box{10, 20, 50, 20})
	const slack = 1e-6
	for i, b := range boxes {
		if math.Abs(b.W*b.H-sizes[i]) > slack || b.X < 10 || b.Y < 20 || b.X+b.W > 60+slack || b.Y+b.H > 40+slack || max(b.W/b.H, b.H/b.W) > 10 {
			t.Errorf("size %g has %+v", sizes[i], b)
		}
		for _, other := range boxes[:i] {
			if min(b.X+b.W, other.X+other.W)-max(b.X, other.X) > slack && min(b.Y+b.H, other.Y+other.H)-max(b.Y, other.Y) > slack {
				t.Errorf("%+v overlaps %+v", b, other)
			}
		}
	}
}
