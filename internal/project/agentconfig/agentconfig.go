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

	"github.com/dossier/dossier/internal/base/text"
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
func Plan(root, name string) (edit Edit, err error) {
	var raw []byte
	for _, edit.Path = range clients[name].paths {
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
	if edit.After, err = clients[name].add(edit.Before); err != nil {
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
