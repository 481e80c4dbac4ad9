package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// nuxtApp is a project in which what some folders export needs no import.
type nuxtApp struct {
	root, source   string
	components     map[string]string // the path of each, by its tag
	client, server []string          // the files whose exports each side has
}

// nuxtIn returns nil unless the folder has Nuxt's config.
func (l *layout) nuxtIn(folder string) *nuxtApp {
	return l.nuxtApps.Get(folder, func() *nuxtApp {
		config := l.withExtension(path.Join(folder, "nuxt.config"))
		if config == "" {
			return nil
		}
		snap, usual := l.Source.Snapshot(), "."
		if slices.ContainsFunc([]string{"components", "composables", "pages"}, func(name string) bool { return len(snap.Under(path.Join(folder, "app", name))) > 0 }) ||
			l.Files.Exists(path.Join(folder, "app/app.vue")) {
			usual = "app"
		}
		s := l.readSettings(config)
		app := &nuxtApp{root: folder, source: path.Join(folder, cmp.Or(s.srcDir, usual)), components: map[string]string{}}
		shared := l.scan(folder, "shared/utils", "shared/types")
		app.client = slices.Concat(l.scan(app.source, append(s.dirs, "composables", "utils", "stores")...), shared)
		app.server = slices.Concat(l.scan(folder, "server/utils/**"), shared)
		for _, file := range snap.Under(path.Join(app.source, "components")) {
			app.components[app.nameOf(file.Path)] = file.Path
		}
		return app
	})
}

func (l *layout) nuxtAround(file string) *nuxtApp {
	for folder := range resolve.FoldersAbove(file) {
		if app := l.nuxtIn(folder); app != nil {
			return app
		}
	}
	return nil
}

// nameOf is the name under which a file's default export needs no import. A component's
// starts with its folders, unless the file's own name does.
func (app *nuxtApp) nameOf(file string) string {
	stem, _, _ := strings.Cut(classify.Stem(file), ".") // as in Map.client.vue
	rest, isComponent := strings.CutPrefix(file, path.Join(app.source, "components")+"/")
	if !isComponent {
		return camel(stem)
	}
	name, folders := parse.Pascal(strings.TrimSuffix(stem, "index"), "-_"), parse.Pascal(path.Dir(rest), "-_/.")
	for at := 0; at < len(folders); _, at = words.NextPart(folders, at) {
		if tail, ok := strings.CutPrefix(name, folders[at:]); ok && (tail == "" || parse.StartsUpper(tail)) {
			return folders[:at] + name
		}
	}
	return folders + name
}

// scan lists the files in some folders below a base, or that globs match.
func (l *layout) scan(base string, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		pattern = path.Clean(strings.TrimLeft(pattern, "~@/"))
		folder, _ := doublestar.SplitPattern(pattern + "/*")
		for _, file := range l.Source.Snapshot().Under(path.Join(base, folder)) {
			if doublestar.MatchUnvalidated(path.Join(base, pattern)+"{,/*}", file.Path) {
				files = append(files, file.Path)
			}
		}
	}
	return files
}

// autoImported finds a name that Nuxt provides, or returns nil.
func (l *layout) autoImported(from *resolve.File, name string) resolve.Values {
	app := l.nuxtAround(from.Path)
	if app == nil {
		return nil
	}
	exported := func(file, name string) resolve.Values {
		if f := l.Files.File(file); f != nil && f.Family == from.Family {
			return l.Names.Exported(f, name).Filter(func(v *resolve.Value) bool { return v.Kind > resolve.ExternalKind })
		}
		return nil
	}
	found := exported(cmp.Or(app.components[name], app.components[strings.TrimPrefix(name, "Lazy")]), resolve.DefaultExport)
	files := app.client
	if strings.HasPrefix(from.Path, path.Join(app.root, "server")+"/") {
		files = app.server
	}
	for _, file := range files {
		if app.nameOf(file) == name {
			found = found.Or(exported(file, resolve.DefaultExport))
		}
		if len(found) == 0 && (classify.Stem(file) == "index" || l.Source.Mentions(file, name)) {
			found = exported(file, name)
		}
	}
	// A module or a layer may have further folders scanned.
	if len(found) == 0 && slices.ContainsFunc(l.Files.Definitions(name, from.Family, nil), func(d resolve.Def) bool { return d.File.ExportsName(name) }) {
		return resolve.Unknown
	}
	return found
}

// nuxtNames lists those under which a definition is used without an import, if it is its file's default export.
func (l *layout) nuxtNames(d resolve.Def) []string {
	app := l.nuxtAround(d.File.Path)
	if app == nil || !slices.Contains(l.Names.Exported(d.File, resolve.DefaultExport).Defs(), d) {
		return nil
	}
	return []string{app.nameOf(d.File.Path), "Lazy" + app.nameOf(d.File.Path)}
}
