// Package testbed starts the real things that tests run against.
package testbed

import (
	"log/slog"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/embedded"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// Patience bounds every wait, so that a hang fails its own test. It asserts no speed.
const Patience = 90 * time.Second

// Need returns the path of a program, or skips the test if it is not installed.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}

// Slow skips a test that takes many seconds of CPU, unless PUZZLEQ_TEST_SLOW is set. CI sets it.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("PUZZLEQ_TEST_SLOW") == "" {
		t.Skip("this test is slow; set PUZZLEQ_TEST_SLOW=1 to run it")
	}
}

// Eventually waits for something that no event announces.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	poll := time.Tick(20 * time.Millisecond)
	giveUp := time.After(Patience)
	for !happened() {
		select {
		case <-poll:
		case <-giveUp:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// AnyRedis starts a private redis-server if one is installed, and otherwise the embedded Redis.
func AnyRedis(t testing.TB) tasks.Redis {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err == nil {
		return StartRedis(t).Config()
	}
	return embeddedRedis(t)
}

// OnEachRedis runs a test twice in parallel: on a private redis-server, and on the embedded Redis.
func OnEachRedis(t *testing.T, test func(*testing.T, tasks.Redis)) {
	t.Parallel()
	t.Run("real", func(t *testing.T) {
		t.Parallel()
		test(t, StartRedis(t).Config())
	})
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		test(t, embeddedRedis(t))
	})
}

func embeddedRedis(t testing.TB) tasks.Redis {
	t.Helper()
	config, stop, err := embedded.Redis()
	Must(t, err)
	t.Cleanup(stop)
	return config
}

// Connect returns a client that is closed with the test.
func Connect(t testing.TB, redis tasks.Redis) *producer.Client {
	t.Helper()
	client, err := producer.Connect(t.Context(), redis)
	Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// StartWorker runs a worker in this process until the test ends.
func StartWorker(t testing.TB, redis tasks.Redis) {
	t.Helper()
	stop, err := embedded.Worker(t.Context(), worker.Options{Redis: redis, Logger: Logger(t)})
	Must(t, err)
	t.Cleanup(func() { Must(t, stop()) })
}

// Logger returns a logger that writes to the test's output.
func Logger(t testing.TB) *slog.Logger { return slog.New(slog.NewTextHandler(t.Output(), nil)) }
