package dependencies

import (
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

func readGoMod(content string, into *listing) error {
	file, err := modfile.Parse("go.mod", []byte(content), nil)
	if err != nil {
		// The lax reader passes over directives that are newer than it, but over replacements too.
		if file, err = modfile.ParseLax("go.mod", []byte(content), nil); err != nil {
			return err
		}
	}
	for _, required := range file.Require {
		e := entry{name: required.Mod.Path, version: required.Mod.Version, role: directIf(!required.Indirect)}
		for _, r := range file.Replace {
			if r.Old.Path != e.name || r.Old.Version != "" && r.Old.Version != required.Mod.Version {
				continue
			}
			if e.version = r.New.Version; e.version == "" {
				e.version = fromPath
			} else if r.New.Path != e.name {
				e.version, e.origin = e.version+" (replaced)", r.New.Path
			}
		}
		into.entries = append(into.entries, e)
	}
	return nil
}

// goKey makes a move to /v2 a step of one module.
func goKey(name string) string {
	prefix, _, _ := module.SplitPathVersion(name)
	return prefix
}

func goImports(e entry) Imports { return under("/", e.name) }
