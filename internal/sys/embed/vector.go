package embed

import (
	"encoding/binary"
	"math"
)

// Vector is a direction, and its own compact byte form: a little-endian
// float32 that scales the rest to length 1, then one int8 a dimension. The
// largest component is ±127, so that long vectors lose no more than short ones.
type Vector []byte

const scaleBytes = 4

// NewVector rounds values to a Vector. Values that are all zero, or not all
// finite, give the vector that is similar to nothing.
func NewVector(values []float32) Vector {
	v := make(Vector, scaleBytes+len(values))
	var largest float32
	for _, x := range values {
		largest = max(largest, x, -x)
	}
	if !(largest > 0 && largest <= math.MaxFloat32) {
		return v
	}
	factor, squares := 127/float64(largest), 0
	for i, x := range values {
		rounded := int(math.RoundToEven(float64(x) * factor))
		v[scaleBytes+i] = byte(rounded)
		squares += rounded * rounded
	}
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/math.Sqrt(float64(squares)))))
	return v
}

// Dim is the number of dimensions.
func (v Vector) Dim() int { return max(len(v)-scaleBytes, 0) }

// Cosine is the similarity of v and w, from -1 to 1. It is 0 when their dimensions differ.
func (v Vector) Cosine(w Vector) float32 {
	if len(v) != len(w) || len(v) <= scaleBytes {
		return 0
	}
	return max(-1, min(1, float32(dot(v[scaleBytes:], w[scaleBytes:]))*(v.scale()*w.scale())))
}

// Floats gives the components, at length 1. NewVector restores v from them exactly.
func (v Vector) Floats() []float32 {
	values := make([]float32, v.Dim())
	for i := range values {
		values[i] = float32(int8(v[scaleBytes+i])) * v.scale()
	}
	return values
}

func (v Vector) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(v)) }

// dotPortable multiplies two int8 vectors of one length.
func dotPortable(a, b []byte) int32 {
	var even, odd int32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		even += int32(int8(a[0]))*int32(int8(b[0])) + int32(int8(a[2]))*int32(int8(b[2]))
		odd += int32(int8(a[1]))*int32(int8(b[1])) + int32(int8(a[3]))*int32(int8(b[3]))
	}
	for i := range a {
		even += int32(int8(a[i])) * int32(int8(b[i]))
	}
	return even + odd
}
