package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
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
	return convert.All(files, func(file *index.File) string { return prefix + "/" + file.ChunksID() })
}

// records gives, for each file, its chunks' vectors one after another, or
// their hashes. It is nil for a file that has none.
func (v *vectors) records(ctx context.Context, c *corpus, inQdrant bool) ([][]byte, error) {
	var wanted []int
	var files []*index.File
	for f, file := range c.files {
		if hasVectors(file) && file.Length() > 0 {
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
		hashes := convert.All(texts, hashText)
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
	files := convert.All(missing, func(f int) *index.File { return c.files[f] })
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
	return cmp.Or(ctx.Err(), failure)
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

func hashText(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:hashSize])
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
		made, err := v.model.Embed(ctx, convert.All(batch, func(at int) string { return texts[at] }))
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
	hashes := convert.All(texts, hashText)
	found, err := v.complete(ctx, texts, hashes, map[string]embed.Vector{})
	return convert.All(hashes, func(hash string) embed.Vector { return found[hash] }), err
}

// unrelated are functions with nothing in common but being code. Their mean
// cosine is where a model's scale starts, which differs much between models.
var unrelated = []string{
	"func readConfig(path string) (*Config, error) { data, err := os.ReadFile(path); if err != nil { return nil, err }; return parse(data) }",
	"func (q *Queue) Push(job Job) error { q.mu.Lock(); defer q.mu.Unlock(); if q.closed { return ErrClosed }; q.jobs = append(q.jobs, job); return nil }",
	"def monthly_payment(self, rate, months): if rate == 0: return self.amount / months; return self.amount * rate / (1 - (1 + rate) ** -months)",
	"def send_reminder(self, user): if not user.email: return False; self.mailer.send(user.email, render('reminder', name=user.name)); return True",
	"function drawCircle(canvas, x, y, radius) { const pen = canvas.getContext('2d'); if (!pen) return; pen.beginPath(); pen.arc(x, y, radius, 0, 7); pen.fill() }",
	"public int depth(Node node) { if (node == null) { return 0; } return 1 + Math.max(depth(node.left), depth(node.right)); }",
}

// code is the passage without its comments, as a model may see it.
func (v *vectors) code(path string, p *passage) string {
	var code strings.Builder
	for i, token := range p.tokens {
		if i > 0 && token.From > p.tokens[i-1].To {
			code.WriteByte(" \n"[min(1, token.Line-p.tokens[i-1].Line)])
		}
		code.WriteString(p.text[token.From:token.To])
	}
	if v.model.Remote() {
		return secrets.Mask(path, code.String())
	}
	return code.String()
}

// byMeaning shortlists the functions whose vectors are nearest to the probes'.
func (v *vectors) byMeaning(ctx context.Context, c *corpus, probes []*probe, size int) ([]shortlist, error) {
	queries, err := v.of(ctx, convert.All(probes, func(p *probe) string { return v.code(p.Path, p.passage) }))
	if err != nil {
		return nil, err
	}
	// The changed code itself is among the nearest.
	nearest, err := v.nearest(ctx, c, queries, size+20)
	lists := newShortlists(probes, 0, size)
	for p, list := range nearest {
		for _, near := range list {
			table := c.table(near.file)
			if near.chunk >= table.Len() {
				continue // the file can no longer be read
			}
			candidate := candidate{probe: probes[p], file: c.files[near.file], Chunk: table.Whole(near.chunk)}
			// Cosines run higher than the other shortlists' estimates.
			if candidate.promise = float32(near.score / 2); candidate.isFunction() {
				lists[p].offer(candidate)
			}
		}
	}
	return lists, err
}

// addMeanings sets how alike each pair's functions are to the model, from 0 for unrelated code to 1.
func (v *vectors) addMeanings(ctx context.Context, pairs []*pair) error {
	texts := slices.Clone(unrelated)
	for _, p := range pairs {
		texts = append(texts, v.code(p.probe.Path, p.probe.passage), v.code(p.file.Path, p.passage))
	}
	made, err := v.of(ctx, texts)
	if err != nil {
		return err
	}
	start := meanCosine(made[:len(unrelated)])
	for i, p := range pairs {
		both := made[len(unrelated)+2*i:]
		// A model that tells nothing apart says nothing.
		if cosine := float64(both[0].Cosine(both[1])); start < 0.99 {
			p.meaning = min(1, max(0, (cosine-start)/(1-start)))
		}
	}
	return nil
}

func meanCosine(vectors []embed.Vector) float64 {
	total, pairs := 0.0, 0.0
	for i, v := range vectors {
		for _, w := range vectors[:i] {
			total, pairs = total+float64(v.Cosine(w)), pairs+1
		}
	}
	return total / pairs
}
