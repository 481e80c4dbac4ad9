package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/looseyaml"
)

// A setter stores a value, or says what it must be.
type setter func(looseyaml.Value) error

// sharedSettings are the keys of Open Code Review's format, which both files have.
func (c *Config) sharedSettings(g *Guidance) map[string]setter {
	return map[string]setter{
		"context":                                   appendText(&g.Context),
		"rules":                                     appendTexts(&g.Important), // a list without severities
		"rules.critical":                            appendTexts(&g.Critical),
		"rules.important":                           appendTexts(&g.Important),
		"rules.consider":                            appendTexts(&g.Consider),
		"context_discovery.openspec":                boolean(&c.OpenSpec.Enabled),
		"context_discovery.openspec.enabled":        boolean(&c.OpenSpec.Enabled),
		"context_discovery.openspec.config":         onePath(&c.OpenSpec.Config),
		"context_discovery.openspec.specs":          replacePaths(&c.OpenSpec.Specs),
		"context_discovery.openspec.active_changes": replacePaths(&c.OpenSpec.ActiveChanges),
		"context_discovery.references":              addPaths(&c.References),
		"context_discovery.additional":              addPaths(&c.Additional),
	}
}

// ownSettings are the keys that only Dossier's file has. A new setting is a field of Config and a line here.
func (c *Config) ownSettings() map[string]setter {
	settings := map[string]setter{
		"version":                c.version,
		"budget":                 integer(&c.Budget.Total, 500),
		"budget.total":           integer(&c.Budget.Total, 500),
		"budget.docs":            integer(&c.Budget.Docs, 0),
		"budget.similar":         integer(&c.Budget.Similar, 0),
		"budget.ast":             integer(&c.Budget.AST, 0),
		"budget.map":             integer(&c.Budget.Map, 0),
		"similar.limit":          integer(&c.Similar.Limit, 0),
		"similar.min_similarity": fraction(&c.Similar.MinSimilarity),
		"exclude":                addPaths(&c.Exclude),
		"forbid_ignore":          c.forbidIgnore,
		"instructions":           c.instructions,
		"knowledge":              c.knowledgeFolder,
		"knowledge.folder":       c.knowledgeFolder,
	}
	for _, kind := range c.alertKinds {
		settings["silence."+kind] = c.silence(kind)
	}
	return settings
}

func (c *Config) version(v looseyaml.Value) error {
	version, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil {
		return fmt.Errorf("must be %d", formatVersion)
	}
	if version > formatVersion {
		c.warn("%s is of version %v, and this release knows version %d; upgrade dossier", Path, version, formatVersion)
	}
	return nil
}

func (c *Config) instructions(v looseyaml.Value) error {
	c.Instructions, c.InstructionsPath = v.Text(), c.Files[len(c.Files)-1]
	return nil
}

// silence takes globs, or true for every path.
func (c *Config) silence(kind string) setter {
	return func(v looseyaml.Value) error {
		var patterns []string
		if everywhere, ok := v.Bool(); everywhere {
			patterns = []string{"**"}
		} else if !ok {
			if err := addPaths(&patterns)(v); err != nil {
				return err
			}
		}
		c.silenced[kind] = c.compile("silence."+kind, patterns)
		return nil
	}
}

// forbidIgnore takes kinds of alert, or true for all. A misspelt kind is an error, since it would forbid nothing.
func (c *Config) forbidIgnore(v looseyaml.Value) error {
	if all, ok := v.Bool(); all {
		c.unignored = c.alertKinds
	} else if !ok {
		err := addPaths(&c.unignored)(v)
		if err != nil || len(c.alertKinds) > 0 && slices.ContainsFunc(c.unignored, func(kind string) bool { return !slices.Contains(c.alertKinds, kind) }) {
			return errors.New("must be true, false or a list of these: " + strings.Join(c.alertKinds, ", "))
		}
	}
	return nil
}

// appendText ignores a map of switches, which some projects keep under the same key for other tools.
func appendText(field *string) setter {
	return func(v looseyaml.Value) error {
		isText := func(pair looseyaml.Pair) bool { _, isSwitch := pair.Value.Bool(); return !isSwitch }
		if !v.IsMap() || slices.ContainsFunc(v.Pairs(), isText) {
			*field = strings.TrimSpace(*field + "\n\n" + v.Text())
		}
		return nil
	}
}

func appendTexts(field *[]string) setter {
	return func(v looseyaml.Value) error {
		for _, item := range v.Items() {
			texts := []string{item.Text()}
			if !v.IsList() && strings.HasPrefix(texts[0], "- ") {
				texts = strings.Split(texts[0][2:], "\n- ") // a list inside a block of text
			}
			*field = append(*field, slices.DeleteFunc(texts, func(s string) bool { return s == "" })...)
		}
		return nil
	}
}

func boolean(field *bool) setter {
	return func(v looseyaml.Value) error {
		value, ok := v.Bool()
		if !ok {
			return errors.New("must be true or false")
		}
		*field = value
		return nil
	}
}

func onePath(field *string) setter {
	return func(v looseyaml.Value) error {
		items := v.Items()
		if len(items) != 1 || items[0].IsMap() {
			return errors.New("must be one path")
		}
		*field = items[0].Text()
		return nil
	}
}

func addPaths(field *[]string) setter {
	return func(v looseyaml.Value) error {
		paths := append([]string{}, *field...) // not nil, so that an empty list differs from none
		for _, item := range v.Items() {
			switch {
			case item.IsMap() || item.IsList():
				return errors.New("must be a list of paths or globs")
			case v.IsList():
				paths = append(paths, item.Text())
			default:
				paths = append(paths, glob.Split(item.Text())...)
			}
		}
		*field = slices.DeleteFunc(paths, func(s string) bool { return s == "" })
		return nil
	}
}

func replacePaths(field *[]string) setter {
	return func(v looseyaml.Value) error {
		*field = nil
		return addPaths(field)(v)
	}
}

func integer(field **int, least int) setter {
	return func(v looseyaml.Value) error {
		n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSuffix(v.Text(), ".0"), "_", ""))
		if err != nil || n < least {
			return fmt.Errorf("must be a whole number in plain digits, %d or more", least)
		}
		*field = &n
		return nil
	}
}

func fraction(field **float64) setter {
	return func(v looseyaml.Value) error {
		if n, err := strconv.ParseFloat(v.Text(), 64); err == nil && n >= 0 && n <= 1 {
			*field = &n
			return nil
		}
		return errors.New("must be a number from 0 to 1, such as 0.5")
	}
}
