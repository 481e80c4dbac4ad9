package embed

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"
)

// maxDimensions keeps a dot product of int8 vectors within an int32.
const maxDimensions = 1 << 16

// table gives each token its vector. Rows are read when first used, since a
// query needs a dozen of them.
type table struct {
	embeddings       *tensor
	weights, mapping *tensor // by token; either may be nil
	dim              int
	rows             []atomic.Pointer[[]float32] // by token, weighted
	counts           sync.Pool                   // of a zero for every token
}

func newTable(file io.ReaderAt, size int64, tokens int) (*table, error) {
	tensors, err := readTensors(file, size)
	if err != nil {
		return nil, err
	}
	t := &table{embeddings: cmp.Or(tensors["embeddings"], tensors["embedding.weight"]), weights: tensors["weights"], mapping: tensors["mapping"]}
	if t.embeddings == nil {
		return nil, errNotStatic
	}
	if err := t.embeddings.check("embeddings", 2); err != nil {
		return nil, err
	}
	if t.embeddings.Shape[1] > maxDimensions {
		return nil, errors.New("its vectors are too long")
	}
	for _, name := range []string{"weights", "mapping"} {
		if list := tensors[name]; list != nil {
			if err := list.check(name, 1); err != nil {
				return nil, err
			}
		}
	}
	for _, byToken := range []*tensor{cmp.Or(t.mapping, t.embeddings), t.weights} {
		if byToken != nil && byToken.Shape[0] != int64(tokens) {
			return nil, fmt.Errorf("it has %d tokens where the tokenizer has %d", byToken.Shape[0], tokens)
		}
	}
	t.dim, t.rows = int(t.embeddings.Shape[1]), make([]atomic.Pointer[[]float32], tokens)
	t.counts.New = func() any { return new(make([]float32, tokens)) }
	return t, nil
}

// sum adds the tokens' vectors to total. Code repeats itself, so each distinct
// token is added once, times its count.
func (t *table) sum(total []float32, tokens []int32) error {
	scratch := t.counts.Get().(*[]float32)
	counts := *scratch
	for _, token := range tokens {
		counts[token]++
	}
	for _, token := range tokens {
		count := counts[token]
		if count == 0 {
			continue
		}
		counts[token] = 0
		row, err := t.row(token)
		if err != nil {
			return err
		}
		addScaled(total, row, count)
	}
	t.counts.Put(scratch) // only now is it all zero again
	return nil
}

func addScaledPortable(total, row []float32, factor float32) {
	total = total[:len(row)]
	for i, x := range row {
		total[i] += float32(factor * x) // not fused, so that every processor gives the same bytes
	}
}

func (t *table) row(token int32) ([]float32, error) {
	if row := t.rows[token].Load(); row != nil {
		return *row, nil
	}
	index, err := numberFor(t.mapping, token, float32(token))
	if err != nil {
		return nil, err
	}
	if !(index >= 0 && index < float32(t.embeddings.Shape[0])) {
		return nil, errors.New("its mapping points outside its embeddings")
	}
	weight, err := numberFor(t.weights, token, 1)
	if err != nil {
		return nil, err
	}
	row := make([]float32, t.dim)
	if err := t.embeddings.read(row, int64(index)*int64(t.dim)); err != nil {
		return nil, err
	}
	for i := range row {
		if row[i] *= weight; !(math.Abs(float64(row[i])) <= math.MaxFloat32) {
			return nil, errors.New("it holds numbers that are not finite")
		}
	}
	t.rows[token].Store(&row)
	return row, nil
}

func numberFor(list *tensor, token int32, absent float32) (float32, error) {
	if list == nil {
		return absent, nil
	}
	var number [1]float32
	err := list.read(number[:], int64(token))
	return number[0], err
}
