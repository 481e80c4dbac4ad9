// Package project is the one loader. A folder goes in, and what every job reads comes
// out: its files, config, cache, index, rules and history, each opened once and on first use.
package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/snapshot"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Schema is the version of the results' JSON shapes.
const Schema = 1

// recentCommits is how far a dossier looks back.
const recentCommits = 5000

// Project is one call's look at a checkout. It is safe for concurrent use, and valid until [Project.Done].
type Project struct {
	*Checkout
	Files *snapshot.Snapshot // as they stand, or the new side of a change
	Rules *snapshot.Snapshot // where config, rules and knowledge come from; set it before those are read

	base      lazy[string]
	config    lazy[*config.Config]
	cache     lazy[*cache.Cache]
	view      lazy[*index.View]
	standards lazy[*standards.Set]
	history   lazy[*history.History]
}

type lazy[T any] struct {
	once  sync.Once
	value T
	err   error
}

func (l *lazy[T]) get(load func() (T, error)) (T, error) {
	l.once.Do(func() { l.value, l.err = load() })
	return l.value, l.err
}

// Load lists the files as they stand now.
func (c *Checkout) Load(ctx context.Context) (p *Project, err error) {
	p = &Project{Checkout: c}
	if c.Git == nil {
		p.Files, err = snapshot.Folder(ctx, c.Root)
	} else {
		p.Files, err = snapshot.Worktree(ctx, c.Git)
	}
	p.Rules = p.Files
	return p, err
}

// LoadChange is the project as a change leaves it, with the rules that judge the change and the history before it.
func (c *Checkout) LoadChange(changed *change.Change) *Project {
	p := &Project{Checkout: c, Files: changed.New, Rules: changed.Rules}
	p.base.once.Do(func() { p.base.value = changed.Base })
	return p
}

// TakeRulesFrom has a revision's config and rules apply, unless it is empty.
func (p *Project) TakeRulesFrom(ctx context.Context, rev string) (err error) {
	switch {
	case rev == "":
	case p.Git == nil:
		err = fmt.Errorf("%s is not in a git repository, so it has no revision %q; drop --rules-from", p.Root, rev)
	default:
		p.Rules, err = snapshot.Commit(ctx, p.Git, rev)
	}
	return err
}

// Done saves the cache.
func (p *Project) Done() {
	if store, _ := p.cache.get(func() (*cache.Cache, error) { return nil, nil }); store != nil {
		if err := store.Close(); err != nil {
			p.Notify(fmt.Sprintf("the cache was not saved, so the next call will be slower: %v", err))
		}
	}
}

// Base is the commit where history starts: HEAD, or a change's base. It is empty if there is none.
func (p *Project) Base(ctx context.Context) (string, error) {
	return p.base.get(func() (string, error) {
		if p.Git == nil {
			return "", nil
		}
		return p.Git.Head(ctx)
	})
}

// Config is the project's settings. Its warnings are the caller's to pass on.
func (p *Project) Config() (*config.Config, error) {
	return p.config.get(func() (*config.Config, error) { return config.Load(p.Rules, p.alertKinds...) })
}

// Cache keeps what was derived from the files. With an error it still works, and keeps nothing.
func (p *Project) Cache() (*cache.Cache, error) {
	return p.cache.get(func() (*cache.Cache, error) {
		dir, err := cache.Locate(p.CommonDir(), p.Root)
		if dir == "" && err == nil {
			p.Notify("no cache folder can be written, so every call starts cold; set DOSSIER_CACHE_DIR")
		}
		return cache.Open(dir), err
	})
}

// View is the index of the files that the config does not exclude.
func (p *Project) View(ctx context.Context) (*index.View, error) {
	return p.view.get(func() (*index.View, error) {
		cfg, err := p.Config()
		if err != nil {
			return nil, err
		}
		return p.ViewWithout(ctx, cfg.Excludes)
	})
}

// ViewWithout is an index that leaves out other files than the config says; nil leaves out none.
func (p *Project) ViewWithout(ctx context.Context, exclude func(path string) bool) (*index.View, error) {
	store, err := p.Cache()
	if err != nil {
		return nil, err
	}
	return index.Open(ctx, store, p.Files, index.Options{Workers: p.Options.Workers, Progress: p.Options.Progress, Exclude: exclude})
}

// LoadIndexed is [Checkout.Load] for a job that needs the index. It passes on the config's warnings.
func (c *Checkout) LoadIndexed(ctx context.Context) (*Project, *index.View, error) {
	p, err := c.Load(ctx)
	if err != nil {
		return nil, nil, err
	}
	if cfg, err := p.Config(); err == nil { // View reports the error
		p.Notify(cfg.Warnings...)
	}
	view, err := p.View(ctx)
	if err != nil {
		p.Done()
	}
	return p, view, err
}

// Standards is the rules that the project wrote, in any tool's format.
func (p *Project) Standards(ctx context.Context) (*standards.Set, error) {
	return p.standards.get(func() (*standards.Set, error) {
		cfg, err := p.Config()
		store, cacheErr := p.Cache()
		if err := cmp.Or(err, cacheErr); err != nil {
			return nil, err
		}
		return standards.Discover(ctx, p.Rules, cfg, store)
	})
}

// Warn passes on what is wrong with the config and the rule files.
func (p *Project) Warn(ctx context.Context) {
	if set, err := p.Standards(ctx); err == nil {
		p.Notify(slices.Concat(p.config.value.Warnings, set.Warnings())...)
	}
}

// RecentHistory is the part of the history that a dossier reads.
func (p *Project) RecentHistory(ctx context.Context) (*history.History, error) {
	return p.history.get(func() (*history.History, error) { return p.History(ctx, history.Options{MaxCommits: recentCommits}) })
}

// History reads the commits from the base backwards.
func (p *Project) History(ctx context.Context, options history.Options) (*history.History, error) {
	base, err := p.Base(ctx)
	if err != nil {
		return nil, err
	}
	store, _ := p.Cache() // whoever needs the index hears of the error
	return history.Load(ctx, p.Git, store, base, options)
}

// LLM chooses a language model: a command, or else an endpoint. What is unset comes
// from the environment and then the user's own config, never from the repository.
type LLM userconfig.LLM

// Model gives llm.ErrNoModel if no model is set up anywhere.
func Model(l LLM) (*llm.Client, error) {
	if l.Timeout < 0 || l.MaxTokens < 0 {
		return nil, usage.Errorf("the model's timeout and token limit cannot be negative")
	}
	settings, err := userconfig.Load()
	if err != nil {
		return nil, err
	}
	return llm.New(settings.LLM.With(userconfig.LLM(l)))
}
