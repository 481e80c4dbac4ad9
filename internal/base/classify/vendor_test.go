package classify

import (
	"strings"
	"testing"
)

func TestOwnFolders(t *testing.T) {
	for project, want := range map[string]bool{ // of the first file
		"app/vendor/pay.py": false,
		"app/Http/Controllers/Vendor/PayController.php composer.json": false,
		"src/main/java/shop/vendor/License.java":                      false,
		"src/third_party/billing/client.ts package.json":              false,
		"vendor/models.py vendor/__init__.py":                         false,
		"vendor/pad/pad.py":                                           true,
		"web/vendor/pad/pad.go web/go.mod":                            true,
		"src/vendor/pad/pad.js src/vendor/pad/LICENSE.md":             true,
		"src/third_party/pad/pad.h src/third_party/pad/README.shop":   true,
		"app/static/js/vendor/pad.js":                                 true,
		"app/vendor/node_modules/pad/pad.js":                          true,
		"tools/venv/bin/pad.py tools/venv/pyvenv.cfg":                 true,
	} {
		if files := strings.Fields(project); FindOwnFolders(files).Vendored(files[0]) != want {
			t.Errorf("%s: taken for vendored: %v", project, !want)
		}
	}
}
