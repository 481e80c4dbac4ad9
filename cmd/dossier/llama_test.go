//go:build integration

package main

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const llamaKey = "a-key-for-this-test"

// serveModel starts llama.cpp with a context of that many tokens.
func serveModel(t *testing.T, context string) string {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	_, port, _ := net.SplitHostPort(free.Addr().String())
	server := exec.CommandContext(t.Context(), filepath.Join(needs(t, "DOSSIER_TEST_CONDA_BIN"), "llama-server"),
		"--model", needs(t, "DOSSIER_TEST_GGUF"), "--host", "127.0.0.1", "--port", port, "--api-key", llamaKey,
		"--ctx-size", context, "--threads", "1", "--parallel", "1", "--no-warmup", "--temp", "0")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it was killed
	address := "http://127.0.0.1:" + port
	for range 600 {
		if response, err := http.Get(address + "/health"); err == nil {
			if response.Body.Close(); response.StatusCode == http.StatusOK {
				return curbed(t, address)
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("llama-server did not start")
	return ""
}

// curbed stands before the server and adds a bias to each request. So small a model repeats itself for ever,
// unless it closes each string at once, and opens an object only where the schema leaves no choice.
func curbed(t *testing.T, server string) string {
	const bias = `{"logit_bias": {"1002": 100, "18": 50, "107": -100, "1662": -100, "9583": -100, "24510": -100, "39428": -100},`
	target, err := url.Parse(server)
	must(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		body, _ := io.ReadAll(r.In.Body)
		biased := strings.Replace(string(body), "{", bias, 1)
		r.Out.Body, r.Out.ContentLength = io.NopCloser(strings.NewReader(biased)), int64(len(biased))
		r.SetURL(target)
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL
}

// finish runs a command to its end, and gives its output and exit code.
func finish(t *testing.T, command *exec.Cmd) (stdout, stderr string, code int) {
	t.Helper()
	var out, log strings.Builder
	command.Stdout, command.Stderr = &out, &log
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return out.String(), log.String(), command.ProcessState.ExitCode()
}

// This checks the protocol. It says nothing of the review's worth.
func TestReviewWithLlamaCpp(t *testing.T) {
	dir, roomy, cramped := shop(t).Dir, serveModel(t, "2048"), serveModel(t, "256")
	for _, test := range []struct{ url, provider, key, maxTokens, failure string }{
		{roomy, "openai", llamaKey, "400", ""},
		{roomy, "anthropic", llamaKey, "3", "cut off"},
		{roomy, "openai", "another-key-entirely", "3", "check the key"},
		{cramped, "openai", llamaKey, "3", "does not fit"},
		{cramped, "anthropic", llamaKey, "3", "does not fit"},
	} {
		review := exec.CommandContext(t.Context(), "dossier", "review", "-C", dir, "--url", test.url, "--provider", test.provider, "--format", "json")
		review.Env = append(os.Environ(), "DOSSIER_LLM_API_KEY="+test.key, "DOSSIER_LLM_MAX_TOKENS="+test.maxTokens)
		stdout, stderr, code := finish(t, review)
		got := gjson.Parse(stdout)
		t.Log(got.Get("[outcome,comments,usage].@ugly"), stderr)
		switch {
		case strings.Contains(stdout+stderr, test.key):
			t.Errorf("%+v: the key is shown", test)
		case test.failure != "":
			if code != 1 || got.Get("outcome").Str != "failed" || !strings.Contains(stderr, test.failure) {
				t.Errorf("%+v: exit code %d", test, code)
			}
		case code != 0 || got.Get("outcome").Str != "reviewed" || got.Get("usage.estimated").Bool() || got.Get("usage.output_tokens").Int() == 0:
			t.Errorf("%+v: exit code %d", test, code)
		}
	}
}
