package server_test

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestSubmitAndRead(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := startWorking(t, redis)
		const curlsType = "Content-Type: application/x-www-form-urlencoded"
		upload := s.request("POST /v1/batches?batch=b&source=in.txt&wait=1m", strings.NewReader(mixed), curlsType)
		got := s.check(202, upload)
		equal(t, got.header.Get("Location"), "/v1/batches/b")
		equal(t, decode[tasks.Batch](t, got.body).Counts, tasks.Counts{Solved: 2, Unsolvable: 1, Invalid: 1})

		const first = `{"id":"b:1","kind":"marble","status":"solved","moves":1,"path":"R","source":"in.txt:1"}` + "\n"
		const csvHeader = "id,kind,name,status,moves,path,error,source,meta\n"
		for query, want := range map[string]string{
			"limit=1":                      first,
			"moves=..2":                    first,
			"after=4":                      "",
			"format=judge":                 "1\n-1\n3\nINVALID\n",
			"problem=13459&after=1&wait":   "0\n1\nINVALID\n",
			"format=csv&status=unsolvable": csvHeader + "b:2,marble,,unsolvable,,,,in.txt:6,\n",
			"format=judge&max_moves=2":     "1\n-1\n-1\nINVALID\n",
		} {
			equal(t, s.want(200, "GET /v1/batches/b/results?"+query), want)
		}
		twoStatuses := s.want(200, "GET /v1/batches/b/results?format=judge&status=invalid&status=solved&limit=9")
		equal(t, twoStatuses, "1\n3\nINVALID\n")
		for line := range strings.Lines(s.want(200, "GET /v1/batches/b/results?with-puzzles")) {
			row := decode[map[string]any](t, line)
			testbed.Must(t, s.spec.Components.Schemas["Result"].Value.VisitJSON(row))
			equal(t, row["grid"] == nil, row["status"] == "invalid")
		}
		contains(t, s.want(200, "GET /v1/batches/b/results?format=text"), "RDR")
		equal(t, s.want(200, "GET /v1/jobs/b:1"), first)
		contains(t, s.want(200, "GET /v1/jobs/b:3?with_puzzles=true"), `"grid":["######"`)
		contains(t, s.want(200, "GET /v1/jobs/b:3/drawing"), `data-moves="3"`)
		equal(t, s.want(200, "GET /v1/jobs/b:3?problem=15644"), "3\nRDR\n")
		contains(t, s.want(200, "GET /v1/jobs/b:3?max_moves=2"), `"status":"over_limit"`)
		contains(t, s.want(200, "GET /v1/jobs/b:3?format=csv"), csvHeader)
		contains(t, s.want(200, "GET /v1/jobs/b:3/drawing?path=rd"), `data-moves="2"`)
		contains(t, s.want(400, "GET /v1/jobs/b:3/drawing?path=RX"), "illegal at move 2")
		s.want(404, "GET /v1/jobs/b:4/drawing")
		contains(t, s.want(200, "GET /v1/jobs/b:3/thumbnail"), `aria-label="marble, 5 x 6"`)
		s.want(404, "GET /v1/jobs/b:4/thumbnail")
		s.want(404, "GET /v1/jobs/b:5")

		s.post(202, "batch=b&source=in.txt", mixed)
		s.post(409, "batch=b&source=in.txt", solvable)
		equal(t, len(decode[tasks.Overview](t, s.want(200, "GET /v1/workers")).Workers), 1)
		testbed.Eventually(t, "the metrics count the jobs", func() bool {
			metrics := s.want(200, "GET /metrics")
			return strings.Contains(metrics, `puzzleq_jobs_total{kind="marble",status="solved"} 2`)
		})
	})
}

func TestSubmitOptions(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := startWorking(t, redis)
		const query = "max-moves=2&max_states=999&priority=low&kind=marble&retention=2d&wait=60"
		batch := decode[tasks.Batch](t, s.post(202, query, threeMoves))
		equal(t, batch.Counts, tasks.Counts{OverLimit: 1})
		equal(t, batch.MaxStates, 999)
		equal(t, batch.Priority, tasks.Low)
		equal(t, batch.ExpiresAt.Sub(batch.EndedAt), 48*time.Hour)
		contains(t, s.post(202, "", "Dear solver,\n"+solvable), `"warnings":["skipped 1 line`)

		contains(t, s.post(202, "batch=f&max_states=1&wait", threeMoves), `"failed":1`)
		s.want(200, "POST /v1/batches/f/retry?max_states=1000")
		contains(t, s.want(200, "GET /v1/jobs/f:1?wait=1m"), `"solved"`)
	})
}

func TestAResumeWarnsOnlyOfARetentionThatWasGiven(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.AnyRedis(t), server.Options{Retention: time.Hour})
	s.post(202, "batch=given&retention=2h", solvable)
	if reply := s.post(202, "batch=given", solvable); strings.Contains(reply, "warnings") {
		t.Errorf("got %s", reply)
	}
	s.post(202, "batch=default", solvable)
	contains(t, s.post(202, "batch=default&retention=3h", solvable), "its retention is 1h0m0s, not 3h0m0s")
}

func TestGzip(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := startWorking(t, redis)
		s.post(202, "batch=b", zip(t, strings.Repeat(solvable, 10_000)), "Content-Encoding: gzip")
		zipped := s.want(200, "GET /v1/batches/b/results?wait&format=judge", "Accept-Encoding: br, gzip;q=0.5")
		unzipped, err := gzip.NewReader(strings.NewReader(zipped))
		testbed.Must(t, err)
		text, err := io.ReadAll(unzipped)
		testbed.Must(t, err)
		equal(t, string(text), strings.Repeat("1\n", 10_000))
		plain := s.want(200, "GET /v1/batches/b/results?after=9999&format=judge", "Accept-Encoding: gzip;q=0")
		equal(t, plain, "1\n")
	})
}

func TestControl(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		contains(t, s.post(202, "batch=b&wait=1ms", mixed), `"state":"running"`, "no worker")
		for _, path := range []string{"/v1/jobs/b:1", "/v1/batches/b/results"} {
			contains(t, s.want(200, "GET "+path), `"status":"pending"`)
			contains(t, s.want(200, "GET "+path+"?wait=1ms"), `"status":"pending"`)
		}
		contains(t, s.want(200, "POST /v1/batches/b/cancel"), `"state":"canceled"`)
		contains(t, s.want(200, "POST /v1/batches/b/retry"), `"state":"running"`)
		s.want(204, "DELETE /v1/batches/b")
		s.want(204, "DELETE /v1/batches/b?ignore_not_found")
		for _, line := range []string{
			"DELETE /v1/batches/b",
			"GET /v1/batches/b",
			"GET /v1/batches/b?wait=1m",
			"GET /v1/batches/b/results",
			"GET /v1/batches/b/hardest",
			"GET /v1/batches/b/events",
			"POST /v1/batches/b/cancel",
			"POST /v1/batches/b/retry",
			"GET /v1/jobs/b:1",
			"GET /v2",
			"GET /dashboard/none.js",
		} {
			s.want(404, line)
		}
		equal(t, s.check(405, s.request("PUT /v1/batches", nil)).header.Get("Allow"), "GET, POST")
	})
}

func TestListIsPagedAndSharedByServers(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		other := start(t, redis, server.Options{})
		equal(t, s.want(200, "GET /v1/batches"), `{"batches":[]}`+"\n")
		for _, name := range []string{"a", "b", "c"} {
			other.post(202, "batch="+name, solvable)
		}
		page := decode[listing](t, s.want(200, "GET /v1/batches?limit=2"))
		equal(t, []string{page.Batches[0].ID, page.Batches[1].ID, page.Next}, []string{"c", "b", "b"})
		page = decode[listing](t, s.want(200, "GET /v1/batches?limit=2&after=b"))
		equal(t, []string{page.Batches[0].ID, page.Next}, []string{"a", ""})
	})
}

func TestBadRequestsSayWhy(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		for line, want := range map[string]string{
			"POST /v1/batches":                     "no puzzle found",
			"POST /v1/batches?max_move=3":          `unknown parameter \"max_move\"`,
			"POST /v1/batches?batch=":              "batch name",
			"POST /v1/batches?priority=urgent":     "use high, normal or low",
			"POST /v1/batches?kind=chess":          "chess",
			"POST /v1/batches?max_states=0":        "1 or more",
			"POST /v1/batches?source=a%0Ab":        "printable",
			"GET /v1/batches?limit=%zz":            "malformed query",
			"GET /v1/batches/b?wait=2h":            "at most 60m",
			"GET /v1/batches/b?wait=-1s":           "parameter wait",
			"GET /v1/batches/a%20b":                "batch name",
			"GET /v1/batches/b/results?format=xml": "the formats are",
			"GET /v1/batches/b/results?status=ok":  "the statuses are",
			"GET /v1/batches/b/results?moves=9..1": "8..14",
			"GET /v1/jobs/b":                       "BATCH:17",
			"GET /v1/workers?all":                  "takes none",
		} {
			contains(t, s.want(400, line), want)
		}
		contains(t, s.post(400, "", zip(t, mixed)[:40]), "gzip")
		s.post(415, "", mixed, "Content-Encoding: br")
		equal(t, len(s.batches()), 0)
	})
}

func TestDescriptionIsValidAndHasEveryParameter(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, redis tasks.Redis) {
		s := start(t, redis, server.Options{})
		testbed.Must(t, s.spec.Validate(t.Context()))
		contains(t, s.want(200, "GET /openapi.yaml"), "openapi: 3")
		for path, item := range s.spec.Paths.Map() {
			for method, operation := range item.Operations() {
				if !strings.HasPrefix(path, "/v1/") {
					s.want(200, method+" "+path)
					continue
				}
				described := map[string]bool{}
				for _, parameter := range operation.Parameters {
					described[parameter.Value.Name] = true
				}
				equal(t, described, s.paramsOf(method+" "+strings.ReplaceAll(path, "{id}", "b")))
			}
		}
	})
}

// paramsOf returns the parameters that a route takes. Its refusal of an unknown one lists them.
func (s *site) paramsOf(line string) map[string]bool {
	refusal := decode[struct{ Detail string }](s, s.want(400, line+"?unheard"))
	_, list, _ := strings.Cut(refusal.Detail, "this route takes ")
	taken := map[string]bool{}
	if list != "none" {
		for name := range strings.SplitSeq(list, ", ") {
			taken[name] = true
		}
	}
	return taken
}
