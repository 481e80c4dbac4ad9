package standards

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/words"
)

// An area is a subject that rules have, and that a file's path shows.
type area struct {
	kind    areaKind
	names   string // phrases that mean it wherever they stand
	hints   string // phrases that mean it in a heading
	formats string // of its files, which are also the languages of its code blocks
	folders string // words in the paths of its files
	holds   func(file string) bool
}

type areaKind uint8

const (
	broad    areaKind = iota // a rule that speaks of it may still hold for all code
	language                 // a rule that names it is for its files alone
	platform                 // the same, but the changed lines may show it too
	tooling                  // the same, and how to run it bears on a change to it
)

var areas = []area{
	{kind: language, names: "golang, gofmt, goroutine", hints: "go", formats: "go gomod"},
	{kind: language, names: "typescript, javascript, jsdoc, eslint, tsx, jsx", hints: "ts, js, node, nodejs", formats: "typescript javascript vue svelte astro ts js tsx jsx"},
	{kind: language, names: "python, pytest, ruff, mypy, pyright, django", formats: "python notebook py"},
	{kind: language, names: "rust, clippy, rustfmt", hints: "cargo, crate", formats: "rust"},
	{kind: language, names: "java, javadoc, jdk", hints: "jvm", formats: "java kotlin scala groovy gradle"},
	{kind: language, names: "kotlin, kdoc", formats: "kotlin"},
	{kind: language, names: "ruby, rubocop, rspec", hints: "rails", formats: "ruby"},
	{kind: language, names: "php", hints: "laravel", formats: "php"},
	{kind: language, names: "cpp", hints: "c", formats: "c c-header cpp"},
	{kind: language, names: "csharp, dotnet", formats: "csharp msbuild"},
	{kind: language, names: "swiftui", hints: "swift, objective c", formats: "swift objc"},
	{kind: language, names: "flutter", hints: "dart", formats: "dart"},
	{kind: language, names: "elixir", formats: "elixir"},
	{kind: language, names: "shellcheck, shell script, powershell", hints: "shell, bash", formats: "shell powershell commands"},
	{kind: platform, names: "android", hints: "mobile", folders: "android"},
	{kind: platform, names: "ios, xcode", hints: "mobile", formats: "swift objc", folders: "ios"},
	{kind: platform, names: "protobuf, proto", hints: "grpc", formats: "protobuf", folders: "proto"},
	{kind: platform, names: "graphql", formats: "graphql", folders: "graphql"},
	{kind: platform, names: "css, scss, tailwind", hints: "styling", formats: "css tsx jsx vue svelte astro html"},
	{kind: tooling, names: "terraform", hints: "infrastructure, infra", formats: "hcl", folders: "terraform infra"},
	{kind: tooling, names: "kubernetes, kubectl, k8s, helm", hints: "infrastructure, deployment", folders: "k8s kubernetes helm charts deploy"},
	{kind: tooling, names: "docker, dockerfile", hints: "container", folders: "docker dockerfile"},
	{kind: tooling, names: "github actions", hints: "ci, continuous integration", folders: "workflows ci circleci jenkinsfile"},
	{kind: tooling, hints: "dependency, dependencies, build", folders: "makefile cmake gradle", holds: func(file string) bool {
		return classify.Manifest(file) || classify.Lockfile(file)
	}},
	{hints: "frontend, front end, ui, react, vue, component, accessibility", formats: "tsx jsx vue svelte astro css html", folders: "frontend web webapp ui components"},
	{hints: "backend, back end, server", formats: "go python java ruby php csharp rust elixir", folders: "backend server api"},
	{names: "sql", hints: "database, db, migration, schema", formats: "sql prisma", folders: "db database migrations migrate store", holds: classify.Migration},
	{names: "i18n", hints: "translation, localization, localisation, internationalization", folders: "i18n l10n locale locales lang translations"},
	{names: "perf, allocation, benchmark", hints: "performance, benchmarking", folders: "bench benchmark benchmarks perf"},
	{names: "mutex, goroutine, synchronized, atomic", hints: "concurrency, threading, thread safety, locking"},
	{hints: "test, testing", holds: classify.Test},
	{hints: "doc, documentation, markdown", holds: classify.Prose},
}

// areaSet has a bit for each of areas.
type areaSet uint64

func areasWhere(holds func(area) bool) (set areaSet) {
	for i, a := range areas {
		if holds(a) {
			set |= 1 << i
		}
	}
	return set
}

var (
	languages = areasWhere(func(a area) bool { return a.kind == language })
	platforms = areasWhere(func(a area) bool { return a.kind == platform })
	tools     = areasWhere(func(a area) bool { return a.kind == tooling })
	exclusive = areasWhere(func(a area) bool { return a.kind != broad })
)

func listed(list, word string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

// areasOf gives the areas that a change is in.
func areasOf(focus Focus) areaSet {
	said, _ := read(splitWords(focus.Text))
	set := said.names &^ languages &^ tools
	for _, file := range focus.Paths {
		format, steps := classify.FormatOf(file), words.Split(strings.TrimSuffix(file, path.Ext(file)))
		set |= areasWhere(func(a area) bool {
			return listed(a.formats, format.Name) || listed(a.formats, format.Base) || a.holds != nil && a.holds(file) ||
				slices.ContainsFunc(steps, func(step string) bool { return listed(a.folders, step) })
		})
	}
	return set
}
