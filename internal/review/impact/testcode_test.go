package impact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

// A line that says YES is test code, and one that says NO is not.
func TestWhatIsTestCode(t *testing.T) {
	files := map[string]string{
		"Facts.cs":    "class Facts {\n  int Help() => 1; // YES\n  [Trait(\"a\", \"b\")]\n  [Xunit.Theory, InlineData(1)]\n  public void\n  Adds(int a) { } // YES\n}\n",
		"Exam.cs":     "class Exam {\n  [Route(\"Test\")]\n  public Test[] All() => null; // NO\n}\n",
		"Checks.java": "class Checks {\n  @org.junit.Test\n  public void adds() { } // YES\n}\n",
		"Exam.java":   "class Exam {\n  @Uses(Test.class) // [Test]\n  public Test next() { return null; } // NO\n}\n",
		"Checks.kt":   "class Checks {\n  @Test fun adds() { } // YES\n}\n",
		"Laws.scala":  "class Laws {\n  @Test\n  def adds(): Unit = () // YES\n}\n",
		"Sums.scala":  "class Sums extends AnyFunSuite {\n  def help() = 1 // YES\n  test(\"adds\") { help() }\n}\n",
		"Checks.php":  "<?php\nclass Checks {\n  #[Test]\n  public function adds() { } // YES\n}\n",
		"Sums.swift":  "class Sums: XCTestCase {\n  func testAdds() { } // YES\n}\n",
		"checks.py":   "class Sums(unittest.TestCase):\n    def test_adds(self):\n        pass  # YES\n\n@pytest.fixture\ndef cart():\n    pass  # YES\n\nclass Manual(TestCase):\n    def steps(self):\n        pass  # NO\n",
		"checks.rb":   "class Sums < Minitest::Test\n  def test_adds\n    1 # YES\n  end\nend\n",

		"Cargo.toml":          "[package]\nname = \"shop\"\n",
		"src/lib.rs":          "#[cfg(test)]\nmod rig;\n#[cfg(test)]\n#[path = \"odd.rs\"]\nmod moved;\nmod inner;\nmod cart;\n#[cfg(test)]\nmod test;\n#[cfg(test)]\nuse crate::cart;\n",
		"src/rig/mod.rs":      "mod deep;\nfn a() {} // YES\n",
		"src/rig/deep.rs":     "fn b() {} // YES\n",
		"src/odd.rs":          "fn c() {} // YES\n",
		"src/inner.rs":        "#![cfg(test)]\nfn d() {} // YES\n",
		"src/cart.rs":         "fn e() {} // NO\n",
		"src/test/mod.rs":     "fn f() {} // YES\n",
		"web/app.ts":          "import { Quiz } from './test';\nQuiz();\n",
		"web/test/index.ts":   "export { Quiz } from './quiz';\n",
		"web/test/quiz.ts":    "import { ask } from './ask';\nexport function Quiz() { ask() } // NO\n",
		"web/test/ask.ts":     "export function ask() { } // NO\n",
		"web/test/rig.ts":     "export function rig() { } // YES\n",
		"web/vite.config.ts":  "import { rig } from './test/rig';\nrig();\n",
		"go.mod":              "module shop\n",
		"main.go":             "package main\n\nimport \"shop/spec\"\n\nfunc main() { spec.Load() }\n",
		"spec/load.go":        "package spec\n\nfunc Load() {} // NO\n",
		"lab/__init__.py":     "\n",
		"lab/run.py":          "from lab.tests.blood import draw\n\ndraw()\n",
		"lab/tests/blood.py":  "def draw():\n    pass  # NO\n",
		"lab/tests/helper.py": "def fake():\n    pass  # YES\n",
	}
	side := impacttest.Of(t, files, nil).New
	for path, content := range files {
		for i, line := range strings.Split(content, "\n") {
			if want := strings.HasSuffix(line, "YES"); (want || strings.HasSuffix(line, "NO")) && side.IsTest(path, i+1) != want {
				t.Errorf("%s:%d: taken for test code: %v", path, i+1, !want)
			}
		}
	}
}

func TestAnEditedMarkTracesItsType(t *testing.T) {
	for path, before := range map[string]string{
		"a.py":    "@dataclass(\n    frozen=OLD,\n)\nclass Box:\n    width: int\n",
		"a.ts":    "@Widget({ shared: OLD })\nexport class Box {}\n",
		"b.ts":    "export @Widget(OLD) class Box {}\n",
		"a.js":    "@widget(OLD)\nclass Box {}\n",
		"A.java":  "@Scope(OLD)\npublic class Box {}\n",
		"B.java":  "public @Scope(OLD) class Box {}\n",
		"a.kt":    "@Scope(OLD)\nclass Box(val width: Int)\n",
		"a.scala": "@scope(OLD)\nclass Box\n",
		"a.cs":    "[Scope(OLD)]\npublic class Box {}\n",
		"a.php":   "<?php\n#[Scope(OLD)]\nclass Box {}\n",
		"a.rs":    "#[derive(OLD)]\npub struct Box;\n",
		"b.rs":    "#[derive(OLD)]\n/// A box.\npub enum Box { A }\n",
		"a.swift": "@Scope(OLD)\nstruct Box {}\n",
		"a.cpp":   "struct [[gnu::aligned(OLD)]] Box { int width; };\n",
	} {
		traced, _ := impacttest.Of(t, map[string]string{path: before}, map[string]string{path: strings.Replace(before, "OLD", "NEW", 1)}).Traced()
		if !slices.ContainsFunc(traced, func(def *impact.Definition) bool { return def.Name == "Box" }) {
			t.Errorf("%s: Box is not traced", path)
		}
	}
	for name, edit := range map[string][2]string{"added": {"class Box:\n    pass\n", "@final\nclass Box:\n    pass\n"}, "removed": {"@final\nclass Box:\n    pass\n", "class Box:\n    pass\n"}} {
		if traced, _ := impacttest.Of(t, map[string]string{"a.py": edit[0]}, map[string]string{"a.py": edit[1]}).Traced(); len(traced) != 1 {
			t.Errorf("a decorator is %s, and %d definitions are traced", name, len(traced))
		}
	}
}
