//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestHarvestSurvivesEachSystemCall has strace kill the real program, or fill its disk, at each call that writes.
func TestHarvestSurvivesEachSystemCall(t *testing.T) {
	if err := exec.Command("strace", "-o", os.DevNull, "true").Run(); err != nil {
		t.Skipf("strace does not run here: %v", err)
	}
	run := []string{"harvest", "--approve", "all", "--cleanup", "archive"}
	for _, calls := range []string{"fsync", "renameat,renameat2", "mkdirat", "unlinkat"} {
		for _, fault := range []string{"signal=KILL:when=%d", "error=ENOSPC:when=%d+"} {
			t.Run(calls+" "+fault, func(t *testing.T) {
				t.Parallel()
				for n := 1; ; n++ {
					repo, trace := littered(t), filepath.Join(t.TempDir(), "trace")
					original := repo.Git("show", "HEAD:PRICES_SUMMARY.md") + "\n"
					dossier := func(args ...string) *exec.Cmd {
						return exec.Command("dossier", append([]string{"-C", repo.Dir}, args...)...)
					}
					traced := append([]string{"-f", "-o", trace, "-e", "trace=" + calls, "-e", "inject=" + calls + ":" + fmt.Sprintf(fault, n)}, dossier(run...).Args...)
					tracer := exec.Command("strace", traced...)
					_ = tracer.Run() // it is meant to fail
					places, _ := filepath.Glob(repo.Path(".tmp/archive/harvested/*/PRICES_SUMMARY.md"))
					whole := false
					for _, name := range append(places, repo.Path("PRICES_SUMMARY.md")) {
						content, _ := os.ReadFile(name)
						whole = whole || string(content) == original
					}
					if !whole {
						t.Fatalf("call %d: the source is lost", n)
					}
					must(t, dossier(run...).Run())
					written, _ := os.ReadFile(repo.Path(".opencode/context/development/concepts/prices.md"))
					must(t, dossier("harvest", "undo").Run())
					if status := repo.Git("status", "--porcelain"); strings.Count(string(written), "floats drift") != 1 || status != "" {
						t.Fatalf("call %d: the next run wrote\n%s\nand undo leaves\n%s", n, written, status)
					}
					// The trace also tells of a kill whenever Dossier stops its own git.
					if log, _ := os.ReadFile(trace); !strings.Contains(string(log), "INJECTED") && tracer.ProcessState.Success() {
						if t.Logf("%d faults", n-1); n == 1 {
							t.Error("no fault was injected")
						}
						return
					}
				}
			})
		}
	}
}
