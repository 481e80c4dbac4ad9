package search

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/embed"
)

// The families of cache records. A file's vectors lie together, since a scan
// could not afford a look-up a chunk.
const (
	fileVectors = "v"
	fileHashes  = "w" // in their place, where the vectors live in Qdrant
	textVector  = "x" // by the hash of a text, for an endpoint, whose work is dear
)

const (
	hashSize = 16
	// chunksPerRound bounds the text in memory while it waits for the network.
	chunksPerRound = 16 * embed.Batch
	// saveEvery bounds what a killed process loses of an endpoint's work.
	saveEvery = 5 * time.Second
)

// vectors keeps one model's vectors of a view's chunks.
type vectors struct {
	view      *index.View
	model     embed.Model
	shared    *sharedStore // may be nil
	mostLocal int
	saved     time.Time
}

// hasVectors leaves out what seldom answers a question and is often most of a repository.
func hasVectors(file *index.File) bool { return !file.Generated && !classify.Test(file.Path) }

// leavesMachine says that texts must be masked, and so gives other vectors.
func (v *vectors) leavesMachine() bool { return v.model.Remote() || v.shared != nil }

func (v *vectors) fileKeys(files []*index.File, inQdrant bool) []string {
	prefix := fileVectors + v.model.ID()
	if inQdrant {
		prefix = fileHashes + v.model.ID()
	}
	if v.shared != nil {
		// So a record also says that the file's vectors were offered to this server.
		prefix += fmt.Sprintf("/%.8x", sha256.Sum256([]byte(v.shared.settings.URL+" "+v.shared.repository)))
	}
	keys := make([]string, len(files))
	for i, file := range files {
		keys[i] = prefix + "/" + file.ChunksID()
	}
	return keys
}

// records gives, for each file, its chunks' vectors one after another, or
// their hashes. It is nil for a file that has none.
func (v *vectors) records(ctx context.Context, c *corpus, inQdrant bool) ([][]byte, error) {
	var wanted []int
	var files []*index.File
	for f, file := range c.files {
		if hasVectors(file) && file.ChunkCount() > 0 {
			wanted, files = append(wanted, f), append(files, file)
		}
	}
	records := make([][]byte, len(c.files))
	var missing []int
	for i, record := range v.view.Cache().GetAll(v.fileKeys(files, inQdrant)) {
		if records[wanted[i]] = record; record == nil {
			missing = append(missing, wanted[i])
		}
	}
	return records, v.fill(ctx, c, missing, records, inQdrant)
}

// fill makes the records of the files with these numbers.
func (v *vectors) fill(ctx context.Context, c *corpus, missing []int, records [][]byte, inQdrant bool) error {
	if !v.leavesMachine() {
		return v.fillLocally(ctx, c, missing, records)
	}
	defer v.view.Report(len(missing), len(missing))
	for done := 0; done < len(missing); {
		var texts []string
		ends := []int{0}
		round := missing[done:]
		for len(ends) <= len(round) && len(texts) < chunksPerRound {
			texts = append(texts, v.chunkTexts(c, round[len(ends)-1])...)
			ends = append(ends, len(texts))
		}
		round = round[:len(ends)-1]
		hashes := hashTexts(texts)
		found, err := v.share(ctx, texts, hashes)
		if err == nil && inQdrant {
			err = v.shared.refusal
		}
		if err != nil {
			return err
		}
		for i, f := range round {
			for at := ends[i]; at < ends[i+1]; at++ {
				if inQdrant {
					records[f] = append(records[f], hashes[at]...)
				} else {
					records[f] = append(records[f], found[hashes[at]]...)
				}
			}
			v.keep(c.files[f], records[f], inQdrant)
		}
		done += len(round)
		v.view.Report(done, len(missing))
	}
	return nil
}

func (v *vectors) fillLocally(ctx context.Context, c *corpus, missing []int, records [][]byte) error {
	files := make([]*index.File, len(missing))
	for i, f := range missing {
		files[i] = c.files[f]
	}
	var mu sync.Mutex
	var failure error
	done := 0
	v.view.Each(ctx, files, func(file *index.File) {
		f := c.number(file)
		made, err := v.model.Embed(ctx, v.chunkTexts(c, f))
		records[f] = slices.Concat(made...)
		v.keep(file, records[f], false)
		mu.Lock()
		defer mu.Unlock()
		if done++; err != nil {
			failure = err
		}
		v.view.Report(done, len(files))
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return failure
}

func (v *vectors) keep(file *index.File, record []byte, inQdrant bool) {
	if len(record) > 0 {
		v.view.Cache().Put(v.fileKeys([]*index.File{file}, inQdrant)[0], record)
	}
}

// chunkTexts is empty for a file that can no longer be read, which costs that file alone.
func (v *vectors) chunkTexts(c *corpus, f int) (texts []string) {
	content, err := v.view.Snapshot().Text(c.files[f].Path)
	if err != nil {
		return nil
	}
	if v.leavesMachine() {
		content = secrets.Mask(c.files[f].Path, content)
	}
	source, table := chunk.NewSource(content), c.table(f)
	for i := range table.Len() {
		texts = append(texts, source.Slice(table.Span(i)))
	}
	return texts
}

func hashTexts(texts []string) []string {
	hashes := make([]string, len(texts))
	for i, text := range texts {
		sum := sha256.Sum256([]byte(text))
		hashes[i] = string(sum[:hashSize])
	}
	return hashes
}

// share gets the texts' vectors, by hash, from the shared store where it can, and gives it the rest.
func (v *vectors) share(ctx context.Context, texts, hashes []string) (map[string]embed.Vector, error) {
	if v.shared == nil {
		return v.complete(ctx, texts, hashes, map[string]embed.Vector{})
	}
	found, err := v.shared.fetch(ctx, hashes)
	if err != nil {
		return nil, err
	}
	fresh := map[string]embed.Vector{}
	for _, hash := range hashes {
		if found[hash] == nil {
			fresh[hash] = nil
		}
	}
	if found, err = v.complete(ctx, texts, hashes, found); err != nil {
		return nil, err
	}
	for hash := range fresh {
		fresh[hash] = found[hash]
	}
	v.shared.store(ctx, fresh)
	return found, ctx.Err()
}

// complete adds the vectors that found lacks. An endpoint is asked for no text twice, even after an interruption.
func (v *vectors) complete(ctx context.Context, texts, hashes []string, found map[string]embed.Vector) (map[string]embed.Vector, error) {
	store := v.view.Cache()
	key := func(hash string) string { return textVector + v.model.ID() + "/" + hash }
	var lacking []int
	for i, hash := range hashes {
		if _, seen := found[hash]; !seen {
			if found[hash] = store.Get(key(hash)); found[hash] == nil {
				lacking = append(lacking, i)
			}
		}
	}
	for batch := range slices.Chunk(lacking, embed.Batch) {
		inputs := make([]string, len(batch))
		for i, at := range batch {
			inputs[i] = texts[at]
		}
		made, err := v.model.Embed(ctx, inputs)
		if err != nil {
			return nil, err
		}
		for i, at := range batch {
			if found[hashes[at]] = made[i]; v.model.Remote() {
				store.Put(key(hashes[at]), made[i])
			}
		}
		if v.model.Remote() && len(lacking) > embed.Batch && time.Since(v.saved) > saveEvery {
			store.Flush()
			v.saved = time.Now()
		}
	}
	return found, nil
}

// of gives the vectors of texts that are not chunks.
func (v *vectors) of(ctx context.Context, texts []string) ([]embed.Vector, error) {
	hashes := hashTexts(texts)
	found, err := v.complete(ctx, texts, hashes, map[string]embed.Vector{})
	made := make([]embed.Vector, len(texts))
	for i, hash := range hashes {
		made[i] = found[hash]
	}
	return made, err
}
