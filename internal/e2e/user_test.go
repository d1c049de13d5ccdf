//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// A user runs commands in a folder of their own, against one Redis. Most tests have one batch, named "b".
type user struct {
	t      testing.TB
	binary string
	dir    string
	env    []string // the whole environment of the commands
	noKeys bool     // every submit has --no-keys
}

func newUser(t testing.TB, url string, env ...string) *user {
	u := &user{t: t, binary: binary, dir: t.TempDir()}
	return u.via(url, env...)
}

// newUserOfAnyRedis is for tests that can do without redis-server. The embedded Redis has a password.
func newUserOfAnyRedis(t testing.TB) *user {
	config := testbed.AnyRedis(t)
	return newUser(t, config.URL, "PUZZLEQ_REDIS_PASSWORD="+config.Password)
}

// setUp starts a parallel test with a Redis of its own.
func setUp(t *testing.T, redisArgs ...string) (*user, *testbed.Redis) {
	t.Parallel()
	redis := testbed.StartRedis(t, redisArgs...)
	return newUser(t, redis.URL()), redis
}

// withAndWithoutKeys runs a test twice in parallel, as setUp would. The second time, every submit has --no-keys.
func withAndWithoutKeys(t *testing.T, test func(*testing.T, *user, *testbed.Redis), redisArgs ...string) {
	t.Parallel()
	for name, noKeys := range map[string]bool{"keys": false, "no keys": true} {
		t.Run(name, func(t *testing.T) {
			u, redis := setUp(t, redisArgs...)
			u.noKeys = noKeys
			test(t, u, redis)
		})
	}
}

// nowhere returns a Redis URL at which nothing listens, for commands that must not need one.
func nowhere(t testing.TB) string {
	return "redis://" + freeAddress(t)
}

func freeAddress(t testing.TB) string {
	return "127.0.0.1:" + testbed.FreePort(t)
}

// via returns the same user with another Redis URL and other variables.
func (u *user) via(url string, env ...string) *user {
	other := *u
	other.env = slices.Concat(env, []string{"PUZZLEQ_REDIS_URL=" + url})
	return &other
}

// with returns the same user with further variables.
func (u *user) with(env ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, env)
	return &other
}

// path returns the path of a file in the user's folder.
func (u *user) path(name string) string {
	return filepath.Join(u.dir, name)
}

// write puts a file in the user's folder, and returns its path.
func (u *user) write(name, content string) string {
	u.t.Helper()
	testbed.Must(u.t, os.WriteFile(u.path(name), []byte(content), 0o600))
	return u.path(name)
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testbed.Must(t, err)
	return string(content)
}

// boards writes jobs to boards.txt, and returns the JSON Lines that a batch "b" of them must give.
func (u *user) boards(jobs ...[]tasks.Job) string {
	u.t.Helper()
	var text []byte
	for _, job := range slices.Concat(jobs...) {
		text = output.AppendCase(text, job.Puzzle)
	}
	u.write("boards.txt", string(text))
	results := u.want(0, "solve", "--json", "boards.txt").out.String()
	return renameBatch(results, "local", "b")
}

// busyBoards is like boards, for a batch that keeps a worker busy for some dozens of chunks.
func (u *user) busyBoards() string {
	u.t.Helper()
	return u.boards(testbed.Jobs(u.t, "marble", 8, 9000), testbed.Jobs(u.t, "pacman", 49, 200))
}

// renameBatch moves results, which are JSON Lines, to another batch.
func renameBatch(results, from, to string) string {
	return strings.ReplaceAll(results, `{"id":"`+from+":", `{"id":"`+to+":")
}

// submit submits boards.txt as the batch "b".
func (u *user) submit(flags ...string) {
	u.t.Helper()
	u.want(0, append([]string{"submit", "--batch", "b", "boards.txt"}, flags...)...)
}

// worker starts a worker that solves one chunk at a time, and returns once it is ready.
func (u *user) worker() *process {
	u.t.Helper()
	return u.start("worker", "--concurrency", "1").says("worker started")
}

// server starts an HTTP server, and returns its URL once it listens.
func (u *user) server() string {
	u.t.Helper()
	address := freeAddress(u.t)
	u.start("serve", "--listen", address).says(address)
	return "http://" + address
}

// whole waits for the batch "b", and checks its export, its counters and its result keys against the wanted lines.
func (u *user) whole(config tasks.Redis, keys redis.Cmdable, want string) {
	u.t.Helper()
	client := testbed.Connect(u.t, config)
	testbed.Whole(u.t, client, keys, "b", want)
	if batch, err := client.Status(u.t.Context(), "b"); err != nil || batch.NoKeys != u.noKeys {
		u.t.Errorf("got %+v, %v; want NoKeys to be %t", batch, err, u.noKeys)
	}
}

// status returns the status of the batch "b", which is zero while there is no such batch.
func (u *user) status() tasks.Batch {
	u.t.Helper()
	var batch tasks.Batch
	if p := u.run("status", "b", "--json"); p.exitCode() == 0 {
		testbed.Must(u.t, json.Unmarshal([]byte(p.out.String()), &batch))
	}
	return batch
}

// statusSays waits for words in the status of the batch "b".
func (u *user) statusSays(words string) {
	u.t.Helper()
	testbed.Eventually(u.t, "status says "+words, func() bool {
		return strings.Contains(u.run("status", "b").out.String(), words)
	})
}

// deleteLeavesNothing deletes a batch, and checks that its keys are gone from the servers.
func (u *user) deleteLeavesNothing(batch string, servers ...*testbed.Redis) {
	u.t.Helper()
	if len(batchKeys(u.t, batch, servers)) == 0 {
		u.t.Fatalf("found no key of the batch %s to delete", batch)
	}
	u.want(0, "delete", batch)
	if left := batchKeys(u.t, batch, servers); len(left) > 0 {
		u.t.Errorf("delete left %d keys, such as %s", len(left), left[0])
	}
}

// batchKeys returns a batch's own keys and its result keys.
func batchKeys(t testing.TB, batch string, servers []*testbed.Redis) []string {
	t.Helper()
	var all []string
	for _, server := range servers {
		keys, err := server.Client.Keys(t.Context(), "puzzleq:*[{:]"+batch+"[}:]*").Result()
		testbed.Must(t, err)
		all = append(all, keys...)
	}
	return all
}
