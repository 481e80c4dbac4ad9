// Package classify takes a file's path, or for a few questions its text. It gives the file's format, from the
// table in format.go, and the part that it plays: test, example, vendored, generated and so on.
package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// inFolder reports whether any folder on the way to file has one of the names.
func inFolder(file string, names ...string) bool {
	for {
		slash := strings.IndexByte(file, '/')
		if slash < 0 {
			return false
		}
		for _, name := range names {
			if len(name) == slash && strings.EqualFold(file[:slash], name) {
				return true
			}
		}
		file = file[slash+1:]
	}
}

// Stem is the file's name without its folder and last extension.
func Stem(file string) string {
	name := path.Base(file)
	if stem := strings.TrimSuffix(name, path.Ext(name)); stem != "" {
		return stem
	}
	return name
}

// Subject is the stem without what marks it as a test: "cart" for
// cart_test.go, test_cart.py, cart.spec.ts and cart.go alike.
func Subject(file string) string {
	stem := Stem(file)
	for _, suffix := range []string{"_test", "_tests", "_unittest", "-test", ".test", ".test-d", ".spec", "_spec"} {
		if subject, ok := strings.CutSuffix(stem, suffix); ok {
			return subject
		}
	}
	if subject, ok := strings.CutPrefix(stem, "test_"); ok && text.HasAnySuffix(file, ".py", ".rb", ".c", ".cc", ".cpp", ".rs") {
		return subject
	}
	if subject, ok := strings.CutPrefix(stem, "spec_"); ok && text.HasAnySuffix(file, ".rb") && inFolder(file, "test", "spec") {
		return subject
	}
	if text.HasAnySuffix(file, ".java", ".kt", ".cs", ".php", ".scala", ".swift", ".cc", ".cpp") {
		for _, suffix := range []string{"Tests", "Test"} {
			if subject, ok := strings.CutSuffix(stem, suffix); ok && subject != "" {
				return subject
			}
		}
	}
	return stem
}

// doubtfulTestFolders have names that a product may use too, as for an exam or a specification.
var doubtfulTestFolders = []string{"test", "tests", "spec", "e2e", "testsuite"}

// Test reports whether the file is a test or serves one.
func Test(file string) bool { return inFolder(file, doubtfulTestFolders...) || plainlyTest(file) }

func plainlyTest(file string) bool {
	name := path.Base(file)
	return Subject(file) != Stem(file) || name == "conftest.py" || name == "tests.py" || name == "tests.rs" ||
		inFolder(file, "__tests__", "__mocks__", "unittests", "step_definitions") || Fixture(file) || inTestProject(file)
}

// DoubtfulTestFolder gives the outermost folder with a name such as test, if nothing else makes the file a test.
func DoubtfulTestFolder(file string) string {
	folders := foldersAbove(file, doubtfulTestFolders)
	if folders == nil || plainlyTest(file) || text.HasAny(file, "src/test/java/", "src/test/kotlin/", "src/test/scala/") {
		return ""
	}
	return folders[len(folders)-1]
}

// foldersAbove lists the file's folders that have one of the names, the innermost first.
func foldersAbove(file string, names []string) (folders []string) {
	if !inFolder(file, names...) {
		return nil
	}
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if slices.Contains(names, strings.ToLower(path.Base(folder))) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Tooling reports whether the file builds, checks or sets up the product, and so may use its tests.
func Tooling(file string) bool {
	name := strings.ToLower(path.Base(file))
	return inFolder(file, "scripts", "script", "tools", "devscripts", "hack", "ci", ".github", "bench") || Manifest(file) ||
		text.HasAny(name, ".config.", ".conf.", ".setup.", ".stories.", "rakefile", ".rake") ||
		text.HasAny(strings.ToLower(file), "testing", "testutil", "test_util", "test-util", "testkit", "testlib", "runtests", "run_tests")
}

// inTestProject knows the folders of Gradle's source sets, such as src/androidTest, and of .NET's projects, such as Shop.UnitTests.
func inTestProject(file string) bool {
	if !strings.Contains(file, "Test") && !strings.Contains(file, "testFixtures") {
		return false
	}
	parent := ""
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if parent == "src" && (text.HasAnySuffix(folder, "Test") || folder == "testFixtures") || strings.Contains(folder, ".") && text.HasAnySuffix(folder, "Test", "Tests") {
			return true
		}
		parent = folder
	}
	return false
}

// Fixture reports whether the file is data that tests read.
func Fixture(file string) bool {
	return inFolder(file, "testdata", "fixtures", "__fixtures__", "__snapshots__") || text.HasAnySuffix(file, ".snap", ".golden")
}

// Example reports whether the file shows or measures the product without being part of it.
func Example(file string) bool {
	// In a JVM source tree such a folder is a package name, as in com.example.
	for _, sourceRoot := range []string{"/java/", "/kotlin/", "/scala/"} {
		if before, _, ok := strings.Cut(file, sourceRoot); ok {
			file = before + "/"
		}
	}
	return inFolder(file, "example", "examples", "_examples", "samples", "demo", "demos", "benches", "benchmark", "benchmarks")
}

// Lockfile reports whether a package manager writes the file.
func Lockfile(file string) bool {
	name := path.Base(file)
	return text.HasAnySuffix(name, ".lock", ".lockb", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl") ||
		slices.Contains([]string{"go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved"}, name)
}

// FindingsFolder holds a file for each finding of `dossier discover`.
const FindingsFolder = ".dossier/findings/"

// Finding reports whether the file is one of Dossier's own findings, which is no part of the code.
func Finding(file string) bool {
	return strings.HasPrefix(file, FindingsFolder) && strings.HasSuffix(file, ".json")
}

// Manifest reports whether the file declares a package and its dependencies.
func Manifest(file string) bool {
	name := path.Base(file)
	return text.HasAnySuffix(name, ".csproj", ".gemspec") || strings.HasPrefix(name, "requirements") && text.HasAnySuffix(name, ".txt", ".in") ||
		slices.Contains([]string{
			"go.mod", "go.work", "package.json", "jsr.json", "deno.json", "Cargo.toml", "pyproject.toml", "setup.py",
			"setup.cfg", "Pipfile", "pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json",
			"conanfile.txt", "conanfile.py", "vcpkg.json",
		}, name)
}

// Changelog reports whether the file records releases.
func Changelog(file string) bool {
	if inFolder(file, ".changeset", "changelog.d", "newsfragments") {
		return true
	}
	return (Prose(file) || path.Ext(file) == "") && slices.Contains(
		[]string{"changelog", "changes", "history", "news", "releases", "release_notes", "release-notes", "version"},
		strings.ToLower(Stem(file)))
}

// Prose reports whether the file is a document.
func Prose(file string) bool {
	return FormatOf(file).Kind == Document && path.Base(file) != "CMakeLists.txt" && path.Base(file) != "conanfile.txt"
}

// Migration reports whether the file is a schema migration, which must keep its old form.
func Migration(file string) bool {
	return inFolder(file, "migrations", "migration", "migrate", "alembic")
}

// Generated reports whether the file's name says that a program wrote it.
func Generated(file string) bool {
	return inFolder(file, "__generated__") || strings.HasPrefix(path.Base(file), "zz_generated") ||
		text.HasAnySuffix(file, ".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py", ".y.go", ".min.js", ".min.css",
			".js.map", ".css.map", ".g.cs", ".Designer.cs", ".generated.ts", ".gen.ts", ".gen.go", ".pb-c.c", ".pb-c.h", ".tab.c", ".tab.h", ".yy.c",
			"_pb.rb", "db/schema.rb", "_ide_helper.php", "_ide_helper_models.php")
}

// GeneratedText reports whether a comment near the top says that a program wrote the text.
func GeneratedText(content string) bool {
	for line := range strings.Lines(content[:min(len(content), 2000)]) {
		line = strings.ToLower(strings.TrimSpace(line))
		if line == "" || !strings.ContainsAny(line[:1], "/#*<-;") {
			continue
		}
		if strings.Contains(line, "@generated") || strings.Contains(line, "<auto-generated") || namesGenerator(line) ||
			strings.Contains(line, "generated") && forbidsEditing(line) {
			return true
		}
	}
	return false
}

// forbidsEditing tells "do not edit this file" from advice about something else, such as "do not modify one after it was sent".
func forbidsEditing(comment string) bool {
	for _, order := range []string{"do not edit", "do not modify"} {
		_, object, found := strings.Cut(comment, order)
		if object = strings.TrimSpace(object); found && (object == "" || !text.IsWordByte(object[0]) ||
			text.HasAnyPrefix(object, "this", "the file", "the class", "the code", "the contents", "by hand", "manually", "direct", "it by hand", "it manually", "it directly", "or ", "changes")) {
			return true
		}
	}
	return false
}

// namesGenerator knows the programs that sign their output without asking to leave it alone.
func namesGenerator(comment string) bool {
	return text.HasAny(comment, "made by gnu bison", "generated by flex", "generated by rust-bindgen", "generated by re2c", "produced by gperf")
}

// Minified reports whether the text is mostly lines too long for anyone to have written. A long
// line of data, which has next to no statements, does not count among lines that someone wrote.
func Minified(content string) bool {
	const longLine, leastBytes, fewLines, fewStatements = 1000, 5000, 4, 20
	inCode, inData, written := 0, 0, 0
	for line := range strings.Lines(content) {
		switch {
		case len(line) <= longLine:
			written += convert.Bit(written < fewLines && strings.ContainsAny(line, "(=") && !text.HasAnyPrefix(strings.TrimSpace(line), "/", "*", "#"))
		case strings.Count(line, ";")+strings.Count(line, "{") > fewStatements:
			inCode += len(line)
		default:
			inData += len(line)
		}
	}
	inLongLines := inCode + inData*convert.Bit(written < fewLines)
	return inLongLines > leastBytes && inLongLines > len(content)*3/4
}

// Export reports whether a file of data is a program's output, by its name or by what a value in its first lines says.
// JSON has no comments, so [GeneratedText] cannot tell.
func Export(file, start string) bool {
	start = strings.ToLower(start)
	return text.HasAnySuffix(file, "openapi.json", "swagger.json") || text.HasAnySuffix(file, ".json", ".yaml", ".yml", ".xml") &&
		strings.Contains(start, "generated") && (strings.Contains(start, "do not edit") || strings.Contains(start, "do not modify"))
}
