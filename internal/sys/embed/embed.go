// Package embed takes texts, and gives a vector for each. It runs a Model2Vec model in process, or asks an
// OpenAI-compatible endpoint.
package embed

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/sys/embed/hub"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Model is a source of vectors. It is safe for concurrent use.
type Model interface {
	// ID differs whenever the vectors would. Vectors of two IDs are never compared.
	ID() string
	// Remote says that Embed sends the texts, masked, over the network.
	Remote() bool
	// Embed gives one vector for each text, or none and an error.
	Embed(ctx context.Context, texts []string) ([]Vector, error)
}

// Batch is the most texts that an endpoint is sent at once. A caller that
// stores vectors after so many loses little when it is interrupted.
const Batch = 64

// Default returns the model that the user chose: an endpoint, else a configured
// local model, else the last one pulled. Without any it returns nil, nil.
func Default(ctx context.Context) (Model, error) {
	config, err := userconfig.Load()
	if err != nil {
		return nil, err
	}
	var choice pulled
	switch settings := config.Embeddings; {
	case slices.Contains([]string{"off", "none", "no", "false"}, strings.ToLower(settings.Model)):
		return nil, nil
	case settings.URL != "":
		return openEndpoint(ctx, settings, retryBackoff)
	case settings.Model != "":
		choice, err = locate(settings.Model)
	default:
		choice, err = lastPulled()
	}
	if err != nil || choice.Dir == "" {
		return nil, err
	}
	model, err := openStatic(choice.Name, choice.Dir)
	if err != nil {
		return nil, err
	}
	return model, nil
}

// locate finds a configured model without the network. A relative folder is
// refused, since the checkout would then choose the model.
func locate(name string) (pulled, error) {
	if dir := expandHome(name); filepath.IsAbs(dir) {
		return pulled{Name: filepath.Base(dir), Dir: dir}, nil
	}
	repo, err := hub.Parse(name)
	if err != nil {
		return pulled{}, fmt.Errorf("the embeddings model %.80q is neither OWNER/NAME nor an absolute folder; if an endpoint serves it, set DOSSIER_EMBED_URL too", name)
	}
	dir := repo.Cached()
	if dir == "" {
		return pulled{}, fmt.Errorf("the embeddings model %s is not downloaded; run `dossier model pull %[1]s`, or give a folder's absolute path", name)
	}
	return pulled{Name: repo.Name, Dir: dir}, nil
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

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
