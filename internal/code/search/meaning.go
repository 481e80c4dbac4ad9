package search

import (
	"context"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/sys/embed"
)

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
	texts := make([]string, len(probes))
	for p, probe := range probes {
		texts[p] = v.code(probe.Path, probe.passage)
	}
	queries, err := v.of(ctx, texts)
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
