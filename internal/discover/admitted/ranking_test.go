package admitted

import (
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func TestADocCommentThatDoesNotFitItsFunction(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{
		"cart.js": "/**\n * @param {number} cost\n */\nexport function total(price) {}\n\n/**\n * @param {number} rate\n */\nexport function tax(rate) {}\n\n" +
			"/**\n * @param {object} options\n */\nexport function ship({ to }) {}\n",
		"bill.ts": "/**\n * @param items\n */\nexport function bill(item: Item): Bill\nexport function bill(items: Item[]): Bill\nexport function bill(items: any) {}\n",
		"cart.go": "package cart\n\n// AddItem adds one.\nfunc Put() {}\n\n// DropItem drops one.\nfunc DropItem() {}\n",
	})
	want(t, admissionsOf(t, r), "A comment in total documents a parameter cost", "A comment in Put calls it AddItem")
}

func TestACommentThatNamesWhatAnotherFileLost(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{
		"tax.py":  "def add_tax(n):\n    pass\n\ndef add_fee(n):\n    pass\n\ndef add_tip(n):\n    pass\n",
		"cart.py": "def total(n):\n    # The caller runs add_tax.\n    return n\n\ndef net(n):\n    # 1. Let add_fee be zero.\n    return n\n",
	})
	r.Commit("Rename", map[string]string{"tax.py": "def levy(n):\n    pass\n"})
	r.Commit("Explain", map[string]string{"bill.py": "def bill(n):\n    # Plugins may define add_tip.\n    return n\n"})
	want(t, admissionsOf(t, r), "A comment in total describes add_tax, which is gone @cart.py:2")
}

func TestTextThatPointsAtAFileThatMoved(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{
		"src/tax.py": returning("1"), "src/fee.py": "fee = 2\n", "src/tip.py": "tip = 3\n",
		"README.md":    "Taxes are in `src/tax.py`.\n\nWrite `src/own.py`.\n\n```\nsrc/tip.py\n```\n",
		"CHANGELOG.md": "Added `src/tip.py`.\n",
		"work/day.md":  "Wrote `src/tip.py`.\n",
		"cart.py":      "# Keep in step with src/fee.py\nx = 1\n",
	})
	r.Git("mv", "src/tax.py", "src/levy.py")
	r.Git("rm", "src/fee.py", "src/tip.py")
	r.Git("commit", "-m", "Tidy")
	got := admissionsOf(t, r)
	want(t, got, "README.md points at src/tax.py", "A comment in x points at src/fee.py")
	if !slices.ContainsFunc(got, func(s string) bool { return strings.HasSuffix(s, "it is src/levy.py now") }) {
		t.Fatalf("got %q", got)
	}
}

func TestAnAddedConditionOutranksANoteAndANoteOutranksNewWording(t *testing.T) {
	r := gittest.New(t)
	names, files := strings.Fields("cart tax post stock mail"), map[string]string{"note.py": "# FIXME: check the length, which is wrong for `gifts`\nx = 1\n"}
	for _, name := range names {
		files[name+".py"] = returning("sum(prices)")
	}
	r.Commit("Start", files)
	for _, name := range names[:3] {
		r.Commit("Fix the total in "+name, map[string]string{name + ".py": returning("abs(sum(prices))"), "test_" + name + ".py": "def test_a():\n    pass\n"})
	}
	r.Commit("Fix the total of refunds in mail", map[string]string{"mail.py": returning("sum(prices) if prices else None")})
	r.Commit("Fix the crash with gifts in stock", map[string]string{"stock.py": returning("sum(prices, 'if it is empty')")})
	got := admissionsOf(t, r)
	if len(got) != 3 || !strings.Contains(got[0], "mail.py") || !strings.Contains(got[1], "note.py") {
		t.Errorf("got %q", got)
	}
}

func TestATestThatIsOffOnPurposeRanksLast(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"test_cart.py": "class Base:\n    def test_a(self):\n        pass\n\n" +
		"class TestCart(Base):\n    def test_a(self):\n        pytest.skip('broken here')\n\n" +
		"    @pytest.mark.xfail(reason='a bug')\n    def test_b(self):\n        pass\n\n" +
		"    @pytest.mark.skip(reason='odd sums')\n    def test_c(self):\n        pass\n"})
	if got := admissionsOf(t, r); len(got) != 3 || !strings.Contains(got[0], "odd sums") {
		t.Errorf("got %q", got)
	}
}

func TestATestHelperThatLostItsLastUse(t *testing.T) {
	const helper = "def _full_cart():\n    pass\n\ndef test_total():\n    "
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"test_cart.py": helper + "_full_cart()\n"})
	r.Commit("Simplify", map[string]string{"test_cart.py": helper + "pass\n"})
	want(t, admissionsOf(t, r), "The function _full_cart")
}

func TestWhatIsOfferedToOtherProjectsIsNotUnused(t *testing.T) {
	const declared = "declare module 'shop' {\n  interface CartOptions {}\n"
	r := gittest.New(t)
	r.Commit("Start", map[string]string{
		"lib/index.ts": "export * from './util.js'\n", "lib/util.ts": "export function roundUp() {}\nroundUp()\n",
		"lib/helpers/fee.ts": "export function addFee() {}\naddFee()\n", "types/shop.d.ts": declared + "  export function open(o: CartOptions): void\n}\n",
	})
	r.Commit("Simplify", map[string]string{"lib/util.ts": "export function roundUp() {}\n", "lib/helpers/fee.ts": "export function addFee() {}\n", "types/shop.d.ts": declared + "}\n"})
	want(t, admissionsOf(t, r), "The function addFee")
}
