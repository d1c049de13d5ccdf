//go:build unix && compose

package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	stackPassword = `--it's a "p@ss"/#1 $HOME ${X} \n wörd`
	stackToken    = "t0ken/+="
)

func TestCompose(t *testing.T) {
	t.Parallel()
	t.Run("today's", func(t *testing.T) { testComposeFile(t, todaysCompose(t)) })
	t.Run("Debian's", func(t *testing.T) { testComposeFile(t, debiansCompose(t)) })
}

// testComposeFile runs the stock stack as the README does, and then gives it secrets, limits and Prometheus.
func testComposeFile(t *testing.T, compose []string) {
	t.Parallel()
	s := newStack(t, compose)
	s.up(2)
	if got := len(s.containers()); got != 4 {
		t.Errorf("got %d containers, want Redis, two workers and the server", got)
	}
	checkContainersAreHealthy(t, s)
	checkSubmitFromAContainer(t, s)
	checkTheCurlSession(t, s)
	s.compose("run", "--rm", "-T", "worker", "health", "http://server:8080/v1/workers")
	s.want(0, "submit", "--batch", "b", "--wait", s.write("easy.txt", easyBoard))

	s.variables["PUZZLEQ_REDIS_PASSWORD"] = stackPassword
	s.variables["PUZZLEQ_SERVER_TOKEN"] = stackToken
	s.variables["WORKER_CONCURRENCY"] = "1"
	s.variables["WORKER_MEMORY"] = strconv.Itoa(workerMemory)
	s.variables["COMPOSE_PROFILES"] = "monitoring"
	s.up(1)
	checkContainersAreHealthy(t, s)
	checkPortsAreOnLoopback(t, s)
	checkThePassword(s)
	checkTheToken(t, s)
	checkSubmitFromAContainer(t, s)
	checkTheMemoryRule(t, s)
	checkPrometheus(t, s)
}

func checkContainersAreHealthy(t *testing.T, s *stack) {
	for _, container := range s.containers("redis", "worker", "server") {
		testbed.Eventually(t, "the container "+container+" is healthy", func() bool {
			return s.inspect(container, "{{.State.Health.Status}}") == "healthy"
		})
	}
}

func checkSubmitFromAContainer(t *testing.T, s *stack) {
	got := s.composeWithInput(easyBoard, "run", "--rm", "-T", "worker", "submit", "--wait", "--format", "judge")
	if got != "2 EE\n" {
		t.Errorf("a submit from a container printed %q", got)
	}
}

func checkTheCurlSession(t *testing.T, s *stack) {
	session := fromManual(t, "http.md", "(?s)# A session with curl.*?```sh\n(.*?)```")
	got := s.output("", "bash", "-ec", strings.ReplaceAll(session, "127.0.0.1:8080", s.httpAddress))
	if !strings.Contains(got, `"status":"solved"`) {
		t.Errorf("the curl session printed:\n%s", got)
	}
}

func checkPortsAreOnLoopback(t *testing.T, s *stack) {
	const hostAddresses = "{{range .NetworkSettings.Ports}}{{range .}}{{.HostIp}} {{end}}{{end}}"
	var published []string
	for _, container := range s.containers() {
		published = append(published, strings.Fields(s.inspect(container, hostAddresses))...)
	}
	if got := strings.Join(published, " "); got != "127.0.0.1 127.0.0.1 127.0.0.1" {
		t.Errorf("ports are published on %s; want those of Redis, the server and Prometheus, on loopback", got)
	}
}

// checkThePassword also shows that the batch "b" has outlived its Redis container.
func checkThePassword(s *stack) {
	s.want(2, "status").says("password")
	s.user = s.with("PUZZLEQ_REDIS_PASSWORD=" + stackPassword)
	s.want(0, "results", "b", "--format", "judge").prints("2 EE\n")
}

func checkTheToken(t *testing.T, s *stack) {
	url := "http://" + s.httpAddress + "/v1/batches/b"
	for token, want := range map[string]int{"": http.StatusUnauthorized, stackToken: http.StatusOK} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		testbed.Must(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		reply, err := http.DefaultClient.Do(request)
		testbed.Must(t, err)
		testbed.Must(t, reply.Body.Close())
		if reply.StatusCode != want {
			t.Errorf("with the token %q: got %s, want %d", token, reply.Status, want)
		}
	}
}

const (
	// budgetSpendingLevel is a sokoban level that spends any budget given here.
	budgetSpendingLevel = "12#|#@9-#|#10-#|#-8$-#|#10-#|#10-#|#10-#|#10-#|#10-#|#-8.-#|12#\n"
	// searchBudget ends just after the table of states has doubled, which is the peak.
	searchBudget = 1<<22*2/3 + 1000
	// workerMemory follows the rule in docs/operations.md, for one job at once.
	workerMemory int = 40e6 + 150e6 + 44*searchBudget
)

// checkTheMemoryRule has the one worker spend a whole budget within its limit.
func checkTheMemoryRule(t *testing.T, s *stack) {
	worker := s.containers("worker")[0]
	if got := s.inspect(worker, "{{.HostConfig.Memory}}"); got != strconv.Itoa(workerMemory) {
		t.Errorf("the worker's memory limit is %s bytes, want %d", got, workerMemory)
	}
	overview, err := s.client.Overview(t.Context())
	testbed.Must(t, err)
	if got := overview.Workers[0].Concurrency; got != 1 {
		t.Errorf("the worker solves %d jobs at once, want 1", got)
	}

	level := s.write("hard.xsb", budgetSpendingLevel)
	hard := s.want(1, "submit", "--wait", "--max-states", strconv.Itoa(searchBudget), level)
	if got := hard.out.String(); !strings.Contains(got, "spent its budget") {
		t.Errorf("the search did not reach the end of its budget: %s", got)
	}
	if restarts := s.inspect(worker, "{{.RestartCount}}"); restarts != "0" {
		t.Errorf("the worker was restarted %s times", restarts)
	}
}

// One batch goes through three workers, one worker, and a restart of Redis.
func TestComposeLosesNothingToScalingOrARestart(t *testing.T) {
	t.Parallel()
	s := newStack(t, todaysCompose(t))
	want := s.boards(testbed.Jobs(t, "marble", 10, 50_000), testbed.Jobs(t, "pacman", 49, 8000))
	s.variables["WORKER_CPUS"] = "0.1" // That makes the batch outlast the commands, even on a busy host.
	s.up(1)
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
	s.docker("update", "--cpus", "2", s.containers("worker")[0]) // The batch has no more need to be slow.
	keys := redis.NewClient(&redis.Options{Addr: s.redisAddress})
	defer keys.Close()
	testbed.Eventually(t, "Redis is back", func() bool { return keys.Ping(t.Context()).Err() == nil })
	s.whole(s.config, keys, want)
}
