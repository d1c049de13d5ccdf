package server_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestRefusesToListenBeyondLoopback(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", ":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0"} {
		if err := server.CheckAddress(address); !errors.Is(err, server.ErrExposed) {
			t.Errorf("%q: got %v", address, err)
		}
	}
	for _, address := range []string{"127.0.0.1:0", "[::1]:0", "localhost:0"} {
		testbed.Must(t, server.CheckAddress(address))
	}
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{Hosts: []string{"Queue.example"}})
		for header, status := range map[string]int{
			"Host: localhost:8080":          200,
			"Host: [::1]:8080":              200,
			"Host: 192.0.2.1":               200,
			"Host: queue.example:443":       200,
			"Host: other.example":           403,
			"Host: localhost.other.example": 403,
			"Host: 127.0.0.1.other.example": 403,
			"Origin: " + s.url:              200,
			"Origin: http://other.example":  403,
			"Origin: null":                  403,
			"Origin: http://127.0.0.1:1":    403,
			"Sec-Fetch-Site: same-origin":   200,
			"Sec-Fetch-Site: none":          200,
			"Sec-Fetch-Site: same-site":     403,
			"Sec-Fetch-Site: cross-site":    403,
		} {
			s.want(status, "GET /v1/batches", header)
		}
		s.post(403, "", solvable, "Origin: http://other.example")
		s.want(403, "GET /metrics", "Host: other.example")
		equal(t, len(s.batches()), 0)
		linked := s.check(200, s.request("GET /", nil, "Sec-Fetch-Site: cross-site"))
		contains(t, linked.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	})
}

func TestToken(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		const token = "open-sesame"
		s := start(t, redis, server.Options{Token: token})
		for _, header := range []string{
			"Accept: */*",
			"Authorization: Bearer",
			"Authorization: Bearer " + token + "!",
			"Authorization: Basic " + token,
		} {
			got := s.check(401, s.request("GET /v1/batches?token="+token, nil, header))
			contains(t, got.header.Get("WWW-Authenticate"), "Bearer")
		}
		s.post(401, "", solvable)
		s.want(200, "GET /v1/batches", "Authorization: bearer "+token, "Host: any.example")
		for _, path := range []string{"/", "/dashboard/app.js", "/healthz", "/readyz", "/metrics", "/openapi.yaml"} {
			s.want(200, "GET "+path)
		}
		refusal := s.want(400, "GET /v1/batches?token="+token, "Authorization: Bearer "+token)
		log := s.stop()
		if strings.Contains(refusal+log, token) {
			t.Errorf("the token is in a reply or the log: %s%s", refusal, log)
		}
	})
}

func TestSizeLimits(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{MaxBytes: 10_000})
		large := strings.Repeat(solvable, 1000)
		s.post(413, "", large)
		s.post(413, "", zip(t, large))
		ofUnknownLength := io.MultiReader(strings.NewReader(large))
		s.check(413, s.request("POST /v1/batches", ofUnknownLength))
		s.post(413, "", strings.Repeat(zip(t, ""), 1000))
		equal(t, len(s.batches()), 0)
		s.post(202, "", large[:len(solvable)*100])

		got, _ := s.try(s.request("GET /", nil, "Cookie: "+strings.Repeat("x", 80<<10)))
		equal(t, got.status, http.StatusRequestHeaderFieldsTooLarge)
	})
}

func TestDeadUploaderFreesItsSlotAndItsBatch(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{MaxUploads: 1})
		breakOff := s.hangingUpload("", manyBoards)
		s.awaitStoredJobs(0)
		refusal := s.check(429, s.request("POST /v1/batches", strings.NewReader(solvable)))
		equal(t, refusal.header.Get("Retry-After"), "1")
		breakOff()
		testbed.Eventually(t, "the batch is gone", func() bool { return len(s.batches()) == 0 })
		testbed.Eventually(t, "the slot is free", func() bool {
			got, err := s.try(s.request("POST /v1/batches", strings.NewReader(solvable)))
			return err == nil && got.status == http.StatusAccepted
		})
	})
}

func TestStoppingRemovesOnlyAnUnnamedUpload(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		other := start(t, redis, server.Options{})
		s.hangingUpload("batch=named", manyBoards)
		s.hangingUpload("", manyBoards)
		testbed.Eventually(t, "both uploads have stored jobs", func() bool {
			batches := other.batches()
			return len(batches) == 2 && batches[0].Total > 0 && batches[1].Total > 0
		})
		s.stop()
		testbed.Eventually(t, "a batch is gone", func() bool { return len(other.batches()) < 2 })
		contains(t, other.want(200, "GET /v1/batches/named"), `"state":"submitting"`)
	})
}

func TestStoppingDuringAWaitStillGivesTheID(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		var got answer
		var posting errgroup.Group
		upload := s.request("POST /v1/batches?wait", strings.NewReader(solvable))
		posting.Go(func() (err error) {
			got, err = s.try(upload)
			return err
		})
		var batches []tasks.Batch
		testbed.Eventually(t, "the batch is submitted", func() bool {
			batches = s.batches()
			return len(batches) == 1 && batches[0].State == tasks.StateRunning
		})
		s.stop()
		testbed.Must(t, posting.Wait())
		equal(t, got.status, http.StatusAccepted)
		equal(t, got.header.Get("Location"), "/v1/batches/"+batches[0].ID)
	})
}

func TestSilenceEndsAnUploadButNotAWait(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{MaxSilence: 500 * time.Millisecond})
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		testbed.Must(t, err)
		defer conn.Close()
		testbed.Must(t, conn.SetDeadline(time.Now().Add(testbed.Patience)))
		fmt.Fprint(conn, "POST /v1/batches HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n4 5\n")
		line, err := bufio.NewReader(conn).ReadString('\n')
		testbed.Must(t, err)
		contains(t, line, "408")

		s.post(202, "batch=b&wait=700ms", solvable)
		solved := s.want(200, "GET /v1/batches/b/results?wait=700ms&status=solved", "Accept-Encoding: identity")
		equal(t, solved, "")
	})
}
