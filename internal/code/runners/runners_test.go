package runners

import (
	"testing"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestTheNearestManifestSaysHowATestIsRun(t *testing.T) {
	files := snapshot.FromMap(map[string]string{
		"go.mod": "module shop", "pyproject.toml": "[tool.pytest.ini_options]", "Gemfile": "",
		"web/package.json": `{"devDependencies": {"vitest": "3", "@playwright/test": "1"}}`, "web/e2e/pay.spec.ts": `import { test } from "@playwright/test"`,
		"site/manage.py": "", "core/Cargo.toml": "", "api/pom.xml": "", "net/Tests/Shop.Tests.csproj": "",
	})
	for test, want := range map[string]string{
		"cart/cart_test.go":               "go test ./cart",
		"main_test.go":                    "go test .",
		"tests/test_cart.py":              "pytest tests/test_cart.py",
		"site/orders/tests.py":            "cd site && python manage.py test orders.tests",
		"web/src/cart.test.ts":            "cd web && npx vitest run src/cart.test.ts",
		"web/e2e/pay.spec.ts":             "cd web && npx playwright test e2e/pay.spec.ts",
		"spec/cart_spec.rb":               "bundle exec rspec spec/cart_spec.rb",
		"core/tests/totals.rs":            "cd core && cargo test --test totals",
		"api/src/test/java/CartTest.java": "cd api && mvn test -Dtest=CartTest",
		"net/Tests/Cart/CartTests.cs":     "cd net/Tests && dotnet test --filter CartTests",
		"tests/test_$(it's) due.py":       `pytest 'tests/test_$(it'\''s) due.py'`,
		"-x_test.py":                      "pytest ./-x_test.py",
		"tests/CartTest.php":              "",
	} {
		if got := Command(files, test); got != want {
			t.Errorf("%s: got %q, want %q", test, got, want)
		}
	}
}
