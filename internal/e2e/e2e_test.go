//go:build unix

// Package e2e tests the puzzleq binary against real servers, processes and signals.
package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	_ "github.com/puzzleq/puzzleq/internal/cli" // so that a change to the product outdates cached results
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "puzzleq-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "puzzleq")
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/puzzleq").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	_ = flag.Set("test.parallel", "8") // these tests mostly wait; the command line can still say otherwise
	m.Run()
}

// A user runs commands in a folder of their own, against one Redis.
type user struct {
	t   testing.TB
	dir string
	env []string
}

func newUser(t testing.TB, url string, env ...string) *user {
	return &user{t, t.TempDir(), append(env, "PUZZLEQ_REDIS_URL="+url)}
}

// setUp starts a parallel test with a Redis of its own.
func setUp(t *testing.T, redisArgs ...string) (*user, *testbed.Redis) {
	t.Parallel()
	redis := testbed.StartRedis(t, redisArgs...)
	return newUser(t, redis.URL()), redis
}

// via returns the same user with another way to Redis.
func (u *user) via(url string, env ...string) *user {
	return &user{u.t, u.dir, append(env, "PUZZLEQ_REDIS_URL="+url)}
}

func (u *user) write(name, content string) string {
	path := filepath.Join(u.dir, name)
	testbed.Must(u.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// boards writes jobs to boards.txt, and returns the JSON Lines that a batch "b" of them must give.
func (u *user) boards(jobs ...[]tasks.Job) string {
	var text []byte
	for _, some := range jobs {
		for _, job := range some {
			text = output.AppendCase(text, job.Puzzle)
		}
	}
	u.write("boards.txt", string(text))
	return strings.ReplaceAll(u.want(0, "solve", "--json", "boards.txt").out.String(), `{"id":"local:`, `{"id":"b:`)
}

// busyBoards is a batch that keeps a worker busy for some dozens of chunks.
func (u *user) busyBoards() string {
	return u.boards(testbed.Jobs(u.t, "marble", 8, 9000), testbed.Jobs(u.t, "pacman", 49, 200))
}

// whole checks the promise for the batch "b".
func (u *user) whole(config tasks.Redis, keys redis.Cmdable, want string) {
	u.t.Helper()
	testbed.Whole(u.t, testbed.Connect(u.t, config), keys, "b", want)
}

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

func (u *user) start(args ...string) *process {
	u.t.Helper()
	p := &process{t: u.t, cmd: exec.CommandContext(u.t.Context(), binary, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = u.dir, u.env, &p.out, &p.err
	var err error
	p.in, err = p.cmd.StdinPipe()
	testbed.Must(u.t, err)
	testbed.Must(u.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // exit gives the code
		close(p.exited)
	}()
	u.t.Cleanup(func() {
		if <-p.exited; u.t.Failed() && p.err.String() != "" {
			u.t.Logf("stderr of %v:\n%.3000s", args, p.err.String())
		}
	})
	return p
}

func (u *user) worker() *process {
	u.t.Helper()
	return u.start("worker", "--concurrency", "1").says("worker started")
}

// want runs a command to its end, and checks its exit code.
func (u *user) want(code int, args ...string) *process {
	u.t.Helper()
	p := u.start(args...)
	_ = p.in.Close()
	return p.exits(code)
}

func (u *user) submit(flags ...string) {
	u.t.Helper()
	u.want(0, append([]string{"submit", "--batch", "b", "boards.txt"}, flags...)...)
}

// statusSays waits for words in the status of the batch "b".
func (u *user) statusSays(words string) {
	u.t.Helper()
	testbed.Eventually(u.t, "status says "+words, func() bool {
		p := u.start("status", "b")
		<-p.exited
		return strings.Contains(p.out.String(), words)
	})
}

func (p *process) exits(code int) *process {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), testbed.Patience)
	defer cancel()
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.t.Fatalf("%v hangs", p.cmd.Args[1:])
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v: got exit code %d, want %d", p.cmd.Args[1:], got, code)
	}
	return p
}

// says waits for words on stderr.
func (p *process) says(words string) *process {
	p.t.Helper()
	testbed.Eventually(p.t, fmt.Sprintf("%v says %q", p.cmd.Args[1:], words), func() bool {
		select {
		case <-p.exited:
			if !strings.Contains(p.err.String(), words) {
				p.t.Fatalf("%v never said %q", p.cmd.Args[1:], words)
			}
		default:
		}
		return strings.Contains(p.err.String(), words)
	})
	return p
}

func (p *process) prints(want string) {
	p.t.Helper()
	testbed.SameLines(p.t, p.out.String(), want)
}

func (p *process) signal(signal syscall.Signal) *process {
	_ = p.cmd.Process.Signal(signal) // it may have exited
	return p
}

// midChunk starts the batch "b", and returns with its only worker frozen while it holds a chunk.
func (u *user) midChunk(redis *testbed.Redis, worker *process) {
	u.t.Helper()
	worker.signal(syscall.SIGSTOP)
	u.submit()
	leased := func() bool { return redis.Client.Exists(u.t.Context(), "puzzleq:batch:{b}:leases").Val() == 1 }
	for held := false; !held; held = leased() {
		worker.signal(syscall.SIGCONT)
		for !leased() {
			if redis.Client.HExists(u.t.Context(), "puzzleq:batch:{b}", "ended").Val() {
				u.want(0, "delete", "b")
				u.submit()
			}
		}
		worker.signal(syscall.SIGSTOP)
		testbed.Must(u.t, redis.Client.Ping(u.t.Context()).Err()) // lets a commit that was on its way land
	}
}
