// Package doctor checks what Dossier works with, by using it. A checkout goes in,
// and a list of checks comes out, with a remedy for each fault.
package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/qdrant"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Request says what else to check.
type Request struct {
	// DataDir is where discovery keeps its record, from the repository's root; .dossier by default.
	DataDir string
	LLM     project.LLM
	NoModel bool // leave the language model alone, even if one is set up
}

// Health is what works, and how to mend what does not.
type Health struct {
	Schema  int     `json:"schema"`
	Healthy bool    `json:"healthy"` // no check failed
	Checks  []Check `json:"checks"`
}

// Check is one thing that was tried.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"` // ok; off, for what is optional; warning; or failed, which blocks discovery
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
}

// Diagnose tries everything. A check that fails is no error.
func Diagnose(ctx context.Context, c *project.Checkout, req Request) (*Health, error) {
	report, err := Examine(ctx, c, req)
	if err != nil {
		return nil, err
	}
	report.Project.Done()
	_, blocked := report.Blocking()
	return &Health{project.Schema, !blocked, report.Checks}, nil
}

// The statuses. Only Failed blocks.
const (
	OK      = "ok"
	Off     = "off" // optional, and not set up
	Warning = "warning"
	Failed  = "failed"
)

// Fault makes a check of an error, which by convention is a cause, a semicolon and a remedy.
func Fault(name, status string, err error, otherwise string) Check {
	if cause, remedy, ok := strings.Cut(err.Error(), "; "); ok {
		return Check{name, status, cause, remedy}
	}
	return Check{name, status, err.Error(), otherwise}
}

// Report is the checks, and what they opened. With no blocking check, only Model may be nil.
type Report struct {
	Checks  []Check
	Project *project.Project // the caller ends it with Done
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
func Examine(ctx context.Context, c *project.Checkout, req Request) (*Report, error) {
	r := &Report{}
	services := make(chan []Check, 1)
	go func() { services <- r.services(ctx, req) }()
	r.Checks = []Check{r.git(ctx, c)}
	if r.Checks[0].Status != Failed {
		r.Checks = append(r.Checks, r.config(), r.index(ctx), r.history(ctx))
	}
	r.Checks = append(append(r.Checks, data(c, req.DataDir)), <-services...)
	if ctx.Err() != nil {
		r.Project.Done()
	}
	return r, ctx.Err()
}

func (r *Report) git(ctx context.Context, c *project.Checkout) Check {
	var err error
	if r.Project, err = c.Load(ctx); err == nil {
		r.Head, err = r.Project.Base(ctx)
	}
	switch {
	case err != nil:
		return Fault("git", Failed, err, "repair the repository until `git status` works there")
	case c.Git == nil:
		return Check{"git", Warning, "this folder is not in a git repository, so it has no changes or history", "run in a clone, or run: git init"}
	case r.Head == "":
		return Check{Name: "git", Status: OK, Detail: "no commit yet"}
	}
	return Check{Name: "git", Status: OK, Detail: "at commit " + git.Short(r.Head)}
}

func (r *Report) config() Check {
	var err error
	switch r.Config, err = r.Project.Config(); {
	case err != nil:
		return Fault("config", Failed, err, "mend the file or remove it")
	case len(r.Config.Warnings) > 0:
		return Check{"config", Warning, strings.Join(r.Config.Warnings, "; "), "mend or remove those settings"}
	case !r.Config.Found:
		return Check{Name: "config", Status: OK, Detail: "none, so the defaults hold"}
	}
	return Check{Name: "config", Status: OK, Detail: strings.Join(r.Config.Files, ", ")}
}

func (r *Report) index(ctx context.Context) Check {
	var err error
	if r.Config != nil {
		r.View, err = r.Project.View(ctx)
	} else {
		r.View, err = r.Project.ViewWithout(ctx, nil)
	}
	if err != nil {
		return Fault("index", Failed, err, "set DOSSIER_CACHE_DIR to an empty folder")
	}
	parsed := convert.Count(r.View.Files(), func(file *index.File) bool { return file.Language != nil })
	detail := fmt.Sprintf("%s, %d of them parsed as code", text.Count(len(r.View.Files()), "file"), parsed)
	switch {
	case r.View.Cache().Dir() == "":
		return Check{"index", Warning, detail + ", but no cache folder can be written", "set DOSSIER_CACHE_DIR"}
	case parsed == 0:
		return Check{"index", Warning, detail, "run in a project's folder; other languages are matched by their words alone"}
	}
	return Check{Name: "index", Status: OK, Detail: detail}
}

func (r *Report) history(ctx context.Context) Check {
	var err error
	switch r.History, err = r.Project.History(ctx, history.Options{}); {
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

func data(c *project.Checkout, dataDir string) Check {
	err := writable(c.Root, findings.Folder)
	if err == nil {
		root, name := c.DataFolder(dataDir)
		err = writable(root, path.Join(name, "artifacts"))
	}
	var queue *findings.Queue
	if err == nil {
		queue, err = findings.Load(c.Root)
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

// serviceTimeout bounds the wait for embeddings and for Qdrant.
const serviceTimeout = 15 * time.Second

// services checks what the user has set up. All is optional, so nothing here blocks.
func (r *Report) services(ctx context.Context, req Request) []Check {
	settings, err := userconfig.Load()
	if err != nil {
		return []Check{Fault("settings", Warning, err, "mend the file or remove it")}
	}
	var checks []Check
	if len(settings.Warnings) > 0 {
		checks = append(checks, Check{"settings", Warning, strings.Join(settings.Warnings, "; "), "mend or remove those settings"})
	}
	vectors, modelID := embeddings(ctx)
	return append(checks, r.model(ctx, req), vectors, shared(ctx, settings.Qdrant, modelID))
}

func (r *Report) model(ctx context.Context, req Request) Check {
	client, err := project.Model(req.LLM)
	if req.NoModel || errors.Is(err, llm.ErrNoModel) {
		return Check{"model", Off, "none; only review needs one", "pass --exec 'claude -p', or --url URL --model NAME"}
	}
	if err == nil {
		err = client.JSON(ctx, llm.Request{
			Prompt: `This is a health check. Reply with {"ok": true}.`,
			Schema: json.RawMessage(`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`),
		}, &struct{}{})
	}
	if err != nil {
		return Fault("model", Warning, err, "check the command or endpoint")
	}
	r.Model = client
	return Check{Name: "model", Status: OK, Detail: client.Name() + " answers"}
}

func embeddings(ctx context.Context) (check Check, modelID string) {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	model, err := embed.Default(ctx)
	if model == nil && err == nil {
		return Check{"embeddings", Off, "none, so search goes by words alone", "run: dossier model pull"}, ""
	}
	var vectors []embed.Vector
	if err == nil {
		vectors, err = model.Embed(ctx, []string{"health check"})
	}
	if err != nil {
		return Fault("embeddings", Warning, err, "check the endpoint, or run: dossier model pull"), ""
	}
	return Check{Name: "embeddings", Status: OK, Detail: fmt.Sprintf("%s gives %d dimensions", model.ID(), vectors[0].Dim())}, model.ID()
}

func shared(ctx context.Context, settings userconfig.Qdrant, modelID string) Check {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	switch server, err := qdrant.Open(ctx, settings, "", modelID); {
	case err != nil:
		return Fault("qdrant", Warning, err, "start the server, or unset DOSSIER_QDRANT_URL")
	case server == nil:
		return Check{"qdrant", Off, "none, so vectors are not shared", "set DOSSIER_QDRANT_URL"}
	case modelID == "":
		return Check{"qdrant", Warning, "answers, but there are no embeddings to share", "run: dossier model pull"}
	}
	return Check{Name: "qdrant", Status: OK, Detail: "answers"}
}
