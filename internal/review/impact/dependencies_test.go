package impact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

// In each project a package goes from 1.0.0 to 2.0.0, and just the files named "yes" use it.
func TestImportersOfAChangedPackage(t *testing.T) {
	for listing, files := range map[string]map[string]string{
		"Cargo.toml": {
			"Cargo.toml":  "[dependencies]\nraw-errno = '1.0.0'\n",
			"src/yes1.rs": "use raw_errno::Errno;\n",
			"src/yes2.rs": "fn f() { raw_errno::set(0); }\n",
			"src/no.rs":   "use nix::raw_errno;\nfn f() { raw_errno::set(0); }\n",
		},
		"Gemfile": {
			"Gemfile": "gem 'rack-attack', '1.0.0'\n",
			"yes1.rb": "require 'rack/attack'\n",
			"yes2.rb": "Rack::Attack.enabled = true\n",
			"no.rb":   "# Rack::Attack.enabled\nAttack.new\n",
		},
		"composer.lock": {
			"composer.lock": `{"packages": [{"name": "nesbot/dates", "version": "1.0.0", "autoload": {"psr-4": {"Carbon\\": "src"}}}]}`,
			"yes1.php":      "<?php\nuse Carbon\\Period;\n",
			"yes2.php":      "<?php\n$now = \\Carbon\\Carbon::now();\n",
			"no.php":        "<?php\nuse App\\Carbon\\Footprint;\n",
		},
		"requirements.txt": {
			"requirements.txt": "google-cloud-storage==1.0.0\n",
			"yes1.py":          "import google.cloud.storage\n",
			"yes2.py":          "from google.cloud import storage\n",
			"no.py":            "from google.cloud import pubsub\n",
		},
		"package.json": {
			"package.json": `{"dependencies": {"@ui/date-kit": "1.0.0"}}`,
			"yes1.ts":      "export { day } from '@ui/date-kit/day';\n",
			"yes2.vue":     "<script setup>\nimport '@ui/date-kit';\n</script>\n",
			"no.js":        "import kit from './date-kit';\n",
		},
		"App.csproj": {
			"App.csproj": `<Project><ItemGroup><PackageReference Include="Newtonsoft.Json" Version="1.0.0" /></ItemGroup></Project>`,
			"yes1.cs":    "using Newtonsoft.Json;\n",
			"yes2.cs":    "using Newtonsoft.Json.Linq;\n",
			"no.cs":      "using System.Text.Json;\n",
		},
	} {
		t.Run(listing, func(t *testing.T) {
			im := impacttest.Of(t, files, map[string]string{listing: strings.Replace(files[listing], "1.0.0", "2.0.0", 1)})
			got := im.Dependencies()[0].Importers[0].Paths
			if len(got) != 2 || slices.ContainsFunc(got, func(path string) bool { return !strings.Contains(path, "yes") }) {
				t.Errorf("importers: %v", got)
			}
		})
	}
}
