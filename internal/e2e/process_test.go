//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A text is output that may be read while it grows.
type text struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *text) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.Write(p)
}

func (t *text) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.String()
}

// A process is a running command. It is killed when its test ends.
type process struct {
	t        testing.TB
	cmd      *exec.Cmd
	in       io.WriteCloser
	out, err text
	exited   chan struct{}
}

// command returns a command in the user's folder and environment, which has not been started.
func (u *user) command(args ...string) *exec.Cmd {
	if u.noKeys && args[0] == "submit" {
		args = slices.Concat(args, []string{"--no-keys"})
	}
	cmd := exec.CommandContext(u.t.Context(), u.binary, args...)
	cmd.Dir = u.dir
	cmd.Env = u.env
	return cmd
}

// start starts a command with its standard input open.
func (u *user) start(args ...string) *process {
	u.t.Helper()
	return startProcess(u.t, u.command(args...))
}

// startProcess starts a command, and collects those of its outputs that have no other destination.
func startProcess(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	in, err := cmd.StdinPipe()
	testbed.Must(t, err)
	p := &process{t: t, cmd: cmd, in: in, exited: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.out
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.err
	}
	testbed.Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // The exit code tells how it ended.
		close(p.exited)
	}()
	t.Cleanup(func() {
		<-p.exited
		if t.Failed() && p.err.String() != "" {
			t.Logf("stderr of %s:\n%.3000s", p, p.err.String())
		}
	})
	return p
}

// run runs a command to its end, with nothing on its standard input.
func (u *user) run(args ...string) *process {
	u.t.Helper()
	p := u.start(args...)
	p.endInput()
	p.exitCode()
	return p
}

// want is like run, and checks the exit code.
func (u *user) want(code int, args ...string) *process {
	u.t.Helper()
	return u.run(args...).exits(code)
}

func (p *process) String() string {
	return fmt.Sprint(p.cmd.Args[1:])
}

// send writes to the standard input of the process.
func (p *process) send(input string) {
	p.t.Helper()
	_, err := io.WriteString(p.in, input)
	testbed.Must(p.t, err)
}

func (p *process) endInput() {
	_ = p.in.Close() // It is closed already if the process has exited.
}

func (p *process) signal(signal syscall.Signal) *process {
	_ = p.cmd.Process.Signal(signal) // The process may have exited.
	return p
}

// freeze stops a process that is running, and returns once all its threads have stopped.
func (p *process) freeze() {
	p.t.Helper()
	p.signal(syscall.SIGSTOP)
	for {
		_, err := syscall.Wait4(p.cmd.Process.Pid, nil, syscall.WUNTRACED, nil)
		if !errors.Is(err, syscall.EINTR) {
			testbed.Must(p.t, err)
			return
		}
	}
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// exitCode waits for the process to exit. The code is -1 if a signal killed it.
func (p *process) exitCode() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(testbed.Patience):
		p.t.Fatalf("%s hangs", p)
	}
	return p.cmd.ProcessState.ExitCode()
}

// exits waits for the process to exit with a code.
func (p *process) exits(code int) *process {
	p.t.Helper()
	if got := p.exitCode(); got != code {
		p.t.Fatalf("%s: got exit code %d, want %d", p, got, code)
	}
	return p
}

// says waits for words on stderr.
func (p *process) says(words string) *process {
	p.t.Helper()
	testbed.Eventually(p.t, fmt.Sprintf("%s says %q", p, words), func() bool {
		exited := p.hasExited() // If so, what is read next is all that it said.
		said := strings.Contains(p.err.String(), words)
		if exited && !said {
			p.t.Fatalf("%s never said %q", p, words)
		}
		return said
	})
	return p
}

// prints checks all that the process has written to stdout.
func (p *process) prints(want string) {
	p.t.Helper()
	testbed.SameLines(p.t, p.out.String(), want)
}
