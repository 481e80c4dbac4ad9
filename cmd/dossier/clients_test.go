//go:build integration

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

// needs gives a variable that a script in .ci/setup.d sets.
func needs(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("%s is not set; see .ci/setup.d", variable)
	}
	return os.Getenv(variable)
}

// shop has a signature changed in the working tree, and a caller left behind.
func shop(t *testing.T) *gittest.Repo {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	repo := gittest.New(t)
	repo.Commit("Start", map[string]string{
		"AGENTS.md":   "# Rules\n\nPrices are whole cents.\n",
		"cart.py":     "def total(prices):\n    return sum(prices)\n",
		"checkout.py": "from cart import total\n\n\ndef pay(prices):\n    return total(prices)\n",
	})
	repo.Write("cart.py", "def total(prices, tax):\n    return sum(prices) * tax\n")
	return repo
}

// serveHTTP starts the command, which TestMain put on PATH, and gives its address.
func serveHTTP(t *testing.T, dir string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), "dossier", "mcp", "-C", dir, "--http", "0")
	stderr, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it was killed
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	url, found := strings.CutPrefix(strings.TrimSpace(line), "dossier: serving MCP at ")
	if !found {
		t.Fatal(line)
	}
	return url
}

func TestOfficialClientsCallEveryTool(t *testing.T) {
	calls := map[string]json.RawMessage{}
	wanted := map[string]string{}
	for _, call := range [][3]string{
		{"context", `{}`, "stale_call"},
		{"standards", `{"paths": ["cart.py"]}`, "whole cents"},
		{"search", `{"query": "pay"}`, "def pay"},
		{"refs", `{"symbol": "total"}`, "checkout.py:5: [resolved call]"},
		{"map", `{"budget": 1024}`, "def total(prices, tax)"},
		{"verify", `{"comments": [{"path": "cart.py", "line": 9, "quote": "* tax", "message": "m"}]}`, "moved cart.py:2"},
		{"discover", `{"dry_run": true}`, "finding"},
		{"harvest", `{}`, "summary"},
	} {
		calls[call[0]], wanted[call[0]] = json.RawMessage(call[1]), call[2]
	}
	encoded, err := json.Marshal(calls)
	if err != nil {
		t.Fatal(err)
	}
	python, node := []string{"python3", "-s", "testdata/clients/client.py"}, []string{"node", "testdata/clients/client.cjs"}
	modules := "NODE_PATH=" + needs(t, "DOSSIER_TEST_MCP_NODE") + "/node_modules"
	for _, client := range []struct {
		name, version, libraries string
		command                  []string
	}{
		{"Python 2", "2026-07-28", "PYTHONPATH=" + needs(t, "DOSSIER_TEST_MCP_PYTHON"), python},
		{"Python 1", "2025-11-25", "PYTHONPATH=" + needs(t, "DOSSIER_TEST_MCP_PYTHON_OLD"), python},
		{"TypeScript 2", "2026-07-28", modules, append(node, "2")},
		{"TypeScript 1", "2025-11-25", modules, append(node, "1")},
	} {
		for _, transport := range []string{"stdio", "HTTP"} {
			t.Run(client.name+" over "+transport, func(t *testing.T) {
				dir := shop(t).Dir
				target := []string{"dossier", "mcp", "-C", dir}
				if transport == "HTTP" {
					target = []string{serveHTTP(t, dir)}
				}
				command := exec.CommandContext(t.Context(), client.command[0], slices.Concat(client.command[1:], []string{string(encoded)}, target)...)
				command.Env, command.Stderr = append(os.Environ(), client.libraries), t.Output()
				out, err := command.Output()
				if err != nil {
					t.Fatal(err)
				}
				got := gjson.ParseBytes(out)
				if got.Get("version").Str != client.version || got.Get("progress").Int() == 0 ||
					!strings.Contains(got.Get("prompt").Str, `base "main"`) || len(got.Get("results").Map()) != len(wanted) {
					t.Errorf("want %s, progress, the prompt and %d tools; got %s", client.version, len(wanted), out)
				}
				for tool, want := range wanted {
					if result := got.Get("results." + tool); result.Get("isError").Bool() || !strings.Contains(result.Get("content.0.text").Str, want) {
						t.Errorf("%s: want %q in %s", tool, want, result.Raw)
					}
				}
			})
		}
	}
}
