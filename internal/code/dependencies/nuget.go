package dependencies

import (
	"cmp"
	"strings"
)

func readMSBuild(content string, into *listing) error {
	project, err := parseXML(content)
	project.walk(func(e element) {
		switch e.XMLName.Local {
		case "PropertyGroup":
			into.addProperties(e)
		case "PackageReference", "PackageVersion", "GlobalPackageReference", "package":
			into.add(cmp.Or(e.get("Include"), e.get("Update"), e.get("id")), cmp.Or(e.get("VersionOverride"), e.get("Version")))
		}
	})
	return err
}

func readNuGetLock(content string, into *listing) error {
	root, err := parseObject(content)
	for _, framework := range root.Get("dependencies").ForEach {
		for name, p := range framework.ForEach {
			if version := p.Get("resolved").Str; version != "" { // another project has none
				into.entries = append(into.entries, entry{name: name.Str, version: version, role: directIf(p.Get("type").Str == "Direct")})
			}
		}
	}
	return err
}

// nugetImports counts on a package being named after its namespace, as most are.
func nugetImports(e entry) Imports {
	namespace := e.name
	for _, suffix := range []string{".Abstractions", ".Core", ".v3"} {
		namespace = strings.TrimSuffix(namespace, suffix)
	}
	exact := under(".", strings.ToLower(namespace))
	return Imports{Guessed: true, provides: func(module string) bool { return exact.provides(strings.ToLower(module)) }}
}
