package llm

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// shell passes line verbatim, since cmd.exe does not follow the quoting that os/exec applies.
func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	// Otherwise a program in the checkout would come before the user's own.
	cmd.Env = append(os.Environ(), "NoDefaultCurrentDirectoryInExePath=1")
	cmd.Cancel = func() error {
		// Windows has no process groups to signal, and ending cmd.exe alone would leave the model running.
		taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
		if exec.Command(taskkill, "/f", "/t", "/pid", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
	return cmd
}
