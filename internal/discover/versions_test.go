package discover

import (
	"testing"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestANoticeCountsOnlyIfTheVersionInUseMayBeAffected(t *testing.T) {
	packages := packagesOf(snapshot.FromMap(map[string]string{
		"requirements.txt":  "attrs==22.1.0\nclick>=7.0\nrequests==2.28.0\n",
		"package.json":      `{"dependencies": {"lodash": "^4.0.0"}}`,
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"node_modules/lodash": {"version": "4.17.21"}}}`,
		"go.mod":            "module shop\n\nrequire golang.org/x/net v0.30.0\n",
		"Cargo.toml":        "[dependencies]\nserde = \"1.0.150\"\n",
		"Gemfile.lock":      "GEM\n  specs:\n    rack (3.0.8)\n",
		"composer.json":     `{"require": {"acme/mailer": "^7.4"}}`,
		"Shop.csproj":       `<Project><ItemGroup><PackageReference Include="Acme.Json" Version="13.0.3" /></ItemGroup></Project>`,
		"build.gradle":      "dependencies {\n    implementation 'org.acme:wire:4.12.0'\n}\n",
		"pom.xml":           "<project><dependencies><dependency><groupId>org.acme</groupId><artifactId>log-core</artifactId><version>2.17.1</version></dependency></dependencies></project>",
	}))
	for notice, counts := range map[[2]string]bool{
		{"attrs 21.x is deprecated"}:                                   false,
		{"attrs 22.x is deprecated"}:                                   true,
		{"attrs 21.x validators are still used in the cart"}:           true,
		{"attrs 23.1 and later drop slots"}:                            false,
		{"Upgrade attrs to 22.1"}:                                      false,
		{"Upgrade attrs to 23.1"}:                                      true,
		{"click before 8.0 mangles paths"}:                             true,
		{"click before 6.0 mangles paths"}:                             false,
		{"Pollution in `lodash` < 4.17.21"}:                            false,
		{"Pollution in lodash <= 4.17.21"}:                             true,
		{"Pollution in lodash", "Fixed in 4.17.12."}:                   false,
		{"Pollution in lodash", "Affected versions: >= 4.0, < 4.18.0"}: true,
		{"lodash >=3.0 <3.5 or >=4.17 <4.18 hangs"}:                    true,
		{"golang.org/x/net prior to v0.23.0 floods"}:                   false,
		{"log-core 2.0 through 2.14.1 runs lookups"}:                   false,
		{"log-core versions 2.0 to 2.17 run lookups"}:                  true,
		{"serde before 1.0.100 overflows"}:                             false,
		{"serde before 1.0.200 overflows"}:                             true,
		{"rack < 2.2.8 floods"}:                                        false,
		{"rack >= 3.0, < 3.0.9 floods"}:                                true,
		{"acme/mailer 6.x is deprecated"}:                              false,
		{"Acme.Json prior to 13.0.1 overflows"}:                        false,
		{"wire 3.x is no longer supported"}:                            false,
		{"Checkout fails for requests below 1.5 MB"}:                   true,
		{"The cart crashes", "We left attrs before 20.1 last year."}:   true,
	} {
		if _, why := checkVersions(func() inUse { return packages }, notice[0], notice[1]); (why == "") != counts {
			t.Errorf("%q: counts = %v (%s)", notice, !counts, why)
		}
	}
}
