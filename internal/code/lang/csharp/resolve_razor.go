package csharp

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/resolve"
)

// importsFiles has, for each extension, the file whose directives hold for its folder and those below.
var importsFiles = map[string]string{".razor": "_Imports.razor", ".cshtml": "_ViewImports.cshtml"}

var rootNamespace = regexp.MustCompile(`<RootNamespace>([\w.]+)<`)

// razorNamespace is that of a Razor file which names none: its project's, followed by its folders.
func razorNamespace(source resolve.Source, file string) string {
	imports, isRazor := importsFiles[path.Ext(file)]
	if !isRazor {
		return ""
	}
	below := ""
	for folder := range resolve.FoldersAbove(file) {
		if shared := path.Join(folder, imports); source.Facts(shared) != nil && source.Facts(shared).Package != "" {
			return source.Facts(shared).Package + below
		}
		for _, entry := range source.Snapshot().Under(folder) {
			if path.Ext(entry.Path) == ".csproj" && path.Dir(entry.Path) == folder {
				content, _ := source.Snapshot().Text(entry.Path) // one that cannot be read has the usual namespace
				root := append(rootNamespace.FindStringSubmatch(content), "", "")[1]
				return strings.ReplaceAll(cmp.Or(root, classify.Stem(entry.Path))+below, "-", "_")
			}
		}
		below = "." + path.Base(folder) + below
	}
	return strings.TrimLeft(below, ".")
}

// razorUsings lists those that a Razor file has from the folders above it.
func (u *globalUsings) razorUsings(from *resolve.File) (list []javalike.Import) {
	imports, isRazor := importsFiles[path.Ext(from.Path)]
	if !isRazor {
		return nil
	}
	for folder := range resolve.FoldersAbove(from.Path) {
		if f := u.Files.File(path.Join(folder, imports)); f != nil {
			for _, binding := range f.Bindings {
				list = append(list, javalike.Import{Name: binding.Name, Value: f.At(binding.Value)})
			}
		}
	}
	return list
}
