package relevance

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A manifestRule finds dependencies in one family of manifests.
type manifestRule struct {
	files   *regexp.Regexp
	section *regexp.Regexp // where names may stand; nil for anywhere
	name    *regexp.Regexp // its first group is one
}

var manifestRules = sync.OnceValue(func() []manifestRule {
	re := regexp.MustCompile
	const requirement = `([A-Za-z][\w.-]*)\s*(?:\[[^\]]*\])?\s*`
	return []manifestRule{
		{re(`^go\.mod$`), nil, re(`(?m)^(?:require)?[ \t]+(\S+\.\S+) v\S+$`)},
		{re(`\.json$`), re(`"(?:\w*[dD]ependencies|require|require-dev|imports)"\s*:\s*\{[^}]*`), re(`"([^"]+)"\s*:\s*"`)},
		{re(`\.toml$|^Pipfile$`), re(`(?m)^\[.*(?:dependencies|packages)\].*\n(?:(?:[^\[\n].*)?(?:\n|$))*`), re(`(?m)^([A-Za-z][\w-]*)(?:\.\w+)?\s*=\s*(?:["{]|true)`)},
		{re(`^Cargo\.toml$`), nil, re(`(?m)^\[.*dependencies\.([\w-]+)\]`)},
		{re(`^pyproject\.toml$|^setup\.py$`), re(`(?:dependencies|install_requires)\s*=\s*\[(?:"[^"]*"|'[^']*'|[^\]])*`), re(`["']` + requirement + `[<>=~!;"']`)},
		{re(`^requirements`), nil, re(`(?m)^` + requirement + `(?:[<>=~!;@#]|$)`)},
		{re(`^pom\.xml$`), re(`(?s)<dependency>.*?</dependency>`), re(`<artifactId>([^<]+)<`)},
		{re(`^build\.gradle`), nil, re(`["'][\w.-]+:([\w.-]+):[^"']+["']`)},
		{re(`^Gemfile$|\.gemspec$`), nil, re(`(?m)(?:^\s*gem|_dependency)[ (]+["']([\w-]+)`)},
		{re(`\.csproj$`), nil, re(`<PackageReference\s+Include="([^"]+)"`)},
	}
})

// dependenciesOf gives what the product's manifests declare, by lower-case name and by the last part of it.
func dependenciesOf(snap *snapshot.Snapshot, files []*index.File) map[string]findings.Evidence {
	declared := map[string]findings.Evidence{}
	var own []string // the project's packages, which depend on each other
	for _, file := range files {
		if !classify.Manifest(file.Path) || classify.Test(file.Path) || classify.Example(file.Path) {
			continue
		}
		own = append(own, strings.ToLower(path.Base(path.Dir(file.Path))))
		content, _ := snap.Text(file.Path) // what cannot be read declares nothing
		for _, e := range readManifest(file.Path, content) {
			keys := []string{strings.ToLower(e.Name)}
			if last := path.Base(strings.TrimSuffix(strings.TrimRight(keys[0], "0123456789"), "/v")); last != keys[0] && !keywords.IsUsual(last) {
				keys = append(keys, last)
			}
			for _, key := range keys {
				if known, ok := declared[key]; !ok || len(e.Path) < len(known.Path) {
					declared[key] = e
				}
			}
		}
	}
	for _, name := range own {
		delete(declared, name)
	}
	return declared
}

func readManifest(name, content string) []findings.Evidence {
	var found []findings.Evidence
	for _, rule := range manifestRules() {
		if !rule.files.MatchString(path.Base(name)) {
			continue
		}
		sections := [][]int{{0, len(content)}}
		if rule.section != nil {
			sections = rule.section.FindAllStringIndex(content, -1)
		}
		for _, section := range sections {
			for _, at := range rule.name.FindAllStringSubmatchIndex(content[section[0]:section[1]], -1) {
				from, to := section[0]+at[2], section[0]+at[3]
				if dependency := content[from:to]; !slices.Contains([]string{"python", "php"}, dependency) {
					found = append(found, findings.Evidence{
						Kind: findings.Dependency, Path: name, Line: 1 + strings.Count(content[:from], "\n"), Name: dependency,
						Text: "declares the dependency " + dependency,
					})
				}
			}
		}
	}
	return found
}

// asLibrary finds words that stand where only a library's name would: before a version or the word "library".
var asLibrary = text.Pattern(`(?i)([\w-]+)` + "`?" + `[ <>=@]+(?:v?\d+\.[\dx]|library|package|crate|gem\b|dependency)`)

// libraryNames lists the words that a report uses as names of libraries, however usual they are.
func libraryNames(text string) []string {
	return convert.All(asLibrary().FindAllStringSubmatch(text, -1), func(match []string) string { return match[1] })
}
