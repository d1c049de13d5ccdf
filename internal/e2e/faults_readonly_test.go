//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestARedisThatRefusesWrites(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		refuse, accept [][]any // These are Redis commands.
		cause          string
	}{
		"a replica": {
			refuse: [][]any{{"REPLICAOF", "127.0.0.1", testbed.FreePort(t)}},
			accept: [][]any{{"REPLICAOF", "NO", "ONE"}},
			cause:  "read-only replica",
		},
		"a failed disk": {
			refuse: [][]any{{"CONFIG", "SET", "save", "3600 1"}, {"BGSAVE"}},
			accept: [][]any{{"CONFIG", "SET", "save", ""}},
			cause:  "cannot save to its disk",
		},
		"too few replicas": {
			refuse: [][]any{{"CONFIG", "SET", "min-replicas-to-write", 1}},
			accept: [][]any{{"CONFIG", "SET", "min-replicas-to-write", 0}},
			cause:  "min-replicas-to-write",
		},
	} {
		t.Run(name, func(t *testing.T) {
			u, redis := setUp(t)
			send := func(commands [][]any) {
				for _, command := range commands {
					testbed.Must(t, redis.Client.Do(t.Context(), command...).Err())
				}
			}
			// No snapshot can be written in place of a folder.
			testbed.Must(t, os.Mkdir(filepath.Join(redis.Dir, "dump.rdb"), 0o700))
			want := u.boards(testbed.Jobs(t, "marble", 5, 50))
			worker := u.worker()
			u.want(0, "submit", "--batch", "done", "--wait", "boards.txt")
			worker.freeze()
			u.submit()
			server := u.server()

			send(test.refuse)
			u.statusSays(test.cause)
			worker.signal(syscall.SIGCONT)
			worker.says(test.cause)
			wantAnswer(t, server+"/readyz", http.StatusServiceUnavailable, test.cause)
			wantAnswer(t, server+"/v1/batches/b", http.StatusOK, test.cause)
			for _, query := range []string{"", "?wait=30s"} {
				wantAnswer(t, server+"/v1/batches/done"+query, http.StatusOK, `"state":"done"`)
				wantAnswer(t, server+"/v1/batches/done/results"+query, http.StatusOK, `"done:50"`)
				wantAnswer(t, server+"/v1/jobs/done:50"+query, http.StatusOK, `"done:50"`)
				wantAnswer(t, server+"/v1/jobs/done:50/drawing"+query, http.StatusOK, "<svg")
			}
			if got := u.want(0, "status").out.String(); !strings.Contains(got, test.cause) {
				t.Errorf("status printed:\n%s", got)
			}
			u.want(0, "results", "done", "--json").prints(renameBatch(want, "b", "done"))
			u.want(2, "cancel", "b").says(test.cause)

			send(test.accept)
			u.whole(redis.Config(), redis.Client, want)
			wantAnswer(t, server+"/readyz", http.StatusOK, "ok")
		})
	}
}

func TestStatusDoesNotBlameWorkersThatCannotReport(t *testing.T) {
	u, _ := setUp(t, "--min-replicas-to-write", "1")
	got := u.want(0, "status").out.String()
	if !strings.Contains(got, "min-replicas-to-write") || strings.Contains(got, "No worker") {
		t.Errorf("status printed:\n%s", got)
	}
}

func TestAnyMasterOfAClusterMayRefuseWrites(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	u := newUser(t, clusterURL(nodes[0]))
	u.boards(testbed.Jobs(t, "marble", 5, 50))
	u.submit()
	server := u.server()
	for _, node := range nodes {
		set := func(name, value string) { testbed.Must(t, node.Client.ConfigSet(t.Context(), name, value).Err()) }
		testbed.Must(t, os.Mkdir(filepath.Join(node.Dir, "dump.rdb"), 0o700))
		set("save", "3600 1")
		testbed.Must(t, node.Client.BgSave(t.Context()).Err())
		u.statusSays("cannot save to its disk")
		wantAnswer(t, server+"/readyz", http.StatusServiceUnavailable, "cannot save to its disk")
		set("save", "")

		set("min-replicas-to-write", "1")
		u.statusSays("min-replicas-to-write")
		set("min-replicas-to-write", "0")
		wantAnswer(t, server+"/readyz", http.StatusOK, "ok")
	}
}

func wantAnswer(t *testing.T, url string, status int, words string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testbed.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	testbed.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testbed.Must(t, err)
	if response.StatusCode != status || !strings.Contains(string(body), words) {
		t.Errorf("%s: got %d and %.300s, want %d and %q", url, response.StatusCode, body, status, words)
	}
}
