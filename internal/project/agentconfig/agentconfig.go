// Package agentconfig adds Dossier's MCP server to agents' project configs. Their names go in, and
// edits come out that insert text and never rewrite the file, so comments and layout stay.
package agentconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// serverName is the entry's key in every client's config.
const serverName = "dossier"

// An editor starts a server in no fixed folder, so it must be told the project's.
const (
	inProject   = `"type": "stdio"` + "\n" + `"command": "dossier"` + "\n" + `"args": ["mcp"]`
	inWorkspace = `"type": "stdio"` + "\n" + `"command": "dossier"` + "\n" + `"args": ["mcp", "-C", "${workspaceFolder}"]`
)

type client struct {
	paths []string // the first that exists, or else the last
	// add gives the config with the server, or unchanged if it has one of that name.
	add func(config string) (string, error)
}

var clients = map[string]client{
	"claude":   {[]string{".mcp.json"}, jsonEntry("mcpServers", inProject)},
	"codex":    {[]string{".codex/config.toml"}, addToTOML},
	"cursor":   {[]string{".cursor/mcp.json"}, jsonEntry("mcpServers", inWorkspace)},
	"opencode": {[]string{"opencode.jsonc", "opencode.json"}, jsonEntry("mcp", `"type": "local"`+"\n"+`"command": ["dossier", "mcp"]`)},
	"vscode":   {[]string{".vscode/mcp.json"}, jsonEntry("servers", inWorkspace)},
}

// Names lists the clients.
func Names() []string { return slices.Sorted(maps.Keys(clients)) }

// Edit is a config before and after, as text with LF line ends.
type Edit struct {
	Path          string
	Existed       bool
	Before, After string
	saved         []byte // After, as the file was saved
}

// Plan works out the edit for the client of that name, which is one of [Names].
func Plan(root, name string) (Edit, error) { return clients[name].plan(root) }

func (c client) plan(root string) (edit Edit, err error) {
	var raw []byte
	for _, edit.Path = range c.paths {
		if raw, err = safefile.Read(root, edit.Path); !errors.Is(err, fs.ErrNotExist) {
			edit.Existed = true
			break
		}
	}
	if edit.Existed && err != nil {
		return edit, err
	}
	var isText bool
	if edit.Before, isText = text.Decode(raw); !isText || text.Doubtful(raw) {
		return edit, fmt.Errorf("%s is not text in UTF-8; save it so, or remove it", edit.Path)
	}
	if edit.After, err = c.add(edit.Before); err != nil {
		return edit, fmt.Errorf("%s was left as it is, since %w", edit.Path, err)
	}
	// Whatever its encoding was, it becomes UTF-8, which is all that the clients read.
	edit.saved = []byte(edit.After)
	if bytes.Contains(raw, []byte("\r\n")) {
		edit.saved = []byte(strings.ReplaceAll(edit.After, "\n", "\r\n"))
	}
	if bom := []byte("\ufeff"); bytes.HasPrefix(raw, bom) {
		edit.saved = append(bom, edit.saved...)
	}
	return edit, nil
}

// Apply writes the edit, if it changes anything.
func (e Edit) Apply(root string) error {
	if e.Before == e.After {
		return nil
	}
	return safefile.Write(root, e.Path, e.saved)
}

// AgentRequest asks for the MCP server to be added to clients' project configs.
type AgentRequest struct {
	Agents []string // each one of [Names]
	// Instruct also adds [Instruction] to the file of rules that each client reads.
	Instruct bool
	DryRun   bool // give the edits, and make none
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
	Adds   string `json:"adds"`   // server or instruction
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
		edits, setup.Edits = append(edits, edit), append(setup.Edits, newAgentEdit(name, "server", edit))
		if !req.Instruct {
			continue
		}
		if edit, err = planInstruction(c.Root, name); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(edits, func(e Edit) bool { return e.Path == edit.Path }) {
			edits, setup.Edits = append(edits, edit), append(setup.Edits, newAgentEdit(name, "instruction", edit))
		}
	}
	if req.DryRun {
		return setup, nil
	}
	for _, edit := range edits {
		if err := edit.Apply(c.Root); err != nil {
			return nil, fmt.Errorf("edit %s: %w", edit.Path, err)
		}
	}
	return setup, nil
}

func newAgentEdit(name, adds string, edit Edit) AgentEdit {
	status, from := "edited", "a/"+edit.Path
	switch {
	case !edit.Existed:
		status, from = "created", "/dev/null"
	case edit.Before == edit.After:
		status = "kept"
	}
	// Other servers' keys are often the lines next to the edit.
	diff := udiff.Unified(from, "b/"+edit.Path, secrets.Mask(edit.Path, edit.Before), secrets.Mask(edit.Path, edit.After))
	return AgentEdit{Agent: name, Path: edit.Path, Status: status, Adds: adds, Diff: diff}
}
