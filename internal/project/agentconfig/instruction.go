package agentconfig

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// instructionMark lets a second run see that the instruction is there, however its user has reworded it.
const instructionMark = "<!-- dossier -->"

// Instruction has an agent ask before it starts, and check before it finishes.
const Instruction = instructionMark + `
## Dossier

- Before you start a task, call the dossier server's ` + "`context`" + ` tool with the task as ` + "`task`" + `, and begin with the files that it names.
- Before you finish, call ` + "`context`" + ` with no arguments. Mend each alert, or say why it is wrong.
`

// instructionFiles has the file that each client reads at the start of every conversation: the first that exists, or else the last.
var instructionFiles = map[string][]string{
	"claude":   {".claude/CLAUDE.md", "CLAUDE.md"},
	"codex":    {"AGENTS.override.md", "AGENTS.md"},
	"cursor":   {"AGENTS.md"},
	"opencode": {"AGENTS.md"},
	"vscode":   {".github/copilot-instructions.md"},
}

// planInstruction edits the file that a link leads to, since CLAUDE.md is often one to AGENTS.md.
func planInstruction(root, name string) (Edit, error) {
	var paths []string
	for _, file := range instructionFiles[name] {
		if target, err := os.Readlink(filepath.Join(root, file)); err == nil && !filepath.IsAbs(target) {
			file = path.Join(path.Dir(file), filepath.ToSlash(target))
		}
		paths = append(paths, file)
	}
	return client{paths, addInstruction}.plan(root)
}

func addInstruction(rules string) (string, error) {
	switch {
	case strings.Contains(rules, instructionMark):
		return rules, nil
	case strings.TrimSpace(rules) == "":
		return Instruction, nil
	}
	return strings.TrimSuffix(rules, "\n") + "\n\n" + Instruction, nil
}
