package javascript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/resolve"
)

// readJSON reads a file that may have comments and trailing commas. A field of the wrong type costs only itself.
func (l *layout) readJSON(file string, into any) bool {
	content, err := l.Source.Snapshot().Text(file)
	if err != nil {
		return false
	}
	standard, err := hujson.Standardize([]byte(content + "\n"))
	if err != nil {
		return false
	}
	_ = json.Unmarshal(standard, into)
	return true
}

// tsconfig is what a tsconfig.json, with those that it extends, says about imports.
type tsconfig struct {
	baseURL     string
	paths       map[string][]string
	pathsFolder string
	references  []string
}

// config returns nil if there is no such file.
func (l *layout) config(file string) *tsconfig {
	if c, ok := l.configs[file]; ok {
		return c
	}
	l.configs[file] = nil
	var raw struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL string
			Paths   map[string][]string
		}
	}
	if !l.readJSON(file, &raw) {
		return nil
	}
	c, folder := &tsconfig{}, path.Dir(file)
	for _, name := range stringsIn(raw.Extends) {
		if base := l.extended(folder, name); base != nil {
			c.baseURL = cmp.Or(base.baseURL, c.baseURL)
			if base.paths != nil {
				c.paths, c.pathsFolder = base.paths, base.pathsFolder
			}
		}
	}
	if raw.CompilerOptions.BaseURL != "" {
		c.baseURL = path.Join(folder, raw.CompilerOptions.BaseURL)
	}
	if raw.CompilerOptions.Paths != nil {
		c.paths, c.pathsFolder = raw.CompilerOptions.Paths, folder
	}
	for _, reference := range raw.References {
		c.references = append(c.references, path.Join(folder, reference.Path))
	}
	l.configs[file] = c
	return c
}

func (l *layout) extended(folder, name string) *tsconfig {
	target := path.Join(folder, name)
	if p, rest := l.packageOf(name); p != nil && !strings.HasPrefix(name, ".") {
		target = path.Join(p.folder, rest)
	}
	for _, file := range []string{target, target + ".json", path.Join(target, "tsconfig.json")} {
		if c := l.config(file); c != nil {
			return c
		}
	}
	return nil
}

// resolveAlias tries the configs above a file, nearest first, and those that they refer to.
func (l *layout) resolveAlias(from, specifier string) resolution {
	var r resolution
	for folder := range resolve.FoldersAbove(from) {
		for _, name := range []string{"tsconfig.json", "jsconfig.json", "tsconfig.base.json"} {
			c := l.config(path.Join(folder, name))
			if c == nil {
				continue
			}
			configs := []*tsconfig{c}
			for _, reference := range c.references {
				if sibling := l.config(reference); sibling != nil {
					configs = append(configs, sibling)
				}
			}
			for _, c := range configs {
				if l.tryConfig(c, specifier, &r); r.file != "" {
					return r
				}
			}
		}
		for _, c := range l.aliasesIn(folder) {
			if l.tryConfig(c, specifier, &r); r.file != "" {
				return r
			}
		}
	}
	return r
}

func (l *layout) tryConfig(c *tsconfig, specifier string, r *resolution) {
	base := cmp.Or(c.baseURL, c.pathsFolder)
	if pattern, star, ok := bestPattern(c.paths, specifier); ok {
		for _, target := range c.paths[pattern] {
			if r.file = l.fileAt(path.Join(base, strings.Replace(target, "*", star, 1))); r.file != "" {
				return
			}
			r.local = r.local || pattern != "*" && !strings.Contains(target, "node_modules")
		}
	}
	if c.baseURL != "" {
		r.file = l.fileAt(path.Join(c.baseURL, specifier))
	}
}

// bestPattern finds the pattern that equals name, or matches it with the longest prefix before its star.
func bestPattern[T any](table map[string]T, name string) (best, star string, ok bool) {
	for _, pattern := range slices.Sorted(maps.Keys(table)) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		if pattern == name {
			return pattern, "", true
		}
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		middle, hasSuffix := strings.CutSuffix(rest, suffix)
		if wild && hasPrefix && hasSuffix && (!ok || len(prefix) > strings.Index(best, "*")) {
			best, star, ok = pattern, middle, true
		}
	}
	return best, star, ok
}

// stringsIn lists the strings of a JSON value, taking the conditions of an object in a fixed order.
func stringsIn(v any) []string {
	var all []string
	switch v := v.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			all = append(all, stringsIn(item)...)
		}
	case map[string]any:
		all = slices.Concat(stringsIn(v["source"]), stringsIn(v["import"]), stringsIn(v["default"]))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key != "source" && key != "import" && key != "default" {
				all = append(all, stringsIn(v[key])...)
			}
		}
	}
	return all
}

// packageJSON is a package.json of the repository.
type packageJSON struct {
	Name, Source, Module, Main, Types string
	Exports                           any
	Imports                           map[string]any
	folder                            string
}

func (l *layout) readPackage(file string) *packageJSON {
	if p := (&packageJSON{folder: path.Dir(file)}); l.readJSON(file, p) {
		return p
	}
	return nil
}

// packageOf finds the repository's package that a specifier starts with, and the path inside it.
func (l *layout) packageOf(specifier string) (*packageJSON, string) {
	if l.packages == nil {
		l.packages = map[string]*packageJSON{}
		for _, entry := range l.Source.Snapshot().Files() {
			if !text.IsListed(path.Base(entry.Path), " package.json deno.json deno.jsonc ") || classify.Vendored(entry.Path) || classify.Fixture(entry.Path) {
				continue
			}
			if p := l.readPackage(entry.Path); p != nil && (l.packages[p.Name] == nil || len(p.folder) < len(l.packages[p.Name].folder)) {
				l.packages[p.Name] = p
			}
		}
		delete(l.packages, "")
	}
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, after, _ := strings.Cut(rest, "/")
		name, rest = name+"/"+second, after
	}
	return l.packages[name], rest
}

func (l *layout) resolvePackage(from, specifier string) string {
	if strings.HasPrefix(specifier, "#") {
		for folder := range resolve.FoldersAbove(from) {
			if p := l.readPackage(path.Join(folder, "package.json")); p != nil {
				return l.firstSource(p, mapped(p.Imports, specifier))
			}
		}
	}
	if p, rest := l.packageOf(specifier); p != nil {
		return l.entryOf(p, strings.TrimSuffix("./"+rest, "/"))
	}
	return ""
}

// mapped lists the targets that an exports or imports table gives a path.
func mapped(table map[string]any, name string) []string {
	pattern, star, _ := bestPattern(table, name)
	return convert.All(stringsIn(table[pattern]), func(target string) string { return strings.ReplaceAll(target, "*", star) })
}

// entryOf finds the source behind a package's entry point, which is "." or starts with "./".
func (l *layout) entryOf(p *packageJSON, entry string) string {
	table, _ := p.Exports.(map[string]any)
	targets := mapped(table, entry)
	if entry == "." {
		if _, hasEntries := table["."]; !hasEntries {
			targets = stringsIn(p.Exports)
		}
		targets = slices.Concat([]string{p.Source}, targets, []string{p.Module, p.Main, p.Types})
	}
	return l.firstSource(p, append(targets, entry, path.Join("src", entry)))
}

// firstSource finds the first target that exists. One that a build would write is traced to its source.
func (l *layout) firstSource(p *packageJSON, targets []string) string {
	for _, target := range targets {
		if target == "" {
			continue
		}
		stem := strings.TrimSuffix(strings.TrimSuffix(path.Clean(target), path.Ext(target)), ".d")
		candidates := []string{target, path.Join(target, "index")}
		for isBuildFolder(stem) && strings.Contains(stem, "/") {
			_, stem, _ = strings.Cut(stem, "/")
			candidates = append(candidates, path.Join("src", stem), stem)
		}
		for _, candidate := range candidates {
			if file := l.withExtension(path.Join(p.folder, candidate)); file != "" {
				return file
			}
		}
	}
	return ""
}

// isBuildFolder reports whether a path starts with a usual name for compiled output.
func isBuildFolder(target string) bool {
	first, _, _ := strings.Cut(target, "/")
	return slices.Contains([]string{"dist", "build", "lib", "out", "esm", "cjs", "es", "types", "umd"}, first)
}
