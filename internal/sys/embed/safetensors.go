package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
)

const maxHeaderBytes = 1 << 20

// tensor is a list or a table in a safetensors file. It is read as needed and
// not mapped, so a file that shrinks under a server is an error and no crash.
type tensor struct {
	DType   string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
	data    *io.SectionReader
}

// readTensors reads a file's header and checks it against the file's size.
func readTensors(file io.ReaderAt, size int64) (map[string]*tensor, error) {
	var prefix [8]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, errors.New("it is cut short")
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if string(prefix[:]) == "version " {
		return nil, errors.New("it is a Git LFS pointer, not the weights")
	} else if length > maxHeaderBytes {
		return nil, errors.New("it is not a safetensors file")
	}
	header := make([]byte, length)
	if _, err := file.ReadAt(header, int64(len(prefix))); err != nil {
		return nil, errors.New("it is cut short")
	}
	var tensors map[string]*tensor
	if json.Unmarshal(header, &tensors) != nil {
		return nil, errors.New("its header is damaged")
	}
	delete(tensors, "__metadata__")
	start := int64(len(prefix) + len(header))
	for _, t := range tensors {
		if t == nil || t.Offsets[0] < 0 || t.Offsets[1] < t.Offsets[0] {
			return nil, errors.New("its header is damaged")
		}
		if t.Offsets[1] > size-start {
			return nil, fmt.Errorf("it is cut short at %d bytes", size)
		}
		t.data = io.NewSectionReader(file, start+t.Offsets[0], t.Offsets[1]-t.Offsets[0])
	}
	return tensors, nil
}

// check makes sure that the tensor has so many axes, and the bytes to fill them.
func (t *tensor) check(name string, axes int) error {
	if t.width() == 0 {
		return fmt.Errorf("%s has the unsupported type %.10q", name, t.DType)
	}
	bytes := float64(t.width()) // a float, which cannot overflow
	for _, n := range t.Shape {
		bytes *= float64(max(n, 0))
	}
	if len(t.Shape) != axes || bytes == 0 || bytes != float64(t.data.Size()) {
		return fmt.Errorf("%s has the wrong shape", name)
	}
	return nil
}

// numberTypes gives, by a tensor's type, the size of one number in bytes and how to read it.
var numberTypes = map[string]struct {
	width int
	value func(number []byte) float32
}{
	"I8":  {1, func(number []byte) float32 { return float32(int8(number[0])) }},
	"F16": {2, func(number []byte) float32 { return fromHalf(binary.LittleEndian.Uint16(number)) }},
	"BF16": {2, func(number []byte) float32 {
		return math.Float32frombits(uint32(binary.LittleEndian.Uint16(number)) << 16)
	}},
	"F32": {4, func(number []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(number)) }},
	"F64": {8, func(number []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(number))) }},
	"I32": {4, fromInt32}, "U32": {4, fromInt32},
	"I64": {8, fromInt64}, "U64": {8, fromInt64},
}

func fromInt32(number []byte) float32 { return float32(int32(binary.LittleEndian.Uint32(number))) }
func fromInt64(number []byte) float32 { return float32(int64(binary.LittleEndian.Uint64(number))) }

// width is the size of one number in bytes, or 0 for an unknown type.
func (t *tensor) width() int { return numberTypes[t.DType].width }

// read fills values with the numbers from index first on. Whole numbers are
// exact up to 2^24, which is more than any table has rows.
func (t *tensor) read(values []float32, first int64) error {
	width, value := t.width(), numberTypes[t.DType].value
	raw := make([]byte, width*len(values))
	if _, err := t.data.ReadAt(raw, first*int64(width)); err != nil {
		return err
	}
	for i := range values {
		values[i] = value(raw[i*width:])
	}
	return nil
}

// fromHalf widens a float16. Multiplying moves the exponent's bias from 15 to
// 127, and gets subnormal numbers right too.
func fromHalf(half uint16) float32 {
	if half&0x7C00 == 0x7C00 {
		return float32(math.NaN())
	}
	return math.Float32frombits(uint32(half&0x8000)<<16|uint32(half&0x7FFF)<<13) * 0x1p112
}
