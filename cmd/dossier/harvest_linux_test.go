package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

// terminal is a person at a real pseudo-terminal.
type terminal struct {
	t       *testing.T
	keys    *os.File
	command *exec.Cmd
	unread  string
}

func harvestAtTerminal(t *testing.T, dir string, env ...string) *terminal {
	return atTerminal(t, env, "-C", dir, "harvest")
}

func atTerminal(t *testing.T, env []string, args ...string) *terminal {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Skipf("no pseudo-terminals here: %v", err)
	}
	keys := os.NewFile(uintptr(fd), "terminal")
	t.Cleanup(func() { keys.Close() })
	must(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	must(t, err)
	screen, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	defer screen.Close()
	command := exec.CommandContext(t.Context(), "dossier", args...)
	command.Stdin, command.Stdout, command.Stderr = screen, screen, screen
	command.Env, command.SysProcAttr = append(os.Environ(), env...), &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, command.Start())
	return &terminal{t: t, keys: keys, command: command}
}

// talk waits for each text in turn, and types the keys that follow it. It gives the exit code.
func (term *terminal) talk(script ...string) int {
	term.t.Helper()
	must(term.t, term.keys.SetReadDeadline(time.Now().Add(2*time.Minute)))
	for i := 0; i < len(script); i += 2 {
		for !strings.Contains(term.unread, script[i]) {
			buffer := make([]byte, 4096)
			n, err := term.keys.Read(buffer)
			if term.unread += string(buffer[:n]); err != nil {
				term.t.Fatalf("want %q in:\n%s", script[i], term.unread)
			}
		}
		_, term.unread, _ = strings.Cut(term.unread, script[i])
		_, _ = term.keys.WriteString(script[i+1]) // the program may have ended
	}
	_ = term.command.Wait()
	return term.command.ProcessState.ExitCode()
}

func littered(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	repo.Commit("Start", map[string]string{
		"PRICES_SUMMARY.md": "# Prices\n\n## Cents\n\nWe chose whole cents because floats drift.\n\n## Tax\n\nWe chose to add tax last because rates differ.\n",
		"SESSION-chat.md":   "Maybe try another font?\n",
	})
	must(t, os.Chtimes(repo.Path("SESSION-chat.md"), time.Time{}, time.Now().Add(-2*time.Hour)))
	return repo
}

func TestHarvestDialogue(t *testing.T) {
	const approve, extract, choose = "Approve: ", "[y/n/edit]: ", "(default: 1): "
	const written = "?? .opencode/"
	for name, c := range map[string]struct {
		script []string
		editor string
		code   int
		status string
	}{
		"cancel":       {script: []string{"modified 2 hours ago", "", "Approve all ✓ items (A B)", "", approve, "cancel\n", "Nothing was changed", ""}},
		"end of input": {script: []string{approve, "all\n", extract, "y\n", choose, "\x04", "Nothing was changed", ""}},
		"interrupt":    {script: []string{approve, "all\n", extract, "\x03", "interrupted", ""}, code: 130},
		"no":           {script: []string{approve, "all\n", extract, "n\n", "Nothing was changed", ""}},
		"letters, then the default": {
			script: []string{approve, "Q\n", "no item Q", "", approve, "b\n", "(CREATE, ", "", "add tax last", "", extract, "what\n", extract, "y\n", "1 offered item that you did not approve", "", choose, "\n", "[y/N]: ", "\n", "Harvested 1 item", ""},
			status: " D PRICES_SUMMARY.md\n" + written,
		},
		"none needs its own yes": {script: []string{approve, "none\n", choose, "2\n", "Also delete these? [y/N]: ", "\n", "Left in place", ""}},
		"none, with it":          {script: []string{approve, "none\n", choose, "2\n", "[y/N]: ", "y\n", "Space freed", ""}, status: " D PRICES_SUMMARY.md\n D SESSION-chat.md"},
		"edit": {
			editor: `sed -i -e 's/floats drift/banks insist/' -e '/^## Tax/,$d'`, status: written,
			script: []string{approve, "all\n", extract, "edit\n", "banks insist", "", extract, "y\n", choose, "3\n", "Harvested 1 item", ""},
		},
		"an edit that leaves a block open": {
			editor: "echo '~~~' >>",
			script: []string{approve, "all\n", extract, "edit\n", "leaves a code block", "", "[edit/drop]: ", "drop\n", extract, "cancel\n"},
		},
		"an editor that fails": {editor: "false", script: []string{approve, "all\n", extract, "edit\n", "the editor failed", "", extract, "n\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := littered(t)
			code := harvestAtTerminal(t, repo.Dir, "EDITOR="+c.editor).talk(c.script...)
			if status := repo.Git("status", "--porcelain"); code != c.code || status != c.status {
				t.Errorf("exit code %d, and the status is\n%s", code, status)
			}
		})
	}
}

func TestTheInstructionNeedsAYes(t *testing.T) {
	for answer, written := range map[string]bool{"y\n": true, "\n": false, "\x04": false} {
		repo := gittest.New(t)
		repo.Commit("Start", map[string]string{"CLAUDE.md": "Be brief.\n"})
		code := atTerminal(t, nil, "-C", repo.Dir, "init", "--agent", "claude").talk("Before you start", "", "[y/N] ", answer, "Added the server", "")
		if edited := repo.Git("diff", "--stat") != ""; code != 0 || edited != written {
			t.Errorf("%q: exit code %d, edited: %v", answer, code, edited)
		}
	}
}
