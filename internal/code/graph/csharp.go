package graph

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["csharp"] = csharpDialect }

func csharpDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout {
			l, usings := newNominalLayout(g), &globalUsings{Graph: g, byFolder: map[string][]imported{}}
			l.nested, l.ambient = true, usings.of
			return l
		},
		prelude: "standard.cs",
		list:    "List",
		index:   []string{lang.CSharpIndexer}, each: []string{"_Each"}, await: []string{"_Await"},
		typed: true, implicitThis: true, overloads: true, nominal: true,
	}
}

// globalUsings finds the imports that hold in a whole project: "global using" lines, and Using items of MSBuild files.
type globalUsings struct {
	*Graph
	projects map[string][]imported // by the folder of a project file or of shared properties
	byFolder map[string][]imported
}

var usingItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<Using\s+Include="([\w.]+)"`) })

func (u *globalUsings) of(from *file) []imported {
	if u.projects == nil {
		u.load(from.family)
	}
	list, ok := u.byFolder[from.folder()]
	if !ok {
		for folder := range foldersAbove(from.path) {
			list = append(list, u.projects[folder]...)
		}
		u.byFolder[from.folder()] = list
	}
	return list
}

func (u *globalUsings) load(fam *family) {
	u.projects = map[string][]imported{}
	items := &file{Facts: &lang.Facts{Exprs: make([]lang.Expr, 1)}, family: fam}
	for _, entry := range u.view.Files() {
		if !strings.HasSuffix(entry.Path, ".csproj") && path.Base(entry.Path) != "Directory.Build.props" {
			continue
		}
		folder := path.Dir(entry.Path)
		list := u.projects[folder]
		content, _ := u.view.Snapshot().Text(entry.Path) // one that cannot be read adds nothing
		for _, match := range usingItem().FindAllStringSubmatch(content, -1) {
			list = append(list, imported{lang.Wildcard, thunk{file: items, id: lang.ExprID(len(items.Exprs))}})
			items.Exprs = append(items.Exprs, lang.Expr{Op: lang.OpModule, Name: match[1]})
		}
		u.projects[folder] = list
	}
	for _, entry := range u.filesMentioning("global") {
		if entry.Language == nil || entry.Language.Family != fam.name || u.file(entry.Path) == nil {
			continue
		}
		f, project := u.file(entry.Path), u.projectOf(entry.Path)
		for _, export := range f.Exports {
			u.projects[project] = append(u.projects[project], imported{export.Name, thunk{file: f, id: export.Value}})
		}
	}
}

func (u *globalUsings) projectOf(file string) string {
	for folder := range foldersAbove(file) {
		if _, ok := u.projects[folder]; ok {
			return folder
		}
	}
	return "."
}
