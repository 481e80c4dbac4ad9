package dependencies

import (
	"path"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
)

// An ecosystem is a family of files that name the same packages.
type ecosystem struct {
	name   string
	family string                   // of the languages that import its packages
	key    func(name string) string // equal for two spellings of a package
	// central is set where a file's versions and properties reach the projects below it.
	central bool
	imports func(e entry) Imports
}

var (
	golang   = &ecosystem{name: "Go", family: "go", key: goKey, imports: goImports}
	npm      = &ecosystem{name: "npm", family: "script", key: func(name string) string { return name }, imports: npmImports}
	cargo    = &ecosystem{name: "Cargo", family: "rust", key: foldedName, imports: cargoImports}
	python   = &ecosystem{name: "Python", family: "python", key: foldedName, imports: pythonImports}
	bundler  = &ecosystem{name: "Bundler", family: "ruby", key: strings.ToLower, imports: gemImports}
	composer = &ecosystem{name: "Composer", family: "php", key: strings.ToLower, imports: composerImports}
	maven    = &ecosystem{name: "Maven", family: "jvm", key: strings.ToLower, imports: jvmImports, central: true}
	gradle   = &ecosystem{name: "Gradle", family: "jvm", key: strings.ToLower, imports: jvmImports, central: true}
	nuget    = &ecosystem{name: "NuGet", family: "csharp", key: strings.ToLower, imports: nugetImports, central: true}
)

type format struct {
	names     []string // of the file, with a * for any text
	ecosystem *ecosystem
	locked    bool
	read      func(content string, into *listing) error
}

var formats = []format{
	{[]string{"go.mod"}, golang, false, readGoMod},
	{[]string{"package.json"}, npm, false, readPackageJSON},
	{[]string{"package-lock.json", "npm-shrinkwrap.json"}, npm, true, readPackageLock},
	{[]string{"pnpm-lock.yaml"}, npm, true, readPnpmLock},
	{[]string{"yarn.lock"}, npm, true, readYarnLock},
	{[]string{"bun.lock"}, npm, true, readBunLock},
	{[]string{"Cargo.toml"}, cargo, false, readCargoToml},
	{[]string{"Cargo.lock"}, cargo, true, readCargoLock},
	{[]string{"requirements*.txt", "requirements*.in", "*requirements.txt", "*requirements.in", "constraints*.txt"}, python, false, readRequirements},
	{[]string{"pyproject.toml"}, python, false, readPyproject},
	{[]string{"Pipfile"}, python, false, readPipfile},
	{[]string{"poetry.lock", "pdm.lock"}, python, true, readPoetryLock},
	{[]string{"uv.lock"}, python, true, readUvLock},
	{[]string{"Pipfile.lock"}, python, true, readPipfileLock},
	{[]string{"Gemfile", "gems.rb", "*.gemfile", "*.gemspec"}, bundler, false, readGemfile},
	{[]string{"Gemfile.lock", "*.gemfile.lock"}, bundler, true, readGemfileLock},
	{[]string{"composer.json"}, composer, false, readComposerJSON},
	{[]string{"composer.lock"}, composer, true, readComposerLock},
	{[]string{"pom.xml"}, maven, false, readPom},
	{[]string{"*.gradle", "*.gradle.kts"}, gradle, false, readGradleScript},
	{[]string{"gradle.properties"}, gradle, false, readGradleProperties},
	{[]string{"*.versions.toml"}, gradle, false, readVersionCatalog},
	{[]string{"*gradle.lockfile"}, gradle, true, readGradleLock},
	{[]string{"*.csproj", "*.fsproj", "*.vbproj", "*.props", "Directory.Build.targets", "packages.config"}, nuget, false, readMSBuild},
	{[]string{"packages.lock.json"}, nuget, true, readNuGetLock},
}

// formatOf is nil for a file that says nothing of the project's own dependencies.
func formatOf(file string) *format {
	name := path.Base(file)
	if path.Base(path.Dir(file)) == "requirements" && !classify.Changelog(file) && !strings.EqualFold(name, "README.txt") {
		name = "requirements" + path.Ext(name)
	}
	for i := range formats {
		for _, wanted := range formats[i].names {
			start, end, open := strings.Cut(wanted, "*")
			if name == wanted || open && strings.HasPrefix(name, start) && strings.HasSuffix(name, end) {
				if classify.Vendored(file) || classify.Fixture(file) {
					return nil
				}
				return &formats[i]
			}
		}
	}
	return nil
}

// Lists reports whether the file is a manifest or a lockfile that [Compare] reads.
func Lists(file string) bool { return formatOf(file) != nil }

// scope is the folder of the code that a file's packages are for.
func scope(file string) string {
	folder := path.Dir(file)
	switch path.Base(folder) {
	case "gradle", "requirements", "gemfiles", "eng":
		return path.Dir(folder)
	}
	return folder
}

func within(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

// foldedName is a name as Cargo and PyPI compare it.
func foldedName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", "-"), ".", "-"))
}
