package harvest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

func TestMaskKnowsMarkdown(t *testing.T) {
	for _, line := range []string{
		"- **Password**: `@`", "**API key:** @", "| Admin password | @ |", "| User | Password |\n|-|-|\n| admin | `@` |", "Email: a@b.c, **Password:** @ (test)",
	} {
		const secret = "Adm1n" + "Pass!2024"
		filled := strings.Replace(line, "`@`", "`"+secret+"`", 1)
		if filled == line {
			at := strings.LastIndexByte(line, '@')
			filled = line[:at] + secret + line[at+1:]
		}
		if got := secrets.MaskDocument("NOTES.md", filled); got != strings.Replace(filled, secret, "[masked]", 1) {
			t.Errorf("got %q", got)
		}
	}
	for _, line := range []string{"**Token**: `refreshToken()`", "| Password | hashed with bcrypt |", "**Token lifetime**: 3600sec", "**Secret**: `JWT_SECRET`", "| Port | 543210 |"} {
		if got := secrets.MaskDocument("NOTES.md", line); got != line {
			t.Errorf("got %q", got)
		}
	}
}

func TestLinksKeepTheirTargets(t *testing.T) {
	scan := &Scan{}
	scan.Root = t.TempDir()
	for _, name := range []string{"db/pool.go", "both.go", "docs/both.go", "docs/plans/a.md"} {
		name = filepath.Join(scan.Root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for written, want := range map[string]string{
		"db/pool.go": "db/pool.go", "./db/pool.go": "db/pool.go", "../db/pool.go": "db/pool.go", "../../db/pool.go": "db/pool.go",
		"db/pool.go:8-12": "db/pool.go:8-12", "db/pool.go#L8": "db/pool.go", "db/gone.go": "db/gone.go", "db/": "db",
		"both.go": "docs/both.go", "both.go:3": "docs/both.go:3", "/both.go": "both.go", "plans/": "docs/plans",
	} {
		document := knowledge.Read("docs/NOTES.md", "## Design\nWe chose [this]("+written+") because connections are scarce.")
		if got := strings.Join(distill.Read(document, scan.exists).Sections[0].Body, "\n"); !strings.Contains(got, "`"+want+"`") {
			t.Errorf("%s gives %q, want %s", written, got, want)
		}
	}
}

func TestPastedText(t *testing.T) {
	if got := normalize("##\u00a0A\x00\n1.\t\x1b[32mRun\x1b[0m\n\tcode"); got != "## A\n1. Run\n\tcode" {
		t.Errorf("got %q", got)
	}
}

func TestIDsPassOverTheWordsForAll(t *testing.T) {
	var p planner
	var ids []string
	for range 1100 {
		ids = append(ids, p.nextID())
	}
	if at := slices.Index(ids, "ALK"); ids[0] != "A" || ids[26] != "AA" || ids[702] != "AAA" || ids[at+1] != "ALM" {
		t.Errorf("got %v", ids)
	}
}

func TestApproval(t *testing.T) {
	plan := &Plan{
		Files: []File{{Path: "A_SUMMARY.md", Certainty: Likely}, {Path: "my notes/B.md", Certainty: Likely}, {Path: "docs/c.md", Certainty: Possible}},
		Items: []Item{
			{ID: "A", Source: "A_SUMMARY.md", Kind: "error"}, {ID: "B", Source: "my notes/B.md", Kind: "concept"},
			{ID: "C", Source: "my notes/B.md", Kind: "error", Also: []Origin{{Source: "A_SUMMARY.md"}}},
			{ID: "D", Source: "A_SUMMARY.md", Kind: SkipKind, Skip: "status report"}, {ID: "E", Source: "docs/c.md", Kind: "error"},
		},
	}
	const refused = "refused"
	for approval, want := range map[string]string{
		"all": "ABC", "none": "", "d, a": "AD", "b-e": "BCE", "all but B": "AC", "ALL EXCEPT a-b": "C", "errors": "AC", "concept D": "BD",
		"a_summary.md": "AC", "'my notes/B.md' but errors": "B", "c.md": "E", "./docs/": "E", "guides": "",
		"": refused, "but A": refused, "all but": refused, "none A": refused, "C-A": refused, "A-Z": refused, "other.md": refused,
	} {
		items, err := Choice{Approve: approval, Cleanup: Keep}.approved(plan)
		got := ""
		for _, item := range items {
			got += item.ID
		}
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", approval, got, want)
		}
	}
}

func TestFileNames(t *testing.T) {
	for topic, want := range map[string]string{
		"../../x": "x.md", `C:\a/b`: "c-a-b.md", "...": "notes.md", "CON": "con-notes.md", "Agents": "agents-notes.md",
		"Site navigation": "site-navigation-notes.md", "缓存 Größe": "缓存-größe.md", strings.Repeat("a", 300): "notes.md",
	} {
		if got := fileName(topic, knowledge.Concept); got != want {
			t.Errorf("%q gives %s, want %s", topic, got, want)
		}
	}
}

func TestARepeatSaysNothingNew(t *testing.T) {
	k := newDuplicates()
	blocks := func(s string) []markdown.Block { return markdown.Parse(strings.Split(s, "\n")) }
	k.add("a.md", "", blocks("## Limits\n**Root cause:** The client retries a failed upload 3 times before giving up on the file."))
	for said, want := range map[string]bool{
		"**Cause**: Our client retries failed upload 3 times, before giving up on a file.": true,
		"The client retries a failed upload 5 times before giving up on the file.":         false,
		"The client never retries a failed upload 3 times before giving up on the file.":   false,
	} {
		if where, repeats := k.find("", blocks(said)); where != "a.md" || repeats != want {
			t.Errorf("%q: got %q, %v", said, where, repeats)
		}
	}
}
