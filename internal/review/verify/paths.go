package verify

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// byEnding lists paths under each of their endings, in small letters: "a/B.go" under "a/b.go" and "b.go".
type byEnding map[string][]string

func (e byEnding) add(path string) {
	for ending, more := strings.ToLower(path), true; more; _, ending, more = strings.Cut(ending, "/") {
		e[ending] = append(e[ending], path)
	}
}

// resolve finds the file that a reviewer means: also by a diff's a/ or b/, a full
// path, its name before a rename, or the end of its path if only one changed file has it.
func (c *checker) resolve(name string) (string, bool) {
	if name = strings.Trim(name, " `\"'"); name == "" {
		return "", false
	}
	slashed := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	slashed = strings.TrimPrefix(strings.TrimPrefix(slashed, filepath.ToSlash(c.Root)+"/"), "/")
	for _, candidate := range []string{name, slashed, strings.TrimPrefix(slashed, "a/"), strings.TrimPrefix(slashed, "b/")} {
		if _, exists := c.Files.Lookup(candidate); exists || c.changed[candidate] != nil {
			return candidate, true
		}
		if now, renamed := c.renamed[candidate]; renamed && candidate != "" {
			return now, true
		}
	}
	endings := slices.Clip(c.changedByEnding[strings.ToLower(slashed)])
	if len(endings) > 1 {
		return "", false
	}
	// It may be a full path on the machine where the reviewer ran.
	for rest, more := slashed, name[0] == '/' || strings.Contains(name, ":"); more; {
		if _, rest, more = strings.Cut(rest, "/"); c.changed[rest] != nil {
			endings = append(endings, rest)
		}
	}
	if endings = convert.Unique(endings); len(endings) != 1 {
		return "", false
	}
	return endings[0], true
}

// named lists the paths that end in name.
func (c *checker) named(files *snapshot.Snapshot, name string) []string {
	if c.endings[files] == nil {
		c.endings[files] = byEnding{}
		for _, file := range files.Files() {
			c.endings[files].add(file.Path)
		}
	}
	return c.endings[files][strings.ToLower(strings.TrimPrefix(path.Clean(name), "/"))]
}
