package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/qdrant"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// mostLocalChunks is about the most vectors that the cache holds beside all else.
const mostLocalChunks = 300_000

// liveInQdrant reports whether the vectors are too many to keep here, and need not be.
func (v *vectors) liveInQdrant(c *corpus) bool {
	const usualChunk = 80 // terms
	chunks := 0
	for _, file := range c.files {
		if v.shared != nil && hasVectors(file) {
			chunks += 1 + file.Length()/usualChunk
		}
	}
	return chunks > v.mostLocal
}

func (v *vectors) nearestTo(ctx context.Context, c *corpus, text string) ([]scored, error) {
	queries, err := v.of(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	lists, err := v.nearest(ctx, c, queries, nearChunks)
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

// nearest lists, for each query, the chunks with the highest cosines, best first.
func (v *vectors) nearest(ctx context.Context, c *corpus, queries []embed.Vector, limit int) ([][]scored, error) {
	inQdrant := v.liveInQdrant(c)
	records, err := v.records(ctx, c, inQdrant)
	if err != nil {
		return nil, err
	}
	if inQdrant {
		return v.nearestInQdrant(ctx, c, records, queries, limit)
	}
	lists, floors := make([][]scored, len(queries)), make([]float32, len(queries))
	size, first := len(queries[0]), slices.IndexFunc(records, func(record []byte) bool { return record != nil })
	for f, record := range records {
		if len(record)%size != 0 || f == first && len(record) != size*c.table(f).Len() {
			return nil, fmt.Errorf("the cached vectors of %s have another dimension than the model's %d; remove %s", v.model.ID(), queries[0].Dim(), v.view.Cache().Dir())
		}
		for i := 0; i*size < len(record); i++ {
			for q, query := range queries {
				if cosine := query.Cosine(record[i*size:][:size]); cosine > floors[q] {
					if lists[q] = append(lists[q], scored{f, i, float64(cosine)}); len(lists[q]) == 2*limit {
						lists[q] = leading(lists[q], limit)
						floors[q] = float32(lists[q][limit-1].score)
					}
				}
			}
		}
	}
	for q := range lists {
		lists[q] = leading(lists[q], limit)
	}
	return lists, nil
}

// leading sorts the list, or as much of it as it takes to find the best so many.
func leading(list []scored, limit int) []scored {
	if limit > 0 && len(list) > 4*limit {
		floor := leading(list[:2*limit], limit)[limit-1].score
		list = slices.DeleteFunc(list, func(s scored) bool { return s.score < floor })
	}
	slices.SortFunc(list, byScore)
	return list[:min(len(list), limit)]
}

// nearestInQdrant names the chunks that count, since the server has those of every branch.
func (v *vectors) nearestInQdrant(ctx context.Context, c *corpus, records [][]byte, queries []embed.Vector, limit int) ([][]scored, error) {
	var hashes []string
	var files []int
	places := map[string][]scored{}
	for f, record := range records {
		for i := range len(record) / hashSize {
			hash := string(record[i*hashSize:][:hashSize])
			if places[hash] = append(places[hash], scored{file: f, chunk: i}); len(places[hash]) == 1 {
				hashes = append(hashes, hash)
			}
		}
		if record != nil {
			files = append(files, f)
		}
	}
	lists := make([][]scored, len(queries))
	for q, query := range queries {
		matches, err := v.shared.nearest(ctx, query, hashes, limit)
		if err == nil && q == 0 && len(matches) < min(limit, len(hashes)) {
			// The server has lost what it was sent.
			if err = v.fill(ctx, c, files, make([][]byte, len(records)), true); err == nil {
				matches, err = v.shared.nearest(ctx, query, hashes, limit)
			}
		}
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			for _, place := range places[match.Hash] {
				if place.score = float64(match.Score); place.score > 0 {
					lists[q] = append(lists[q], place)
				}
			}
		}
		lists[q] = leading(lists[q], limit)
	}
	return lists, nil
}

// sharedStore is the Qdrant server. It is not contacted while the cache has all that a question needs.
type sharedStore struct {
	settings          userconfig.Qdrant
	repository, model string

	index   *qdrant.Index
	refusal error // why it takes no new vectors, as with a key that may only read
}

type qdrantFailure struct{ error }

func isQdrantFailure(err error) bool { return errors.As(err, &qdrantFailure{}) }

// withIndex opens the index on first use, and marks any error as Qdrant's.
func withIndex[T any](ctx context.Context, s *sharedStore, do func(*qdrant.Index) (T, error)) (answer T, err error) {
	if s.index == nil {
		s.index, err = qdrant.Open(ctx, s.settings, s.repository, s.model)
	}
	if err == nil {
		answer, err = do(s.index)
	}
	if err != nil {
		return answer, qdrantFailure{err}
	}
	return answer, nil
}

func (s *sharedStore) fetch(ctx context.Context, hashes []string) (map[string]embed.Vector, error) {
	return withIndex(ctx, s, func(index *qdrant.Index) (map[string]embed.Vector, error) { return index.Fetch(ctx, hashes) })
}

// store stops trying after a refusal.
func (s *sharedStore) store(ctx context.Context, vectors map[string]embed.Vector) {
	if s.refusal == nil && len(vectors) > 0 {
		_, s.refusal = withIndex(ctx, s, func(index *qdrant.Index) (any, error) { return nil, index.Store(ctx, vectors) })
	}
}

func (s *sharedStore) nearest(ctx context.Context, query embed.Vector, within []string, limit int) ([]qdrant.Match, error) {
	return withIndex(ctx, s, func(index *qdrant.Index) ([]qdrant.Match, error) { return index.Nearest(ctx, query, within, limit) })
}
