// Package qdrant takes vectors by chunk hash, and gives them back by hash or by nearness from a Qdrant server, so
// that a team embeds each chunk once. The server learns no text, path or name, and nothing here deletes anything.
//
// A model has a collection, and a point's id is a digest of repository and chunk hash.
package qdrant

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/userconfig"
	"github.com/dossier/dossier/internal/sys/webapi"
)

// Index is one repository's vectors from one model. It is safe for concurrent use.
type Index struct {
	client     *webapi.Client
	collection string
	repository string       // a digest, since a remote's URL may hold a password
	dim        atomic.Int64 // 0 until the collection is known to exist
}

type vectorParams struct {
	Size     int64  `json:"size"`
	Distance string `json:"distance"`
}

// Open connects, and writes nothing. The repository's ID must be the same for
// everyone who shares it. Without a URL in the settings it returns nil, nil.
func Open(ctx context.Context, settings userconfig.Qdrant, repositoryID, modelID string) (*Index, error) {
	if settings.URL == "" {
		return nil, nil
	}
	client, err := webapi.New("Qdrant", settings.URL, webapi.Options{
		Credentials: map[string]string{"Api-Key": settings.APIKey},
		Timeout:     30 * time.Second,
	})
	if err != nil {
		return nil, err
	}
	index := &Index{client: client, collection: "dossier-v1-" + digest(modelID), repository: digest(repositoryID)}
	if err := index.inspect(ctx); err != nil {
		return nil, err
	}
	return index, nil
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// pointID is a UUID of version 8, the one for a hash of our own choice.
func (x *Index) pointID(hash string) string {
	sum := sha256.Sum256([]byte(x.repository + hash))
	sum[6], sum[8] = sum[6]&0x0F|0x80, sum[8]&0x3F|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (x *Index) call(ctx context.Context, method, path string, request, result any) error {
	return x.client.JSON(ctx, method, "/collections/"+x.collection+path, request, &struct {
		Result any `json:"result"`
	}{result})
}

// isAbsent tells a missing collection from a 404 of some other server.
func (x *Index) isAbsent(err error) bool {
	code, message := webapi.Status(err)
	return code == http.StatusNotFound && strings.Contains(message, "`"+x.collection+"`")
}

// inspect learns the collection's dimension, if there is a collection.
func (x *Index) inspect(ctx context.Context) error {
	var info struct {
		Config struct {
			Params struct {
				Vectors vectorParams `json:"vectors"`
			} `json:"params"`
		} `json:"config"`
	}
	if err := x.call(ctx, http.MethodGet, "", nil, &info); x.isAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	vectors := info.Config.Params.Vectors
	if vectors.Distance != "Cosine" || vectors.Size <= 0 {
		return x.client.Errorf("does not describe %s as a collection of cosine vectors; check the URL, or remove that collection", x.collection)
	}
	x.dim.Store(vectors.Size)
	return nil
}

// create makes the collection unless it exists. A teammate may get there first.
func (x *Index) create(ctx context.Context, dim int) error {
	if x.dim.Load() != 0 {
		return nil
	}
	err := x.call(ctx, http.MethodPut, "", map[string]any{"vectors": vectorParams{int64(dim), "Cosine"}}, nil)
	if _, message := webapi.Status(err); strings.Contains(message, "already exists") {
		return x.inspect(ctx)
	} else if err == nil {
		x.dim.Store(int64(dim))
	}
	return err
}

func (x *Index) checkDimension(dim int) error {
	if want := x.dim.Load(); dim == 0 || want != 0 && want != int64(dim) {
		return x.client.Errorf("keeps vectors of %d dimensions in %s, but met one of %d; remove that collection if the model has changed", want, x.collection, dim)
	}
	return nil
}

// Both keep a request well under the server's default limit of 32 MB.
const (
	pointsPerRequest = 256
	idsPerQuery      = 10_000
)

// Match is a chunk and its cosine with a query.
type Match struct {
	Hash  string
	Score float32
}

type point struct {
	ID      string            `json:"id"`
	Vector  []float32         `json:"vector"`
	Payload map[string]string `json:"payload"`
	Score   float32           `json:"score,omitempty"` // in the answer to a query
}

// Fetch returns the vectors of those chunks that anyone has stored, by hash.
// They equal the stored ones byte for byte.
func (x *Index) Fetch(ctx context.Context, hashes []string) (map[string]embed.Vector, error) {
	found := map[string]embed.Vector{}
	ids, hashOf := x.pointIDs(hashes)
	for batch := range slices.Chunk(ids, pointsPerRequest) {
		points, err := x.retrieve(ctx, batch, true)
		if err != nil {
			return nil, err
		}
		for _, p := range points {
			if err := x.checkDimension(len(p.Vector)); err != nil {
				return nil, err
			}
			if hash, asked := hashOf[p.ID]; asked {
				found[hash] = embed.NewVector(p.Vector)
			}
		}
	}
	return found, nil
}

// Store sends those of the vectors, by chunk hash, that the server lacks.
func (x *Index) Store(ctx context.Context, vectors map[string]embed.Vector) error {
	ids, hashOf := x.pointIDs(slices.Collect(maps.Keys(vectors)))
	for batch := range slices.Chunk(ids, pointsPerRequest) {
		present, err := x.retrieve(ctx, batch, false)
		if err != nil {
			return err
		}
		var points []point
		for _, id := range batch {
			if !slices.ContainsFunc(present, func(p point) bool { return p.ID == id }) {
				// The payload lets an administrator find a repository's points.
				points = append(points, point{ID: id, Vector: vectors[hashOf[id]].Floats(), Payload: map[string]string{"repository": x.repository}})
			}
		}
		if err := x.upsert(ctx, points); err != nil {
			return err
		}
	}
	return nil
}

// Nearest returns the chunks most like the query, best first, among those
// given: the server also holds those of every other branch.
func (x *Index) Nearest(ctx context.Context, query embed.Vector, within []string, limit int) ([]Match, error) {
	if err := x.checkDimension(query.Dim()); err != nil || limit <= 0 {
		return nil, err
	}
	var matches []Match
	ids, hashOf := x.pointIDs(within)
	for batch := range slices.Chunk(ids, idsPerQuery) {
		request := map[string]any{
			"query":  query.Floats(),
			"filter": map[string]any{"must": []any{map[string]any{"has_id": batch}}},
			"params": map[string]any{"exact": true}, // or answers would depend on the server's graph
			"limit":  limit,
		}
		var result struct {
			Points []point `json:"points"`
		}
		if err := x.call(ctx, http.MethodPost, "/points/query", request, &result); err != nil && !x.isAbsent(err) {
			return nil, err
		}
		for _, p := range result.Points {
			if hash, asked := hashOf[p.ID]; asked {
				matches = append(matches, Match{hash, p.Score})
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Hash, b.Hash)) })
	return matches[:min(len(matches), limit)], nil
}

// pointIDs gives each distinct hash's id, sorted, and the way back.
func (x *Index) pointIDs(hashes []string) (ids []string, hashOf map[string]string) {
	hashOf = make(map[string]string, len(hashes))
	for _, hash := range hashes {
		hashOf[x.pointID(hash)] = hash
	}
	return slices.Sorted(maps.Keys(hashOf)), hashOf
}

func (x *Index) retrieve(ctx context.Context, ids []string, withVectors bool) ([]point, error) {
	var points []point
	err := x.call(ctx, http.MethodPost, "/points", map[string]any{"ids": ids, "with_vector": withVectors, "with_payload": false}, &points)
	if x.isAbsent(err) {
		x.dim.Store(0) // it may have been removed since
		return nil, nil
	}
	return points, err
}

func (x *Index) upsert(ctx context.Context, points []point) error {
	if len(points) == 0 {
		return nil
	}
	if err := x.create(ctx, len(points[0].Vector)); err != nil {
		return err
	}
	for _, p := range points {
		if err := x.checkDimension(len(p.Vector)); err != nil {
			return err
		}
	}
	return x.call(ctx, http.MethodPut, "/points?wait=true", map[string]any{"points": points}, nil)
}
