// Package runners takes a snapshot and the path of a file of tests. It gives the shell command that
// runs that file from the repository's root, going by the nearest manifest.
package runners

import (
	"path"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A runner serves the tests below the folder of its manifest.
type runner struct {
	endings  string // of the test's name
	manifest string // a name, or *.EXT
	has      string // what the manifest must say, if anything
	// command runs in the manifest's folder. FILE and FOLDER are the test's, from there, and NAME is its stem.
	command string
}

const scripts = ".js .mjs .cjs .jsx .ts .mts .tsx"

// runners has, for each language, the more particular first.
var runners = []runner{
	{".go", "go.mod", "", "go test FOLDER"},
	{".py", "pyproject.toml", "pytest", "pytest FILE"},
	{".py", "pytest.ini", "", "pytest FILE"},
	{".py", "setup.cfg", "pytest", "pytest FILE"},
	{".py", "tox.ini", "pytest", "pytest FILE"},
	{".py", "conftest.py", "", "pytest FILE"},
	{".py", "manage.py", "", "python manage.py test MODULE"},
	{".py", "pyproject.toml", "", "python -m unittest FILE"},
	{".py", "setup.py", "", "python -m unittest FILE"},
	{scripts, "package.json", "vitest", "npx vitest run FILE"},
	{scripts, "package.json", `"@angular/cli"`, "npx ng test --include FILE"},
	{scripts, "package.json", `"jest"`, "npx jest FILE"},
	{scripts, "package.json", `"mocha"`, "npx mocha FILE"},
	{scripts, "package.json", "bun test", "bun test FILE"},
	{scripts, "package.json", " --test", "node --test FILE"},
	{scripts, "package.json", `"test":`, "npm test"},
	{scripts, "deno.json", "", "deno test FILE"},
	{"_spec.rb", "Gemfile", "", "bundle exec rspec FILE"},
	{".rb", "bin/rails", "", "bin/rails test FILE"},
	{".rb", "Gemfile", "", "bundle exec ruby -Ilib -Itest FILE"},
	{".rs", "Cargo.toml", "", "cargo test TARGET"},
	{".java .kt .scala", "pom.xml", "", "mvn test -Dtest=NAME"},
	{".java .kt .scala", "build.gradle", "", "gradle test --tests NAME"},
	{".java .kt .scala", "build.gradle.kts", "", "gradle test --tests NAME"},
	{".scala", "build.sbt", "", "sbt test"},
	{".cs", "*.csproj", "", "dotnet test --filter NAME"},
	{".php", "composer.json", "pestphp/pest", "vendor/bin/pest FILE"},
	{".php", "composer.json", "phpunit", "vendor/bin/phpunit FILE"},
	{".swift", "Package.swift", "", "swift test --filter NAME"},
}

// playwright's tests lie beside those of another runner, and are known by their import.
var playwright = runner{scripts, "package.json", "playwright", "npx playwright test FILE"}

// Command is "" if no manifest says how the file is run.
func Command(files *snapshot.Snapshot, test string) string {
	candidates := runners
	if content, _ := files.Text(test); strings.Contains(content, "@playwright/test") {
		candidates = []runner{playwright}
	}
	for folder := path.Dir(test); ; folder = path.Dir(folder) {
		for _, r := range candidates {
			if text.HasAnySuffix(test, strings.Fields(r.endings)...) && r.isIn(files, folder) {
				return r.spell(folder, strings.TrimPrefix(test, folder+"/"))
			}
		}
		if folder == "." {
			return ""
		}
	}
}

func (r runner) isIn(files *snapshot.Snapshot, folder string) bool {
	if ending, isPattern := strings.CutPrefix(r.manifest, "*"); isPattern {
		for _, file := range files.Under(folder) {
			if path.Dir(file.Path) == folder && strings.HasSuffix(file.Path, ending) {
				return true
			}
		}
	}
	content, err := files.Text(path.Join(folder, r.manifest))
	return err == nil && strings.Contains(content, r.has)
}

func (r runner) spell(folder, file string) string {
	target := "--lib"
	if inside, isApart := strings.CutPrefix(file, "tests/"); isApart {
		name, _, _ := strings.Cut(inside, "/")
		target = "--test " + quoted(strings.TrimSuffix(name, ".rs"))
	}
	command := strings.NewReplacer(
		"FILE", quoted(file), "FOLDER", quoted(strings.TrimSuffix("./"+path.Dir(file), "/.")), "NAME", quoted(classify.Stem(file)), "TARGET", target,
		"MODULE", quoted(strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")),
	).Replace(r.command)
	if folder == "." {
		return command
	}
	return "cd " + quoted(folder) + " && " + command
}

var plainWord = text.Pattern(`^[\w./][\w./+-]*$`)

// quoted keeps a name from the repository one word of a shell command, and no option.
func quoted(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
