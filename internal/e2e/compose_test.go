//go:build unix && compose

package e2e

import (
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestCompose(t *testing.T) {
	s := startStack(t, "0.25")
	checkScalingAndRestart(t, s)

	got := s.composeWithInput(easyBoard, "run", "--rm", "-T", "worker", "submit", "--wait", "--format", "judge")
	if got != "2 EE\n" {
		t.Errorf("a submit from a container printed %q", got)
	}
	checkContainersAreHealthy(t, s)
	checkTheCurlSession(t, s)
}

// checkScalingAndRestart takes one batch through three workers, one worker, and a restart of Redis.
func checkScalingAndRestart(t *testing.T, s *stack) {
	want := s.boards(testbed.Jobs(t, "marble", 10, 50_000), testbed.Jobs(t, "pacman", 49, 8000))
	s.submit()
	s.scale(3)
	testbed.Eventually(t, "all three workers have finished jobs", func() bool {
		overview, err := s.client.Overview(t.Context())
		testbed.Must(t, err)
		productive := 0
		for _, worker := range overview.Workers {
			if worker.Jobs > 0 {
				productive++
			}
		}
		return productive == 3
	})
	s.scale(1)
	if batch := s.status(); batch.State != tasks.StateRunning {
		t.Fatalf("the batch was not running when the workers were scaled down: %+v", batch)
	}

	s.compose("restart", "redis")
	worker := strings.TrimSpace(s.compose("ps", "-q", "worker"))
	s.docker("update", "--cpus", "2", worker) // The batch has no more need to be slow.
	keys := redis.NewClient(&redis.Options{Addr: s.redisAddress})
	defer keys.Close()
	testbed.Eventually(t, "Redis is back", func() bool { return keys.Ping(t.Context()).Err() == nil })
	s.whole(s.config, keys, want)
}

func checkContainersAreHealthy(t *testing.T, s *stack) {
	containers := strings.Fields(s.compose("ps", "-q"))
	if len(containers) != 3 {
		t.Errorf("got %d containers, want Redis, a worker and the server", len(containers))
	}
	for _, container := range containers {
		testbed.Eventually(t, "the container "+container+" is healthy", func() bool {
			return s.docker("inspect", "--format", "{{.State.Health.Status}}", container) == "healthy\n"
		})
	}
}

func checkTheCurlSession(t *testing.T, s *stack) {
	session := fromManual(t, "http.md", "(?s)# A session with curl.*?```sh\n(.*?)```")
	got := s.output("", "bash", "-ec", strings.ReplaceAll(session, "127.0.0.1:8080", s.httpAddress))
	if !strings.Contains(got, `"status":"solved"`) {
		t.Errorf("the curl session printed:\n%s", got)
	}
}
