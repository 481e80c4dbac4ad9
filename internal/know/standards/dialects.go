package standards

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
)

// dialect is one tool's way of keeping rules. A file governs the folder in which
// its name, or its rules folder, was found.
type dialect struct {
	tool     string
	files    []string // paths from the governed folder
	folders  []string // the same, for folders of rule files
	suffixes []string // of the files in those folders; nil means .md
	rootOnly bool
	anyCase  bool // the names are lower case here, and may have any prose extension
	kind     kind

	scope   func(frontMatter) trigger // nil means always
	bare    glob.Bare
	imports importStyle
	// hidesComments says that the tool keeps HTML comments from its model.
	hidesComments bool
}

// The tools that need more than their line in the table.
const (
	pullRequestTemplate = "pull request template"
	claude              = "Claude Code"
	codeRabbit          = "CodeRabbit"
	geminiCode          = "Gemini Code Assist"
)

// dialects is in order of precedence, which also decides which of two copies is shown.
var dialects = []dialect{
	// It is about the project around its folder, but mostly about how to write proposals.
	{tool: "OpenSpec", files: []string{"openspec/AGENTS.md"}, kind: kindGuide},
	{tool: "agents", files: []string{".junie/AGENTS.md", "AGENTS.override.md", "AGENTS.md", "AGENT.md"}},
	{tool: claude, files: []string{".claude/CLAUDE.md", "CLAUDE.md", "CLAUDE.local.md"}, imports: importAnyFile, hidesComments: true},
	{tool: claude, folders: []string{".claude/rules"}, scope: pathsScope, bare: glob.AnyDepth, imports: importAnyFile, hidesComments: true},
	{tool: "Claude Code Review", files: []string{"REVIEW.md"}},
	{tool: "Cursor", files: []string{".cursorrules"}},
	{tool: "Cursor", folders: []string{".cursor/rules"}, suffixes: []string{".mdc", "/RULE.md"}, scope: cursorScope, bare: glob.AnyDepth},
	{tool: "Cursor", folders: []string{".cursor/rules"}, scope: ignoredByCursor},
	{tool: "Bugbot", files: []string{".cursor/BUGBOT.md"}, imports: importLinks},
	{tool: "Windsurf", files: []string{".windsurfrules"}},
	{tool: "Windsurf", folders: []string{".devin/rules", ".windsurf/rules"}, scope: commonScope, bare: glob.AnyDepth},
	{tool: "Copilot", files: []string{".github/copilot-instructions.md"}},
	{tool: "Copilot", folders: []string{".github/instructions"}, suffixes: []string{".instructions.md"}, scope: copilotScope, bare: glob.Floating},
	{tool: "Cline", files: []string{".clinerules"}, folders: []string{".clinerules", ".cline/rules"}, suffixes: []string{".md", ".txt"}, scope: clineScope},
	{tool: "Gemini CLI", files: []string{"GEMINI.md"}, imports: importAnyFile},
	{tool: geminiCode, files: []string{".gemini/styleguide.md"}, rootOnly: true},
	{tool: "Kiro", folders: []string{".kiro/steering"}, scope: commonScope, bare: glob.AnyDepth},
	{tool: codeRabbit, files: []string{".coderabbit.yaml", ".coderabbit.yml"}, rootOnly: true},
	{tool: codeRabbit, folders: []string{".coderabbit/instructions"}, scope: commonScope},
	{tool: "Amazon Q", folders: []string{".amazonq/rules"}},
	{tool: "Antigravity", folders: []string{".agent/rules", ".agents/rules"}, scope: commonScope, bare: glob.AnyDepth},
	{tool: "Augment", files: []string{".augment-guidelines"}, folders: []string{".augment/rules"}, scope: commonScope},
	{tool: "Crush", files: []string{"CRUSH.md"}},
	{tool: "Firebase Studio", files: []string{".idx/airules.md"}},
	{tool: "Goose", files: []string{".goosehints"}},
	{tool: "JetBrains", files: []string{".junie/guidelines.md"}, folders: []string{".aiassistant/rules"}, scope: commonScope, bare: glob.AnyDepth},
	{tool: "Junie", files: []string{".junie/playbook.md"}, folders: []string{".junie/rules"}},
	{tool: "Kilo Code", files: []string{".kilocoderules"}, folders: []string{".kilocode/rules"}, suffixes: []string{".md", ".txt"}},
	{tool: "Roo Code", files: []string{".roorules", ".roorules-code"}, folders: []string{".roo/rules", ".roo/rules-code"}, suffixes: []string{".md", ".txt"}},
	{tool: "OpenHands", files: []string{".openhands/microagents/repo.md"}},
	{tool: "Trae", folders: []string{".trae/rules"}, scope: commonScope, bare: glob.AnyDepth},
	{tool: "Warp", files: []string{"WARP.md"}},
	{tool: "agents", files: []string{".rules"}, folders: []string{".rules"}, suffixes: []string{".md", ".mdc"}, scope: commonScope, bare: glob.AnyDepth},
	{
		tool: "contributing guide", anyCase: true, kind: kindGuide,
		files: []string{
			".github/contributing/contributing", "docs/contributing/contributing", "doc/contributing/contributing", "contributing/contributing",
			"docs/contributing/index", "docs/contributing/readme", ".github/contributing", "docs/contributing", "doc/contributing", "contributing",
		},
	},
	{
		tool: pullRequestTemplate, rootOnly: true, anyCase: true, kind: kindGuide,
		files:   []string{".github/pull_request_template", "docs/pull_request_template", "pull_request_template"},
		folders: []string{".github/pull_request_template", ".gitlab/merge_request_templates"},
	},
}

// plain is the dialect of a file that only config or an import makes count.
var plain = dialect{tool: "plain"}

// rank is the dialect's place in the table.
func (d *dialect) rank() int {
	for i := range dialects {
		if d == &dialects[i] {
			return i
		}
	}
	return len(dialects)
}

// dialectOf gives the dialect that claims the file, and the folder that it governs.
func dialectOf(file string) (*dialect, string) {
	base := path.Base(file)
	if !strings.HasPrefix(base, ".") && strings.Contains(base, ".") && !classify.Prose(base) {
		return nil, ""
	}
	lower := strings.ToLower(file)
	if len(lower) != len(file) {
		lower = file
	}
	for i := range dialects {
		d, name := &dialects[i], file
		if d.anyCase {
			name = lower
		}
		if length, ok := d.claims(name); ok && (length == 0 || !d.rootOnly) {
			return d, strings.TrimSuffix(file[:length], "/")
		}
	}
	return nil, ""
}

// claims returns the length of the part of file that is the governed folder.
func (d *dialect) claims(file string) (int, bool) {
	name := file
	if d.anyCase && classify.Prose(file) {
		name = strings.TrimSuffix(file, path.Ext(file))
	}
	for _, want := range d.files {
		// The tools find Claude.md on most laptops, but docs/claude.md is a page about one.
		if folder, ok := strings.CutSuffix(name, want); ok && isFolder(folder) || len(name) == len(want) && strings.EqualFold(name, want) {
			return len(name) - len(want), true
		}
	}
	for _, rules := range d.folders {
		if i := strings.Index(file, rules); i >= 0 && isFolder(file[:i]) && strings.HasPrefix(file[i+len(rules):], "/") && d.hasSuffix(file) {
			return i, true
		}
	}
	return 0, false
}

func isFolder(prefix string) bool { return prefix == "" || strings.HasSuffix(prefix, "/") }

func (d *dialect) hasSuffix(file string) bool {
	if d.suffixes == nil {
		return strings.HasSuffix(file, ".md")
	}
	return slices.ContainsFunc(d.suffixes, func(suffix string) bool { return strings.HasSuffix(file, suffix) })
}

// mayHoldRules reports whether a folder at this path is, holds or is in a tool's rules folder.
func mayHoldRules(folder string) bool {
	for _, d := range dialects {
		for _, name := range slices.Concat(d.files, d.folders) {
			if top, _, _ := strings.Cut(name, "/"); top[0] == '.' && strings.Contains("/"+folder+"/", "/"+top+"/") {
				return true
			}
		}
	}
	return false
}

// vendored leaves a project its say over the vendor folder itself.
func (s *Set) vendored(governed string) bool { return s.snap.Vendored(governed) }
