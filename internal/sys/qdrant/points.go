package qdrant

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/dossier/dossier/internal/sys/embed"
)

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
				points = append(points, point{id, vectors[hashOf[id]].Floats(), map[string]string{"repository": x.repository}})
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
			Points []struct {
				ID    string  `json:"id"`
				Score float32 `json:"score"`
			} `json:"points"`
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
