package javascript

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/resolve"
)

// toolConfig matches the name of a script that sets up Vite, webpack, Nuxt or a tool like them.
var toolConfig = regexp.MustCompile(`(?:\.conf(?:ig)?\.|(?:^|/)(?:webpack|vite|rspack)[./]|(?:^|/)config/).*[cm]?[jt]s$`)

// aliasesIn gives what Deno and the bundlers' configs say of the imports below a folder, in the form of TypeScript's.
func (l *layout) aliasesIn(folder string) []*tsconfig {
	if l.bundlers == nil {
		l.bundlers = map[string][]string{}
		for _, word := range []string{"alias", "modules"} {
			for _, entry := range l.Files.Mentioning(word) {
				if toolConfig.MatchString(entry.Path) && (word == "alias" || strings.Contains(entry.Path, "webpack")) {
					root := l.packageRoot(entry.Path)
					l.bundlers[root] = append(l.bundlers[root], entry.Path)
				}
			}
		}
	}
	return l.aliases.Get(folder, func() (configs []*tsconfig) {
		for _, file := range l.bundlers[folder] {
			configs = append(configs, l.bundlerAliases(file, folder))
		}
		if app := l.nuxtIn(folder); app != nil {
			configs = append(configs, &tsconfig{paths: map[string][]string{
				"~/*": {app.source + "/*"}, "@/*": {app.source + "/*"}, "~~/*": {folder + "/*"}, "@@/*": {folder + "/*"}, "#shared/*": {folder + "/shared/*"},
			}})
		}
		return append(configs, l.importMap(path.Join(folder, "deno.json")), l.importMap(path.Join(folder, "deno.jsonc")))
	})
}

// packageRoot is the folder that a config serves: its own, or that of the package if it lies in a folder for configs.
func (l *layout) packageRoot(config string) string {
	for folder := range resolve.FoldersAbove(config) {
		if l.Files.Exists(path.Join(folder, "package.json")) || !text.IsListed(path.Base(folder), " build config configs scripts tools vite webpack ") {
			return folder
		}
	}
	return "."
}

func (l *layout) readSettings(file string) *settings {
	content, _ := l.Source.Snapshot().Text(file) // one that cannot be read says nothing
	return readSettings(context.Background(), content)
}

// bundlerAliases keeps those that lead into the project.
func (l *layout) bundlerAliases(file, root string) *tsconfig {
	c := &tsconfig{paths: map[string][]string{}}
	// A path may be made from the config's own folder, or from where the tool is run.
	locate := func(target string) (string, bool) {
		for _, base := range []string{path.Dir(file), root} {
			found := path.Join(base, strings.TrimSuffix(target, "*"))
			if !l.Source.Snapshot().Vendored(found+"/") && (found == "." || l.fileAt(found) != "" || len(l.Source.Snapshot().Under(found)) > 0) {
				return found, true
			}
		}
		return "", false
	}
	s := l.readSettings(file)
	for _, a := range s.aliases {
		target, ok := locate(a.target)
		name, exact := strings.CutSuffix(a.name, "$")
		if name = strings.TrimSuffix(strings.TrimSuffix(name, "*"), "/"); !ok || name == "" {
			continue
		}
		if c.paths[name] = append(c.paths[name], target); !exact {
			c.paths[name+"/*"] = append(c.paths[name+"/*"], target+"/*")
		}
	}
	for _, folder := range s.modules {
		if target, ok := locate(folder); ok {
			c.paths["*"] = append(c.paths["*"], target+"/*")
		}
	}
	return c
}

// importMap reads Deno's config, which has the map or names a file that does.
func (l *layout) importMap(file string) *tsconfig {
	var raw struct {
		Imports   map[string]string
		ImportMap string
	}
	if l.readJSON(file, &raw) && raw.Imports == nil && raw.ImportMap != "" {
		file = path.Join(path.Dir(file), raw.ImportMap)
		l.readJSON(file, &raw)
	}
	c := &tsconfig{paths: map[string][]string{}, pathsFolder: path.Dir(file)}
	for name, target := range raw.Imports {
		if strings.HasSuffix(name, "/") {
			name, target = name+"*", target+"*"
		}
		if text.HasAnyPrefix(target, "./", "../") {
			c.paths[name] = []string{target}
		}
	}
	return c
}
