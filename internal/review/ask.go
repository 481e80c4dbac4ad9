package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/llm"
)

const (
	// DefaultParallel is how many parts are with the model at a time.
	DefaultParallel = 3
	// DefaultRounds lets a model ask once.
	DefaultRounds = 2
	// askShare divides the budget into what a part's answers may add to it.
	askShare = 4
	// maxFailures is how many parts may fail before the rest are not sent.
	maxFailures = 3
	// maxShrinks is how often the budget is halved for a model that cannot take it.
	maxShrinks = 5
)

var errNotSent = errors.New("not sent, since other parts failed")

// A reviewer has a model review dossiers.
type reviewer struct {
	model            *llm.Client
	parallel, rounds int
	room             int    // the tokens of all that one part may ask for
	earlier          string // follows each dossier: what has been said on the pull request

	notifying sync.Mutex
}

// answer is the model's last reply on one part, or why there is none.
type answer struct {
	reply
	part  Part
	asked []Asked
	err   error
}

// review sends each part. If the model cannot take one, it builds the parts again with half the budget.
func (r *reviewer) review(ctx context.Context, j *Job, parts []Part) ([]answer, error) {
	for shrinks := 0; ; shrinks++ {
		answers := r.sendAll(ctx, j, parts)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(answers, func(a answer) bool {
			// Less to read gives less to say, but a model that rambles is paid for only once more.
			return errors.Is(a.err, llm.ErrTooLong) || errors.Is(a.err, llm.ErrCutOff) && shrinks == 0
		})
		if i < 0 || shrinks == maxShrinks || parts[i].Packed.Used/2 < pack.MinBudget {
			if i >= 0 && errors.Is(answers[i].err, llm.ErrTooLong) {
				answers[i].err = fmt.Errorf("%w; use a model with a longer context", answers[i].err)
			}
			return answers, nil
		}
		j.Request.Budget = parts[i].Packed.Used / 2
		r.room = j.Request.Budget / askShare
		j.Notify(fmt.Sprintf("%v; trying again with --budget %d", answers[i].err, j.Request.Budget))
		var err error
		if parts, _, err = j.Build(ctx, j.Change != nil); err != nil {
			return nil, err
		}
	}
}

func (r *reviewer) sendAll(ctx context.Context, j *Job, parts []Part) []answer {
	answers := make([]answer, len(parts))
	var failures atomic.Int32
	var group errgroup.Group
	group.SetLimit(r.parallel)
	for i, part := range parts {
		group.Go(func() error {
			if failures.Load() >= maxFailures {
				answers[i] = answer{part: part, err: errNotSent}
				return nil
			}
			answers[i] = r.converse(ctx, j, part, fmt.Sprintf("part %d of %d", i+1, len(parts)))
			if errors.Is(answers[i].err, llm.ErrTooLong) {
				failures.Add(maxFailures) // the plan will be made again
			} else if answers[i].err != nil {
				failures.Add(1)
			}
			return nil
		})
	}
	_ = group.Wait() // each part keeps its own error
	return answers
}

// converse answers what the model asks until it asks no more, or may not. Each reply replaces the one before, since seeing more may refute a comment.
func (r *reviewer) converse(ctx context.Context, j *Job, part Part, name string) answer {
	r.notify(j, "asking %s: %s, %d tokens", r.model.Name(), name, part.Packed.Used)
	a := answer{part: part}
	desk := newDesk(j, part, r.room)
	var then []llm.Exchange
	for round := 1; ; round++ {
		summary := a.summary
		a.err = r.model.JSON(ctx, r.question(part, then), &a.reply)
		if a.summary = cmp.Or(a.summary, summary); a.err != nil || len(a.asks) == 0 {
			return a
		}
		if round == r.rounds {
			for _, ask := range a.asks {
				ask.Note = "not answered, since no round was left"
				a.asked = append(a.asked, ask)
			}
			return a
		}
		var shown string
		if shown, a.err = desk.answer(ctx, a.asks); a.err != nil {
			return a
		}
		r.notify(j, "%s: answering %s", name, text.Count(len(a.asks), "ask"))
		a.asked = append(a.asked, a.asks...)
		then = append(then, llm.Exchange{Reply: a.raw, Prompt: shown + "Now give your whole review again, with every comment that still holds."})
	}
}

func (r *reviewer) notify(j *Job, format string, args ...any) {
	r.notifying.Lock()
	defer r.notifying.Unlock()
	j.Notify(fmt.Sprintf(format, args...))
}
