package standards

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// files maps paths to contents. A content of "-> target" makes a symlink.
type files map[string]string

func (f files) snapshot(onRead func(path string) error) *snapshot.Snapshot {
	var list []snapshot.File
	for path, content := range f {
		file := snapshot.File{Path: path, ID: snapshot.BlobID([]byte(content))}
		if strings.HasPrefix(content, "-> ") {
			file.Mode = snapshot.Symlink
		}
		list = append(list, file)
	}
	return snapshot.New(list, func(file snapshot.File, _ int64) ([]byte, error) {
		return []byte(strings.TrimPrefix(f[file.Path], "-> ")), onRead(file.Path)
	}, nil)
}

func discoverIn(t *testing.T, snap *snapshot.Snapshot, store Store) *Set {
	t.Helper()
	cfg, err := config.Load(snap, "missing_partner") // which the starter config names
	if err != nil {
		t.Fatal(err)
	}
	set, err := Discover(t.Context(), snap, cfg, store)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func discover(t *testing.T, f files) *Set {
	t.Helper()
	return discoverIn(t, f.snapshot(func(string) error { return nil }), nil)
}

func wantSources(t *testing.T, sources []Source, want ...string) {
	t.Helper()
	var got []string
	for _, source := range sources {
		got = append(got, source.Path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("sources are %q, want %q", got, want)
	}
}

func joined(sections []Section) string {
	var all strings.Builder
	for _, section := range sections {
		all.WriteString(section.Text + "\n")
	}
	return all.String()
}

func TestEachDialectsScope(t *testing.T) {
	const all, none = "", "-"
	for _, test := range []struct{ file, front, in, out string }{
		{"AGENTS.md", "", "a/b.go", all},
		{"Claude.md", "", "a/b.go", all},
		{"docs/claude.md", "", none, "docs/a.md"},
		{"web/AGENTS.md", "", "web/x/a.ts", "website/a.ts"},
		{"node_modules/x/AGENTS.md", "", none, "node_modules/x/a.js"},
		{"web/.claude/CLAUDE.md", "", "web/a.ts", "a.ts"},
		{"CLAUDE.local.md", "", "a.ts", all},
		{".claude/rules/a/b.md", "", "a.ts", all},
		{".claude/rules/a.md", "paths:\n  - \"src/**/*.{ts,tsx}\" # ui\n  - lib/**", "src/a/b.tsx", "src/a.js"},
		{".claude/rules/a.md", "paths: *.ts, lib/*.js", "src/a.ts", "src/lib/a.js"},
		{"web/.claude/rules/a.md", "paths:\n- src/**", "web/src/a.ts", "src/a.ts"},
		{"db/REVIEW.md", "", "db/a.sql", "a.sql"},
		{".cursorrules", "", "a/b.go", all},
		{".cursor/rules/a.mdc", "description: Use when: x\nglobs: *.ts", "a/b.ts", "a/b.go"},
		{".cursor/rules/a.mdc", "globs: [\"*.{c,h}\",\n  \"Makefile\"]\nalwaysApply: false", "a/Makefile", "a/b.go"},
		{".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", "a.go", all},
		{".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false\n---\n---\nglobs: *.py", "a.py", "a.go"},
		{".cursor/rules/a.mdc", "description: Invoice rounding", "billing/invoice_rounding.py", "auth/login.py"},
		{".cursor/rules/x.mdc", "description: General error handling rules", "a.go", all},
		{".cursor/rules/python-style.mdc", "description: House style for Python", "a.py", "a.go"},
		{".cursor/rules/e2e_tests.mdc", "description: End to end tests", none, "a.go"},
		{".cursor/rules/a.mdc", "description:\nglobs:", none, "a.go"},
		{".cursor/rules/a.md", "alwaysApply: true", none, "a.go"},
		{"web/.cursor/rules/a.mdc", "globs: *.ts", "web/x/a.ts", "api/a.ts"},
		{"web/.cursor/BUGBOT.md", "", "web/a.ts", "a.ts"},
		{".github/copilot-instructions.md", "", "a.go", all},
		{".github/instructions/x/a.instructions.md", "applyTo: '**/*.go,**/go.mod'", "a/go.mod", "a.ts"},
		{".github/instructions/a.instructions.md", "applyTo: '*.go'", "a/b.go", "a/b.ts"},
		{".github/instructions/a.instructions.md", "applyTo: 'db/*.go,/api/*.go'", "a/db/b.go", "a/api/b.go"},
		{"web/.junie/AGENTS.md", "", "web/a.ts", "a.ts"},
		{".roo/rules/x/a.txt", "", "a.go", all},
		{"docs/contributing/Contributing.md", "", "a.go", all},
		{"web/openspec/AGENTS.md", "", "web/a.go", "a.go"},
		{".github/instructions/a.instructions.md", "applyTo: '**'\nexcludeAgent: [\"code-review\"]", none, "a.go"},
		{".github/instructions/a.instructions.md", "applyTo: ['**']\nexcludeAgent: coding-agent", "a.go", all},
		{".windsurfrules", "", "a.go", all},
		{".windsurf/rules/a.md", "trigger: glob\nglobs: *.go", "a/b.go", "a.ts"},
		{".devin/rules/a.md", "trigger: always_on\nglobs: *.ts", "a.go", all},
		{".windsurf/rules/a.md", "trigger: manual", none, "a.go"},
		{".windsurf/rules/a.md", "trigger: model_decision\ndescription: Python", "a.py", "a.go"},
		{".clinerules", "", "a.go", all},
		{".clinerules/a.txt", "paths:\n  - src/**", "src/a.go", "a.go"},
		{".clinerules/a.md", "paths: []", none, "a.go"},
		{".cline/rules/a.md", "{{ not: yaml", "a.go", all},
		{"api/GEMINI.md", "", "api/a.go", "a.go"},
		{".gemini/styleguide.md", "", "a.go", all},
		{"api/.gemini/styleguide.md", "", none, "api/a.go"},
		{".kiro/steering/a.md", "", "a.go", all},
		{".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: [\"*.tsx\", \"*.css\"]", "a/b.css", "a.go"},
		{".kiro/steering/a.md", "inclusion: manual", none, "a.go"},
		{".coderabbit/instructions/a.md", "", "a.go", all},
		{".junie/guidelines.md", "", "a.go", all},
		{"docs/contributing.rst", "", "a.go", all},
		{"sdk/CONTRIBUTING.md", "", "sdk/a.go", "a.go"},
		{".github/PULL_REQUEST_TEMPLATE/fix.md", "", "a.go", all},
	} {
		content := "All code must have tests.\n"
		if test.front != "" {
			content = "---\n" + test.front + "\n---\n" + content
		}
		for _, saved := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")} {
			set := discover(t, files{test.file: saved})
			for path, want := range map[string]bool{test.in: true, test.out: false} {
				if path == all || path == none {
					continue
				}
				if listed, shown := len(set.For([]string{path})) == 1, len(set.Sections(Focus{Paths: []string{path}})) == 1; listed != want || shown != want {
					t.Errorf("%s with %q, for %s: listed %v, shown %v", test.file, test.front, path, listed, shown)
				}
			}
		}
	}
}

func TestFilesThatToolsName(t *testing.T) {
	set := discover(t, files{
		".coderabbit.yaml": "knowledge_base:\n  code_guidelines:\n    filePatterns: ['**/STYLE.md', {files: notes/sql.md, applyTo: '**/*.sql'}]",
		"opencode.jsonc":   "{\"instructions\": [\"./notes/all*\", \"https://example.com/a.md\",]} // ours",
		"web/STYLE.md":     "Use hooks.", "notes/sql.md": "Name columns.", "notes/all.md": "Be brief.", "notes/lunch.md": "At noon.",
	})
	wantSources(t, set.For([]string{"a.go"}), "notes/all.md")
	wantSources(t, set.For([]string{"web/a.sql"}), "web/STYLE.md", "notes/sql.md", "notes/all.md")
	if !set.Governs("opencode.jsonc") || !set.Governs("api/STYLE.md") || set.Governs("notes/lunch.md") {
		t.Error("an edit to the settings or to a file that they name is a change of rules, and no other")
	}
}

func TestPriorities(t *testing.T) {
	set := discover(t, files{
		".ocr/config.yaml":                     "context: Theirs\nrules: {critical: [A]}\ncontext_discovery:\n  additional: [docs/*.md, gone.md]",
		".dossier/config.yaml":                 "context: Ours",
		"openspec/config.yml":                  "context: |\n  Node\nrules: {specs: [B]}",
		"openspec/specs/archive/spec.md":       "Spec",
		"openspec/changes/x/tasks.md":          "Tasks",
		"openspec/changes/archive/y/design.md": "Old",
		"CONTRIBUTING.md":                      "Welcome",
		"AGENTS.md":                            "Agents",
		"docs/a.md":                            "Extra",
		"docs/deep/b.md":                       "Not listed",
	})
	all := set.All()
	wantSources(t, all, ".dossier/config.yaml", ".ocr/config.yaml", ".ocr/config.yaml", "openspec/config.yml",
		"openspec/specs/archive/spec.md", "openspec/changes/x/tasks.md", "AGENTS.md", "CONTRIBUTING.md", "docs/a.md")
	for i, priority := range []int{1, 1, 1, 2, 2, 2, 3, 3, 4} {
		if all[i].Priority != priority {
			t.Errorf("%s has priority %d", all[i].Path, all[i].Priority)
		}
	}
	if warnings := set.Warnings(); all[3].Text != "Node" || len(warnings) != 1 || !strings.Contains(warnings[0], "gone.md") {
		t.Errorf("OpenSpec context %q, warnings %q", all[3].Text, warnings)
	}
}

func TestConfigNarrowsDiscovery(t *testing.T) {
	tree := files{"AGENTS.md": "A", "CLAUDE.md": "B", "GEMINI.md": "C", "STYLE.md": "D", "openspec/project.md": "E", "openspec/specs/a/spec.md": "F"}
	tree[config.Path] = "exclude: GEMINI.md\ncontext_discovery:\n  references: [CLAUDE.md, STYLE.md, .cursorrules]\n  openspec: {enabled: no}"
	set := discover(t, tree)
	wantSources(t, set.All(), "CLAUDE.md", "STYLE.md")
	if len(set.Warnings()) > 0 {
		t.Error(set.Warnings())
	}
	tree[config.Path] = "context_discovery:\n  references: []\n  openspec: {config: openspec/project.md, specs: none/**}"
	wantSources(t, discover(t, tree).All(), "openspec/project.md", "GEMINI.md")
}

func TestToolSettings(t *testing.T) {
	set := discover(t, files{
		"AGENTS.md": "Old", "AGENTS.override.md": "New", "a/AGENTS.md": "Kept", "a/AGENTS.override.md": "\n",
		".claude/settings.json": "{\n\t\"claudeMdExcludes\": [\"**/a/CLAUDE.md\"]}", "a/CLAUDE.md": "Dropped",
		".gemini/settings.json": `{"context": {"fileName": ["CONTEXT.md"]}}`, "a/CONTEXT.md": "Renamed",
		".gemini/config.yaml": "ignore_patterns: [a/**]", ".gemini/styleguide.md": "Style",
		".coderabbit.yaml": "reviews:\n  path_instructions:\n    - path: **/*.{go,mod}\n      instructions: Wrap errors\n    - path: '*.ts'\n      instructions: No any",
	})
	sources := set.For([]string{"a/b.go"})
	wantSources(t, sources, "AGENTS.override.md", "a/AGENTS.md", "a/CONTEXT.md", ".coderabbit.yaml")
	if got := sources[len(sources)-1].Text; got != "Wrap errors" {
		t.Errorf("path instruction is %q", got)
	}
	wantSources(t, set.For([]string{"b.py"}), "AGENTS.override.md", ".gemini/styleguide.md")
}

func TestTheSameTextAppearsOnce(t *testing.T) {
	const rule = "Wrap every error with the name of the operation that failed."
	for _, claude := range []string{
		"-> AGENTS.md", "# Agents\r\n\r\n" + rule, "@AGENTS.md\n", "# Claude\n\n@./AGENTS.md\n", "<!-- note -->\n@AGENTS.md",
	} {
		set := discover(t, files{"AGENTS.md": "# Agents\n\n" + rule + "\n", "CLAUDE.md": claude})
		wantSources(t, set.All(), "AGENTS.md")
		if sections := set.Sections(Focus{Paths: []string{"a.go"}}); len(sections) != 1 || sections[0].Path != "AGENTS.md" {
			t.Errorf("%q gave %+v", claude, sections)
		}
	}
	set := discover(t, files{"AGENTS.md": "# Agents\n\n" + rule, "CLAUDE.md": "# Claude\n\n" + rule + "\n\n## Extra\nPlan first."})
	if got := joined(set.Sections(Focus{})); strings.Count(got, rule) != 1 || !strings.Contains(got, "Plan first.") {
		t.Errorf("a copy with an addition gave %q", got)
	}
}

func TestImports(t *testing.T) {
	set := discover(t, files{
		"web/CLAUDE.md": "See @a.md, and @../docs/my\\ notes.md.\n`@span.md`\n```\n@fence.md\n```\n<!--\n@comment.md\n-->\nme@mail.md @someone @gone.md",
		"web/a.md":      "A @b.md @CLAUDE.md", "web/b.md": "B @c.md @a.md", "web/c.md": "C @d.md", "web/d.md": "D @e.md", "web/e.md": "Fifth hop",
		"docs/my notes.md": "Notes", "web/span.md": "1", "web/fence.md": "2", "web/comment.md": "3", "web/mail.md": "4",
		"api/.cursor/BUGBOT.md": "[More](../more.md#top)", "api/more.md": "More",
	})
	wantSources(t, set.For([]string{"web/x.ts"}), "web/CLAUDE.md", "web/a.md", "docs/my notes.md", "web/b.md", "web/c.md", "web/d.md")
	wantSources(t, set.For([]string{"api"}), "api/.cursor/BUGBOT.md", "api/more.md")
	if warnings := set.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "gone.md") {
		t.Errorf("warnings are %q", warnings)
	}
	if got := joined(set.Sections(Focus{Paths: []string{"web/x.ts"}})); strings.Contains(got, "comment.md") {
		t.Errorf("a comment is shown: %q", got)
	}
}

func TestWhatLeadsOutIsReported(t *testing.T) {
	set := discover(t, files{
		"CLAUDE.md": "Rule\n@../secret.md\n@~/notes.md\n@/srv/key\n@up/x.md", "up": "-> ..",
		"AGENTS.md": "-> ../AGENTS.md", "GEMINI.md": "-> /srv/GEMINI.md", "REVIEW.md": "-> REVIEW.md", ".cursor/rules": "-> ../../rules",
		config.Path: "context_discovery: {additional: [../other.md]}",
	})
	wantSources(t, set.All(), "CLAUDE.md")
	var paths []string
	for _, skip := range set.Skipped() {
		paths = append(paths, skip.Path)
	}
	want := []string{"../other.md", ".cursor/rules", "AGENTS.md", "CLAUDE.md", "CLAUDE.md", "CLAUDE.md", "CLAUDE.md", "GEMINI.md", "REVIEW.md"}
	if !slices.Equal(paths, want) {
		t.Errorf("skipped %q", set.Skipped())
	}
}

func TestALinkedFolderOfRules(t *testing.T) {
	set := discover(t, files{".claude/rules": "-> ../rules", "rules/go.md": "---\npaths: '**/*.go'\n---\nGo", "rules/loop": "-> ."})
	wantSources(t, set.For([]string{"a.go"}), "rules/go.md")
	wantSources(t, set.For([]string{"a.ts"}))
}

func TestGoverns(t *testing.T) {
	set := discover(t, files{
		"CLAUDE.md": "@docs/a.md @docs/later.md", "docs/a.md": "A", "AGENTS.md": "-> docs/real.md", "docs/real.md": "B",
		config.Path: "instructions: docs/how.md\ncontext_discovery: {additional: adr/*.md}", "docs/how.md": "C",
	})
	for want, paths := range map[bool]string{
		true: "new/AGENTS.md .cursor/rules/new.mdc .ocr/config.yml docs/a.md docs/later.md docs/real.md docs/how.md adr/9.md " +
			"openspec/config.yaml openspec/specs/a/spec.md openspec/changes/a/proposal.md .coderabbit.yaml",
		false: "a.go docs/b.md node_modules/x/AGENTS.md openspec/changes/a/tasks.md openspec/changes/archive/a/proposal.md .dossier/findings/a.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if set.Governs(path) != want {
				t.Errorf("Governs(%s) is not %v", path, want)
			}
		}
	}
}

type memoryStore map[string][]byte

func (m memoryStore) Get(key string) []byte        { return m[key] }
func (m memoryStore) Put(key string, value []byte) { m[key] = value }

func TestAWarmAnswerEqualsAColdOneAndReadsLittle(t *testing.T) {
	tree, store := files{}, memoryStore{}
	for i := range 100 {
		tree[fmt.Sprintf(".cursor/rules/r%d.mdc", i)] = fmt.Sprintf("---\ndescription: Verbatim\nglobs: p%d/**\n---\nVerbatim %[1]d", i)
	}
	var reads int
	var missing error
	run := func() []Section {
		reads = 0
		snap := tree.snapshot(func(string) error { reads++; return missing })
		return discoverIn(t, snap, store).Sections(Focus{Paths: []string{"p7/a.go"}})
	}
	missing = snapshot.ErrMissing
	if got := run(); len(got) != 0 {
		t.Fatalf("unreadable files gave %v", got)
	}
	missing = nil
	cold := run()
	if warm := run(); len(cold) != 1 || !reflect.DeepEqual(cold, warm) || reads != 1 {
		t.Errorf("cold %v, warm %v after %d reads", cold, warm, reads)
	}
	for key, record := range store {
		if strings.Contains(string(record), "Verbatim") {
			t.Error("the cache holds text")
		}
		store[key] = record[:len(record)/2]
	}
	if damaged := run(); !reflect.DeepEqual(cold, damaged) {
		t.Errorf("a damaged cache gave %v", damaged)
	}
	tree[".cursor/rules/r8.mdc"] = "---\nglobs: p7/**\n---\nMoved"
	if got := run(); len(got) != 2 {
		t.Errorf("after an edit: %v", got)
	}
}

func TestTheStarterLoadsAsItIsAndUncommented(t *testing.T) {
	tree := files{"AGENTS.md": "A", "a\nb/CLAUDE.md": "B", "docs/API STANDARDS.md": "C", "docs/adr/1.md": "D", "docs/usage.md": "E", "docs/reviewing.md": "F"}
	tree[config.Path] = discover(t, tree).Starter()
	wantSources(t, discover(t, tree).All(), "AGENTS.md", "a\nb/CLAUDE.md", "docs/API STANDARDS.md", "docs/adr/1.md")
	tree[config.Path] = regexp.MustCompile(`(?m)^# ([a-z_]+:|  +([a-z_]+:|- |A ))`).ReplaceAllString(tree[config.Path], "$1")
	if cfg := discover(t, tree).config; len(cfg.Warnings) > 0 || *cfg.Budget.Total != 30000 || len(cfg.Guidance[0].Critical) != 1 {
		t.Errorf("%+v", cfg)
	}
}
