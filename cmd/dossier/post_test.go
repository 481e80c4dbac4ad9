package main

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/front/cli"
	"github.com/dossier/dossier/internal/review/forge/forgetest"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

// inWorkflow sets what a runner does for the server's pull request.
func inWorkflow(t *testing.T, server *forgetest.Server) {
	t.Helper()
	for name, value := range map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_SERVER_URL": server.URL, "GITHUB_API_URL": server.URL + "/api/v3", "GITHUB_GRAPHQL_URL": server.URL + "/api/graphql",
		"GITHUB_REPOSITORY": "acme/shop", "GITHUB_REF": "refs/pull/7/merge", "GITHUB_EVENT_PATH": "", "GITEA_ACTIONS": "", "FORGEJO_ACTIONS": "",
	} {
		t.Setenv(name, value)
	}
}

func TestPostFromAWorkflow(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the model is a shell script")
	}
	repo, dir := gittest.New(t), t.TempDir()
	repo.Commit("Start", map[string]string{"cart.py": "def total(prices):\n    return sum(prices)\n", "rates.py": "RATE = 0.1\n"})
	repo.Git("switch", "--quiet", "--create", "tax")
	repo.Commit("Add tax", map[string]string{"cart.py": "def total(prices):\n    return sum(prices) * 1.2\n"})
	server := forgetest.New(t, repo)
	// The model asks once, and writes down whether it could have posted.
	model := filepath.Join(dir, "model.sh")
	if err := os.WriteFile(model, []byte(`printf %s "$DOSSIER_FORGE_TOKEN" >"$0.token"
grep -q '1| RATE = 0.1' || exec echo '{"comments": [], "ask": [{"path": "rates.py", "from": 1, "to": 1}]}'
echo '{"summary": "Adds tax.", "comments": [
  {"path": "cart.py", "line": 2, "quote": "* 1.2", "message": "Ignores the rate", "severity": "medium", "suggestion": "* (1 + RATE)"},
  {"path": "rates.py", "line": 1, "quote": "RATE = 0.1", "message": "A float", "severity": "high"}]}'`), 0o600); err != nil {
		t.Fatal(err)
	}
	inWorkflow(t, server)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("DOSSIER_LLM_EXEC", "sh "+model)
	t.Setenv("DOSSIER_FORGE_TOKEN", forgetest.Token)
	run := func(command string, wantCode, wantComments int, wanted ...string) {
		t.Helper()
		var out strings.Builder
		code := cli.Run(t.Context(), append(strings.Fields(command), "-C", repo.Dir), cli.Streams{In: strings.NewReader(""), Out: &out, Err: &out})
		for _, words := range append(wanted, "") {
			if code != wantCode || len(server.Comments) != wantComments || !strings.Contains(out.String(), words) {
				t.Fatalf("%s: exit code %d and %d comments; want %q in:\n%s", command, code, len(server.Comments), words, &out)
			}
		}
	}
	run("review --fail-on high", 3, 0, "Adds tax.", "The model asked for:\n    rates.py:1-1: ", "in 2 requests")
	run("review --fail-on high --fail-scope change", 0, 0)
	run("review --fail-on high --rounds 1", 0, 0, "no round was left")
	run("review --pull acme/shop#7", 2, 0, "--pull needs --post")
	run("context --post --staged", 2, 0, "takes no paths")
	run("context --post --dry-run", 0, 0, "==> The summary of acme/shop#7", "No open remarks", "nothing was posted")
	run("review --post --dry-run", 0, 0, "==> On cart.py:2, new side", "```suggestion\n    return sum(prices) * (1 + RATE)\n```")

	server.Intercept = func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
		if strings.HasSuffix(r.URL.Path, "/reviews") {
			w.WriteHeader(http.StatusForbidden)
		} else {
			serve(w)
		}
	}
	run("review --post", 1, 0, "Ignores the rate", "cannot post to acme/shop#7", "fork")
	run("review --post --fail-on high", 3, 0, "cannot post to acme/shop#7")

	server.Intercept = nil
	run("review --post --fail-on medium", 3, 2, "Ignores the rate", "1 new comment")
	run("review --post --fail-on medium --fail-scope change", 3, 2, "Nothing has changed since the last review", "the first at cart.py:2")
	run("context --post --format json", 0, 2, `"posted": true`)
	run("context --post --only cart.py", 0, 3)
	if token, err := os.ReadFile(model + ".token"); err != nil || len(token) > 0 {
		t.Errorf("the model's command had the token %q, %v", token, err)
	}
}
