package testbed

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/puzzleq/puzzleq/tasks"
)

// A Redis is a redis-server process on loopback that ends with its test.
type Redis struct {
	Addr, Port string
	Dir        string
	Client     *redis.Client // as the default user, for looking behind the scenes
	Process    *os.Process
	Env        []string // further variables, from the next Start on

	t      testing.TB
	args   []string
	exited chan struct{}
}

func init() { logging.Disable() }

// StartRedis starts a server with further arguments, or skips the test if none is installed.
func StartRedis(t testing.TB, args ...string) *Redis {
	t.Helper()
	Need(t, "redis-server")
	r := &Redis{Port: FreePort(t), Dir: t.TempDir(), t: t}
	config := filepath.Join(r.Dir, "redis.conf") // A Sentinel must have one.
	Must(t, os.WriteFile(config, nil, 0o600))
	r.Addr = "127.0.0.1:" + r.Port
	r.args = []string{config, "--port", r.Port, "--bind", "127.0.0.1", "--dir", r.Dir, "--logfile", "log", "--save", ""}
	r.args = append(r.args, args...)
	r.Client = r.newClient()
	t.Cleanup(func() {
		_ = r.Client.Close()
		r.Kill()
	})
	r.Start()
	return r
}

// URL is the server's address as puzzleq takes it.
func (r *Redis) URL() string { return "redis://" + r.Addr }

// Config is the server's address as the Go packages take it.
func (r *Redis) Config() tasks.Redis { return tasks.Redis{URL: r.URL()} }

// Start starts the server, again, and returns once it answers.
func (r *Redis) Start() {
	r.t.Helper()
	cmd := exec.Command("redis-server", r.args...)
	cmd.Env = append(cmd.Environ(), r.Env...)
	Must(r.t, cmd.Start())
	exited := make(chan struct{})
	r.Process = cmd.Process
	r.exited = exited
	go func() {
		_ = cmd.Wait() // It ends by being killed.
		close(exited)
	}()
	Eventually(r.t, "Redis answers", func() bool {
		select {
		case <-exited:
			log, _ := os.ReadFile(filepath.Join(r.Dir, "log"))
			r.t.Fatalf("redis-server %v has exited:\n%s", r.args, log)
		default:
		}
		return r.answers()
	})
}

// answers reports whether the server has loaded its data and replies, if only to ask for a password.
func (r *Redis) answers() bool {
	probe := r.newClient() // A used client may be backing off.
	defer probe.Close()
	err := probe.Ping(r.t.Context()).Err()
	if _, refused := errors.AsType[redis.Error](err); refused {
		return !redis.IsLoadingError(err)
	}
	return err == nil
}

func (r *Redis) newClient() *redis.Client {
	return redis.NewClient(&redis.Options{Addr: r.Addr, MaxRetries: -1, DialerRetries: 1})
}

// Kill ends the server at once, as a crash would.
func (r *Redis) Kill() {
	_ = r.Process.Kill() // It may be dead already.
	<-r.exited
}
