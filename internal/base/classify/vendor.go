package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

var (
	// copyFolders hold other projects' code wherever they are.
	copyFolders = []string{"_vendor", "vendored", "node_modules", "bower_components", "site-packages", ".venv", ".yarn", "3rdparty"}
	// doubtfulFolders may as well hold the project's own code about vendors or other services.
	doubtfulFolders = []string{"vendor", "third_party", "third-party", "thirdparty", "venv"}
)

// Vendored reports whether the file's path suggests a copy of another project's. [OwnFolders] knows better.
func Vendored(file string) bool { return OwnFolders(nil).Vendored(file) }

// isCDependency knows where C and C++ projects keep the libraries that they build along with their own code.
func isCDependency(file string) bool {
	top, rest, _ := strings.Cut(file, "/")
	return (top == "deps" || top == "external" || top == "extern") && strings.Contains(rest, "/") &&
		text.HasAnySuffix(file, ".c", ".h", ".cc", ".cpp", ".hpp", ".cxx")
}

// OwnFolders says of each folder with a name such as vendor whether it is the project's own.
type OwnFolders map[string]bool

// Vendored reports whether the file is a copy of another project's.
func (own OwnFolders) Vendored(file string) bool {
	return inFolder(file, copyFolders...) || isCDependency(file) ||
		slices.ContainsFunc(foldersAbove(file, doubtfulFolders), func(folder string) bool { return !own[folder] })
}

// FindOwnFolders takes all of a project's paths. To hide written code costs more than to show a copy, so a folder
// is the project's own unless a file in it or its place says otherwise.
func FindOwnFolders(files []string) OwnFolders {
	copies, packages, roots := map[string]bool{}, map[string]bool{}, map[string]bool{".": true}
	for _, file := range files {
		if Manifest(file) {
			roots[path.Dir(file)] = true
		}
		for _, folder := range foldersAbove(file, doubtfulFolders) {
			copies[folder] = copies[folder] || comesWithACopy(file)
			packages[folder] = packages[folder] || path.Dir(file) == folder && isOwnEntry(path.Base(file))
		}
	}
	own := OwnFolders{}
	for folder, isCopy := range copies {
		parent := path.Dir(folder)
		own[folder] = !isCopy && !holdsAssets(parent) && (!roots[parent] || packages[folder])
	}
	return own
}

// comesWithACopy knows licences, bundles and what package managers leave. A source file such as License.java is none.
func comesWithACopy(file string) bool {
	name := strings.ToLower(path.Base(file))
	isLicence := text.HasAny(name, "license", "licence", "copying", "copyright") && (Prose(name) || FormatOf(name).Name == "")
	isOrigin := strings.HasPrefix(name, "readme.") && FormatOf(name).Name == "" // such as README.chromium
	return isLicence || isOrigin || Manifest(file) || text.HasAnySuffix(name, ".min.js", ".min.css", ".gem") ||
		slices.Contains([]string{"modules.txt", "vendor.txt", "autoload.php", "pyvenv.cfg", "activate"}, name)
}

// isOwnEntry reports whether a file makes the folder that it is in a package, and not a place for packages.
func isOwnEntry(name string) bool {
	return Stem(name) == "index" && FormatOf(name).Kind == Program || name == "__init__.py" || strings.HasSuffix(name, ".go")
}

func holdsAssets(folder string) bool {
	return inFolder(folder+"/", "static", "assets", "public", "wwwroot")
}
