package admitted

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func TestFlawsThatTheFilesAloneProve(t *testing.T) {
	const body = "(self):\n        cart = Cart()\n        cart.add(1)\n        assert cart.total() == 1\n\n"
	const rubyBody = "\n    cart = Cart.new\n    cart.add(n)\n    assert_equal(n, cart.total)\n  end\n\n"
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"a test that is a copy": {
			map[string]string{"test_cart.py": "class TestCart:\n    def test_adds" + body + "    def test_drops" + body + "    def test_adds_again" + body + "class TestBag:\n    def test_fills" + body},
			[]string{`In test_cart.py, the test "test_drops" is a copy of "test_adds" @test_cart.py:7`},
		},
		"a test that its namesake replaces": {
			map[string]string{"test_cart.py": "def test_adds():\n    assert add(1)\n\ndef test_adds():\n    assert add(2)\n"},
			[]string{"The test test_adds in test_cart.py never runs @test_cart.py:1"},
		},
		"a test that no runner finds": {
			map[string]string{"test_cart.py": "def test_adds():\n    check_total()\n\ndef tset_drops():\n    assert drop(1)\n\ndef check_total():\n    assert total()\n"},
			[]string{"The test tset_drops in test_cart.py never runs @test_cart.py:4"},
		},
		"a value that is compared with itself": {
			map[string]string{"cart_test.go": "package cart\n\nfunc TestAdds(t *testing.T) {\n\tassert.Equal(t, want.Sum, got.Sum)\n\tassert.Equal(t, want.Tax, want.Tax)\n}\n\n" +
				"func TestEquality(t *testing.T) {\n\tassert.Equal(t, cart, cart)\n}\n"},
			[]string{`In cart_test.go, a check of the test "TestAdds" cannot fail @cart_test.go:5 compares a value with itself`},
		},
		"a matcher that is not called": {
			map[string]string{"cart.test.js": "test('adds', () => {\n  expect(add(1))\n    .toBe(1)\n  expect(add(0)).toBeNull\n  expect(add(2))\n})\n"},
			[]string{`In cart.test.js, a check of the test "adds" cannot fail (and 1 more) @cart.test.js:4 calls no matcher`},
		},
		"a comparison without assert": {
			map[string]string{"test_cart.py": "def test_adds():\n    assert (\n        add(1) == 1\n    )\n    with pytest.raises(TypeError):\n        add(1) == None\n    add(2) == 2\n"},
			[]string{`In test_cart.py, a check of the test "test_adds" cannot fail @test_cart.py:7 asserts nothing`},
		},
		"a guard for a version that is required": {
			map[string]string{
				"pyproject.toml": "[project]\nrequires-python = \">=3.10\"\n",
				"old.py":         "if sys.version_info < (3, 9):\n    x = 1\n",
				"new.py":         "if sys.version_info < (3, 11):\n    x = 1\n",
				"start.py":       "if sys.version_info < (3, 10):\n    raise SystemExit(1)\n",
			},
			[]string{"A check of the version of Python in old.py always gives the same answer @old.py:1"},
		},
		"a note that waits for a version that is required": {
			map[string]string{
				"package.json": `{"engines": {"node": ">=20"}}`,
				"old.js":       "// Remove this once we drop Node 18\nshim()\n",
				"new.js":       "// Remove this once we drop Node 20\nshim()\n",
			},
			[]string{"What a note in old.js waits for has come"},
		},
		"links to no file, heading or label": {
			map[string]string{
				"docs/a.md": "# Carts & bags\n\n[Up](#carts--bags), [tax](b.md#sales-tax), [fee](b.md#fee) and [tip](b.md#tip).\n\n```\n[sample](none.md)\n```\n\n[Fees](b.md#fees)\n",
				"docs/b.md": "# Sales tax\n\n<a id=\"fee\"></a>\n\n::: tip\n\nSee [the rest](c.md).\n",
				"README.md": "See [the manual][manual].\n",
			},
			[]string{"docs/a.md has a dead link to b.md#fees @docs/a.md:9", "docs/b.md has a dead link to c.md @docs/b.md:7", "README.md has a dead link to [manual] @README.md:1"},
		},
		"slips of the pen, but not in a copy": {
			map[string]string{
				"cart.py":           strings.Repeat("# It has a discount.\n", 6) + "# Take the the dicsount off.\nx = 1\n",
				"bill.py":           "# It shows the discount.\nx = 1\n",
				"test/gtest/main.h": "// Take the the first.\nint x;\n",
			},
			[]string{`cart.py has "dicsount" for "discount" @cart.py:7`, `cart.py says "the the" @cart.py:7`},
		},
		"a slip that one file repeats": {
			map[string]string{"cart.py": strings.Repeat("# It is a comitment.\n", 4) + "x = 1\n", "bill.py": "# It is a commitment.\nx = 1\n"}, nil,
		},
		"tests that differ in the data above them": {
			map[string]string{"test/test_cart.rb": "class CartTest < Test::Unit::TestCase\n  setup do\n    open\n  end\n  def test_one(n)" + rubyBody + "  def test_two(n)" + rubyBody +
				"  data(small: 1,\n\n       large: 9)\n  def test_sizes(n)" + rubyBody + "  data(small: -1,\n\n       large: 9)\n  def test_refunds(n)" + rubyBody + "end\n"},
			[]string{`In test_cart.rb, the test "test_two" is a copy of "test_one" @`},
		},
		"what other code can use without naming it": {
			map[string]string{
				"lib/helpers/tax.js":     "module.exports = function addTax(n) {\n  return n\n}\n",
				"shop/package-info.java": "@Stable\npackage shop;\n\nimport marks.Stable;\n",
			},
			nil,
		},
		"a comment that opens with a plain word": {
			map[string]string{"cart.go": "package cart\n\nfunc Price() {}\n\n// Price is kept in cents.\nfunc NetPrice() {}\n\n// Price returns the gross.\nfunc Gross() {}\n"},
			[]string{"A comment in Gross calls it Price"},
		},
		"a file whose head says that it is a copy": {
			map[string]string{"a.py": "# Copied from https://example.org/a.py\n# Take the the first.\nx = 1\n", "x/deps/b/b.c": "// Take the the first.\nint x;\n"}, nil,
		},
		"a private method and an import that nothing names": {
			map[string]string{"Cart.java": "import java.util.List;\nimport java.util.Map;\n\npublic class Cart {\n  public List<Item> items;\n\n  private int roundUp() { return 1; }\n\n" +
				"  @Inject\n  private void wireUp() {}\n}\n"},
			[]string{"The method Cart.roundUp in Cart.java is not used @Cart.java:7", "Cart.java imports Map, and does not use it @Cart.java:2"},
		},
		"a member that its type lacks": {
			map[string]string{"cart.py": "class Cart:\n    def add_item(self):\n        pass\n", "README.md": "Call `Cart.add_item()`, then `Cart.sum_up()`.\n"},
			[]string{"README.md refers to Cart.sum_up, which does not exist @README.md:1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t)
			r.Commit("Start", test.files)
			want(t, admissionsOf(t, r), test.want...)
		})
	}
}

func TestASettingThatNamesAFileWhichMoved(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"src/tax.py": returning("1"), "lint.toml": "skip = [\"src/tax.py\", \"build/out.py\"]\n", ".gitignore": "src/tax.py.bak\n"})
	r.Git("mv", "src/tax.py", "src/levy.py")
	r.Git("commit", "-m", "Rename")
	want(t, admissionsOf(t, r), "lint.toml points at src/tax.py, which is gone @lint.toml:1")
}

func TestCodeCountsOnceItHasBeenCommentedOutForYears(t *testing.T) {
	const code, sample = "open(cart);\nfill(cart);\nclose(cart);\n", "\n// ship(a);\n// ship(b);\n// ship(c);\nship(d);\n"
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"cart.js": code + sample})
	r.Commit("Leave the cart", map[string]string{"cart.js": "// " + strings.ReplaceAll(strings.TrimSpace(code), "\n", "\n// ") + "\n" + sample})
	want(t, admissionsOf(t, r))
	commitOn(t, r, "2030-01-01", "Go on", "bill.js", "bill();\n")
	want(t, admissionsOf(t, r), "Code in cart.js has been commented out since 2024 @cart.js:1")
}

func TestRepeatedFixesStartWithTheOneThatLacksATest(t *testing.T) {
	r := gittest.New(t)
	names, files := strings.Fields("cart tax post stock mail"), map[string]string{}
	for _, name := range names {
		files[name+".py"] = returning("sum(prices)")
	}
	r.Commit("Start", files)
	for _, name := range names {
		r.Commit("Fix the total in "+name, map[string]string{name + ".py": returning("abs(sum(prices))"), "test_" + name + ".py": "def test_a():\n    pass\n"})
	}
	commitOn(t, r, "2025-01-01", "Fix the crash on no prices", "mail.py", returning("abs(sum(prices)) if prices else None"))
	found := findingsOf(t, r)
	if len(found) != 1 || found[0].Category != RepeatedFixes || !strings.Contains(found[0].Detail, "Fix the crash on no prices. Add a test") {
		t.Errorf("got %q", admissionsOf(t, r))
	}
}
