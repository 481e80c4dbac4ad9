package llm

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shell passes line verbatim, since cmd.exe does not follow the quoting that os/exec applies.
func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	// Otherwise a program in the checkout would come before the user's own.
	cmd.Env = append(os.Environ(), "NoDefaultCurrentDirectoryInExePath=1")
	return cmd
}
