package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Division is a change whose parts are built when they are asked for. They show the files as
// they were when it was made. It holds nothing open, outlives its checkout, and is safe for concurrent use.
type Division struct {
	// Whole is the dossier of the whole change. If the diff does not fit in it, it has none of the diff.
	Whole *Dossier
	// Alerts has the alerts of each part, and so is as long as there are parts.
	Alerts [][]alerts.Alert

	checkout project.Checkout
	request  ContextRequest
	plan     splitPlan // empty if the change needs no dividing
}

// Divide is [Split] for a reader who may not want every part.
func Divide(ctx context.Context, c *project.Checkout, req ContextRequest) (*Division, error) {
	if err := req.checkDivisible(); err != nil {
		return nil, err
	}
	tokens.Preload()
	// Snapshots can be read only while their context lasts, so theirs ends with ctx only during this call.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	j, err := newJob(lasting, c, req)
	if err != nil {
		return nil, err
	}
	defer j.Done()
	pl, err := j.start(ctx)
	if err != nil {
		return nil, err
	}
	whole, err := pl.gather(ctx, j.Subject, false)
	if err != nil {
		return nil, err
	}
	c.Notify(pl.warnings()...)
	d := &Division{Alerts: [][]alerts.Alert{whole.Alerts}, checkout: *c, request: j.Request}
	d.checkout.Options = project.Options{Workers: c.Options.Workers} // whoever listens now may be gone by then
	if !whole.packIfItFits(pl.options) {
		d.plan = pl.divide(whole)
		d.Alerts = d.plan.alerts
		pl.options.Shares[pack.DiffSection] = 0
		whole.pack(d.plan.title, pl.options)
	}
	d.Whole = j.newDossier(whole)
	return d, ctx.Err()
}

// Parts builds the parts from one index up to, and without, another. Several at once cost less than each alone.
func (d *Division) Parts(ctx context.Context, from, to int) ([]*Dossier, error) {
	if from < 0 || from >= to || to > len(d.Alerts) {
		return nil, usage.Errorf("parts %d up to %d are not among the change's %d", from, to, len(d.Alerts))
	}
	if d.plan.groups == nil {
		return []*Dossier{d.Whole}, nil
	}
	defer d.checkout.Close() // reading starts git again
	j := ChangeJob(&d.checkout, d.plan.subject.Change, d.request)
	defer j.Done()
	pl, err := j.newPipeline(ctx)
	if err != nil {
		return nil, err
	}
	parts, err := pl.split(ctx, d.plan, from, to)
	if err != nil {
		return nil, err
	}
	// A snapshot keeps only so much of what git does not hold.
	for _, part := range parts {
		for _, file := range part.ChangedFiles() {
			if len(file.Hunks) > 0 && errors.Is(pl.now.Source.File(file.Path).Err, snapshot.ErrMissing) {
				return nil, fmt.Errorf("%s has changed since the change was divided, and its earlier state is gone; start again", file.Path)
			}
		}
	}
	return convert.All(parts, j.newDossier), nil
}
