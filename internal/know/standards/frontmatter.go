package standards

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// frontMatter maps a key, in lower case and without separators, to its value as
// written. It is read line by line, since in rule files it is seldom valid YAML.
type frontMatter map[string]string

// parseFrontMatter also returns how many lines it takes. Editors leave several blocks in a row.
func parseFrontMatter(lines []string) (frontMatter, int) {
	f, taken := frontMatter{}, 0
	for {
		open := taken
		for open < len(lines) && markdown.IsBlank(lines[open]) {
			open++
		}
		if open == len(lines) || !isDelimiter(lines[open]) {
			return f, taken
		}
		length := slices.IndexFunc(lines[open+1:], isDelimiter)
		if length < 0 || !f.readBlock(lines[open+1:open+1+length]) {
			return f, taken
		}
		taken = open + length + 2
	}
}

func isDelimiter(line string) bool { return strings.TrimSpace(line) == "---" }

// readBlock takes nothing from prose that merely stands between two rules.
func (f frontMatter) readBlock(lines []string) bool {
	block, key, indent, stray := frontMatter{}, "", 0, 0
	for _, line := range lines {
		line = strings.ReplaceAll(line, "\u00a0", " ")
		trimmed := strings.TrimSpace(line)
		name, value, isKey := strings.Cut(trimmed, ":")
		name = strings.Trim(name, `"' `)
		isKey = isKey && name != "" && name[0] != '-' && !strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) && r != '-' })
		switch {
		case trimmed == "" || trimmed[0] == '#' && key != "":
		case isKey && (key == "" || markdown.Indent(line) <= indent):
			key, indent = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name)), markdown.Indent(line)
			block[key] = withoutComment(value)
		case key == "" && trimmed[0] == '#':
			stray++
		case key == "":
			return false
		default:
			block[key] += "\n" + withoutComment(trimmed)
		}
	}
	known := func(key string) bool { _, ok := block[key]; return ok }
	if (stray > 0 || len(f) > 0) && !slices.ContainsFunc([]string{"description", "globs", "paths", "applyto", "alwaysapply", "trigger", "inclusion"}, known) {
		return false
	}
	for key, value := range block {
		if value != "" || f[key] == "" {
			f[key] = value
		}
	}
	return true
}

func withoutComment(value string) string {
	if i := strings.LastIndex(value, " #"); i >= 0 && strings.Count(value[:i], `"`)%2 == 0 {
		value = value[:i]
	}
	return strings.TrimSpace(value)
}

func (f frontMatter) text(key string) string {
	value := text.Squeeze(withoutBlockMark(f[key]))
	if value == "null" || value == "~" {
		return ""
	}
	return strings.Trim(value, `"'“”‘’`)
}

func withoutBlockMark(value string) string {
	if first, rest, ok := strings.Cut(value, "\n"); ok && strings.Trim(first, "|>+-") == "" {
		return rest
	}
	return value
}

func (f frontMatter) is(key string, values ...string) bool {
	return slices.Contains(values, strings.ToLower(f.text(key)))
}

// list reads the keys' values, each a YAML or JSON list or a string with commas.
func (f frontMatter) list(keys ...string) []string {
	var items []string
	for _, key := range keys {
		if f.text(key) == "" {
			continue
		}
		value := strings.TrimSpace(withoutBlockMark(f[key]))
		if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			value = value[1 : len(value)-1]
		}
		items = append(items, glob.Split(strings.ReplaceAll("\n"+value, "\n- ", "\n"))...)
	}
	return items
}
