package dependencies

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// A table is TOML whose values come in several shapes.
type table = map[string]any

func textOf(value any) string {
	s, _ := value.(string)
	return s
}

// addTable adds packages as Cargo, Poetry and Pipenv declare them: a range, a table, or a list of tables.
func (l *listing) addTable(packages table) {
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		choices, ok := packages[name].([]any)
		if !ok {
			choices = []any{packages[name]}
		}
		for _, choice := range choices {
			e := entry{name: name, version: textOf(choice)}
			fields, _ := choice.(table)
			if renamed := textOf(fields["package"]); renamed != "" {
				e.name, e.modules = renamed, []string{name}
			}
			switch {
			case fields["path"] != nil: // the project's own code, whose version moves with each release
				e.version = fromPath
			case fields["git"] != nil:
				e.version, e.origin = fromGit, fmt.Sprint(fields["git"], fields["rev"], fields["tag"], fields["branch"], fields["ref"])
			default:
				e.version = cmp.Or(e.version, textOf(fields["version"]), textOf(fields["url"]))
			}
			l.entries = append(l.entries, e)
		}
	}
}
