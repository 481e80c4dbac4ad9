package admitted

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func skipped(reason string) string {
	return "@pytest.mark.skip(reason='" + reason + "')\ndef test_total():\n    pass\n"
}

func TestASkipOrNoteIsDueOnceItsTicketIsClosed(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start\n\nFixes #11", map[string]string{"cart.py": "x = 1\n"})
	r.Commit("Switch off", map[string]string{
		"test_early.py": skipped("fails, see #11"), "test_due.py": skipped("fails, see #12"), "test_half.py": skipped("fails, see #12 and #13"),
		"test_foreign.py": skipped("fails, see other#12"), "tax.py": "# TODO: drop the rounding once #12 is fixed\nx = 1\n",
	})
	r.Commit("Round once\n\nFixes #12", map[string]string{"cart.py": "x = 2\n"})
	found := findingsOf(t, r)
	if len(found) != 5 {
		t.Fatalf("got %q", admissionsOf(t, r))
	}
	for i, f := range found {
		isDue := f.Evidence[0].Path == "test_due.py" || f.Evidence[0].Path == "tax.py"
		if isDue != (i < 2) || isDue != strings.Contains(f.Detail, "has since closed #12") {
			t.Errorf("%d: %s: %s", i, f.Summary, f.Detail)
		}
	}
}

func TestASkipSaysWhatToDoAndRanksLastIfItWouldStillFail(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{
		"test_a.py": skipped("flaky"), "test_b.py": skipped("totals are no longer cached"), "test_c.py": skipped("fails, since gifts are not implemented"),
	})
	commitOn(t, r, "2030-01-01", "Go on", "cart.py", "x = 1\n")
	steps := map[string]string{"test_a.py": "run it many times", "test_b.py": "Delete it", "test_c.py": "Take the skip out"}
	found := findingsOf(t, r)
	if len(found) != len(steps) {
		t.Fatalf("got %q", admissionsOf(t, r))
	}
	for _, f := range found {
		if file := f.Evidence[0].Path; !strings.Contains(f.Detail, steps[file]) || f.Parts.Relevance < even != (file == "test_c.py") {
			t.Errorf("%s is worth %.2f: %s", file, f.Parts.Relevance, f.Detail)
		}
	}
}

func TestCodeThatIsSyncedFromElsewhereAdmitsNothing(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"test_theirs.py": skipped("broken"), "test_ours.py": skipped("flaky")})
	for _, version := range []string{"1.2", "1.3"} {
		r.Commit("Sync the parser to "+version, map[string]string{"test_theirs.py": skipped("broken") + "# " + version})
		r.Commit("sync: wake readers as in "+version, map[string]string{"test_ours.py": skipped("flaky") + "# " + version})
	}
	want(t, admissionsOf(t, r), `The test "test_total" is switched off: flaky`)
}

func TestCodeThatCameAsACommentWasNotSwitchedOff(t *testing.T) {
	const code = "open(cart);\nfill(cart);\nclose(cart);\n"
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"cart.js": code})
	r.Commit("Sketch", map[string]string{"cart.js": code + "\n// " + strings.ReplaceAll(strings.TrimSpace(code), "\n", "\n// ") + "\n"})
	commitOn(t, r, "2030-01-01", "Go on", "bill.js", "bill();\n")
	want(t, admissionsOf(t, r))
}

func TestAKindRanksByItsLabelsAndWithoutThemByItsFamily(t *testing.T) {
	order := []string{DuplicateTest, HiddenTest, UnusedCode, UntestedFix, SkippedTest, Note}
	for i, category := range order[1:] {
		if ceilingOf(category) >= ceilingOf(order[i]) {
			t.Errorf("%s does not rank below %s", category, order[i])
		}
	}
}
