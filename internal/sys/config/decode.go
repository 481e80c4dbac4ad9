package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/looseyaml"
)

// decoder applies one file to a Config.
type decoder struct {
	config   *Config
	path     string
	own      bool // in another tool's file, most unknown keys are that tool's
	settings map[string]setter
	sections map[string]bool // the keys that have keys under them
}

func (c *Config) decode(name, source string, own bool) error {
	documents, err := looseyaml.Parse(source)
	if err != nil {
		return err
	}
	guidance := Guidance{Path: name}
	d := decoder{c, name, own, c.sharedSettings(&guidance), map[string]bool{}}
	if own {
		maps.Copy(d.settings, c.ownSettings())
	}
	for key := range d.settings {
		for i := range key {
			if key[i] == '.' {
				d.sections[key[:i]] = true
			}
		}
	}
	for _, document := range documents {
		if !document.IsMap() {
			return &looseyaml.Error{Line: 1, Cause: `expected settings as "key: value" lines, such as "context: ..."`}
		}
		if err := d.section("", document); err != nil {
			return err
		}
	}
	c.Guidance = append(c.Guidance, guidance)
	return nil
}

func (d decoder) section(prefix string, values looseyaml.Value) error {
	for _, pair := range values.Pairs() {
		key := prefix + strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(pair.Key))
		set, known := d.settings[key]
		switch {
		case !known && !d.sections[key]:
			d.unknown(key, prefix+pair.Key, pair.Line)
		case pair.Value.IsEmpty():
		case d.sections[key] && pair.Value.IsMap():
			if err := d.section(key+".", pair.Value); err != nil {
				return err
			}
		case !known:
			return &looseyaml.Error{Line: pair.Line, Cause: key + ` must hold indented "key: value" lines`}
		default:
			if err := set(pair.Value); err != nil {
				return &looseyaml.Error{Line: pair.Line, Cause: fmt.Sprintf("%s %v, not %.40q", key, err, pair.Value.Text())}
			}
		}
	}
	return nil
}

// unknown only warns, so that a file written for a later release still opens.
func (d decoder) unknown(key, written string, line int) {
	message := fmt.Sprintf("%s:%d: unknown key %.60q is ignored", d.path, line, written)
	if meant := d.suggest(key); meant != "" {
		d.config.warn("%s; did you mean %q?", message, meant)
	} else if d.own && !isOCRKey(key) || strings.HasPrefix(key, "rules.") {
		d.config.warn("%s", message)
	}
}

// isOCRKey knows the keys that come along when Open Code Review's file is copied.
func isOCRKey(key string) bool {
	return slices.Contains([]string{"default_team", "code_review_map", "output", "discourse", "github", "dashboard", "models", "runtime"}, key)
}

// suggest finds the key that is nearest in spelling, or the same key at another level.
func (d decoder) suggest(key string) string {
	if len(key) > 100 || isOCRKey(key) {
		return ""
	}
	leaf := func(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
	known := slices.AppendSeq(slices.Collect(maps.Keys(d.settings)), maps.Keys(d.sections))
	slices.Sort(known)
	best, least := "", min(len(leaf(key))/3, 2)+1
	for _, candidate := range known {
		if distance := editDistance(key, candidate); distance < least {
			best, least = candidate, distance
		}
	}
	if i := slices.IndexFunc(known, func(k string) bool { return leaf(k) == leaf(key) }); best == "" && i >= 0 {
		return known[i]
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-2][j-2])
			default:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
