//go:build unix

package e2e

import (
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

const rightAttempt = `{"grid":["######","#B.#R#","#..O.#","######"],"path":"DL"}` + "\n"

// post returns the status and the body of a reply.
func post(t testing.TB, url, body string) (int, string) {
	t.Helper()
	reply, err := http.Post(url, "text/plain", strings.NewReader(body))
	testbed.Must(t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	testbed.Must(t, err)
	return reply.StatusCode, string(text)
}

func TestAServerStartsWithoutRedis(t *testing.T) {
	u, redis := setUp(t)
	redis.Kill()
	address := freeAddress(t)
	url := "http://" + address
	server := u.start("serve", "--listen", address).says("waiting for Redis").says(address)
	if status, body := post(t, url+"/v1/solve", rightAttempt); status != 200 || !strings.Contains(body, `"path":"DL"`) {
		t.Errorf("got %d, %s", status, body)
	}
	if status, body := post(t, url+"/v1/batches", rightAttempt); status != 503 || strings.Contains(body, redis.Addr) {
		t.Errorf("got %d, %s", status, body)
	}

	redis.Start()
	server.says("connected to Redis")
	if status, body := post(t, url+"/v1/batches", rightAttempt); status != 202 {
		t.Errorf("got %d, %s", status, body)
	}
	server.signal(syscall.SIGTERM).exits(0)
}

func TestAServerStopsWhileItWaitsForRedis(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	newUser(t, nowhere(t)).start("serve", "--listen", address).says(address).signal(syscall.SIGTERM).exits(0)
}

func TestAServerRefusesARedisThatWaitingCannotMend(t *testing.T) {
	u, redis := setUp(t)
	u.via("redis://nobody:wrong@"+redis.Addr).want(2, "serve", "--listen", "127.0.0.1:0").says("password")
}
