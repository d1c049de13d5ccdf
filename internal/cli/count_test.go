package cli

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

const twentyPaths = `{"grid":["0000","0000","0000","0000"],"height":1,"width":1,"start":[1,1],"finish":[4,4]}` + "\n"

// toCount starts with a job that has no count, and has one over its move limit.
const toCount = unsolvable + oneMove + twentyPaths + `{"grid":["R.#B",".O##"],"max_moves":1}` + "\n"

func TestCountedResultsInEachFormat(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	for format, parts := range map[string][]string{
		"jsonl": {`"unsolvable","source"`, `"path":"R","paths":1,`, `"paths":20,`, `"path":"RD","paths":2,`},
		"csv":   {"moves,path,paths,error,source,meta\n", "unsolvable,,,,,stdin:1,\n", "over_limit,2,RD,2,,"},
	} {
		got := u.want(0, "solve --count-paths --format "+format, toCount).stdout
		for _, part := range parts {
			contains(t, got, part)
		}
		if plain := u.want(0, "solve --format "+format, toCount).stdout; strings.Contains(plain, "paths") {
			t.Errorf("paths were counted unasked: %s", plain)
		}
	}
}

func TestEveryWayToCountGivesTheSameResults(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	solved := user{T: t}.want(0, "solve --count-paths --format csv", toCount).stdout
	want := func(batch string) string { return strings.ReplaceAll(solved, "local:", batch+":") }

	testbed.SameLines(t, user{T: t}.want(0, "run --count-paths --format csv", toCount).stdout, want("run"))
	testbed.SameLines(t, s.want(0, "submit --batch c --count-paths --wait --format csv", toCount).stdout, want("c"))
	testbed.SameLines(t, s.want(0, "results c --format csv", "").stdout, want("c"))
	contains(t, s.want(0, "get c:3 --json", "").stdout, `"paths":20,`)
	s.request("POST /v1/batches?batch=h&count_paths&source=stdin", strings.NewReader(toCount))
	testbed.SameLines(t, s.request("GET /v1/batches/h/results?format=csv&wait=true", nil).body, want("h"))
}

func TestAnExportThatWaitsForItsFirstResultHasTheCounts(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	s := startSurfaces(t, redis)
	s.want(0, "submit --batch c --count-paths", twentyPaths)
	address := s.server.URL + "/v1/batches/c/results?format=csv&wait=true"
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	testbed.Must(t, err)
	waiting, err := s.server.Client().Do(request) // The headers come as the wait begins.
	testbed.Must(t, err)
	defer waiting.Body.Close()

	testbed.StartWorker(t, redis)
	body, err := io.ReadAll(waiting.Body)
	testbed.Must(t, err)
	contains(t, string(body), ",path,paths,")
	contains(t, string(body), ",20,")
}

func TestAResumeMustMakeTheSameChoiceOfCounting(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	contains(t, s.want(2, "submit --batch b --count-paths", mixed).stderr, "was submitted without counting paths")
	s.want(0, "submit --batch c --count-paths", toCount)
	contains(t, s.want(2, "submit --batch c", toCount).stderr, "was submitted with counting paths")
	s.want(0, "submit --batch c --count-paths", toCount)
}

func TestARetryCountsWhatTheBudgetCutShort(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	const side = 100 // The path is found through a few hundred states, and the count needs them all.
	rows := strings.Repeat(strings.Repeat("0 ", side)+"\n", side)
	board := fmt.Sprintf("%d %[1]d\n%s1 1 1 1 %[1]d %[1]d\n", side, rows)
	s.want(0, "submit --batch plain --max-states 5000 --wait", board)
	failed := s.want(1, "submit --batch c --count-paths --max-states 5000 --wait", board)
	contains(t, failed.stdout, "the search spent its budget of 5000 states on counting the shortest paths")
	contains(t, failed.stderr, "--max-states")
	s.want(0, "retry c --max-states 10000", "")
	contains(t, s.want(0, "results c --wait", "").stdout, "1000000000+ paths")
}

func TestPathsIsMetaOnlyOutsideAResult(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	counted := u.want(0, "solve --count-paths --with-puzzles", toCount).stdout
	if again := u.want(0, "solve --json", counted).stdout; strings.Contains(again, "paths") {
		t.Errorf("a count came back as meta: %s", again)
	}
	contains(t, u.want(0, "solve --json", `{"grid":["P.PX"],"paths":["a"]}`).stdout, `"meta":{"paths":["a"]}`)
}
