package csharp

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect resolves names through nested namespaces and the usings of a whole project.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout {
			usings := &globalUsings{Resolver: base.Resolver}
			return &javalike.Layout{BaseLayout: base, Platform: javalike.Platform{
				Rules:      map[*parse.Language]*javalike.Rules{Languages[0]: rules, Languages[1]: rules, Languages[2]: rules},
				Namespaces: []string{"System"},
				Invokers:   []string{"Invoke"},
				Results:    map[string]string{"ToString": "String", "Format": "String", "Equals": "boolean", "Contains": "boolean", "GetHashCode": "int"},

				GlobalImports: usings.of,
			}}
		},
		Prelude: prelude, PreludePath: "prelude.cs",
		List: "List", Package: razorNamespace,
		Index: []string{indexerName}, Each: []string{"_Each"}, Await: []string{"_Await"},
		Typed: true, ImplicitThis: true, Overloads: true, Nominal: true, OpenNamespaces: true,
	}
}

var rules = &javalike.Rules{
	Extensions:       javalike.NamespaceExtensions,
	NestedNamespaces: true, ImportsOnlyNamespaces: true, TypesDifferByArity: true, CapitalizedMembers: true, MethodGroups: true,
	NarrowsLiterals: true, ImplicitConversions: true, ArraysAreLists: true, InferredIsExact: true,
	DefaultImports: []string{"System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http", "System.Threading", "System.Threading.Tasks"},
	TypeSuffix:     "Attribute", NullableValue: "Value", TakesLambda: isDelegateName,
}

// isDelegateName goes by the conventions for the names of function types.
func isDelegateName(name string) bool {
	return slices.ContainsFunc([]string{"Action", "Handler", "Callback", "Delegate", "Expression", "Comparison", "Converter", "Evaluator", "Start"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// globalUsings finds the imports that hold in a whole project: "global using" lines, and Using items of MSBuild files.
type globalUsings struct {
	*resolve.Resolver
	projects map[string][]javalike.Import // by the folder of a project file or of shared properties
	byFolder resolve.Memo[string, []javalike.Import]
}

var usingItem = text.Pattern(`<Using\s+Include="([\w.]+)"`)

func (u *globalUsings) of(from *resolve.File) []javalike.Import {
	if u.projects == nil {
		u.load(from.Family)
	}
	return u.byFolder.Get(from.Folder()+"/"+from.Language.Name, func() []javalike.Import {
		list := u.razorUsings(from)
		for folder := range resolve.FoldersAbove(from.Path) {
			list = append(list, u.projects[folder]...)
		}
		return list
	})
}

func (u *globalUsings) load(fam *resolve.Family) {
	u.projects = map[string][]javalike.Import{}
	items := &resolve.File{Facts: &facts.File{Exprs: make([]facts.Expr, 1)}, Family: fam, Language: Languages[0]}
	for _, entry := range u.Source.Files() {
		if !strings.HasSuffix(entry.Path, ".csproj") && path.Base(entry.Path) != "Directory.Build.props" {
			continue
		}
		folder := path.Dir(entry.Path)
		list := u.projects[folder]
		content, _ := u.Source.Snapshot().Text(entry.Path) // one that cannot be read adds nothing
		for _, match := range usingItem().FindAllStringSubmatch(content, -1) {
			list = append(list, javalike.Import{Name: facts.Wildcard, Value: items.At(facts.ExprID(len(items.Exprs)))})
			items.Exprs = append(items.Exprs, facts.Expr{Op: facts.OpModule, Name: match[1]})
		}
		u.projects[folder] = list
	}
	for f := range u.Files.Parsed(fam, "global", nil) {
		project := u.projectOf(f.Path)
		for _, export := range f.Exports {
			u.projects[project] = append(u.projects[project], javalike.Import{Name: export.Name, Value: f.At(export.Value)})
		}
	}
}

func (u *globalUsings) projectOf(file string) string {
	for folder := range resolve.FoldersAbove(file) {
		if _, ok := u.projects[folder]; ok {
			return folder
		}
	}
	return "."
}

//go:embed prelude.cs.txt
var prelude string
