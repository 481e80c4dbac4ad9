package dependencies

import (
	"strings"

	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/base/text"
)

// readPnpmLock reads versions 5 to 9. The lists of packages are nearly all of the file and only their
// keys matter, so they are kept from the YAML parser, which would take seconds over a large one.
func readPnpmLock(content string, into *listing) error {
	var head strings.Builder
	var keys []string
	section := ""
	for line := range strings.Lines(content) {
		if !text.HasAnyPrefix(line, " ", "\n", "#") {
			section, _, _ = strings.Cut(line, ":")
		}
		if section != "packages" && section != "snapshots" {
			head.WriteString(line)
		} else if section == "packages" && text.Indentation(line) == 2 {
			key, _, _ := strings.Cut(strings.TrimSpace(line)+" ", ": ")
			keys = append(keys, strings.Trim(key, `'"`))
		}
	}
	documents, err := looseyaml.Parse(head.String())
	if err != nil || len(documents) == 0 || documents[0].Get("lockfileVersion").IsEmpty() {
		return errMalformed
	}
	slashed := strings.Trim(documents[0].Get("lockfileVersion").Text(), `'"`) < "6"
	asked := map[[2]string]bool{}
	for _, document := range documents { // pnpm's own packages may come first, in a document of their own
		importers := []looseyaml.Value{document}
		for _, importer := range document.Get("importers").Pairs() {
			importers = append(importers, importer.Value)
		}
		for _, importer := range importers {
			for _, e := range pnpmImporter(importer, slashed) {
				into.entries, asked[[2]string{e.name, e.version}] = append(into.entries, e), true
			}
		}
	}
	for _, key := range keys {
		if name, version := pnpmKey(key, slashed); version != "" && !asked[[2]string{name, version}] {
			into.entries = append(into.entries, entry{name: name, version: version, role: indirect})
			if len(asked) == 0 {
				into.entries[len(into.entries)-1].role = unstated
			}
		}
	}
	return nil
}

func pnpmImporter(importer looseyaml.Value, slashed bool) (entries []entry) {
	for _, section := range npmSections {
		for _, pair := range importer.Get(section).Pairs() {
			value := pair.Value
			if value.IsMap() {
				value = value.Get("version")
			}
			version := withoutPeers(value.Text(), slashed)
			if _, aliased := pnpmKey(version, slashed); aliased != "" && !strings.Contains(version, ":") {
				version = aliased
			}
			if !strings.HasPrefix(version, "link:") {
				entries = append(entries, entry{name: pair.Key, version: version})
			}
		}
	}
	return entries
}

var slashedKey = text.Pattern(`^/((?:@[^/]+/)?[^/]+)/([^/_]+)`)

// pnpmKey divides "/name/1.0.0_peer" up to version 5, "/name@1.0.0(peer)" in 6, and "name@1.0.0" in 9.
func pnpmKey(key string, slashed bool) (name, version string) {
	if !slashed {
		return splitAt(withoutPeers(strings.TrimPrefix(key, "/"), false))
	}
	if m := slashedKey().FindStringSubmatch(key); m != nil {
		return m[1], m[2]
	}
	return "", ""
}

func withoutPeers(version string, slashed bool) string {
	version, _, _ = strings.Cut(version, "(")
	if slashed && !strings.Contains(version, "/") {
		version, _, _ = strings.Cut(version, "_")
	}
	return version
}
