package search

import (
	"context"
	"errors"

	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/qdrant"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// sharedStore is the Qdrant server. It is not contacted while the cache has all that a question needs.
type sharedStore struct {
	settings          userconfig.Qdrant
	repository, model string

	index   *qdrant.Index
	refusal error // why it takes no new vectors, as with a key that may only read
}

type qdrantFailure struct{ error }

func isQdrantFailure(err error) bool { return errors.As(err, &qdrantFailure{}) }

func (s *sharedStore) use(ctx context.Context, do func(*qdrant.Index) error) (err error) {
	if s.index == nil {
		s.index, err = qdrant.Open(ctx, s.settings, s.repository, s.model)
	}
	if err == nil {
		err = do(s.index)
	}
	if err != nil {
		return qdrantFailure{err}
	}
	return nil
}

func (s *sharedStore) fetch(ctx context.Context, hashes []string) (found map[string]embed.Vector, err error) {
	err = s.use(ctx, func(index *qdrant.Index) (err error) {
		found, err = index.Fetch(ctx, hashes)
		return err
	})
	return found, err
}

// store stops trying after a refusal.
func (s *sharedStore) store(ctx context.Context, vectors map[string]embed.Vector) {
	if s.refusal == nil && len(vectors) > 0 {
		s.refusal = s.use(ctx, func(index *qdrant.Index) error { return index.Store(ctx, vectors) })
	}
}

func (s *sharedStore) nearest(ctx context.Context, query embed.Vector, within []string, limit int) (matches []qdrant.Match, err error) {
	err = s.use(ctx, func(index *qdrant.Index) (err error) {
		matches, err = index.Nearest(ctx, query, within, limit)
		return err
	})
	return matches, err
}
