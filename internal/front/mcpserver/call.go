package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
)

// progressInterval is the least time between two reports within a piece of work.
const progressInterval = 250 * time.Millisecond

// call is one use of a tool.
type call struct {
	sharedArguments
	server   *Server
	repo     *dossier.Repo
	request  *mcp.CallToolRequest
	indexing chan struct{} // set if this call is the first to index its checkout

	mu       sync.Mutex
	notes    []string
	finished int // the size of the pieces of work that are over
	reported int
	lastSent time.Time
}

// room is how many tokens of text fit in one page.
func (c *call) room() int { return cmp.Or(c.Budget, defaultBudget) - frameTokens }

// note adds a warning to the reply. Tips are for a person at a terminal.
func (c *call) note(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if line := "Note: " + text.OneLine(message); !strings.HasPrefix(message, "tip:") && !slices.Contains(c.notes, line) {
		c.notes = append(c.notes, line)
	}
}

func (c *call) noteAbout(result any) {
	for _, note := range report.Notes(result) {
		c.note(note)
	}
}

// progress tells a client that asked. The protocol wants numbers that only
// rise, so each piece of work counts on from the one before.
func (c *call) progress(ctx context.Context, done, total int) {
	token := c.request.Params.GetProgressToken()
	c.mu.Lock()
	defer c.mu.Unlock()
	now, end := c.finished+done, c.finished+total
	if done >= total {
		c.finished = end
	}
	if token == nil || now <= c.reported || done < total && time.Since(c.lastSent) < progressInterval {
		return
	}
	c.reported, c.lastSent = now, time.Now()
	_ = c.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // the answer matters, not this
		ProgressToken: token, Progress: float64(now), Total: float64(end), Message: fmt.Sprintf("%d of %d", done, total),
	})
}

// open looks at the checkout anew, so that nothing outlives a call but the cache on disk.
func (s *Server) open(ctx context.Context, worktree string, options dossier.Options) (*dossier.Repo, error) {
	repo, err := dossier.Open(ctx, s.root, options)
	switch {
	case err != nil:
		return nil, err
	case repo.Root() != s.root:
		return nil, fmt.Errorf("%s is no longer the root of a repository; start the server again", s.root)
	case worktree == "":
		return repo, nil
	}
	defer repo.Close()
	return repo.Worktree(ctx, worktree)
}

// firstPage runs a tool, and keeps its answer if that takes several pages.
func (s *Server) firstPage(ctx context.Context, request *mcp.CallToolRequest, shared sharedArguments, run func(*call) (reply, error)) (*mcp.CallToolResult, error) {
	c := &call{sharedArguments: shared, server: s, request: request}
	var err error
	c.repo, err = s.open(ctx, shared.Worktree, dossier.Options{Notify: c.note, Progress: func(done, total int) { c.progress(ctx, done, total) }})
	if err != nil {
		return nil, err
	}
	defer c.repo.Close()
	defer func() { c.endIndexing(err) }()
	given, err := run(c)
	if err != nil || given.question != nil {
		return given.question, err
	}
	if c.notes != nil {
		given.texts[0] = strings.TrimRight(given.texts[0], "\n") + "\n\n" + strings.Join(c.notes, "\n")
	}
	a := &answer{tool: request.Params.Name, worktree: shared.Worktree, room: c.room(), later: given.later}
	a.add(given.texts)
	if a.length() > 1 {
		if a.snapshot, err = c.repo.Snapshot(ctx); err != nil {
			return nil, err
		}
		s.answers.keep(a)
	}
	first, err := a.page(ctx, 1)
	return textResult(first), err
}

// nextPage gives a page of an answer as it was first made, and says if the files have moved on.
func (s *Server) nextPage(ctx context.Context, tool string, shared sharedArguments) (*mcp.CallToolResult, error) {
	a, number := s.answers.find(shared.Cursor)
	if a == nil || a.tool != tool {
		return nil, fmt.Errorf("that cursor has expired, or is not one of %s; call again without it", tool)
	}
	page, err := a.page(ctx, number)
	if err != nil {
		return nil, err
	}
	repo, err := s.open(ctx, a.worktree, dossier.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	now, err := repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if now != a.snapshot {
		return textResult(changedSince + page), nil
	}
	return textResult(page), nil
}
