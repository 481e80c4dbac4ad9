// Package mcpserver serves the public API to agents, over the Model Context Protocol.
// A call of a tool goes in, and text comes out in pages that fit its budget.
//
// A tool is one function, which its file's init registers. The rest of the package gives every
// tool the same frame: a repository opened afresh, progress, notes and paging.
package mcpserver

import (
	"context"
	"runtime"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dossier/dossier"
)

const instructions = `Call context with task before you start work, without it before you review or commit a change, and verify before you report comments on it. ` +
	`Every answer is of the files as they are now. Paths start at the repository's root. ` +
	`Each tool also takes budget (the most tokens of a reply; 8000), cursor (from a reply that has more) ` +
	`and worktree (a folder or branch, if you work in another git worktree).`

// Server answers for one repository and its worktrees.
type Server struct {
	root     string
	protocol *mcp.Server
	turns    chan struct{} // bounds the calls at work, and so the memory
	answers  answerStore
	replies  replyStore
	indexing sync.Map // by root, a channel that is closed when the first call to index it ends
}

// New returns the server of the checkout that holds dir.
func New(ctx context.Context, dir, version string) (*Server, error) {
	repo, err := dossier.Open(ctx, dir, dossier.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	s := &Server{root: repo.Root(), turns: make(chan struct{}, max(4, runtime.GOMAXPROCS(0)))}
	s.protocol = mcp.NewServer(&mcp.Implementation{Name: "dossier", Title: "Dossier", Version: version}, &mcp.ServerOptions{
		Instructions: instructions,
		// Stated, so that no client waits for changes to lists that never change.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}},
	})
	for _, add := range tools {
		if err := add(s); err != nil {
			return nil, err
		}
	}
	s.protocol.AddPrompt(reviewPrompt, writeReviewPrompt)
	return s, nil
}
