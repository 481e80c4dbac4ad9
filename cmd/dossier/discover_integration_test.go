//go:build integration

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/page/browsertest"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func repoWithFindings(t *testing.T, n int) (repo *gittest.Repo, run func(args ...string) *exec.Cmd) {
	repo = gittest.New(t)
	var code, source strings.Builder
	for i := range n {
		fmt.Fprintf(&code, "def step_%d(): pass\n", i)
		fmt.Fprintf(&source, "- {id: s%d, title: step_%d hangs on <img src=x>}\n", i, i)
	}
	for i := range 3 {
		repo.Commit("Change both", map[string]string{"steps.py": code.String() + strings.Repeat("\n", i), "twin.py": fmt.Sprintln("x =", i), "audit.yaml": source.String()})
	}
	home := t.TempDir()
	return repo, func(args ...string) *exec.Cmd {
		command := exec.Command("dossier", append([]string{"-C", repo.Dir}, args...)...)
		command.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home)
		return command
	}
}

func TestAKilledDiscoveryLosesNothing(t *testing.T) {
	const n = 300
	repo, run := repoWithFindings(t, n)
	list := func() (found dossier.Findings) {
		out, err := run("findings", "list", "--status", "all", "--format", "json").CombinedOutput() // a warning would spoil the JSON
		if err != nil || json.Unmarshal(out, &found) != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return found
	}
	decided := map[string]bool{}
	for stored := 1; stored < n; stored += n / 6 {
		command := run("discover", "audit.yaml", "--max", "1000")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if files, _ := filepath.Glob(repo.Path(".dossier/findings/F-*.json")); len(files) >= stored {
				break
			}
		}
		_ = command.Process.Kill() // it may have finished
		_ = command.Wait()
		for _, f := range list().Findings {
			if !decided[f.ID] {
				if decided[f.ID] = true; run("findings", "set", f.ID, "open").Run() != nil {
					t.Fatal("the queue cannot be changed after a kill")
				}
				break
			}
		}
	}
	if out, err := run("discover", "audit.yaml", "--max", "1000").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	found := list()
	for _, f := range found.Findings {
		if (f.Status == "open") != decided[f.ID] {
			t.Errorf("%s is %s", f.ID, f.Status)
		}
	}
	if files, _ := os.ReadDir(repo.Path(".dossier/findings")); found.Total != n+2 || len(files) != found.Total { // with a hidden pair and a hotspot
		t.Errorf("got %d findings in %d files", found.Total, len(files))
	}
}

func TestTheDiscoveryPageInABrowser(t *testing.T) {
	_, run := repoWithFindings(t, 3)
	page, err := run("discover", "audit.yaml", "--format", "html").Output()
	if err != nil {
		t.Fatal(err)
	}
	if dom := browsertest.Check(t, string(page)); !strings.Contains(dom, "step_2 hangs") || strings.Count(dom, "<svg") != 2 {
		t.Errorf("got %s", dom)
	}
}
