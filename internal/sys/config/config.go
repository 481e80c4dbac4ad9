// Package config takes a snapshot, and gives the repository's settings from .dossier/config.yaml and Open Code
// Review's .ocr/config.yaml, with warnings. The repository is untrusted, so no setting names an endpoint, a
// command or a key.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Path is where Dossier's own config lives.
const Path = ".dossier/config.yaml"

const (
	ocrPath          = ".ocr/config.yaml"
	instructionsPath = ".dossier/instructions.md"
	formatVersion    = 1
)

// Config is both files merged: lists add up, and Dossier's wins on a single
// value. A nil pointer is a setting that neither gives.
type Config struct {
	Found    bool
	Warnings []string
	Files    []string // the real paths of what was read

	Guidance   []Guidance // one a file, Dossier's first
	OpenSpec   OpenSpec
	References []string // nil means DefaultReferences
	Additional []string

	Budget  struct{ Total, Docs, Similar, AST, Map *int }
	Similar struct {
		Limit         *int
		MinSimilarity *float64
	}
	Exclude []string // globs never indexed or offered as context

	Knowledge string // the knowledge folder, from the root

	Instructions     string // the project's own review instructions
	InstructionsPath string

	excluded   glob.List
	alertKinds []string
	silenced   map[string]glob.List
	unignored  []string // the kinds of alert that no comment waves through
}

// Guidance is what one config file tells reviewers.
type Guidance struct {
	Path                          string
	Context                       string
	Critical, Important, Consider []string
}

// OpenSpec says where a project keeps its OpenSpec files.
type OpenSpec struct {
	Enabled              bool
	Config               string // empty means openspec/config.yaml or its fallbacks
	Specs, ActiveChanges []string
}

// DefaultReferences lists the files that count unless the config lists its own.
func DefaultReferences() []string {
	return []string{
		"AGENTS.md", "CLAUDE.md", ".cursorrules", ".windsurfrules", ".github/copilot-instructions.md",
		"CONTRIBUTING.md", "openspec/AGENTS.md",
	}
}

// IsConfig reports whether Load reads the path, if it exists.
func IsConfig(name string) bool {
	return name == instructionsPath || slices.Contains(Spellings(Path), name) || slices.Contains(Spellings(ocrPath), name)
}

// Spellings lists the names that a config file may have, in order of precedence.
func Spellings(name string) []string {
	return []string{name, strings.TrimSuffix(name, ".yaml") + ".yml"}
}

// Load gives the defaults where there is no config. Its error names the file, line and cause.
// The alert kinds are those that it may silence.
func Load(snap *snapshot.Snapshot, alertKinds ...string) (*Config, error) {
	c := &Config{alertKinds: alertKinds, silenced: map[string]glob.List{}, OpenSpec: OpenSpec{
		Enabled:       true,
		Specs:         []string{"openspec/specs/**/*.md"},
		ActiveChanges: []string{"openspec/changes/**/*.md"},
	}}
	for _, name := range []string{ocrPath, Path} {
		if err := c.loadFile(snap, name); err != nil {
			return nil, err
		}
	}
	slices.Reverse(c.Guidance)
	c.excluded = c.compile("exclude", c.Exclude)
	c.loadInstructions(snap)
	for _, name := range c.Files {
		if snap.Doubtful(name) {
			c.warn("%s is %s; save it as UTF-8", name, text.NotUnicode)
		}
	}
	c.locateKnowledge(snap)
	return c, nil
}

func (c *Config) loadFile(snap *snapshot.Snapshot, name string) error {
	read := ""
	for _, spelling := range Spellings(name) {
		source, realPath, err := ReadText(snap, spelling)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, ErrOutside):
			c.warn("%s %v and was not read", spelling, err)
		case read != "":
			c.warn("%s is ignored, since %s exists; merge them", spelling, read)
		case err != nil:
			return fmt.Errorf("%s: %w; it must be a YAML text file", spelling, err)
		default:
			read, c.Found, c.Files = spelling, true, append(c.Files, realPath)
			if err := c.decode(spelling, source, name == Path); err != nil {
				return fmt.Errorf("%s:%w", spelling, err)
			}
		}
	}
	return nil
}

// loadInstructions takes the setting as a path if it looks like one, and as the text otherwise.
func (c *Config) loadInstructions(snap *snapshot.Snapshot) {
	name := c.Instructions
	if _, exists := snap.Lookup(path.Clean(name)); name == "" {
		name = instructionsPath
	} else if !exists && (strings.ContainsAny(name, " \n") || !classify.Prose(name) && !Outside(name)) {
		return
	}
	content, realPath, err := ReadText(snap, name)
	if err != nil && (name != instructionsPath || !errors.Is(err, fs.ErrNotExist)) {
		c.warn("the instructions in %s were not read: %v", name, err)
	}
	c.Instructions, c.InstructionsPath = strings.TrimRight(content, " \t\n"), ""
	if err == nil {
		c.InstructionsPath, c.Files = realPath, append(c.Files, realPath)
	}
}

func (c *Config) compile(key string, patterns []string) glob.List {
	list, err := glob.Compile(patterns, glob.AnyDepth)
	if err != nil {
		c.warn("%s: %s: %v", Path, key, err)
	}
	return list
}

func (c *Config) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// Excludes reports whether the file is never to be indexed or offered as context.
func (c *Config) Excludes(name string) bool { return c.excluded.Matches(name) }

// Silenced reports whether the project wants no alert of this kind about the file.
func (c *Config) Silenced(alertKind, name string) bool { return c.silenced[alertKind].Matches(name) }

// ForbidsIgnoring reports whether an alert of this kind stands despite a comment on its line.
func (c *Config) ForbidsIgnoring(alertKind string) bool {
	return slices.Contains(c.unignored, alertKind)
}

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

// ErrOutside marks a path or symlink that is never read.
var ErrOutside = errors.New("leads out of the repository")

// Outside reports whether a path, taken from the root, names something beyond it.
func Outside(name string) bool {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	return name == ".." || name == "~" || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "/") ||
		strings.HasPrefix(name, "~/") || len(name) > 2 && name[1:3] == ":/"
}

// Resolve follows the symlinks in a path that the repository names, inside the
// snapshot only. What the result names need not exist.
func Resolve(snap *snapshot.Snapshot, name string) (string, error) {
	const maxLinks, maxTarget = 16, 4096
	for range maxLinks {
		if Outside(name) {
			return "", ErrOutside
		}
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		link := snap.Enclosing(name)
		if link.Mode != snapshot.Symlink {
			return name, nil
		}
		raw, err := snap.Read(link, maxTarget)
		if err != nil {
			return "", err
		}
		target := strings.TrimSpace(string(raw))
		if Outside(target) && !strings.HasPrefix(target, ".") {
			return "", ErrOutside
		}
		name = path.Join(path.Dir(link.Path), target, name[len(link.Path):])
	}
	return "", errors.New("is a loop of symlinks")
}

// ReadText decodes the file that name leads to, and gives its real path. An
// absent file gives fs.ErrNotExist.
func ReadText(snap *snapshot.Snapshot, name string) (content, realPath string, err error) {
	if realPath, err = Resolve(snap, name); err != nil {
		return "", "", err
	}
	content, err = snap.Text(realPath)
	if _, listed := snap.Lookup(realPath); listed && errors.Is(err, fs.ErrNotExist) {
		err = snapshot.ErrMissing
	}
	return content, realPath, err
}
