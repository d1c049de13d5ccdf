//go:build unix && compose

package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

var composeProgram = flag.String("compose.program", "", "the Compose to test, instead of docker compose")

// todaysCompose returns the words that run today's Compose, or skips the test.
func todaysCompose(t testing.TB) []string {
	if *composeProgram != "" {
		return []string{*composeProgram}
	}
	if err := exec.Command("docker", "compose", "version").Run(); err != nil {
		t.Skip("docker compose is not installed; make compose-test builds it")
	}
	return []string{"docker", "compose"}
}

// debiansCompose returns the words that run the older, separate program, or skips the test.
func debiansCompose(t testing.TB) []string {
	return []string{testbed.Need(t, "docker-compose")}
}

// A stack is the project's compose file, as a Compose project of its own on free ports.
type stack struct {
	*user
	redisAddress      string
	httpAddress       string
	prometheusAddress string
	config            tasks.Redis
	client            *producer.Client

	composeCommand []string
	variables      map[string]string // for the compose file; they outrank the shell's and those in .env
}

// newStack starts nothing. Whatever the test starts is taken down when it ends.
func newStack(t testing.TB, composeCommand []string) *stack {
	redisPort := testbed.FreePort(t)
	httpPort := testbed.FreePort(t)
	prometheusPort := testbed.FreePort(t)
	config := tasks.Redis{URL: "redis://127.0.0.1:" + redisPort}
	s := &stack{
		user:              newUser(t, config.URL),
		redisAddress:      "127.0.0.1:" + redisPort,
		httpAddress:       "127.0.0.1:" + httpPort,
		prometheusAddress: "127.0.0.1:" + prometheusPort,
		config:            config,
		composeCommand:    composeCommand,
		variables: map[string]string{
			"COMPOSE_PROJECT_NAME":   "puzzleq-test-" + redisPort,
			"COMPOSE_PROFILES":       "",
			"REDIS_PORT":             redisPort,
			"HTTP_PORT":              httpPort,
			"PROMETHEUS_PORT":        prometheusPort,
			"PUZZLEQ_REDIS_PASSWORD": "",
			"PUZZLEQ_SERVER_TOKEN":   "",
			"WORKER_MEMORY":          "",
		},
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.compose("logs", "--tail", "30"))
		}
		s.compose("down", "--volumes")
		s.removeImages()
	})
	return s
}

// imageLock guards the one image that all services of all stacks share, each under a name of its own.
// The first stack builds it, and the rest find it in the cache.
var imageLock sync.Mutex

// removeImages removes one name at a time. Compose's --rmi removes them at once, which Docker can fail.
func (s *stack) removeImages() {
	imageLock.Lock()
	defer imageLock.Unlock()
	pattern := s.variables["COMPOSE_PROJECT_NAME"] + "[_\\-]*"
	for name := range strings.FieldsSeq(s.docker("image", "ls", "--format", "{{.Repository}}", pattern)) {
		s.docker("image", "rm", name)
	}
}

// up starts the services, or replaces those whose variables have changed, and connects to their Redis.
func (s *stack) up(workers int) {
	imageLock.Lock()
	defer imageLock.Unlock()
	s.compose("up", "-d", "--scale", fmt.Sprint("worker=", workers))
	s.config.Password = s.variables["PUZZLEQ_REDIS_PASSWORD"]
	s.client = testbed.Connect(s.t, s.config)
	s.awaitWorkers(workers)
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
	cmd.Env = os.Environ()
	for name, value := range s.variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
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

// containers returns the IDs of the services' containers, or of all.
func (s *stack) containers(services ...string) []string {
	s.t.Helper()
	return strings.Fields(s.compose(append([]string{"ps", "-q"}, services...)...))
}

// inspect returns what a template of docker inspect gives for a container.
func (s *stack) inspect(container, template string) string {
	s.t.Helper()
	return strings.TrimSpace(s.docker("inspect", "--format", template, container))
}

// scale sets the number of workers, and returns once that many are alive.
func (s *stack) scale(workers int) {
	s.compose("up", "-d", "--no-recreate", "--scale", fmt.Sprint("worker=", workers))
	s.awaitWorkers(workers)
}

func (s *stack) awaitWorkers(workers int) {
	testbed.Eventually(s.t, fmt.Sprint(workers, " workers are alive"), func() bool {
		overview, err := s.client.Overview(s.t.Context())
		return err == nil && len(overview.Workers) == workers
	})
}
