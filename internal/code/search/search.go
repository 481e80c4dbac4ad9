// Package search takes an index and a query or a snippet of code. It gives the chunks that best match the query,
// or the code that is most like the snippet, ranked by statistics of that snapshot alone.
package search

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Searcher searches one view. It is safe for concurrent use.
type Searcher struct {
	view      *index.View
	repo      *git.Repo
	mostLocal int // chunks whose vectors are kept here although there is a Qdrant server

	mu        sync.Mutex
	usesModel bool
	vectors   *vectors
	notes     []string
}

// New searches by words alone. It is cheap: records are read when a question needs them.
func New(view *index.View) *Searcher { return &Searcher{view: view} }

// corpus is the files that one question searches, in the order of their paths.
type corpus struct {
	view  *index.View
	files []*index.File
}

func (s *Searcher) corpus(keep func(*index.File) bool) *corpus {
	return &corpus{s.view, slices.DeleteFunc(slices.Clone(s.view.Files()), func(file *index.File) bool { return !keep(file) })}
}

func (c *corpus) table(f int) chunk.Table { return c.view.Chunks(c.files[f : f+1])[0] }

// number is the file's place in the corpus, or -1.
func (c *corpus) number(file *index.File) int {
	if f, ok := slices.BinarySearchFunc(c.files, file, func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) }); ok {
		return f
	}
	return -1
}

// totals counts what some files have.
type totals struct{ files, chunks, terms int }

func (t *totals) add(file *index.File) {
	t.files, t.chunks, t.terms = t.files+1, t.chunks+file.ChunkCount(), t.terms+file.Length()
}

// mean is the number of terms, divided among so many documents.
func (t totals) mean(documents int) float64 { return float64(t.terms+1) / float64(max(documents, 1)) }

// holdersOf counts the files that have each of so many terms.
func holdersOf(counts []index.Count, terms int) []int {
	holders := make([]int, terms)
	for _, count := range counts {
		holders[count.Term]++
	}
	return holders
}

// scoreFiles gives each file's BM25 score as one text.
func (c *corpus) scoreFiles(counts []index.Count, worth []float64) []float64 {
	var all totals
	for _, file := range c.files {
		all.add(file)
	}
	lengths := convert.All(c.files, func(file *index.File) float64 { return float64(file.Length()) / all.mean(all.files) })
	scores := make([]float64, len(c.files))
	for _, count := range counts {
		scores[count.File] += worth[count.Term] * saturation(int(count.Times), lengths[count.File])
	}
	return scores
}

// rarity is BM25's inverse document frequency.
func rarity(holders, documents int) float64 {
	return math.Log(1 + (float64(documents-holders)+0.5)/(float64(holders)+0.5))
}

// saturation is BM25's weight for a term's count in a document of a length relative to the mean.
func saturation(count int, relativeLength float64) float64 {
	const k1, b = 1.2, 0.75
	return float64(count) * (k1 + 1) / (float64(count) + k1*(1-b+b*relativeLength))
}

// FileScores gives the BM25 scores of the thousand files that share the most identifiers, or parts of them, with text.
func (s *Searcher) FileScores(text string) map[string]float64 {
	set := chunk.NewTermSet(slices.Collect(chunk.Terms(text)))
	c := &corpus{s.view, s.view.Files()}
	counts := s.view.Counts(c.files, set)
	worth := convert.All(holdersOf(counts, len(set.Terms)), func(holders int) float64 { return rarity(holders, len(c.files)) })
	var files []scored
	for f, score := range c.scoreFiles(counts, worth) {
		if score > 0 {
			files = append(files, scored{file: f, score: score})
		}
	}
	files = leading(files, mostRankedFiles)
	scores := make(map[string]float64, len(files))
	for _, file := range files {
		scores[c.files[file.file].Path] = file.score
	}
	return scores
}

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
