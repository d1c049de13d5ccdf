package server_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

const pointsToBatches = "POST /v1/batches"

var callRoutes = []string{"/v1/solve", "/v1/verify"}

// endless is a level that spends any budget that a call allows.
const endless = `{"kind":"sokoban","grid":["##############","#@           #","# $ $ $ $ $  #","#            #",` +
	`"# $ $ $ $ $  #","#            #","####### ######","#..........  #","##############"]}` + "\n"

func startWithoutRedis(t *testing.T, opts server.Options) *site {
	t.Helper()
	return startOn(t, func() (*producer.Client, error) { return nil, tasks.ErrUnavailable }, opts)
}

func (s *site) call(status int, route, body string, headers ...string) answer {
	s.Helper()
	return s.check(status, s.request("POST "+route, strings.NewReader(body), headers...))
}

// awaitCallStatus repeats a small call until it gets a status.
func (s *site) awaitCallStatus(status int) (got answer) {
	s.Helper()
	testbed.Eventually(s, fmt.Sprint("a call gets ", status), func() bool {
		got, _ = s.try(s.request("POST /v1/solve", strings.NewReader(solvable)))
		return got.status == status
	})
	return got
}

func TestSolveNeedsNoRedis(t *testing.T) {
	t.Parallel()
	s := startWithoutRedis(t, server.Options{})
	got := s.call(200, "/v1/solve", zip(t, "Some words first.\n"+mixed))
	var statuses []tasks.Status
	for line := range strings.Lines(got.body) {
		testbed.Must(t, s.spec.Components.Schemas["Result"].Value.VisitJSON(decode[map[string]any](t, line)))
		statuses = append(statuses, decode[tasks.Result](t, line).Status)
	}
	equal(t, statuses, []tasks.Status{tasks.Solved, tasks.Unsolvable, tasks.Solved, tasks.Invalid})
	contains(t, got.header.Get("Puzzleq-Warning"), "skipped 1 line", "upload:1")
	contains(t, s.call(400, "/v1/solve", "Only words.\n").body, "no puzzle found")

	s.post(503, "", solvable)
	s.want(503, "GET /readyz")
	contains(t, s.want(200, "GET /metrics"), "puzzleq_redis_up 0")
}

func TestVerifyAnswersEachLine(t *testing.T) {
	t.Parallel()
	s := startWithoutRedis(t, server.Options{})
	attempt := func(fields string) string { return "{" + fields + "," + threeMoves[1:] }
	body := attempt(`"completion":"<answer>right, down, right</answer>","model":"m"`) + "\n" + "junk\n" +
		attempt(`"path":"RLRDR"`) + malformed + attempt(`"moves":3`) + endless
	var got []string
	for line := range strings.Lines(s.call(200, "/v1/verify?require_path&max_states=1000", zip(t, body)).body) {
		verdict := decode[map[string]any](t, line)
		testbed.Must(t, s.spec.Components.Schemas["Verdict"].Value.VisitJSON(verdict))
		got = append(got, fmt.Sprint(verdict["reason"], " ", verdict["score"]))
	}
	equal(t, got, []string{"ok 1", "malformed 0", "not_shortest 0.6", "wrong_verdict 0", "malformed 0", "undecided 0"})
	equal(t, s.call(200, "/v1/verify", "").body, "")
}

func TestCallsStoreNothing(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	s := start(t, redis.Config(), server.Options{})
	for _, route := range callRoutes {
		s.call(200, route, threeMoves)
	}
	equal(t, redis.Client.Keys(t.Context(), "*").Val(), []string{})
	redis.Kill()
	for _, route := range callRoutes {
		s.call(200, route, threeMoves)
	}
}

func TestCallsHaveTheGuards(t *testing.T) {
	t.Parallel()
	const token = "Authorization: Bearer open-sesame"
	open := startWithoutRedis(t, server.Options{})
	locked := startWithoutRedis(t, server.Options{Token: "open-sesame"})
	for _, route := range callRoutes {
		open.call(403, route, threeMoves, "Host: other.example")
		open.call(415, route, threeMoves, "Content-Encoding: br")
		open.want(405, "GET "+route)
		locked.call(401, route, threeMoves)
		locked.call(403, route, threeMoves, token, "Origin: http://other.example")
		locked.call(200, route, threeMoves, token)
	}
}

func TestPastALimitACallPointsToBatches(t *testing.T) {
	t.Parallel()
	s := startWithoutRedis(t, server.Options{})
	hurried := startWithoutRedis(t, server.Options{MaxCallTime: time.Millisecond})
	large := zip(t, threeMoves+strings.Repeat(" ", 8<<20))
	for _, route := range callRoutes {
		contains(t, s.call(413, route, large).body, "8388608 bytes", pointsToBatches)
		s.call(200, route, strings.Repeat(malformed, 10_000))
		contains(t, s.call(413, route, strings.Repeat(malformed, 10_001)).body, "10000 puzzles", pointsToBatches)
		contains(t, s.call(400, route+"?max_states=2097153", threeMoves).body, "2097152", pointsToBatches)
		contains(t, hurried.call(413, route, endless).body, "1ms", pointsToBatches)

		contains(t, s.call(413, route, strings.Repeat(" ", 8<<20+1)).body, "8388608 bytes", pointsToBatches)
	}
	const farApart = 1000
	corridor := fmt.Sprintf("1 %d\n%s\n1 1 1 1 1 %[1]d\n", farApart, strings.Repeat("0", farApart))
	got := s.call(413, "/v1/solve?with_puzzles", strings.Repeat(corridor, 8000))
	contains(t, got.body, "the reply is over", pointsToBatches)
}

func TestASpentBudgetFailsOnlyItsPuzzle(t *testing.T) {
	t.Parallel()
	s := startWithoutRedis(t, server.Options{})
	const side = 1500 // Only the finish is walled in, so the search visits every other cell.
	row := strings.Repeat("0", side-2)
	field := strings.Repeat(row+"00\n", side-2) + row + "01\n" + row + "10\n"
	field = fmt.Sprintf("%d %[1]d\n%s1 1 1 1 %[1]d %[1]d\n", side, field)
	spent, rest, _ := strings.Cut(s.call(200, "/v1/solve", field+threeMoves).body, "\n")
	contains(t, spent, `"status":"failed"`, "2097152 states", pointsToBatches)
	contains(t, rest, `"moves":3`)
}

// Its work would outlast the test, so the one place for a call is free again only if the search has ended.
func TestAClientThatLeavesEndsItsSearch(t *testing.T) {
	t.Parallel()
	s := startWithoutRedis(t, server.Options{MaxCalls: 1, MaxCallTime: time.Hour})
	ctx, leave := context.WithCancel(t.Context())
	var calling sync.WaitGroup
	calling.Go(func() {
		for ctx.Err() == nil { // A probe may have the place at first.
			r := s.request("POST /v1/solve", strings.NewReader(strings.Repeat(endless, 10_000)))
			_, _ = s.try(r.WithContext(ctx))
		}
	})
	refusal := s.awaitCallStatus(http.StatusTooManyRequests)
	contains(t, refusal.body, "at once", pointsToBatches)
	equal(t, refusal.header.Get("Retry-After"), "1")
	leave()
	calling.Wait()
	s.awaitCallStatus(http.StatusOK)
}

func TestABodyThatBreaksOffFreesItsCall(t *testing.T) {
	t.Parallel()
	s := startWithoutRedis(t, server.Options{MaxCalls: 1, MaxSilence: 100 * time.Millisecond})
	body, send := io.Pipe()
	defer send.Close()
	s.check(408, s.request("POST /v1/solve", body))
	s.awaitCallStatus(http.StatusOK)
}
