package verify

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/puzzleq/puzzleq/internal/verify/cmdexe"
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

// shellFoundNoProgram reports whether a command failed because the shell could not start its program.
func shellFoundNoProgram(command string, code int, stderr []byte) bool {
	return cmdexe.FoundNoProgram(command, code, stderr)
}
