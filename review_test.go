package dossier_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

const (
	noComments   = `{"comments": []}`
	debitComment = `{"comments": [{"path": "bank/ledger.py", "line": 2, "quote": "log(\"debit\",", "message": "No check", "severity": "high"}]}`
)

func askMock(server *llmtest.Server) dossier.ReviewRequest {
	return dossier.ReviewRequest{LLM: dossier.LLM(server.Settings())}
}

func TestReviewSendsWhatTheDryRunShows(t *testing.T) {
	files, repo := ledger(t)
	const secret = "ghp_" + "Zk3vQ8mW1xT5yB7nC2dF4gH6jL9pR0sU3aE5"
	files.Write("bank/keys.py", "TOKEN = \""+secret+"\"\n")
	for _, provider := range []string{"openai", "anthropic"} {
		server := llmtest.New(t, llmtest.Reply{Text: "Here you are:\n```json\n" + debitComment + "\n```"})
		req := askMock(server)
		req.LLM.Provider, req.DryRun = provider, true
		dry, err := repo.Review(t.Context(), req)
		if err != nil || dry.Outcome != "dry_run" || len(server.Calls()) > 0 {
			t.Fatalf("%s: %+v, %v", provider, dry, err)
		}
		req.DryRun = false
		result, err := repo.Review(t.Context(), req)
		if err != nil || result.Outcome != "reviewed" || len(result.Comments) != 1 {
			t.Fatalf("%s: %+v, %v", provider, result, err)
		}
		if sent := server.Calls()[0].Body; sent != dry.Payloads[0] || strings.Contains(sent, secret) || !strings.Contains(sent, "below zero") {
			t.Errorf("%s was sent:\n%s\nand the dry run showed:\n%s", provider, sent, dry.Payloads[0])
		}
		if c := result.Comments[0]; c.Status != "moved" || c.Line != 14 || result.Usage.InputTokens == 0 || result.Usage.Estimated || len(result.Unreviewed) > 0 {
			t.Errorf("%s: %+v", provider, result)
		}
	}
}

func TestFailedReviewIsNeverClean(t *testing.T) {
	_, repo := ledger(t)
	for want, reply := range map[string]llmtest.Reply{
		"401":            {Status: 401, Text: "Incorrect API key provided: " + llmtest.Key},
		"add credit":     {Status: 429, Text: "You exceeded your current quota"},
		"does not fit":   {Status: 400, Text: "prompt is too long: 9000 tokens > 100 maximum"},
		"cut off":        {Text: noComments, CutOff: true},
		"no JSON object": {Text: "Looks good to me."},
		"is invalid":     {Text: `Like {"comments": []}, so: {"comments": [{"path": "bank/ledger.py", "message": "A "b" c"}]}`},
		"needs a path":   {Text: `{"comments": [{}]}`},
		"within":         {Hang: true},
	} {
		req := askMock(llmtest.New(t, reply))
		if reply.Hang {
			req.LLM.Timeout = 50 * time.Millisecond
		}
		result, err := repo.Review(t.Context(), req)
		if err == nil || !strings.Contains(err.Error(), want) || result == nil || result.Outcome != "failed" || len(result.Unreviewed) != 3 {
			t.Errorf("want %q, got %+v, %v", want, result, err)
		}
		if strings.Contains(fmt.Sprint(result, err), llmtest.Key) {
			t.Errorf("%s: the key is shown", want)
		}
	}
}

func addReports(files *gittest.Repo) {
	for i := range 12 {
		var source strings.Builder
		for j := range 20 {
			fmt.Fprintf(&source, "ROW_%d_%d = column(%d, %d)\n", i, j, i*j, i+j)
		}
		files.Write(fmt.Sprintf("reports/r%d.py", i), source.String())
	}
}

func TestReviewShrinksItsPartsUntilTheyFit(t *testing.T) {
	files, repo := ledger(t)
	addReports(files)
	var accepted string
	result, err := repo.Review(t.Context(), askMock(llmtest.Func(t, func(call llmtest.Call) llmtest.Reply {
		if tokens.Count(call.Prompt) > 2500 {
			return llmtest.Reply{Status: 400, Text: "This model's maximum context length is 2500 tokens"}
		}
		accepted += call.Prompt
		return llmtest.Reply{Text: debitComment}
	})))
	if err != nil || result.Outcome != "reviewed" || len(result.Unreviewed) > 0 || result.Comments[1].Status != "duplicate" {
		t.Fatalf("%+v, %v", result, err)
	}
	for i := range 12 * 20 {
		if line := fmt.Sprintf("ROW_%d_%d = column", i/20, i%20); !strings.Contains(accepted, line) {
			t.Fatalf("the model never saw %s", line)
		}
	}
}

func TestReviewKeepsThePartsThatSucceeded(t *testing.T) {
	files, repo := ledger(t)
	addReports(files)
	req := askMock(llmtest.Func(t, func(call llmtest.Call) llmtest.Reply {
		if strings.Contains(call.Prompt, "part 2 of") {
			return llmtest.Reply{Text: "I would rather not."}
		}
		return llmtest.Reply{Text: debitComment}
	}))
	req.Of.Budget = 2500
	result, err := repo.Review(t.Context(), req)
	if err == nil || result.Outcome != "failed" || len(result.Comments) == 0 || len(result.Unreviewed) == 0 || len(result.Unreviewed) > 6 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestEditDuringReviewMakesCommentsStale(t *testing.T) {
	files, repo := ledger(t)
	result, err := repo.Review(t.Context(), askMock(llmtest.Func(t, func(llmtest.Call) llmtest.Reply {
		files.Write("bank/ledger.py", ledgerBefore)
		return llmtest.Reply{Text: debitComment}
	})))
	if err != nil || result.Comments[0].Status != "stale" {
		t.Errorf("%+v, %v", result, err)
	}
}
