package dependencies

import (
	"cmp"
	"path"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/text"
)

var npmSections = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

func readPackageJSON(content string, into *listing) error {
	root, err := parseObject(content)
	for _, section := range npmSections {
		for name, wanted := range root.Get(section).ForEach {
			switch version := unaliased(wanted.Str); {
			case strings.HasPrefix(version, "workspace:"):
				into.add(name.Str, fromPath)
			case strings.HasPrefix(version, "catalog:"):
				into.add(name.Str, "")
			default:
				into.add(name.Str, cmp.Or(version, anyVersion))
			}
		}
	}
	return err
}

// splitAt divides "@scope/name@version".
func splitAt(descriptor string) (name, version string) {
	if at := strings.Index(descriptor[min(1, len(descriptor)):], "@"); at >= 0 {
		return descriptor[:at+1], descriptor[at+2:]
	}
	return descriptor, ""
}

// unaliased is the range in "npm:^1.0" or "npm:other@^1.0".
func unaliased(wanted string) string {
	rest, ok := strings.CutPrefix(wanted, "npm:")
	if _, version := splitAt(rest); ok && version != "" {
		return version
	}
	return rest
}

// gitOrigin is a place to fetch from, if it is a repository. A registry's address only repeats the version.
func gitOrigin(resolved string) string {
	if strings.HasPrefix(resolved, "git") || text.HasAny(resolved, "codeload.", "#commit=", ".git#") {
		return resolved
	}
	return ""
}

func readPackageLock(content string, into *listing) error {
	root, err := parseObject(content)
	packages := root.Get("packages")
	if !packages.Exists() {
		readNestedLock(root.Get("dependencies"), unstated, into)
		return err
	}
	installed, asked := map[string]int{}, map[string][]string{}
	for key, value := range packages.ForEach {
		if at := strings.LastIndex(key.Str, "node_modules/"); at < 0 {
			for _, section := range npmSections {
				for name := range value.Get(section).ForEach {
					asked[key.Str] = append(asked[key.Str], name.Str)
				}
			}
		} else if version := value.Get("version").Str; version != "" { // a link to a workspace has none
			installed[key.Str] = len(into.entries)
			e := entry{name: key.Str[at+len("node_modules/"):], version: version, origin: gitOrigin(value.Get("resolved").Str), role: indirect}
			if at == 0 && len(asked) == 0 {
				e.role = unstated
			}
			into.entries = append(into.entries, e)
		}
	}
	for workspace, names := range asked {
		for _, name := range names {
			// As Node does, take the nearest copy.
			for folder := workspace; ; folder = path.Dir(folder) {
				i, found := installed[path.Join(folder, "node_modules", name)]
				if found {
					into.entries[i].role = direct
				}
				if found || folder == path.Dir(folder) {
					break
				}
			}
		}
	}
	return nil
}

// readNestedLock reads version 1, where what the project asks for lies at the top among what was hoisted.
func readNestedLock(packages gjson.Result, r role, into *listing) {
	for name, value := range packages.ForEach {
		into.entries = append(into.entries, entry{name: name.Str, version: unaliased(value.Get("version").Str), role: r})
		if nested := value.Get("dependencies"); nested.IsObject() {
			readNestedLock(nested, indirect, into)
		}
	}
}

func readBunLock(content string, into *listing) error {
	standard, err := hujson.Standardize([]byte(content))
	if err != nil {
		return err
	}
	for key, value := range gjson.GetBytes(standard, "packages").ForEach {
		name, version := splitAt(value.Get("0").Str)
		e := entry{name: name, version: version, role: indirect}
		if strings.Count(key.Str, "/") == strings.Count(key.Str[:min(1, len(key.Str))], "@") { // not "parent/name"
			e.name, e.role = key.Str, unstated
		}
		if !strings.HasPrefix(version, "workspace:") {
			into.entries = append(into.entries, e)
		}
	}
	return nil
}

// npmImports counts those who import a package as users of its types.
func npmImports(e entry) Imports {
	typed, ok := strings.CutPrefix(e.name, "@types/")
	if owner, name, scoped := strings.Cut(typed, "__"); ok && scoped {
		typed = "@" + owner + "/" + name
	}
	return under("/", typed)
}
