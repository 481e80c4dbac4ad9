package dependencies

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/base/text"
)

var (
	// gradleComment also matches strings, so that the slashes of an address or a glob start no comment.
	gradleComment     = text.Pattern(`"[^"\n]*"|'[^'\n]*'|//.*|(?s:/\*.*?\*/)`)
	gradleCoordinates = text.Pattern(`["']([A-Za-z][\w.-]*):([A-Za-z][\w.-]*)(?::(\$\{[^}]*\}|[\d$\[(+][^"':@\s]*|latest\.\w+)[^"'\s]*)?["']`)
	gradleNamed       = text.Pattern(`group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["'](?:\s*,\s*version\s*[:=]\s*(?:["']([^"']+)|([\w.]+)))?`)
	gradlePlugin      = text.Pattern(`\b(id|kotlin)[\s(]+["']([\w.-]+)["']\)?\s*\.?version[ (]+(?:["']([^"']+)|([\w.]+))`)
	gradleProperty    = text.Pattern(`(\w+)["']?\]?\s*(?::\s*String\s*)?(?:[=:,]|by extra\()\s*["'](\d[^"'\s]*)["']`)
)

// readGradleScript reads what a build script spells out. It runs nothing, so a computed version is missed.
func readGradleScript(content string, into *listing) error {
	content = gradleComment().ReplaceAllStringFunc(content, func(match string) string {
		if match[0] == '/' {
			return ""
		}
		return match
	})
	version := func(literal, variable string) string {
		if variable != "" {
			return "${" + variable + "}"
		}
		return literal
	}
	for _, m := range gradleCoordinates().FindAllStringSubmatch(content, -1) {
		if m[3] != "" || strings.Contains(m[1], ".") { // not a task's path
			into.add(m[1]+":"+m[2], m[3])
		}
	}
	for _, m := range gradleNamed().FindAllStringSubmatch(content, -1) {
		into.add(m[1]+":"+m[2], version(m[3], m[4]))
	}
	for _, m := range gradlePlugin().FindAllStringSubmatch(content, -1) {
		if m[1] == "kotlin" {
			m[2] = "org.jetbrains.kotlin." + m[2]
		}
		into.add(m[2], version(m[3], m[4]))
	}
	for _, m := range gradleProperty().FindAllStringSubmatch(content, -1) {
		into.properties[m[1]] = m[2]
	}
	return nil
}

// readGradleProperties keeps only what may be a version: the file often holds passwords.
func readGradleProperties(content string, into *listing) error {
	for line := range strings.Lines(content) {
		name, value, _ := strings.Cut(line, "=")
		if value = strings.TrimSpace(value); value != "" && value[0] >= '0' && value[0] <= '9' {
			into.properties[strings.TrimSpace(name)] = value
		}
	}
	return nil
}

func readVersionCatalog(content string, into *listing) error {
	var catalog struct{ Versions, Libraries, Plugins table }
	err := toml.Unmarshal([]byte(content), &catalog)
	version := func(value any) string {
		if rich, _ := value.(table); rich["ref"] != nil {
			value = catalog.Versions[textOf(rich["ref"])]
		}
		rich, _ := value.(table)
		return cmp.Or(textOf(value), textOf(rich["prefer"]), textOf(rich["strictly"]), textOf(rich["require"]))
	}
	for parts, section := range map[int]table{2: catalog.Libraries, 1: catalog.Plugins} { // in a name
		for _, alias := range slices.Sorted(maps.Keys(section)) {
			if fields, ok := section[alias].(table); ok {
				into.add(cmp.Or(textOf(fields["module"]), textOf(fields["id"]), textOf(fields["group"])+":"+textOf(fields["name"])), version(fields["version"]))
			} else if short := strings.Split(textOf(section[alias]), ":"); len(short) >= parts {
				into.add(strings.Join(short[:parts], ":"), strings.Join(short[parts:], ":"))
			}
		}
	}
	return err
}

func readGradleLock(content string, into *listing) error {
	for line := range strings.Lines(content) {
		coordinates, _, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch parts := strings.Split(coordinates, ":"); {
		case coordinates == "" || coordinates == "empty" || coordinates[0] == '#':
		case len(parts) != 3:
			return errMalformed
		default:
			into.entries = append(into.entries, entry{name: parts[0] + ":" + parts[1], version: parts[2], role: unstated})
		}
	}
	return nil
}
