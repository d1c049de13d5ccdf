//go:build unix && compose

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// checkPrometheus follows checkTheToken, whose requests it looks for.
func checkPrometheus(t *testing.T, s *stack) {
	s.awaitSeries(`up{job="puzzleq-server"} == 1`, 1)
	s.want(1, "submit", "--wait", "--max-states", "100", s.write("hard.xsb", budgetSpendingLevel))
	s.awaitSeries(`ALERTS{alertname="PuzzleqJobsFail", alertstate="firing", kind="sokoban"}`, 1)

	const route = `{method="GET", route="/v1/batches/{id}"}`
	s.awaitSeries(`sum by (code) (puzzleq_http_requests_total`+route+`) > 0`, 2) // With and without the token.
	s.awaitSeries(`puzzleq_http_request_duration_seconds_count`+route+` > 0`, 1)

	// promtool's tests make up their series, so they would not notice that a metric was renamed.
	rules := readFile(t, filepath.Join(prometheusDir, "alerts.yml"))
	for _, metric := range regexp.MustCompile(`puzzleq_\w+`).FindAllString(rules, -1) {
		s.awaitSeries("count("+metric+")", 1)
	}

	for _, workers := range []int{3, 2} {
		s.scale(workers)
		s.awaitSeries(`puzzleq_worker_redis_up == 1`, workers)
		s.awaitSeries(`up{job="puzzleq-worker"}`, workers) // A worker that was removed is not reported as down.
	}
}

// awaitSeries waits until Prometheus answers a query with a number of series.
func (s *stack) awaitSeries(query string, want int) {
	s.t.Helper()
	testbed.Eventually(s.t, fmt.Sprintf("Prometheus has %d series for %s", want, query), func() bool {
		got, err := countSeries(s.prometheusAddress, query)
		return err == nil && got == want
	})
}

func countSeries(address, query string) (int, error) {
	reply, err := http.Get("http://" + address + "/api/v1/query?query=" + url.QueryEscape(query))
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()
	var answer struct {
		Data struct{ Result []json.RawMessage }
	}
	err = json.NewDecoder(reply.Body).Decode(&answer)
	return len(answer.Data.Result), err
}
