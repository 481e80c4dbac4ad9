//go:build integration

package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/dossier/dossier/internal/review/forge/forgetest"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

func readAction(t *testing.T) (a action) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readFile(t, "../../action.yml")), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

// run does what a runner does with a step's script. It gives the log, the step's outputs and the exit code.
func (a action) run(t *testing.T, id, workspace string, inputs map[string]string) (log, outputs string, code int) {
	t.Helper()
	temp := t.TempDir()
	source, _ := filepath.Abs("../..")
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("a script has an expression in it:\n%s", step.Run)
		}
		if step.ID != id {
			continue
		}
		bash := exec.CommandContext(t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		bash.Dir, bash.Env = workspace, append(os.Environ(), "RUNNER_TEMP="+temp, "GITHUB_ACTION_PATH="+source,
			"GITHUB_OUTPUT="+temp+"/outputs", "GITHUB_PATH="+temp+"/path", "GITHUB_ENV="+temp+"/env")
		for name, expression := range step.Env {
			input, isInput := strings.CutPrefix(strings.TrimSuffix(expression, " }}"), "${{ inputs.")
			if !isInput {
				input = name // a test gives what comes from the event by the variable's name
			}
			value, given := inputs[input]
			if !isInput && !strings.Contains(expression, "${{") {
				value = expression
			} else if !given && !strings.HasPrefix(a.Inputs[input].Default, "${{") {
				value = a.Inputs[input].Default
			}
			bash.Env = append(bash.Env, name+"="+value)
		}
		stdout, stderr, code := finish(t, bash)
		written, _ := os.ReadFile(temp + "/outputs") // a step need have none
		return stdout + stderr, string(written), code
	}
	t.Fatalf("the action has no step %s", id)
	return "", "", 0
}

func pathIn(outputs string) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(outputs, "path="), "\n")
	return path
}

func TestActionOnPullRequest(t *testing.T) {
	a, repo := readAction(t), shop(t)
	repo.Git("switch", "--quiet", "--create", "feature")
	head := repo.Commit("Add tax", map[string]string{"::error::x.py": "from cart import total\ntotal(1)\n"})
	repo.Git("switch", "--quiet", "main")
	base := repo.Commit("Move on", map[string]string{"later.py": "LATER = 1\n"})
	// As a runner has it: detached, at the pull request merged into its base.
	repo.Git("switch", "--quiet", "--detach")
	repo.Git("merge", "--quiet", "--no-edit", "feature")
	const title, description = "@checkout.py", "$(touch ran) `touch ran` \"; touch ran; '\n::error::forged\n--base=HEAD %s \\n ${{ secrets.KEY }}"
	inputs := map[string]string{"base": base, "head": head, "title": title, "description": description, "format": "json", "fail-on": "stale_call"}

	log, outputs, code := a.run(t, "context", repo.Dir, inputs)
	if code != 3 || !regexp.MustCompile(`(?s)^::stop-commands::\w{32}\n.*checkout.py:5: stale_call.*\n::\w{32}::\n$`).MatchString(log) {
		t.Errorf("exit code %d, and the log:\n%s", code, log)
	}
	dossier := gjson.Parse(readFile(t, pathIn(outputs)))
	if intent := dossier.Get(`items.#(kind=="intent").text`).Str; strings.TrimSpace(intent) != title+"\n\n"+description {
		t.Errorf("the intent is %q", intent)
	}
	if files := dossier.Get("change.files.#.path").Raw; files != `["::error::x.py","cart.py"]` || repo.Git("status", "--porcelain") != "" {
		t.Errorf("the change is %s, and the checkout has %q", files, repo.Git("status", "--porcelain"))
	}

	for _, format := range []string{"markdown", "xml", "html", "sarif"} {
		log, outputs, code = a.run(t, "context", filepath.Dir(repo.Dir), map[string]string{
			"base": base, "head": head, "format": format, "budget": "900", "directory": filepath.Base(repo.Dir),
		})
		if code != 0 || !strings.Contains(readFile(t, pathIn(outputs)), "stale_call") {
			t.Errorf("%s: exit code %d, and the log:\n%s", format, code, log)
		}
	}
	if log, _, code = a.run(t, "context", repo.Clone("--depth=1").Dir, inputs); code != 1 || !strings.Contains(log, "fetch") {
		t.Errorf("in a shallow clone: exit code %d, and the log:\n%s", code, log)
	}
	if log, outputs, code = a.run(t, "source", repo.Dir, nil); code != 0 || !regexp.MustCompile(`^hash=\w{40,}\n$`).MatchString(outputs) {
		t.Errorf("exit code %d, the outputs %q, and the log:\n%s", code, outputs, log)
	}
}

func TestActionTakesARelease(t *testing.T) {
	a, site := readAction(t), gittest.New(t)
	released := site.Commit("Release", nil)
	site.Git("tag", "--annotate", "--message=Release", "v1.2.3")
	site.Git("tag", "v1")
	later := site.Commit("Later", map[string]string{"README": "Later\n"})
	site.Git("update-server-info")
	const program = "echo dossier version 1.2.3"
	publish(t, site, ".git/releases/download/v1.2.3", program)
	publish(t, site, ".git/releases/latest/download", program)
	site.Write(publish(t, site, ".git/releases/download/v6.6.6", program), "another archive")
	server := httptest.NewServer(http.FileServer(http.Dir(site.Path(".git"))))
	defer server.Close()
	t.Setenv("DOSSIER_RELEASES", server.URL)
	for _, test := range []struct {
		ref, version, log string
		builds            bool
		code              int
	}{
		{"main", "", "version 1.2.3", false, 0},
		{"v1.2.3", "", "version 1.2.3", false, 0},
		{"v1", "", "version 1.2.3", false, 0},
		{released, "", "version 1.2.3", false, 0},
		{later, "1.2.3", "version 1.2.3", false, 0},
		{later, "", "no release stands on", true, 0},
		{"v2.0.0", "", "there is no", true, 0},
		{"", "", "", true, 0},
		{"main", "v2.0.0", "there is no", false, 4},
		{"v6.6.6", "", "does not match its checksum", false, 1},
	} {
		log, outputs, code := a.run(t, "release", t.TempDir(), map[string]string{"REF": test.ref, "version": test.version})
		if code != test.code || !strings.Contains(log, test.log) || (outputs == "missing=true\n") != test.builds {
			t.Errorf("%+v: exit code %d, the outputs %q, and the log:\n%s", test, code, outputs, log)
		}
	}
}

func TestActionPostsOrAnnotates(t *testing.T) {
	a, repo := readAction(t), shop(t)
	repo.Git("switch", "--quiet", "--create", "feature")
	repo.Commit("Add tax", nil)
	server := forgetest.New(t, repo)
	inWorkflow(t, server)
	t.Setenv("DOSSIER_LLM_EXEC", `echo '{"comments": [{"path": "cart.py", "quote": "* tax", "message": "Not whole cents", "severity": "critical"}]}'`)
	for _, test := range []struct {
		inputs         map[string]string
		log            string
		code, comments int
	}{
		{map[string]string{}, "\n::error file=checkout.py,line=5", 0, 0},
		{map[string]string{"review": "true", "fail-on-severity": "critical"}, "\n::error file=cart.py,line=2", 3, 0},
		{map[string]string{"review": "true", "post": "true", "FORK": "true"}, "\n::notice title=Dossier::1 alert.", 0, 0},
		{map[string]string{"post": "true", "token": "expired-token"}, "\n::error file=checkout.py,line=5", 1, 0},
		{map[string]string{"post": "true"}, "has the summary", 0, 1},
		{map[string]string{"review": "true", "post": "true"}, "1 new comment", 0, 2},
	} {
		inputs := map[string]string{"base": "main", "token": forgetest.Token, "PULL": "7", "DOSSIER_FILE": filepath.Join(t.TempDir(), "dossier.md")}
		maps.Copy(inputs, test.inputs)
		log, _, code := a.run(t, "report", repo.Dir, inputs)
		if code != test.code || !strings.Contains(log, test.log) || len(server.Comments) != test.comments || test.comments > 0 && strings.Contains(log, "::error") {
			t.Errorf("%v: exit code %d, %d comments, and the log:\n%s", test.inputs, code, len(server.Comments), log)
		}
	}
}

func TestActionBuildsInAJobWithOtherGoSettings(t *testing.T) {
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOOS", "plan9")
	if log, _, code := readAction(t).run(t, "build", t.TempDir(), nil); code != 0 {
		t.Errorf("exit code %d, and the log:\n%s", code, log)
	}
}

func TestWorkflowsAndScriptsPassTheirLinters(t *testing.T) {
	bin, repo := needs(t, "DOSSIER_TEST_CONDA_BIN"), gittest.New(t)
	// Only for a local action does actionlint know the inputs and outputs.
	repo.Write("dossier/action.yml", readFile(t, "../../action.yml"))
	workflows := regexp.MustCompile("(?s)```yaml\n(name: .*?)```").FindAllStringSubmatch(readFile(t, "../../docs/ci.md"), -1)
	for i, workflow := range workflows {
		repo.Write(fmt.Sprintf(".github/workflows/%d.yml", i), workflow[1])
		repo.Write(fmt.Sprintf(".github/workflows/%d-local.yml", i), strings.ReplaceAll(workflow[1], "dossier/dossier@main", "./dossier"))
	}
	if err := os.CopyFS(repo.Path(".github/workflows"), os.DirFS("../../.github/workflows")); err != nil {
		t.Fatal(err)
	}
	checks := []*exec.Cmd{exec.CommandContext(t.Context(), bin+"/actionlint", "-shellcheck", bin+"/shellcheck")}
	source, _ := filepath.Abs("../..")
	scripts, _ := filepath.Glob(source + "/scripts/*")
	checks = append(checks, exec.CommandContext(t.Context(), bin+"/shellcheck", scripts...))
	for _, step := range readAction(t).Runs.Steps {
		check := exec.CommandContext(t.Context(), bin+"/shellcheck", "--shell=bash", "-")
		check.Stdin = strings.NewReader("set -e\n" + step.Run)
		checks = append(checks, check)
	}
	for _, check := range checks {
		check.Dir = repo.Dir
		if stdout, stderr, code := finish(t, check); code != 0 {
			t.Errorf("%s:\n%s%s", check, stdout, stderr)
		}
	}
}

// The hook that builds Dossier differs only in that, and takes minutes.
func TestPreCommitHook(t *testing.T) {
	preCommit, hooks, repo := needs(t, "DOSSIER_TEST_PRE_COMMIT"), gittest.New(t), shop(t)
	hooks.Commit("Hooks", map[string]string{".pre-commit-hooks.yaml": readFile(t, "../../.pre-commit-hooks.yaml")})
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	try := func(wantCode int, want string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), preCommit, "try-repo", hooks.Dir, "dossier-system")
		command.Dir = repo.Dir
		if stdout, stderr, code := finish(t, command); code != wantCode || !strings.Contains(stdout, want) {
			t.Errorf("want %q; exit code %d:\n%s%s", want, code, stdout, stderr)
		}
	}
	try(0, "Passed")
	repo.Git("add", "cart.py")
	try(1, "checkout.py:5: stale_call")
	repo.Git("rm", "--quiet", "--force", "cart.py")
	try(1, "dangling_reference")
}
