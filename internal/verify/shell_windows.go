package verify

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand returns a command whose tree of processes ends with the context.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe has its own quoting, so the line goes to it as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`}
	cmd.Cancel = func() error {
		pid := strconv.Itoa(cmd.Process.Pid)
		return exec.CommandContext(context.WithoutCancel(ctx), "taskkill", "/T", "/F", "/PID", pid).Run()
	}
	return cmd
}

func runCommand(cmd *exec.Cmd) error { return cmd.Run() }

// isNotFoundCode reports whether an exit code is the shell's for a program that it cannot start.
func isNotFoundCode(code int) bool { return code == 9009 }
