//go:build unix && compose

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A stack is the project's compose file, running as a Compose project of its own on free ports.
type stack struct {
	*user
	redisAddress string
	httpAddress  string
	config       tasks.Redis
	client       *producer.Client

	composeCommand []string
	composeEnv     []string
}

// startStack starts the services. workerCPUs is each worker's limit, such as "0.5".
func startStack(t testing.TB, workerCPUs string) *stack {
	redisPort := testbed.FreePort(t)
	httpPort := testbed.FreePort(t)
	config := tasks.Redis{URL: "redis://127.0.0.1:" + redisPort}
	s := &stack{
		user:           newUser(t, config.URL),
		redisAddress:   "127.0.0.1:" + redisPort,
		httpAddress:    "127.0.0.1:" + httpPort,
		config:         config,
		composeCommand: findCompose(t),
		composeEnv: []string{
			"WORKER_CPUS=" + workerCPUs,
			"REDIS_PORT=" + redisPort,
			"HTTP_PORT=" + httpPort,
			"COMPOSE_PROJECT_NAME=puzzleq-test-" + redisPort,
		},
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.compose("logs", "--tail", "30"))
		}
		s.compose("down", "--volumes", "--rmi", "local")
	})
	s.compose("up", "-d")
	s.client = testbed.Connect(t, config)
	return s
}

// findCompose returns the words that run Compose, or skips the test.
func findCompose(t testing.TB) []string {
	if err := exec.Command("docker", "compose", "version").Run(); err != nil {
		return []string{testbed.Need(t, "docker-compose")}
	}
	return []string{"docker", "compose"}
}

// output runs a program in the project's root, and returns its standard output.
func (s *stack) output(stdin string, command ...string) string {
	s.t.Helper()
	// The test's context has ended by the time that the stack is taken down.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.t.Context()), 10*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir = projectRoot
	cmd.Env = append(os.Environ(), s.composeEnv...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s\n%s", command, err, out, stderr.String())
	}
	return string(out)
}

func (s *stack) compose(args ...string) string {
	s.t.Helper()
	return s.composeWithInput("", args...)
}

func (s *stack) composeWithInput(stdin string, args ...string) string {
	s.t.Helper()
	return s.output(stdin, slices.Concat(s.composeCommand, args)...)
}

func (s *stack) docker(args ...string) string {
	s.t.Helper()
	return s.output("", append([]string{"docker"}, args...)...)
}

// scale sets the number of workers, and returns once that many are alive.
func (s *stack) scale(workers int) {
	s.compose("up", "-d", "--no-recreate", "--scale", fmt.Sprint("worker=", workers))
	testbed.Eventually(s.t, fmt.Sprint(workers, " workers are alive"), func() bool {
		overview, err := s.client.Overview(s.t.Context())
		return err == nil && len(overview.Workers) == workers
	})
}
