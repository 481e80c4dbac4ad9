package admitted

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func sourceOf(name, content string) *source { return newSource(name, content, chunk.SyntaxOf(name)) }

func TestANoteIsAMarkerThatOpensAComment(t *testing.T) {
	for content, want := range map[string]string{
		"// TODO(ann): check the\n// length first\n\n// Other words.\nf()": "check the length first",
		"f() // FIXME - wrong for zero\n// Other words.\n":                 "wrong for zero",
		"/*\n * @todo escape the name\n * @param name\n */":                "escape the name",
		`s := "// TODO: in a string"`:                                      "",
		"// It maps /a/XXX to /a/xxx.":                                     "",
		"// TODO: reject this\n// check(a, b);":                            "reject this",
		"// BUG REPORT: the sum was wrong":                                 "",
		"ctx := context.TODO()":                                            "",
		"// This lists each TODO in a file.":                               "",
	} {
		got := convert.All(sourceOf("a.go", content).notes(), func(n note) string { return n.text })
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
}

func TestOnlyATestThatIsOffEverywhereIsSkipped(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"a_test.go", "func TestA(t *testing.T) {\n\tt.Skip(\"flaky\")\n}", "/flaky"},
		{"a_test.go", "func TestA(t *testing.T) {\n\tif short {\n\t\tt.Skip(\"flaky\")\n\t}\n}", ""},
		{"a.test.js", "// fails at midnight\nit.skip('adds', () => {})", "adds/fails at midnight"},
		{"a.test.js", "const s = `\nit.skip('adds', f)\n`", ""},
		{"test_a.py", "@pytest.mark.skip(reason='broken')\ndef test_a(): pass", "/broken"},
		{"test_a.py", "@pytest.mark.skipif(WIN, reason='paths')\ndef test_a(): pass", ""},
		{"a_spec.rb", "it 'adds' do\n  skip 'broken'\nend", "adds/broken"},
		{"a_spec.rb", "it 'adds' do\n  skip 'broken' if jruby?\nend", ""},
		{"a_test.rb", "def initialize(skip)\n  @skip = skip\nend", ""},
		{"a.rs", "#[test]\n#[ignore]\n// It hangs.\nfn a() {}", "/It hangs."},
		{"ATest.java", "@Disabled(\"hangs\")\nvoid a() {}", "/hangs"},
		{"ATest.java", "@DisabledOnOs(WINDOWS)\nvoid a() {}", ""},
		{"ATest.cs", "[Fact(Skip = \"hangs\")]\nvoid A() {}", "/hangs"},
		{"a.rs", "#[test]\n#[ignore = \"hangs\"]\nfn a() {}", "/hangs"},
		{"a_test.cc", "TEST(Cart, DISABLED_Adds) {}", "DISABLED_Adds/"},
		{"ATest.php", "public function testA()\n{\n  $this->markTestSkipped('hangs');\n}", "/hangs"},
	} {
		got := convert.All(sourceOf(test.name, test.content).skips(), func(k skip) string { return k.name + "/" + k.reason })
		if strings.Join(got, "|") != test.want {
			t.Errorf("%q gives %q, want %q", test.content, got, test.want)
		}
	}
}

func TestANoteThatCanBeDoneNowOutranksOneThatWaitsOrWonders(t *testing.T) {
	p := Project{Name: "shop", Tags: []string{"v2.0.0"}}
	var err error
	if p.View, err = index.InMemory(t.Context(), snapshot.FromMap(nil)); err != nil {
		t.Fatal(err)
	}
	for said, now := range map[string]bool{
		"Check the length before the copy":                   true,
		"Remove this alias in shop 2.0":                      true,
		"Remove this alias in shop 3.0":                      false,
		"Remove this alias in Python 2.0":                    false,
		"For v2 users, to be removed in v3":                  false,
		"Remove this some day. It was announced in shop 2.0": false,
		"Remove this in shop 2.0, but keep it for a while":   false,
		"The `rate` and the `fee` come from one table":       false,
		"Use a plain array to save an allocation":            false,
		"Use the new parser once it is released":             false,
		"Should the length be checked before the copy?":      false,
		"Maybe there is a better way to order all these":     false,
	} {
		if worth, _ := p.worth(note{path: "a.go", marker: "TODO", text: said}); worth >= 0.65 != now {
			t.Errorf("%q is worth %.2f", said, worth)
		}
	}
}

func findingsOf(t *testing.T, r *gittest.Repo) []*findings.Finding {
	t.Helper()
	repo, head := r.Open(), strings.TrimSpace(r.Git("rev-parse", "HEAD"))
	var p Project
	snap, err := snapshot.Commit(t.Context(), repo, head)
	if err == nil {
		p.View, err = index.InMemory(t.Context(), snap)
	}
	if err == nil {
		p.History, err = history.Load(t.Context(), repo, nil, head, history.Options{})
	}
	if err == nil {
		p.Messages, err = repo.Messages(t.Context(), "", head, 100)
	}
	if err != nil {
		t.Fatal(err)
	}
	found, err := Find(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// admissionsOf lists each finding as its summary and its evidence.
func admissionsOf(t *testing.T, r *gittest.Repo) []string {
	t.Helper()
	return convert.All(findingsOf(t, r), func(f *findings.Finding) string {
		return fmt.Sprint(f.Summary, " @", f.Evidence[0].Place(), " ", f.Evidence[0].Text)
	})
}

func want(t *testing.T, got []string, starts ...string) {
	t.Helper()
	isMissing := func(start string) bool {
		return !slices.ContainsFunc(got, func(s string) bool { return strings.HasPrefix(s, start) })
	}
	if len(got) != len(starts) || slices.ContainsFunc(starts, isMissing) {
		t.Fatalf("got %q, want %q", got, starts)
	}
}

func commitOn(t *testing.T, r *gittest.Repo, day, subject, file, content string) {
	t.Helper()
	r.Write(file, content)
	r.Git("add", file)
	commit := r.Command("commit", "-m", subject)
	commit.Env = append(commit.Environ(), "GIT_COMMITTER_DATE="+day+"T12:00:00Z")
	if out, err := commit.CombinedOutput(); err != nil {
		t.Fatal(string(out))
	}
}

func returning(value string) string {
	return "def other():\n    pass\n\ndef total(prices):\n    return " + value + "\n"
}

func TestFixesAreCountedByFunction(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"cart.py": returning("sum(prices)")})
	for i, subject := range []string{"Fix a typo", "Fix the total of refunds", "Fix the total of gifts", "Fix the total of coupons"} {
		r.Git("commit", "--allow-empty", "-m", "Wait")
		commitOn(t, r, fmt.Sprint("2030-01-1", i), subject, "cart.py", returning(fmt.Sprint("sum(prices) + ", i)))
	}
	want(t, admissionsOf(t, r), "total in cart.py was fixed 3 times since January 2030, 3 of them without a test @cart.py:4 has 2 lines, and 3 fixes; 2 rewrote")
	r.Commit("Start afresh", map[string]string{"cart.py": returning("math.fsum(prices)")})
	want(t, admissionsOf(t, r))
}

func TestARevertedFixCountsUntilItIsMadeAgain(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"cart.py": returning("sum(prices)")})
	r.Commit("Fix the total of refunds", map[string]string{"cart.py": returning("abs(sum(prices))")})
	r.Git("revert", "--no-edit", "HEAD")
	want(t, admissionsOf(t, r), "A fix was reverted and not made again: Fix the total of refunds @cart.py:4")
	r.Commit("Clamp it", map[string]string{"cart.py": returning("max(sum(prices), 0)")})
	want(t, admissionsOf(t, r))
}

func TestAFixWithoutATestCountsWhereOthersHaveOne(t *testing.T) {
	r := gittest.New(t)
	names, files := strings.Fields("cart tax post stock mail"), map[string]string{}
	for _, name := range names {
		files[name+".py"] = returning("sum(prices)")
	}
	r.Commit("Start", files)
	for _, name := range names {
		files := map[string]string{name + ".py": returning("abs(sum(prices))")}
		if name != "mail" {
			files["test_"+name+".py"] = "def test_total():\n    pass\n"
		}
		r.Commit("Fix the total of refunds in "+name, files)
	}
	want(t, admissionsOf(t, r), "A fix to total came without a test: Fix the total of refunds in mail @mail.py:5")
	r.Commit("Cover refunds", map[string]string{"test_mail.py": "def test_total():\n    pass\n"})
	want(t, admissionsOf(t, r))
}

func TestAFixIsTestedByDataOrByALaterTestThatIsAboutIt(t *testing.T) {
	for name, content := range map[string]string{
		"test_all.py":      "def test_mail():\n    # See #4711.\n    pass\n",
		"test_amounts.py":  "def test_total_of_refunds_in_mail():\n    pass\n",
		"shoptest/a.input": "",
	} {
		r := gittest.New(t)
		names, files := strings.Fields("cart tax post stock mail"), map[string]string{}
		for _, name := range names {
			files[name+".py"] = returning("sum(prices)")
		}
		r.Commit("Start", files)
		for _, name := range names[:4] {
			r.Commit("Fix the total in "+name, map[string]string{name + ".py": returning("abs(sum(prices))"), "test_" + name + ".py": "def test_a():\n    pass\n"})
		}
		fix, later := map[string]string{"mail.py": returning("abs(sum(prices))")}, map[string]string{"other.py": "x = 1\n"}
		if content == "" {
			fix[name] = "-1\n"
		} else {
			later[name] = content
		}
		r.Commit("Fix the total of refunds in mail (#4711)", fix)
		r.Commit("Go on", later)
		want(t, admissionsOf(t, r))
	}
}

func TestWhatACommitLeftBehind(t *testing.T) {
	const helpers = "def _round_up(n):\n    return n + 1\n\ndef _never_used(n):\n    pass\n\ndef _csv_row(n):\n    pass\n\n"
	r := gittest.New(t)
	r.Commit("Start", map[string]string{"cart.py": helpers +
		"def total(tax_rate):\n    # Multiply by tax_rate, as in OtherShop.\n    return _round_up(tax_rate) + _csv_row(1)\n"})
	want(t, admissionsOf(t, r))
	r.Commit("Simplify", map[string]string{"cart.py": helpers +
		"def total(rate):\n    # Multiply by tax_rate, as in OtherShop.\n    return rate + globals()['_csv_' + kind](1)\n"})
	want(t, admissionsOf(t, r), "The function _round_up in cart.py is not used @cart.py:1 is the only place",
		"A comment in total describes tax_rate, which is gone @cart.py:11")
}
