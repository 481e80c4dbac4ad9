//go:build integration

package dossier_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/review/forge/forgetest"
)

const (
	giteaPassword = "only-for-this-test"
	giteaRepo     = "/maintainer/shop"
)

// gitea is a real server, with the accounts maintainer, contributor and reviewer.
type gitea struct {
	*testing.T
	url     string
	tokens  map[string]string
	browser http.Client // signed in as the maintainer
}

func startGitea(t *testing.T) *gitea {
	t.Helper()
	program := os.Getenv("DOSSIER_TEST_GITEA")
	if program == "" {
		t.Skip("DOSSIER_TEST_GITEA is not set; see .ci/setup.d")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	account, err := user.Current()
	must(t, err)
	dir := t.TempDir()
	g := &gitea{T: t, url: fmt.Sprintf("http://127.0.0.1:%d", port), tokens: map[string]string{}}
	must(t, os.WriteFile(filepath.Join(dir, "app.ini"), fmt.Appendf(nil, `RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 1
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`, account.Username, dir, port, g.url), 0o600))
	command := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), program, append([]string{"--config", filepath.Join(dir, "app.ini")}, args...)...)
	}
	run := func(args ...string) string {
		out, err := command(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, out)
		}
		return string(out)
	}
	run("migrate")
	for name, scopes := range map[string]string{"maintainer": "all", "contributor": "all", "reviewer": "write:repository,write:issue,read:user"} {
		said := run("admin", "user", "create", "--username", name, "--password", giteaPassword, "--email", name+"@example.com",
			"--must-change-password=false", "--access-token", "--access-token-scopes", scopes)
		_, token, _ := strings.Cut(said, "successfully created... ")
		g.tokens[name] = strings.Fields(token)[0]
	}
	said := strings.Fields(run("admin", "user", "generate-access-token", "--username", "reviewer", "--token-name", "reader",
		"--scopes", "read:repository,read:issue,read:user", "--raw"))
	g.tokens["reader"] = said[len(said)-1]
	server := command("web")
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	g.until("it starts", func() bool {
		connection, err := net.Dial("tcp", strings.TrimPrefix(g.url, "http://"))
		return err == nil && connection.Close() == nil
	})
	g.browser.Jar, _ = cookiejar.New(nil)
	g.page("/user/login", url.Values{"user_name": {"maintainer"}, "password": {giteaPassword}})
	return g
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (g *gitea) until(what string, done func() bool) {
	g.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			g.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (g *gitea) read(response *http.Response, err error) string {
	g.Helper()
	must(g.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		g.Fatalf("%s: %s, %v: %.500s", response.Request.URL, response.Status, err, body)
	}
	return string(body)
}

func (g *gitea) api(account, method, path string, body map[string]any) gjson.Result {
	g.Helper()
	data, _ := json.Marshal(body)
	request, err := http.NewRequestWithContext(g.Context(), method, g.url+"/api/v1"+path, strings.NewReader(string(data)))
	must(g.T, err)
	request.Header = http.Header{"Authorization": {"token " + g.tokens[account]}, "Content-Type": {"application/json"}}
	return gjson.Parse(g.read(http.DefaultClient.Do(request)))
}

// page gets a page, or posts a form, as the maintainer's browser would.
func (g *gitea) page(path string, form url.Values) string {
	g.Helper()
	if form == nil {
		return g.read(g.browser.Get(g.url + path))
	}
	site, _ := url.Parse(g.url)
	for _, cookie := range g.browser.Jar.Cookies(site) {
		if cookie.Name == "_csrf" {
			form.Set(cookie.Name, cookie.Value)
		}
	}
	return g.read(g.browser.PostForm(g.url+path, form))
}

func (g *gitea) comments() (all []*forgetest.Comment) {
	get := func(path string) []gjson.Result {
		return g.api("maintainer", http.MethodGet, "/repos"+giteaRepo+path, nil).Array()
	}
	listed := get("/issues/1/comments")
	for page := 1; ; page++ {
		reviews := get(fmt.Sprintf("/pulls/1/reviews?page=%d", page))
		if len(reviews) == 0 {
			break
		}
		listed = append(listed, get("/pulls/1/reviews/"+reviews[0].Get("id").Raw+"/comments")...)
	}
	for _, c := range listed {
		all = append(all, &forgetest.Comment{
			ID: int(c.Get("id").Int()), Body: c.Get("body").Str, Path: c.Get("path").Str, Line: int(c.Get("position").Int() - c.Get("original_position").Int()),
		})
	}
	return all
}

func TestPullRequestOnGitea(t *testing.T) {
	isolate(t)
	g, s := startGitea(t), newStage(t)
	g.api("maintainer", http.MethodPost, "/user/repos", map[string]any{"name": "shop", "default_branch": "main"})
	g.api("maintainer", http.MethodPut, "/repos"+giteaRepo+"/collaborators/contributor", map[string]any{"permission": "write"})
	push := func() {
		s.files.Git("-c", "http.extraHeader=Authorization: token "+g.tokens["contributor"], "push", "--quiet", "--force", g.url+giteaRepo, "main", "tax")
	}
	push()
	g.until("the branch is listed", func() bool { return !g.api("maintainer", http.MethodGet, "/repos"+giteaRepo, nil).Get("empty").Bool() })
	g.api("contributor", http.MethodPost, "/repos"+giteaRepo+"/pulls", map[string]any{"title": pullTitle, "head": "tax", "base": "main"})
	s.comments = g.comments
	s.push = func() {
		push()
		g.until("the pull request has the push", func() bool {
			return strings.HasPrefix(s.files.Git("ls-remote", g.url+giteaRepo, "refs/pull/1/head"), s.files.Git("rev-parse", "HEAD"))
		})
	}
	s.resolve = func(c *forgetest.Comment) {
		g.page(giteaRepo+"/issues/resolve_conversation", url.Values{"origin": {"timeline"}, "action": {"Resolve"}, "comment_id": {strconv.Itoa(c.ID)}})
	}

	s.to = dossier.PostRequest{Forge: "gitea", URL: g.url, Pull: "maintainer/shop#1", Token: g.tokens["reader"]}
	if _, err := s.repo.PostAlerts(t.Context(), dossier.ContextRequest{}, s.to); err == nil || !strings.Contains(err.Error(), "write:issue") {
		t.Errorf("with a token that only reads: %v", err)
	}
	s.to.Token = g.tokens["reviewer"]
	playLife(s)

	// What a model writes stays text, as Gitea itself renders it.
	const active = "Ask @maintainer about #1 ![x](/seen.png) <img src=/seen.png> [here](/seen) " + "\n/close\n<!-- "
	s.commit(map[string]string{"notes.py": "NOTE = 1\n"})
	reply := saying(remark{"path": "notes.py", "quote": "NOTE = 1", "message": active}, remark{"path": "@maintainer`<img src=/seen.png>", "message": active})
	reply["summary"] = active
	_, err := s.try(reply)
	must(t, err)
	page := g.page(giteaRepo+"/pulls/1", nil)
	if strings.Count(page, "&lt;img src=/seen.png&gt; [here](/seen)") < 3 || !strings.Contains(page, `type="checkbox"`) {
		t.Errorf("the page lacks the words:\n%s", page)
	}
	for _, element := range []string{`seen.png"`, `href="/seen"`, `class="mention"`, `class="ref-issue"`} {
		if strings.Contains(page, element) {
			t.Errorf("the page has %s", element)
		}
	}
}
