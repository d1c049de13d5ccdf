//go:build unix && compose

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A stack is the project's compose file, running as a project of its own on free ports.
type stack struct {
	*user
	config  tasks.Redis
	client  *producer.Client
	http    string
	compose []string
	vars    []string
}

func startStack(t testing.TB, workerCPUs string) *stack {
	redisPort, httpPort := testbed.FreePort(t), testbed.FreePort(t)
	s := &stack{config: tasks.Redis{URL: "redis://127.0.0.1:" + redisPort}, http: "127.0.0.1:" + httpPort, compose: []string{"docker", "compose"}}
	if exec.Command("docker", "compose", "version").Run() != nil {
		s.compose = []string{testbed.Need(t, "docker-compose")}
	}
	s.user, s.vars = newUser(t, s.config.URL), []string{workerCPUs, "REDIS_PORT=" + redisPort, "HTTP_PORT=" + httpPort, "COMPOSE_PROJECT_NAME=puzzleq-test-" + redisPort}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.run("", "logs", "--tail", "30"))
		}
		s.run("", "down", "--volumes", "--rmi", "local")
	})
	s.run("", "up", "-d")
	s.client = testbed.Connect(t, s.config)
	return s
}

func (s *stack) shell(stdin string, command ...string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.t.Context()), 10*time.Minute)
	defer cancel()
	var stderr text
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = "../..", append(os.Environ(), s.vars...), strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s\n%s", command, err, out, stderr.String())
	}
	return string(out)
}

func (s *stack) run(stdin string, args ...string) string {
	s.t.Helper()
	return s.shell(stdin, slices.Concat(s.compose, args)...)
}

// scale returns once that many workers are alive.
func (s *stack) scale(workers int) (alive []tasks.Worker) {
	s.run("", "up", "-d", "--no-recreate", "--scale", fmt.Sprint("worker=", workers))
	testbed.Eventually(s.t, fmt.Sprint(workers, " workers are alive"), func() bool {
		overview, err := s.client.Overview(s.t.Context())
		alive = overview.Workers
		return err == nil && len(alive) == workers
	})
	return alive
}

func TestCompose(t *testing.T) {
	s := startStack(t, "WORKER_CPUS=0.25")
	want := s.boards(testbed.Jobs(t, "marble", 10, 50_000), testbed.Jobs(t, "pacman", 49, 8000))
	s.submit()
	s.scale(3)
	testbed.Eventually(t, "all three have finished jobs", func() bool {
		return !slices.ContainsFunc(s.scale(3), func(w tasks.Worker) bool { return w.Jobs == 0 })
	})
	s.scale(1)
	if status, err := s.client.Status(t.Context(), "b"); err != nil || status.State != tasks.StateRunning {
		t.Fatalf("the batch was not running when the workers were scaled down: %+v, %v", status, err)
	}
	s.run("", "restart", "redis")
	s.shell("", "docker", "update", "--cpus", "2", strings.TrimSpace(s.run("", "ps", "-q", "worker")))
	keys := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(s.config.URL, "redis://")})
	defer keys.Close()
	testbed.Eventually(t, "Redis is back", func() bool { return keys.Ping(t.Context()).Err() == nil })
	s.whole(s.config, keys, want)

	if got := s.run("1 4\nP.PX\n", "run", "--rm", "-T", "worker", "submit", "--wait", "--format", "judge"); got != "2 EE\n" {
		t.Errorf("a submit from a container printed %q", got)
	}
	for container := range strings.FieldsSeq(s.run("", "ps", "-q")) {
		testbed.Eventually(t, "every container is healthy", func() bool {
			return s.shell("", "docker", "inspect", "--format", "{{.State.Health.Status}}", container) == "healthy\n"
		})
	}

	page, err := os.ReadFile("../../docs/http.md")
	testbed.Must(t, err)
	session := regexp.MustCompile("(?s)# A session with curl.*?```sh\n(.*?)```").FindStringSubmatch(string(page))[1]
	if got := s.shell("", "bash", "-ec", strings.ReplaceAll(session, "127.0.0.1:8080", s.http)); !strings.Contains(got, `"status":"solved"`) {
		t.Errorf("the curl session printed:\n%s", got)
	}
}

// BenchmarkScale measures the rate of mazes as capped workers are added.
func BenchmarkScale(b *testing.B) {
	s := startStack(b, "WORKER_CPUS=0.15")
	single := 0.0
	for _, workers := range []int{1, 2, 4, 8} {
		s.scale(workers)
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			jobs := slices.Repeat(testbed.Jobs(b, "pacman", 49, 1500), workers)
			rate := float64(len(jobs)) / seconds(func() {
				batch, err := s.client.Submit(b.Context(), producer.Jobs(jobs...), producer.SubmitOptions{})
				testbed.Must(b, err)
				_, err = s.client.Wait(b.Context(), batch.ID)
				testbed.Must(b, err)
			})
			if workers == 1 {
				single = rate
			}
			report(b, figures{"jobs/s": rate, "%-of-linear": 100 * rate / single / float64(workers)})
		})
	}
}
