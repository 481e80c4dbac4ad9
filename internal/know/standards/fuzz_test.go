package standards

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/config"
)

// FuzzFrontMatter checks that any rule file gives sections that are its own lines, in every tool's reading.
func FuzzFrontMatter(f *testing.F) {
	f.Add("---\nglobs: *.ts, {a,b}/**\ndescription: Use when: x\n---\n---\npaths:\n  - \"a\" # c\n---\n# T\nRule\n===\n```\n# no")
	f.Add("---\napplyTo: ['**', \"!x\"]\ninclusion: fileMatch\nalwaysApply: true\n---\n<!-- a\n-->b")
	f.Fuzz(func(t *testing.T, content string) {
		all := files{}
		for _, name := range []string{".cursor/rules/a.mdc", ".claude/rules/a.md", ".github/instructions/a.instructions.md", ".kiro/steering/a.md", "CONTRIBUTING.md"} {
			all[name] = content
		}
		set := discover(t, all)
		set.Explain([]string{"a.ts"})
		set.Rules()
		decoded, _ := text.Decode([]byte(content))
		focus := Focus{Paths: []string{"a.ts"}, Text: content}
		for _, section := range append(set.Sections(focus), set.Select(focus, testRoom).Sections...) {
			if section.StartLine > len(text.Lines(decoded)) {
				t.Fatalf("%q starts at line %d", section.Text, section.StartLine)
			}
		}
	})
}

// FuzzImports checks that imports end, and bring in nothing but the repository's own files.
func FuzzImports(f *testing.F) {
	f.Add("@docs/a.md and @../x.md `@b.md`\n[l](mdc:docs/a.md) #[[file:docs/a.md]]", "@../CLAUDE.md @a\\ b.md @/etc/x @~/y.md")
	f.Fuzz(func(t *testing.T, root, imported string) {
		all := files{"CLAUDE.md": root, ".cursor/BUGBOT.md": root, "docs/a.md": imported, "docs/a b.md": "B"}
		for _, source := range discover(t, all).All() {
			if _, own := all[source.Path]; !own || config.Outside(source.Path) || strings.Contains(source.Path, "..") {
				t.Fatalf("%q was read", source.Path)
			}
		}
	})
}
