//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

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
			value, given := inputs[input]
			if !isInput {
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
	dossier := gjson.Parse(readFile(t, strings.TrimSpace(strings.TrimPrefix(outputs, "path="))))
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
		if code != 0 || !strings.Contains(readFile(t, strings.TrimSpace(strings.TrimPrefix(outputs, "path="))), "stale_call") {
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

func TestActionBuildsInAJobWithOtherGoSettings(t *testing.T) {
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOOS", "plan9")
	if log, _, code := readAction(t).run(t, "build", t.TempDir(), nil); code != 0 {
		t.Errorf("exit code %d, and the log:\n%s", code, log)
	}
}

func TestWorkflowsInTheDocsPassActionlint(t *testing.T) {
	bin, repo := needs(t, "DOSSIER_TEST_CONDA_BIN"), gittest.New(t)
	// Only for a local action does actionlint know the inputs and outputs.
	repo.Write("dossier/action.yml", readFile(t, "../../action.yml"))
	workflows := regexp.MustCompile("(?s)```yaml\n(name: .*?)```").FindAllStringSubmatch(readFile(t, "../../docs/ci.md"), -1)
	for i, workflow := range workflows {
		repo.Write(fmt.Sprintf(".github/workflows/%d.yml", i), workflow[1])
		repo.Write(fmt.Sprintf(".github/workflows/%d-local.yml", i), strings.ReplaceAll(workflow[1], "dossier/dossier@main", "./dossier"))
	}
	checks := []*exec.Cmd{exec.CommandContext(t.Context(), bin+"/actionlint", "-shellcheck", bin+"/shellcheck")}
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
