//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// truncationWarning is in Redis's log after a start from an append-only file that ended too soon.
const truncationWarning = "short read while loading the AOF"

// startAfterCrash starts a server again as docs/guarantees.md advises. It reports whether the AOF was truncated.
func startAfterCrash(t *testing.T, server *testbed.Redis) (truncated bool) {
	log := filepath.Join(server.Dir, "log")
	earlierLog := readFile(t, log)
	server.Start()
	truncated = strings.Contains(strings.TrimPrefix(readFile(t, log), earlierLog), truncationWarning)
	if truncated {
		rewriteAOF(t, server)
	}
	return truncated
}

// rewriteAOF returns once the rewrite has ended. One that Redis has begun by itself serves as well.
func rewriteAOF(t *testing.T, server *testbed.Redis) {
	admin := redis.NewClient(&redis.Options{Addr: server.Addr}) // A used client may be backing off.
	defer admin.Close()
	err := admin.BgRewriteAOF(t.Context()).Err()
	if err != nil && !strings.Contains(err.Error(), "already in progress") {
		t.Fatal(err)
	}
	var persistence string
	testbed.Eventually(t, "the rewrite has ended", func() bool {
		persistence, err = admin.Info(t.Context(), "persistence").Result()
		testbed.Must(t, err)
		return strings.Contains(persistence, "aof_rewrite_in_progress:0") &&
			strings.Contains(persistence, "aof_rewrite_scheduled:0")
	})
	if !strings.Contains(persistence, "aof_last_bgrewrite_status:ok") {
		t.Fatalf("the rewrite failed:\n%s", persistence)
	}
}

// tearLastCommit cuts a dead server's AOF inside the EXEC of the last transaction that stores outcomes.
func tearLastCommit(t *testing.T, server *testbed.Redis) {
	files, err := filepath.Glob(filepath.Join(server.Dir, "appendonlydir", "*.incr.aof"))
	testbed.Must(t, err)
	if len(files) == 0 {
		files = []string{filepath.Join(server.Dir, "appendonly.aof")} // Redis 6.2 has only this one.
	}
	commands := readFile(t, files[0])
	commit := strings.LastIndex(commands, "\r\noutcomes\r\n")
	if commit < 0 {
		t.Fatal("the AOF has no commit")
	}
	exec := regexp.MustCompile(`(?i)\r\nEXEC\r\n`).FindStringIndex(commands[commit:])
	testbed.Must(t, os.Truncate(files[0], int64(commit+exec[0]+len("\r\nEX"))))
}

// Without the rewrite, the second start would replay the torn commit as well as its repeat, and count the jobs twice.
func TestARewriteMendsATornAOF(t *testing.T) {
	u, server := setUp(t, "--appendonly", "yes", "--appendfsync", "no")
	want := u.boards(testbed.Jobs(t, "marble", 6, 30))
	solve := func() {
		worker := u.worker()
		u.want(0, "status", "b", "--wait")
		worker.signal(syscall.SIGTERM).exits(0)
	}
	u.submit()
	solve()
	server.Kill()
	tearLastCommit(t, server)
	if !startAfterCrash(t, server) {
		t.Fatal("Redis did not say that it truncated the AOF")
	}
	solve()

	server.Kill()
	if startAfterCrash(t, server) {
		t.Error("Redis truncated the AOF again")
	}
	u.whole(server.Config(), server.Client, want)
}
