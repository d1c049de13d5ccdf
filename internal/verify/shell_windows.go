package verify

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shell returns a command whose tree of processes ends with the context.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe has its own quoting, so the line goes to it as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`}
	cmd.Cancel = func() error {
		return exec.CommandContext(context.WithoutCancel(ctx), "taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd
}

func run(cmd *exec.Cmd) error { return cmd.Run() }

// notFound reports whether an exit code is the shell's for a program that it cannot start.
func notFound(code int) bool { return code == 9009 }
