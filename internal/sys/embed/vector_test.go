package embed

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomValues(random *rand.Rand, dim int) []float32 {
	values := make([]float32, dim)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func TestCosineIsCloseToTheExactOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, dim := range []int{1, 3, 15, 16, 17, 100, 256, 4096} {
		for range 20 {
			a, b := randomValues(random, dim), randomValues(random, dim)
			var ab, aa, bb float64
			for i := range a {
				b[i] += a[i]
				ab, aa, bb = ab+float64(a[i]*b[i]), aa+float64(a[i]*a[i]), bb+float64(b[i]*b[i])
			}
			v, w := NewVector(a), NewVector(b)
			if got, want := float64(v.Cosine(w)), ab/math.Sqrt(aa*bb); math.Abs(got-want) > 0.01 {
				t.Fatalf("%d dimensions: cosine %f, want %f", dim, got, want)
			}
			if fast, plain := dot(v[scaleBytes:], w[scaleBytes:]), dotPortable(v[scaleBytes:], w[scaleBytes:]); fast != plain {
				t.Fatalf("%d dimensions: the dot products are %d and %d", dim, fast, plain)
			}
			if v.Dim() != dim || !slices.Equal(NewVector(v.Floats()), v) {
				t.Fatalf("%d dimensions: the vector does not survive its floats", dim)
			}
		}
	}
}

func TestAddScaledIsTheSameOnEveryProcessor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, dim := range []int{1, 7, 8, 9, 256} {
		fast, row := randomValues(random, dim), randomValues(random, dim)
		plain := slices.Clone(fast)
		addScaled(fast, row, 3)
		addScaledPortable(plain, row, 3)
		if !slices.Equal(fast, plain) {
			t.Errorf("got %v, want %v", fast, plain)
		}
	}
}

func TestOddVectorsAreSimilarToNothing(t *testing.T) {
	plain := NewVector([]float32{1, 1})
	for _, odd := range []Vector{
		nil, {1}, NewVector([]float32{0, 0}), NewVector([]float32{1, 1, 1}),
		NewVector([]float32{1, float32(math.NaN())}), NewVector([]float32{1, float32(math.Inf(-1))}),
	} {
		if got := plain.Cosine(odd); got != 0 || odd.Cosine(plain) != 0 {
			t.Errorf("%v has cosine %f", odd, got)
		}
	}
}
