package agentconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
)

// AgentRequest asks for the MCP server to be added to clients' project configs.
type AgentRequest struct {
	Agents []string // each one of [Names]
	DryRun bool     // give the edits, and make none
}

// AgentSetup is what [InitAgents] did, or would do.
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
func InitAgents(c *project.Checkout, req AgentRequest) (*AgentSetup, error) {
	setup := &AgentSetup{Schema: project.Schema, DryRun: req.DryRun, Edits: []AgentEdit{}}
	var edits []Edit
	for _, name := range req.Agents {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(Names(), name) {
			return nil, usage.Errorf("unknown agent %q; choose from %s", name, strings.Join(Names(), ", "))
		}
		if slices.ContainsFunc(setup.Edits, func(e AgentEdit) bool { return e.Agent == name }) {
			continue
		}
		edit, err := Plan(c.Root, name)
		if err != nil {
			return nil, err
		}
		edits, setup.Edits = append(edits, edit), append(setup.Edits, newAgentEdit(name, edit))
	}
	if req.DryRun {
		return setup, nil
	}
	for _, edit := range edits {
		if err := edit.Apply(c.Root); err != nil {
			return nil, fmt.Errorf("add the server: %w", err)
		}
	}
	return setup, nil
}

func newAgentEdit(name string, edit Edit) AgentEdit {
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
