package server_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func zip(t *testing.T, text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := io.WriteString(w, text)
	testbed.Must(t, err)
	testbed.Must(t, w.Close())
	return zipped.String()
}

func TestSubmitAndRead(t *testing.T) {
	t.Parallel()
	s := startWorking(t, server.Options{})
	got := s.check(202, s.request("POST /v1/batches?batch=b&source=in.txt&wait=1m", strings.NewReader(mixed), "Content-Type: application/x-www-form-urlencoded"))
	equal(t, got.header.Get("Location"), "/v1/batches/b")
	equal(t, decode[tasks.Batch](t, got.body).Counts, tasks.Counts{Solved: 2, Unsolvable: 1, Invalid: 1})

	const first = `{"id":"b:1","kind":"marble","status":"solved","moves":1,"path":"R","source":"in.txt:1"}` + "\n"
	for query, want := range map[string]string{
		"limit=1":                      first,
		"moves=..2":                    first,
		"after=4":                      "",
		"format=judge":                 "1\n-1\n3\nINVALID\n",
		"problem=13459&after=1&wait":   "0\n1\nINVALID\n",
		"format=csv&status=unsolvable": "id,kind,name,status,moves,path,error,source,meta\nb:2,marble,,unsolvable,,,,in.txt:6,\n",
		"format=judge&status=invalid&status=solved&limit=9": "1\n3\nINVALID\n",
	} {
		equal(t, s.want(200, "GET /v1/batches/b/results?"+query), want)
	}
	for line := range strings.Lines(s.want(200, "GET /v1/batches/b/results?with-puzzles")) {
		row := decode[map[string]any](t, line)
		testbed.Must(t, s.spec.Components.Schemas["Result"].Value.VisitJSON(row))
		equal(t, row["grid"] == nil, row["status"] == "invalid")
	}
	contains(t, s.want(200, "GET /v1/batches/b/results?format=text"), "RDR")
	equal(t, s.want(200, "GET /v1/jobs/b:1"), first)
	contains(t, s.want(200, "GET /v1/jobs/b:3?with_puzzles=true"), `"grid":["######"`)
	contains(t, s.want(200, "GET /v1/jobs/b:3/drawing"), `data-moves="3"`)
	s.want(404, "GET /v1/jobs/b:4/drawing")
	s.want(404, "GET /v1/jobs/b:5")

	s.post(202, "batch=b&source=in.txt", mixed)
	s.post(409, "batch=b&source=in.txt", solvable)
	equal(t, len(decode[tasks.Overview](t, s.want(200, "GET /v1/workers")).Workers), 1)
	testbed.Eventually(t, "the metrics count the jobs", func() bool {
		return strings.Contains(s.want(200, "GET /metrics"), `puzzleq_jobs_total{kind="marble",status="solved"} 2`)
	})
}

func TestSubmitOptions(t *testing.T) {
	t.Parallel()
	s := startWorking(t, server.Options{})
	batch := decode[tasks.Batch](t, s.post(202, "max-moves=2&max_states=999&priority=low&kind=marble&wait=60", threeMoves))
	equal(t, fmt.Sprintln(batch.Counts.OverLimit, batch.MaxStates, batch.Priority), "1 999 low\n")
	contains(t, s.post(202, "", "Dear solver,\n"+solvable), `"warnings":["skipped 1 line`)

	contains(t, s.post(202, "batch=f&max_states=1&wait", threeMoves), `"failed":1`)
	s.want(200, "POST /v1/batches/f/retry?max_states=1000")
	contains(t, s.want(200, "GET /v1/jobs/f:1?wait=1m"), `"solved"`)
}

func TestGzip(t *testing.T) {
	t.Parallel()
	s := startWorking(t, server.Options{})
	s.post(202, "batch=b", zip(t, strings.Repeat(solvable, 10_000)), "Content-Encoding: gzip")
	zipped := s.want(200, "GET /v1/batches/b/results?wait&format=judge", "Accept-Encoding: br, gzip;q=0.5")
	unzipped, err := gzip.NewReader(strings.NewReader(zipped))
	testbed.Must(t, err)
	text, err := io.ReadAll(unzipped)
	testbed.Must(t, err)
	equal(t, string(text), strings.Repeat("1\n", 10_000))
	equal(t, s.want(200, "GET /v1/batches/b/results?after=9999&format=judge", "Accept-Encoding: gzip;q=0"), "1\n")
}

func TestControl(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.AnyRedis(t), server.Options{})
	contains(t, s.post(202, "batch=b&wait=1ms", mixed), `"state":"running"`, "no worker")
	for _, path := range []string{"jobs/b:1", "jobs/b:1?wait=1ms", "batches/b/results", "batches/b/results?wait=1ms"} {
		contains(t, s.want(200, "GET /v1/"+path), `"status":"pending"`)
	}
	contains(t, s.want(200, "POST /v1/batches/b/cancel"), `"state":"canceled"`)
	contains(t, s.want(200, "POST /v1/batches/b/retry"), `"state":"running"`)
	s.want(204, "DELETE /v1/batches/b")
	s.want(204, "DELETE /v1/batches/b?ignore_not_found")
	for _, line := range []string{
		"DELETE /v1/batches/b", "GET /v1/batches/b", "GET /v1/batches/b?wait=1m", "GET /v1/batches/b/results", "GET /v1/batches/b/events",
		"POST /v1/batches/b/cancel", "POST /v1/batches/b/retry", "GET /v1/jobs/b:1", "GET /v2", "GET /dashboard/none.js",
	} {
		s.want(404, line)
	}
	equal(t, s.check(405, s.request("PUT /v1/batches", nil)).header.Get("Allow"), "GET, POST")
}

func TestListIsPagedAndSharedByServers(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	s, other := start(t, redis, server.Options{}), start(t, redis, server.Options{})
	equal(t, s.want(200, "GET /v1/batches"), `{"batches":[]}`+"\n")
	for _, name := range []string{"a", "b", "c"} {
		other.post(202, "batch="+name, solvable)
	}
	page := decode[listing](t, s.want(200, "GET /v1/batches?limit=2"))
	equal(t, []string{page.Batches[0].ID, page.Batches[1].ID, page.Next}, []string{"c", "b", "b"})
	page = decode[listing](t, s.want(200, "GET /v1/batches?limit=2&after=b"))
	equal(t, []string{page.Batches[0].ID, page.Next}, []string{"a", ""})
}

func TestBadRequestsSayWhy(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.AnyRedis(t), server.Options{})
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
}

// A route's refusal of a parameter lists those it takes, which must be the described ones.
func TestDescriptionIsValidAndHasEveryParameter(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.AnyRedis(t), server.Options{})
	testbed.Must(t, s.spec.Validate(t.Context()))
	contains(t, s.want(200, "GET /openapi.yaml"), "openapi: 3")
	for path, item := range s.spec.Paths.Map() {
		for method, operation := range item.Operations() {
			if !strings.HasPrefix(path, "/v1/") {
				s.want(200, method+" "+path)
				continue
			}
			refusal := decode[struct{ Detail string }](t, s.want(400, method+" "+strings.ReplaceAll(path, "{id}", "b")+"?unheard"))
			_, list, _ := strings.Cut(refusal.Detail, "this route takes ")
			taken, described := map[string]bool{}, map[string]bool{}
			for name := range strings.FieldsSeq(strings.NewReplacer(",", "", "none", "").Replace(list)) {
				taken[name] = true
			}
			for _, parameter := range operation.Parameters {
				described[parameter.Value.Name] = true
			}
			equal(t, described, taken)
		}
	}
}
