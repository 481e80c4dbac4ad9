package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

const leastTokens = 20000

// everything makes a dossier hold all the rules that govern its change.
var everything = []string{"--budget", "400000", "--docs-budget", "300000"}

// padded commits further rule files, and gives that commit with the fewest tokens of rules that govern any of the changes.
func (b *bench) padded(r *repository, dir string) (rules string, size int, err error) {
	files := map[string]string{}
	if b.pad != "" {
		if files, err = padding(b.pad); err != nil {
			return "", 0, err
		}
	}
	for _, next := range append(slices.DeleteFunc(slices.Clone(b.repos), func(other *repository) bool { return other == r }), nil) {
		if rules, err = commitOver(dir, r.Rules, files); err != nil {
			return "", 0, err
		}
		size = 1 << 30
		for _, c := range r.Changes {
			all, err := b.rulesOf(dir, c.Commit, rules, everything...)
			if err != nil {
				return "", 0, err
			}
			if size = min(size, all.tokens()); size <= leastTokens && next != nil && b.pad != "" {
				break
			}
		}
		if size > leastTokens || next == nil || b.pad == "" {
			break
		}
		for _, c := range next.Changes {
			for _, label := range c.Applies {
				name, _, _ := strings.Cut(label, ":")
				added := ".claude/rules/" + strings.ReplaceAll(filepath.Join(filepath.Base(next.Repo), filepath.Dir(name)), "/", "-") + ".md"
				if files[added] == "" {
					if files[added], err = measure.Git(next.clone, "show", next.Rules+":"+name); err != nil {
						return "", 0, err
					}
				}
			}
		}
	}
	return rules, size, nil
}

// padding takes the front matter off each rule file under a folder, so that it governs every file.
func padding(folder string) (map[string]string, error) {
	files := map[string]string{}
	err := filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
		stem, isRule := strings.CutSuffix(filepath.Base(name), ".mdc")
		if !isRule {
			stem, isRule = strings.CutSuffix(stem, ".instructions.md")
		}
		if err != nil || !isRule {
			return err
		}
		content, err := os.ReadFile(name)
		_, body, _ := strings.Cut(strings.ReplaceAll(string(content), "\r", ""), "\n---\n")
		files[fmt.Sprintf(".claude/rules/%d/%s.md", len(files), stem)] = body
		return err
	})
	return files, err
}

var generalRules = []string{
	"Never use floating point for money.",
	"Always close what you open, on every path.",
	"Never write a password or a session key to the log.",
	"Times are always stored in UTC.",
	"Do not swallow an error without saying why.",
	"User input must never reach a shell unescaped.",
	"NEVER compare signatures with plain equality.",
	"Always give a network call a timeout.",
	"Don't sleep in a loop to wait for something.",
	"Every public function must validate its arguments.",
}

// plant commits a general rule after a random block of the rule files that govern a change, as an item, a paragraph or a paragraph's last sentence.
func (b *bench) plant(dir, commit, rules string, random *rand.Rand) (rule, where, planted string, err error) {
	all, err := b.rulesOf(dir, commit, rules, everything...)
	if err != nil {
		return "", "", "", err
	}
	name := all[random.IntN(len(all))].Path // so a long file is drawn more often
	content, err := measure.Git(dir, "show", rules+":"+name)
	if err != nil {
		return "", "", "", err
	}
	lines := text.Lines(content)
	blocks := markdown.Parse(lines)
	after := blocks[random.IntN(len(blocks))]
	rule = generalRules[random.IntN(len(generalRules))]
	added := []string{"", rule, ""}
	if after.Kind == markdown.Item {
		added = []string{"- " + rule}
	} else if after.Kind == markdown.Paragraph && random.IntN(2) == 0 {
		added = []string{rule}
	}
	planted, err = commitOver(dir, rules, map[string]string{name: strings.Join(slices.Insert(lines, after.To, added...), "\n") + "\n"})
	return rule, fmt.Sprintf("%s:%d", name, after.To), planted, err
}

// commitOver makes a commit that has a parent's files and these, without a checkout.
func commitOver(dir, parent string, files map[string]string) (string, error) {
	if _, err := measure.Git(dir, "read-tree", parent); err != nil {
		return "", err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		temporary := filepath.Join(dir, ".git", "rule")
		if err := os.WriteFile(temporary, []byte(files[name]), 0o644); err != nil {
			return "", err
		}
		id, err := measure.Git(dir, "hash-object", "-w", "--no-filters", temporary)
		if err != nil {
			return "", err
		}
		if _, err := measure.Git(dir, "update-index", "--add", "--cacheinfo", "100644,"+id+","+name); err != nil {
			return "", err
		}
	}
	tree, err := measure.Git(dir, "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	return measure.Git(dir, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit-tree", "-p", parent, "-m", "Add rules", tree)
}
