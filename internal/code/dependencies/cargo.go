package dependencies

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/base/convert"
)

type cargoSections struct {
	Dependencies table
	Dev          table `toml:"dev-dependencies"`
	Build        table `toml:"build-dependencies"`
}

func readCargoToml(content string, into *listing) error {
	var manifest struct {
		cargoSections
		Workspace cargoSections
		Target    map[string]cargoSections
	}
	err := toml.Unmarshal([]byte(content), &manifest)
	all := []cargoSections{manifest.cargoSections, manifest.Workspace}
	for _, target := range slices.Sorted(maps.Keys(manifest.Target)) {
		all = append(all, manifest.Target[target])
	}
	for _, sections := range all {
		into.addTable(sections.Dependencies)
		into.addTable(sections.Dev)
		into.addTable(sections.Build)
	}
	return err
}

func readCargoLock(content string, into *listing) error {
	var lock struct {
		Package []struct {
			Name, Version, Source string
			Dependencies          []string // "name", or "name version" where there are several
		}
	}
	err := toml.Unmarshal([]byte(content), &lock)
	asked := map[string]bool{}
	for _, p := range lock.Package {
		if p.Source == "" { // one of the workspace's own crates
			for _, dependency := range p.Dependencies {
				dependency, _, _ = strings.Cut(dependency, " (")
				asked[dependency] = true
			}
		}
	}
	for _, p := range lock.Package {
		e := entry{name: p.Name, version: p.Version, origin: gitOrigin(p.Source), role: directIf(asked[p.Name] || asked[p.Name+" "+p.Version])}
		if len(asked) == 0 {
			e.role = unstated
		}
		if p.Source != "" {
			into.entries = append(into.entries, e)
		}
	}
	return err
}

func cargoImports(e entry) Imports {
	crates := convert.All(append([]string{e.name}, e.modules...), func(name string) string { return strings.ReplaceAll(name, "-", "_") })
	found := under("::", crates...)
	found.Qualifiers = convert.All(crates, func(crate string) string { return crate + "::" })
	return found
}
