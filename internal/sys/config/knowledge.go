package config

import (
	"errors"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	defaultKnowledge = ".opencode/context"
	// openAgentsPaths is where OpenAgents Control says that it has moved the folder.
	openAgentsPaths = defaultKnowledge + "/core/config/paths.json"
)

func (c *Config) knowledgeFolder(v looseyaml.Value) error {
	var name string
	if err := onePath(&name)(v); err != nil {
		return err
	}
	if c.Knowledge = folderInside(name); c.Knowledge == "" {
		return errors.New("must be a folder below the repository's root, such as docs/knowledge")
	}
	return nil
}

// folderInside cleans a path, or gives "" for one that we must not write under.
func folderInside(name string) string {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if Outside(name) || clean == "." || !snapshot.SafePath(clean) {
		return ""
	}
	return clean
}

// locateKnowledge fills in the folder where our own config names none, and follows links inside the repository.
func (c *Config) locateKnowledge(snap *snapshot.Snapshot) {
	if c.Knowledge == "" {
		settings, _, _ := ReadText(snap, openAgentsPaths) // most projects have none
		for _, name := range []string{gjson.Get(settings, "custom_dir").Str, gjson.Get(settings, "paths.local").Str, defaultKnowledge} {
			if c.Knowledge = folderInside(name); c.Knowledge != "" {
				break
			}
		}
	}
	if target, err := Resolve(snap, c.Knowledge); err == nil && folderInside(target) != "" {
		c.Knowledge = target
	}
}
