package change

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Validate reports options that contradict each other and malformed globs.
func (r Request) Validate() error {
	given := map[string]bool{
		"--base": r.Base != "", "--head": r.Head != "", "--commit": r.Commit != "", "--staged": r.Staged, "--diff": r.Patch != nil,
	}
	for _, pair := range [][2]string{
		{"--commit", "--base"}, {"--commit", "--head"}, {"--commit", "--staged"}, {"--commit", "--diff"},
		{"--staged", "--head"}, {"--staged", "--diff"}, {"--diff", "--head"},
	} {
		if given[pair[0]] && given[pair[1]] {
			return fmt.Errorf("%s and %s name different changes; give only one of them", pair[0], pair[1])
		}
	}
	for _, glob := range slices.Concat(r.Only, r.Exclude) {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob; write one like 'src/**/*.go', and close every [ and {", glob)
		}
	}
	return nil
}

// selects reports whether Only and Exclude keep a file. Only may name either end of a rename.
func (r Request) selects(file File) bool {
	return (len(r.Only) == 0 || matchesAny(r.Only, file.Path) || matchesAny(r.Only, file.OldPath)) && !matchesAny(r.Exclude, file.Path)
}

// matchesAny reads globs as .gitignore does: one without a slash matches at any
// depth, and one that matches a folder matches all below it.
func matchesAny(globs []string, file string) bool {
	for _, glob := range globs {
		anchored := strings.Contains(strings.TrimSuffix(glob, "/"), "/")
		if glob = strings.TrimPrefix(path.Clean(glob), "/"); glob == "." {
			return true
		}
		for name := file; name != "" && name != "." && name != "/"; name = path.Dir(name) {
			// A path such as app/[id]/page.tsx also names itself.
			if name == glob || doublestar.MatchUnvalidated(glob, name) || !anchored && doublestar.MatchUnvalidated(glob, path.Base(name)) {
				return true
			}
		}
	}
	return false
}
