// Package doctor checks what Dossier works with, by using it, and names a remedy for each fault.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Status is the result of a check.
type Status string

// The statuses. Only Failed blocks.
const (
	OK      Status = "ok"
	Off     Status = "off" // optional, and not set up
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one thing that was tried.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
}

// Fault makes a check of an error, which by convention is a cause, a semicolon and a remedy.
func Fault(name string, status Status, err error, otherwise string) Check {
	if cause, remedy, ok := strings.Cut(err.Error(), "; "); ok {
		return Check{name, status, cause, remedy}
	}
	return Check{name, status, err.Error(), otherwise}
}

// Subject is what to examine.
type Subject struct {
	Root      string
	Git       *git.Repo // nil for a plain folder
	OpenCache func() (*cache.Cache, error)
	Index     index.Options
	// DataName is the data folder, below DataRoot.
	DataRoot, DataName string
	OpenModel          func() (*llm.Client, error)
}

// Report is the checks, and what they opened. With no blocking check, only Model may be nil.
type Report struct {
	Checks  []Check
	Head    string
	Config  *config.Config
	View    *index.View
	History *history.History
	Model   *llm.Client
}

// Blocking is the first check that failed, if any.
func (r *Report) Blocking() (Check, bool) {
	if i := slices.IndexFunc(r.Checks, func(c Check) bool { return c.Status == Failed }); i >= 0 {
		return r.Checks[i], true
	}
	return Check{}, false
}

// Examine runs every check. It leaves nothing behind but a warmer cache.
func Examine(ctx context.Context, subject Subject) (*Report, error) {
	r := &Report{}
	services := make(chan []Check, 1)
	go func() { services <- r.services(ctx, subject) }()
	files, check := r.git(ctx, subject)
	r.Checks = []Check{check}
	if files != nil {
		r.Checks = append(r.Checks, r.config(files), r.index(ctx, subject, files), r.history(ctx, subject))
	}
	r.Checks = append(append(r.Checks, data(subject)), <-services...)
	return r, ctx.Err()
}

func (r *Report) git(ctx context.Context, subject Subject) (files *snapshot.Snapshot, check Check) {
	var err error
	check = Check{"git", Warning, "this folder is not in a git repository, so it has no changes or history", "run in a clone, or run: git init"}
	if subject.Git == nil {
		files, err = snapshot.Folder(ctx, subject.Root)
	} else if r.Head, err = subject.Git.Head(ctx); err == nil {
		check = Check{Name: "git", Status: OK, Detail: "no commit yet"}
		if files, err = snapshot.Worktree(ctx, subject.Git); r.Head != "" {
			check.Detail = "at commit " + git.Short(r.Head)
		}
	}
	if err != nil {
		return nil, Fault("git", Failed, err, "repair the repository until `git status` works there")
	}
	return files, check
}

func (r *Report) config(files *snapshot.Snapshot) Check {
	var err error
	switch r.Config, err = config.Load(files); {
	case err != nil:
		return Fault("config", Failed, err, "mend the file or remove it")
	case len(r.Config.Warnings) > 0:
		return Check{"config", Warning, strings.Join(r.Config.Warnings, "; "), "mend or remove those settings"}
	case !r.Config.Found:
		return Check{Name: "config", Status: OK, Detail: "none, so the defaults hold"}
	}
	return Check{Name: "config", Status: OK, Detail: strings.Join(r.Config.Files, ", ")}
}

func (r *Report) index(ctx context.Context, subject Subject, files *snapshot.Snapshot) Check {
	if r.Config != nil {
		subject.Index.Exclude = r.Config.Excludes
	}
	store, err := subject.OpenCache()
	if err == nil {
		r.View, err = index.Open(ctx, store, files, subject.Index)
	}
	if err != nil {
		return Fault("index", Failed, err, "set DOSSIER_CACHE_DIR to an empty folder")
	}
	parsed := 0
	for _, file := range r.View.Files() {
		if file.Language != nil {
			parsed++
		}
	}
	detail := fmt.Sprintf("%s, %d of them parsed as code", text.Count(len(r.View.Files()), "file"), parsed)
	switch {
	case store.Dir() == "":
		return Check{"index", Warning, detail + ", but no cache folder can be written", "set DOSSIER_CACHE_DIR"}
	case parsed == 0:
		return Check{"index", Warning, detail, "run in a project's folder; other languages are matched by their words alone"}
	}
	return Check{Name: "index", Status: OK, Detail: detail}
}

func (r *Report) history(ctx context.Context, subject Subject) Check {
	var store history.Store
	if r.View != nil {
		store = r.View.Cache()
	}
	var err error
	switch r.History, err = history.Load(ctx, subject.Git, store, r.Head, history.Options{}); {
	case err != nil:
		r.Head, r.History = "", &history.History{}
		return Fault("history", Warning, err, "run: git fsck")
	case r.History.Shallow:
		return Check{"history", Warning, "this clone holds only " + text.Count(r.History.Commits, "commit") + " in full", "run: git fetch --unshallow"}
	case r.History.Commits == 0:
		return Check{"history", Warning, "no commits, so no churn or coupling", "commit the project to git"}
	}
	return Check{Name: "history", Status: OK, Detail: text.Count(r.History.Commits, "commit")}
}

func data(subject Subject) Check {
	err := writable(subject.Root, findings.Folder)
	if err == nil {
		err = writable(subject.DataRoot, path.Join(subject.DataName, "artifacts"))
	}
	var queue *findings.Queue
	if err == nil {
		queue, err = findings.Load(subject.Root)
	}
	if err != nil {
		return Fault("data", Failed, err, "make it a folder that can be written")
	}
	if warnings := queue.Warnings(); len(warnings) > 0 {
		check := Fault("data", Warning, errors.New(warnings[0]), "mend the file")
		if len(warnings) > 1 {
			check.Detail += fmt.Sprintf(" (and %d more)", len(warnings)-1)
		}
		return check
	}
	return Check{Name: "data", Status: OK, Detail: "can be written, and holds " + text.Count(len(queue.All), "finding")}
}

// writable tries the folder, or else the nearest one above it that exists.
func writable(root, folder string) error {
	if _, err := safefile.List(root, folder); err != nil {
		return err
	}
	for {
		file, err := os.CreateTemp(filepath.Join(root, folder), ".dossier-*.tmp")
		if errors.Is(err, fs.ErrNotExist) && folder != "." {
			folder = path.Dir(folder)
			continue
		} else if err != nil {
			return fmt.Errorf("%s cannot be written (%w); check its permissions", filepath.Join(root, folder), errors.Unwrap(err))
		}
		file.Close()
		_ = os.Remove(file.Name()) // another run may have swept it away
		return nil
	}
}
