package search

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Open is New with the user's embeddings model and Qdrant server, if there are
// any. It is as cheap: they are opened when a question needs them. Whatever
// goes wrong with them leaves a note and an answer by words. Outside git, repo is nil.
func Open(view *index.View, repo *git.Repo) *Searcher {
	return &Searcher{view: view, usesModel: true, repo: repo, mostLocal: mostLocalChunks}
}

// Notes says, a sentence each, what went wrong with the model or Qdrant so far.
func (s *Searcher) Notes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notes)
}

// Model names the model in use; empty if there is none, or it failed.
func (s *Searcher) Model(ctx context.Context) (id string) {
	s.withVectors(ctx, func(v *vectors) error {
		id = v.model.ID()
		return nil
	})
	return id
}

// Warm embeds what a search of the whole view would, if there is a model.
func (s *Searcher) Warm(ctx context.Context) error {
	s.withVectors(ctx, func(v *vectors) error {
		c := s.corpus(hasVectors)
		_, err := v.records(ctx, c, v.liveInQdrant(c))
		return err
	})
	return ctx.Err()
}

// withVectors calls use if there is a model, one caller at a time, so that
// nothing is embedded twice. A failure of Qdrant costs only the sharing if the
// model is local. An endpoint is not asked to make up for it, which could be dear.
func (s *Searcher) withVectors(ctx context.Context, use func(*vectors) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.usesModel && s.vectors == nil {
		s.vectors, err = s.openVectors(ctx)
	}
	if s.vectors != nil {
		if err = use(s.vectors); isQdrantFailure(err) && !s.vectors.model.Remote() && ctx.Err() == nil {
			s.notes = append(s.notes, fmt.Sprintf("Vectors were not shared: %v.", err))
			s.vectors.shared = nil
			err = use(s.vectors)
		}
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.notes = append(s.notes, fmt.Sprintf("Code was searched by its words alone: %v.", err))
		s.usesModel, s.vectors = false, nil
	case s.vectors == nil:
		s.usesModel = false
	case s.vectors.shared != nil && s.vectors.shared.refusal != nil:
		if note := fmt.Sprintf("New vectors were not shared: %v.", s.vectors.shared.refusal); !slices.Contains(s.notes, note) {
			s.notes = append(s.notes, note)
		}
	}
}

func (s *Searcher) openVectors(ctx context.Context) (*vectors, error) {
	model, err := embed.Default(ctx)
	if model == nil {
		return nil, err
	}
	settings, err := userconfig.Load()
	if err != nil {
		return nil, err
	}
	v := &vectors{view: s.view, model: model, mostLocal: s.mostLocal}
	if settings.Qdrant.URL != "" {
		v.shared = &sharedStore{settings: settings.Qdrant, model: model.ID()}
		if v.shared.repository, err = repositoryID(ctx, s.repo); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// repositoryID is the same in every clone, shallow ones included. Two projects
// that have the same one only share the vectors of the text that they share.
func repositoryID(ctx context.Context, repo *git.Repo) (string, error) {
	if repo == nil {
		return "", nil
	}
	config, err := repo.Config(ctx)
	for _, remote := range []string{"upstream", "origin"} {
		if address := config["remote."+remote+".url"]; address != "" {
			return plainAddress(address), err
		}
	}
	return filepath.Base(filepath.Dir(repo.CommonDir)), err
}

// plainAddress is the same for a remote's HTTPS and SSH addresses.
func plainAddress(address string) string {
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = strings.Replace(address, ":", "/", 1)
	}
	host, path, _ := strings.Cut(rest, "/")
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
}
