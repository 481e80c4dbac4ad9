package dependencies

import (
	"slices"
	"strings"
)

func readComposerJSON(content string, into *listing) error {
	root, err := parseObject(content)
	for _, section := range []string{"require", "require-dev"} {
		for name, wanted := range root.Get(section).ForEach {
			into.add(name.Str, wanted.Str)
		}
	}
	return err
}

func readComposerLock(content string, into *listing) error {
	root, err := parseObject(content)
	for _, p := range append(root.Get("packages").Array(), root.Get("packages-dev").Array()...) {
		e := entry{name: p.Get("name").Str, version: p.Get("version").Str, role: unstated}
		if strings.Contains(e.version, "dev") { // a branch, which moves under one name
			e.origin = p.Get("source.reference").Str
		}
		for _, standard := range []string{"autoload.psr-4", "autoload.psr-0"} {
			for namespace := range p.Get(standard).ForEach {
				if module := strings.Trim(namespace.Str, `\_`); module != "" {
					e.modules = append(e.modules, module)
				}
			}
		}
		into.entries = append(into.entries, e)
	}
	return err
}

// composerImports takes the namespaces from the lockfile, or else looks for the vendor's and the package's words.
func composerImports(e entry) Imports {
	if len(e.modules) > 0 {
		found := under(`\`, e.modules...)
		inside := found.provides
		found.provides = func(module string) bool { return inside(strings.TrimPrefix(module, `\`)) }
		for _, module := range e.modules {
			found.Qualifiers = append(found.Qualifiers, module+`\`)
		}
		return found
	}
	vendor, name, _ := strings.Cut(e.name, "/")
	vendor, wanted := strings.Join(segments(vendor), ""), segments(name)
	return Imports{Guessed: true, dotted: true, provides: func(module string) bool {
		parts := segments(module)
		whole := strings.Join(parts, "")
		return len(parts) > 0 && len(wanted) > 0 && (parts[0] == strings.Join(wanted, "") ||
			parts[0] == vendor && !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(whole, word) }))
	}}
}
