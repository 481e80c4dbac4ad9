package dossier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/project/agentconfig"
)

// Agents lists the clients that [Repo.InitAgents] can set up.
func Agents() []string { return agentconfig.Names() }

// AgentRequest asks for the MCP server to be added to clients' project configs.
type AgentRequest struct {
	Agents []string // each one of [Agents]
	DryRun bool     // give the edits, and make none
}

// AgentSetup is what [Repo.InitAgents] did, or would do.
type AgentSetup struct {
	Schema int         `json:"schema"`
	DryRun bool        `json:"dry_run"`
	Edits  []AgentEdit `json:"edits"`
}

// AgentEdit is the edit to one client's config.
type AgentEdit struct {
	Agent  string `json:"agent"`
	Path   string `json:"path"`
	Status string `json:"status"` // created, edited, or kept if it had the server
	Diff   string `json:"diff"`   // unified, with secrets masked
}

// InitAgents adds the server to each client's config, and keeps all else in
// the file. If one config cannot be read, none is edited.
func (r *Repo) InitAgents(req AgentRequest) (*AgentSetup, error) {
	setup := &AgentSetup{Schema: Schema, DryRun: req.DryRun, Edits: []AgentEdit{}}
	var edits []agentconfig.Edit
	for _, name := range req.Agents {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(Agents(), name) {
			return nil, usagef("unknown agent %q; choose from %s", name, strings.Join(Agents(), ", "))
		}
		if slices.ContainsFunc(setup.Edits, func(e AgentEdit) bool { return e.Agent == name }) {
			continue
		}
		edit, err := agentconfig.Plan(r.root, name)
		if err != nil {
			return nil, err
		}
		edits, setup.Edits = append(edits, edit), append(setup.Edits, newAgentEdit(name, edit))
	}
	if req.DryRun {
		return setup, nil
	}
	for _, edit := range edits {
		if err := edit.Apply(r.root); err != nil {
			return nil, fmt.Errorf("add the server: %w", err)
		}
	}
	return setup, nil
}

func newAgentEdit(name string, edit agentconfig.Edit) AgentEdit {
	status, from := "edited", "a/"+edit.Path
	switch {
	case !edit.Existed:
		status, from = "created", "/dev/null"
	case edit.Before == edit.After:
		status = "kept"
	}
	// Other servers' keys are often the lines next to the edit.
	diff := udiff.Unified(from, "b/"+edit.Path, secrets.Mask(edit.Path, edit.Before), secrets.Mask(edit.Path, edit.After))
	return AgentEdit{name, edit.Path, status, diff}
}
