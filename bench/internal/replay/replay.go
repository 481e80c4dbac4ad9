// Package replay builds dossiers for past commits, and for variants of them,
// in process and without checking anything out.
package replay

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Repo is a repository whose past is replayed.
type Repo struct {
	*project.Checkout
	// Last is the project of the latest dossier. It stays open until the next.
	Last *project.Project

	view *index.View // that of the latest call of Alerts
}

// Open opens the checkout at dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	checkout, err := project.Open(ctx, dir, project.Options{}, alerts.Names())
	if err == nil && checkout.Git == nil {
		err = fmt.Errorf("%s is not in a git repository", dir)
	}
	return &Repo{Checkout: checkout, Last: &project.Project{Checkout: checkout}}, err
}

// Close saves the cache.
func (r *Repo) Close() error {
	r.Last.Done()
	return r.Checkout.Close()
}

// Commit is a commit with one parent.
type Commit struct {
	ID, Parent string
	Files      []File
}

// File is what a commit did to one file.
type File struct {
	Path           string
	Added, Deleted int
	Modified       bool // neither created nor removed
}

// Log lists the latest commits that are no merges, newest first, after skipping some.
func (r *Repo) Log(skip, count int) ([]Commit, error) {
	ids, err := measure.Git(r.Git.Root, "log", "--no-merges", "--min-parents=1", "--format=%H %P", "--skip="+strconv.Itoa(skip), "-n", strconv.Itoa(count))
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for line := range strings.Lines(ids) {
		id, parent, _ := strings.Cut(strings.TrimSpace(line), " ")
		stat, err := measure.Git(r.Git.Root, "-c", "core.quotePath=false", "diff-tree", "-r", "--no-renames", "--numstat", "--summary", parent, id)
		if err != nil {
			continue // the clone lacks one of its files
		}
		commit := Commit{ID: id, Parent: parent}
		for row := range strings.Lines(stat + "\n") {
			if fields := strings.Split(strings.TrimSuffix(row, "\n"), "\t"); len(fields) == 3 {
				added, _ := strconv.Atoi(fields[0]) // a binary file has "-"
				deleted, _ := strconv.Atoi(fields[1])
				commit.Files = append(commit.Files, File{fields[2], added, deleted, !strings.Contains(stat+"\n", " "+fields[2]+"\n")})
			}
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// Change is a commit against its parent; with paths, only those files' part of it.
func (r *Repo) Change(ctx context.Context, parent, commit string, paths []string) (*change.Change, error) {
	before, err := snapshot.Commit(ctx, r.Git, parent)
	if err != nil {
		return nil, err
	}
	after, err := snapshot.Commit(ctx, r.Git, commit)
	if err != nil {
		return nil, err
	}
	if paths != nil {
		after = before.Overlay(after, paths)
	}
	return Between(ctx, parent, before, after)
}

// Between is the change from a commit's files to others. It has no messages, and its history ends at that commit.
func Between(ctx context.Context, base string, before, after *snapshot.Snapshot) (*change.Change, error) {
	c, err := change.Between(ctx, before, after)
	if err != nil {
		return nil, err
	}
	c.Base, c.Rules = base, before
	return c, nil
}

// Dossier runs the main job on a change; a budget of 0 is the default.
func (r *Repo) Dossier(ctx context.Context, c *change.Change, budget int) (review.Part, error) {
	return r.build(ctx, review.ChangeJob(r.Checkout, c, review.ContextRequest{Budget: budget}))
}

func (r *Repo) build(ctx context.Context, job *review.Job) (review.Part, error) {
	r.Last.Done()
	r.view = nil
	r.Last = job.Project
	parts, _, err := job.Build(ctx, false)
	if err != nil {
		return review.Part{}, err
	}
	return parts[0], nil
}

// Alerts raises only those of some kinds, which must need neither rules nor history. Each index
// is derived from the last, so the first change's config holds for all.
func (r *Repo) Alerts(ctx context.Context, c *change.Change, kinds []alerts.Kind) (raised []alerts.Alert, err error) {
	if r.view == nil {
		r.Last.Done()
		r.Last = r.LoadChange(c)
		r.view, err = r.Last.View(ctx)
	} else {
		r.view, err = r.view.At(ctx, c.New)
	}
	if err != nil {
		return nil, err
	}
	old, err := r.view.At(ctx, c.Old)
	if err != nil {
		return nil, err
	}
	cfg, err := r.Last.Config()
	if err != nil {
		return nil, err
	}
	return alerts.FindKinds(ctx, &alerts.Input{Impact: impact.Of(impact.Subject{Change: c}, impact.NewSide(r.view), impact.NewSide(old)), Config: cfg}, kinds).Alerts, nil
}

// Task runs the main job on a task, with the project as it was before a change.
func (r *Repo) Task(ctx context.Context, c *change.Change, task string, budget int) (review.Part, error) {
	before := &change.Change{Base: c.Base, New: c.Old, Rules: c.Rules}
	return r.build(ctx, review.TaskJob(r.Checkout, before, review.ContextRequest{Task: task, Budget: budget}))
}
