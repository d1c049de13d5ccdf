//go:build unix

package verify

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand returns a command in a process group of its own, which ends with the context.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// runCommand runs the command, then ends whatever it left behind.
func runCommand(cmd *exec.Cmd) error {
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // It fails when nothing is left.
	}
	return err
}

// shellFoundNoProgram reports whether a command failed because the shell could not start its program.
func shellFoundNoProgram(_ string, code int, _ []byte) bool { return code == 126 || code == 127 }
