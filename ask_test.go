package dossier_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

func asking(asks ...remark) llmtest.Reply {
	text, _ := json.Marshal(remark{"summary": "Logs debits.", "comments": []remark{invented}, "ask": asks})
	return llmtest.Reply{Text: string(text)}
}

func TestModelIsShownWhatItAsksFor(t *testing.T) {
	files, repo := ledger(t)
	const secret = "ghp_" + "Zk3vQ8mW1xT5yB7nC2dF4gH6jL9pR0sU3aE5"
	outside := filepath.Join(t.TempDir(), "outside.txt")
	if err := os.WriteFile(outside, []byte("private outside\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	files.Symlink("link.txt", outside)
	files.Commit("More", map[string]string{
		".gitignore": "local.py\n", "local.py": "private = 'ignored'\n",
		".dossier/config.yaml": "exclude: [vault]\n", "vault/plan.py": "private = 'excluded'\n",
		"post/rates.py": "def postage(weight):\n    return weight * 7\n\n\nTOKEN = \"" + secret + "\"\n",
		"post/label.py": "from post.rates import postage\n\n\ndef label(parcel):\n    return str(postage(parcel.weight))\n",
		"post/zones.py": "def remote_island_surcharge(zone):\n    return 11\n",
	})
	files.Write("bank/charges.py", "RATE = 3\n")
	server := llmtest.New(t,
		asking(remark{"symbol": "postage()"}, remark{"path": "post/rates.py", "from": 1, "to": 99}, remark{"search": "island surcharge private"}, remark{"symbol": "private"}),
		asking(remark{"path": "local.py"}, remark{"path": "vault/plan.py"}, remark{"path": "link.txt"}, remark{"path": outside}, remark{"path": ".git/config"}),
		llmtest.Reply{Text: `{"comments": [], "ask": [{"symbol": "debit"}]}`})
	req := askMock(server)
	req.Rounds = 3
	result, err := repo.Review(t.Context(), req)
	if err != nil || len(result.Comments) > 0 || result.Summary != "Logs debits." || result.Usage.Requests != 3 || len(result.Asked) != 10 {
		t.Fatalf("%+v, %v", result, err)
	}
	calls := server.Calls()
	for _, words := range []string{"2|     return weight * 7", "label uses postage", "5| TOKEN = \"[masked]\"", "return 11"} {
		if strings.Count(calls[2].Prompt, words) != 1 || strings.Contains(calls[0].Prompt, words) {
			t.Errorf("the answers lack %q, or repeat it:\n%s", words, calls[2].Prompt)
		}
	}
	for _, words := range []string{secret, "private =", "private outside", "[core]", `put up to`} {
		if strings.Contains(calls[2].Prompt, words) {
			t.Errorf("the last prompt has %q", words)
		}
	}
	for i, ask := range result.Asked {
		if answered := i < 3; answered != (len(ask.Shown) > 0) || answered != (ask.Note == "") || answered && ask.Tokens == 0 {
			t.Errorf("%+v", ask)
		}
	}

	req = askMock(llmtest.New(t, asking(remark{"symbol": "postage"})))
	req.Rounds = 1
	if result, err = repo.Review(t.Context(), req); err != nil || result.Usage.Requests != 1 || len(result.Comments) != 1 || len(result.Asked[0].Shown) > 0 {
		t.Errorf("with one round: %+v, %v", result, err)
	}
}

func TestAnswersKeepToTheirShare(t *testing.T) {
	files, repo := ledger(t)
	addReports(files)
	files.Commit("Reports", nil)
	files.Write("bank/charges.py", "RATE = 3\n")
	var asks []remark
	for i := range 12 {
		asks = append(asks, remark{"path": fmt.Sprintf("reports/r%d.py", i)})
	}
	text, _ := json.Marshal(remark{"ask": asks})
	server := llmtest.New(t, llmtest.Reply{Text: string(text)}, llmtest.Reply{Text: noComments})
	req := askMock(server)
	req.Of.Budget = 4000
	result, err := repo.Review(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	_, answers, _ := strings.Cut(server.Calls()[1].Prompt, "## You asked")
	if used := tokens.Count(answers); used > 1000 || used < 600 || len(result.Asked[7].Shown) == 0 || !strings.Contains(result.Asked[11].Note, "lack of room") {
		t.Errorf("%d tokens: %+v\n%s", used, result.Asked, answers)
	}
}

func reviewWith(t *testing.T, repo *dossier.Repo, remarks ...remark) []dossier.Comment {
	t.Helper()
	text, _ := json.Marshal(saying(remarks...))
	result, err := repo.Review(t.Context(), askMock(llmtest.New(t, llmtest.Reply{Text: string(text)})))
	if err != nil {
		t.Fatal(err)
	}
	return result.Comments
}

func TestCommentsOnWhatIsMissingArePlaced(t *testing.T) {
	files, repo := ledger(t)
	files.Write("bank/charges.py", "RATE = 2\nFLOOR = 1\nGRACE = 3\n")
	files.Write("AGENTS.md", "# Money\n\n")
	cases := []struct {
		remark
		want string
	}{
		{remark{"path": "tests/test_ledger.py"}, "unquoted tests/test_ledger.py:0 true"},
		{remark{"path": ""}, "unquoted AGENTS.md:2 true"},
		{remark{"path": "bank/ledger.py"}, "unquoted bank/ledger.py:14 true"},
		{remark{"path": "bank/ledger.py", "symbol": "credit", "line": 90}, "unquoted bank/ledger.py:6 true"},
		{remark{"path": "bank/ledger.py", "line": 2, "quote": `404: "gone"`, "missing": true}, "outside_change bank/ledger.py:2 true"},
		{remark{"path": "bank/ledger.py", "line": 2, "quote": `404: "gone"`}, "outside_change bank/ledger.py:2 false"},
		{remark{"path": "bank/ledger.py", "line": 12, "quote": "def debit("}, "ok bank/ledger.py:12 false"},
		{remark{"path": "bank/ledger.py", "line": 14, "quote": "log("}, "ok bank/ledger.py:14 true"},
		{remark{"path": "bank/charges.py", "line": 3, "quote": "GRACE = 3"}, "ok bank/charges.py:3 true"},
		{remark{"path": "bank/ledger.py", "line": 3, "missing": false}, "not_found bank/ledger.py:3 false"},
	}
	var remarks []remark
	for i, test := range cases {
		remarks = append(remarks, with(test.remark, "message", strings.Repeat("zq", i+2)))
	}
	for i, c := range reviewWith(t, repo, remarks...) {
		if got := fmt.Sprintf("%s %s:%d %v", c.Status, c.Path, c.Line, c.OnChange); got != cases[i].want {
			t.Errorf("%v: %s, want %s", cases[i].remark, got, cases[i].want)
		}
	}
}

func TestSuggestionsAreChecked(t *testing.T) {
	files, repo := ledger(t)
	files.Write("main.go", "package main\n\nfunc main() {\n\tif ready {\n\t\tstart(1, 2)\n\t}\n}\n")
	files.Write("app.json", "{\n  \"port\": 80,\n  \"host\": \"a\"\n}\n")
	const ledger, add = "bank/ledger.py", "account.balance += amount"
	for _, test := range []struct{ path, quote, suggestion, want string }{
		{ledger, add, "```python\naccount.add(amount)\n```", "    account.add(amount)"},
		{ledger, add, "if amount:\n    " + add, "    if amount:\n        " + add},
		{ledger, add, "lock()\n    " + add, "    lock()\n    " + add},
		{ledger, "+= amount", "+= abs(amount)", "    account.balance += abs(amount)"},
		{ledger, "+= amount", "account.balance += abs(amount)", "    account.balance += abs(amount)"},
		{ledger, add, "account.add(amount", "no longer parse"},
		{ledger, add, "Use a lock around this update.", "no longer parse"},
		{ledger, add, "        " + add + " * 2", "no longer parse"},
		{ledger, add, "if amount:", "no longer parse"},
		{ledger, add, add, "changes nothing"},
		{ledger, "def credit(account, amount):\n...\n" + add, "def credit(): pass", "leaves code out"},
		{ledger, "raise Overdrawn(account)", "raise Error()", "no lines"},
		{"main.go", "if ready {\n\t\tstart(1, 2)", "if !ready {\n\t\tstart(2, 1)", "\tif !ready {\n\t\tstart(2, 1)"},
		{"main.go", "if ready {", "if ready", "no longer parse"},
		{"app.json", `"port": 80,`, `"port": 81`, "no longer parse"},
	} {
		c := verifyAll(t, repo, "", remark{"path": test.path, "quote": test.quote, "suggestion": test.suggestion, "message": "m"})[0]
		if c.Replacement != test.want && (c.Replacement != "" || !strings.Contains(c.BadSuggestion, test.want)) {
			t.Errorf("%q for %q gave %q and %q, want %q", test.suggestion, test.quote, c.Replacement, c.BadSuggestion, test.want)
		}
	}
}
