package dossier_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

const ledgerBefore = `REASONS = {
    404: "gone",
}


def credit(account, amount):
    check(account)
    account.balance += amount
    return account


def debit(account, amount):
    check(account)
    if amount > account.balance:
        raise Overdrawn(account)
    account.balance -= amount
    return account
`

// isolate keeps the user's own settings out of a test.
func isolate(t *testing.T) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
}

// ledger drops a check from debit, renames a file and deletes another.
func ledger(t *testing.T) (*gittest.Repo, *dossier.Repo) {
	t.Helper()
	isolate(t)
	files := gittest.New(t)
	files.Commit("Start", map[string]string{
		"AGENTS.md":      "# Money\n\nNever let a balance fall below zero.\n",
		"bank/ledger.py": ledgerBefore,
		"bank/fees.py":   "RATE = 2\nFLOOR = 1\nCAP = 50\nGRACE = 3\n",
		"bank/audit.py":  "def audit(entry):\n    journal.append(entry)\n",
	})
	files.Write("bank/ledger.py", strings.Replace(ledgerBefore,
		"    if amount > account.balance:\n        raise Overdrawn(account)\n", "    log(\"debit\",\n        amount)\n", 1))
	files.Remove("bank/audit.py")
	files.Remove("bank/fees.py")
	files.Write("bank/charges.py", "RATE = 2\nFLOOR = 1\nCAP = 90\nGRACE = 3\n")
	repo, err := dossier.Open(t.Context(), files.Dir, dossier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return files, repo
}

func verifyAll(t *testing.T, repo *dossier.Repo, snapshot string, comments ...map[string]any) []dossier.Comment {
	t.Helper()
	data, err := json.Marshal(map[string]any{"comments": comments})
	if err != nil {
		t.Fatal(err)
	}
	result, err := repo.Verify(t.Context(), dossier.VerifyRequest{Comments: data, Snapshot: snapshot})
	if err != nil || len(result.Comments) != len(comments) {
		t.Fatalf("got %+v, %v", result, err)
	}
	return result.Comments
}

func TestVerifyPlacesQuotes(t *testing.T) {
	files, repo := ledger(t)
	const file = "bank/ledger.py"
	tests := []struct {
		path  string
		line  int
		quote string
		want  string
	}{
		{file, 14, `log("debit",`, "ok new 14"},
		{file, 3, `log( "debit", amount )`, "moved new 14"},
		{file, 0, "```python\nlog(“debit”,\n```", "moved new 14"},
		{file, 14, "14|+    log(\"debit\",\n15|+        amount)", "ok new 14"},
		{file, 14, "+14|    log(\"debit\",", "ok new 14"},
		{file, 14, `log(\"debit\",\n amount)`, "ok new 14"},
		{file, 12, "def debit(account, amount):\n    ...\n    account.balance -= amount", "ok new 12"},
		{file, 15, "raise Overdrawn(account)", "ok old 15"},
		{file, 14, "-        raise Overdrawn(account)\n+    log(\"debit\",", "ok new 14"},
		{file, 7, "check(account)", "outside_change new 7"},
		{file, 9, "check(account)", "moved new 13"},
		{file, 30, `404: "gone"`, "outside_change new 2"},
		{"b/bank/ledger.py", 14, "log(", "ok new 14"},
		{"ledger.py:14", 0, "log(", "ok new 14"},
		{files.Path(file), 14, "log(", "ok new 14"},
		{`.\bank\ledger.py`, 14, "log(", "ok new 14"},
		{"bank/fees.py", 3, "CAP = 50", "ok old 3"},
		{"bank/audit.py", 1, "journal.append(entry)", "moved old 2"},

		{file, 14, `log("credit",`, "not_found new 14"},
		{file, 14, "if amount >= account.balance:", "not_found new 14"},
		{file, 16, "account.balance -= amoun", "not_found new 16"},
		{file, 2, `410: "gone",`, "not_found new 2"},
		{file, 14, "-    raise Frozen(account)\n+    log(\"debit\",", "not_found new 14"},
		{file, 16, "account.balance -= amount\n...\ndef debit(", "not_found new 16"},
		{file, 14, "...", "not_found new 14"},
		{file, 14, "", "not_found new 14"},
		{file, 14, "CAP = 90", "not_found new 14"},
		{"bank/absent.py", 14, "log(", "not_found new 14"},
	}
	var comments []map[string]any
	for i, test := range tests {
		comments = append(comments, map[string]any{"path": test.path, "line": test.line, "quote": test.quote, "message": fmt.Sprint("remark", i)})
	}
	for i, c := range verifyAll(t, repo, "", comments...) {
		if got := fmt.Sprint(c.Status, " ", c.Side, " ", c.Line); got != tests[i].want {
			t.Errorf("%+v: got %s (%s)", tests[i], got, c.Note)
		}
	}
}

func onDebit(fields ...string) map[string]any {
	comment := map[string]any{"path": "bank/ledger.py", "line": 14, "quote": `log("debit",`}
	for i := 0; i < len(fields); i += 2 {
		comment[fields[i]] = fields[i+1]
	}
	return comment
}

func TestVerifyFlagsWhatDoesNotExist(t *testing.T) {
	_, repo := ledger(t)
	for want, comments := range map[string][]map[string]any{
		"": {
			onDebit("rule", "AGENTS.md: never let balances fall below zero"),
			onDebit("rule", "Never let a balance fall below zero"),
			onDebit("message", "`Overdrawn` is gone, unlike in credit(); see AGENTS.md and https://example.com/guide.md"),
			onDebit("message", "Call `ensure_funds`", "suggestion", "ensure_funds(account)"),
		},
		"unknown_rule": {
			onDebit("rule", "STYLE.md: log nothing"),
			onDebit("rule", "AGENTS.md: write every amount to the audit trail"),
			onDebit("rule", "AGENTS.md:40"),
			onDebit("message", "This breaks docs/MONEY.md"),
		},
		"unknown_symbol": {onDebit("message", "It skips `account.ensure_funds()`"), onDebit("symbol", "Freeze")},
	} {
		for i, c := range verifyAll(t, repo, "", comments...) {
			if got, _, _ := strings.Cut(strings.Join(c.Flags, ""), ":"); got != want {
				t.Errorf("%v: flags %q, want %q", comments[i], c.Flags, want)
			}
		}
	}
}

func TestVerifyFindsDuplicatesAndStaleComments(t *testing.T) {
	files, repo := ledger(t)
	seen, err := repo.Context(t.Context(), dossier.ContextRequest{})
	if err != nil {
		t.Fatal(err)
	}
	statuses := func(snapshot string) (all []string) {
		for _, c := range verifyAll(t, repo, snapshot,
			onDebit("message", "The balance can go negative"),
			onDebit("message", "Now the balance can go negative.", "line", "2"),
			onDebit("message", "This logs an amount"),
			onDebit("path", "bank/charges.py", "quote", "CAP = 90", "line", "3"),
		) {
			all = append(all, c.Status)
		}
		return all
	}
	check := func(snapshot, want string) {
		t.Helper()
		if got := strings.Join(statuses(snapshot), " "); got != want {
			t.Errorf("at %q: got %s, want %s", snapshot, got, want)
		}
	}
	check(seen.Change.Snapshot, "ok duplicate ok ok")
	files.Write("bank/charges.py", "RATE = 2\nFLOOR = 1\nCAP = 90\nGRACE = 4\n")
	check(seen.Change.Snapshot, "ok duplicate ok stale")
	check("HEAD", "stale stale stale stale")
	check(strings.Repeat("0", len(seen.Change.Snapshot)), "stale stale stale stale")
}
