package review

import (
	"context"

	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/task"
	"github.com/dossier/dossier/internal/sys/change"
)

const nothingFits = "Nothing in this project fits the task. Give a name, a path, a message or a stack trace from it; dossier map shows what is here."

// TaskJob is the job for a task at the point where a change starts.
func TaskJob(c *project.Checkout, before *change.Change, req ContextRequest) *Job {
	return &Job{Project: c.LoadChange(before), Request: req, base: before.Base}
}

// forTask has the code that a task will likely change stand in for a diff. There are no alerts yet.
func (pl *pipeline) forTask(ctx context.Context, asked *task.Task, within []project.Selection) (Part, error) {
	found, err := task.Find(ctx, &task.Input{Task: asked, Code: pl.now, History: pl.history, Search: pl.search, Within: within})
	if err != nil {
		return Part{}, err
	}
	part := Part{Task: found, Related: found.Files, Offers: &evidence.Offers{Input: pack.Input{Coverage: []string{nothingFits}}}}
	if len(found.Files) > 0 {
		part.Subject = impact.Subject{Intent: asked.Text, Named: found.Likeliest(), Likely: found.Likely()}
		in := pl.evidenceInput(impact.OfGuess(part.Subject, pl.now, found.Files.Score), found.Files)
		in.Task = found
		part.Offers, err = evidence.Gather(ctx, in)
		pl.held.dropFrom(part.Offers)
	}
	part.pack("a task", pl.options)
	return part, err
}
