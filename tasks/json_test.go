package tasks_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/puzzlefile"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// sameKind takes two kinds as equal if they are one, or if each has only the same name.
var sameKind = cmp.Comparer(func(a, b *grid.Kind) bool {
	return a == b || a != nil && b != nil && a.Name == b.Name && a.MaxSide == 0 && b.MaxSide == 0
})

func checkSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, sameKind, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// roundTrip returns what a value's JSON reads back as, and checks that this gives the same JSON.
func roundTrip[T any](t *testing.T, value T) T {
	t.Helper()
	first, err := json.Marshal(value)
	testbed.Must(t, err)
	var read T
	if err := json.Unmarshal(first, &read); err != nil {
		t.Fatalf("%s: %v", first, err)
	}
	second, err := json.Marshal(read)
	testbed.Must(t, err)
	testbed.SameLines(t, string(second), string(first))
	return read
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(4) {
		text.WriteString(oneOf(random, "a", ":", "7", " ", `"`, `\`, "\n", "\x00", "<", "팩", "\u2028", "\ufffd", "😀"))
	}
	return text.String()
}

// randomJob returns a job that its JSON holds whole.
func randomJob(t *testing.T, random *rand.Rand) tasks.Job {
	job := tasks.Job{
		Name: randomText(random),
		Meta: json.RawMessage(oneOf(random, "", "null", "1e400", `"팩"`, `{"b":[1.50,{}],"a":12345678901234567890}`)),
	}
	known := oneOf(random, solver.Kinds()...)
	job.Puzzle.Kind = oneOf(random, known, known, known, nil, &grid.Kind{Name: "new" + randomText(random)})
	if job.Puzzle.Kind != known || random.IntN(3) == 0 {
		return job
	}
	shape := grid.Shape{Rows: 5 + random.IntN(4), Cols: 5 + random.IntN(4), Density: -1}
	if known.Name == "rushhour" {
		shape.Cols = shape.Rows
	}
	board, err := known.Generate(random, shape)
	testbed.Must(t, err)
	job.Puzzle.Board = board
	job.MaxMoves = oneOf(random, 0, tasks.NoLimit, 1, 10, math.MaxInt)
	return job
}

// randomResult returns a result that its JSON holds whole.
func randomResult(t *testing.T, random *rand.Rand) tasks.Result {
	r := tasks.Result{Job: randomJob(t, random)}
	r.ID = tasks.JobID{Batch: oneOf(random, "b", "v1.2_x-y"), Number: 1 + random.IntN(1e9)}
	r.Status = oneOf(random, tasks.Statuses()...)
	if r.File = randomText(random); r.File != "" {
		r.Line = random.IntN(1000)
	}
	switch {
	case r.Status.HasPath():
		r.Path = oneOf(random, strings.Repeat("UR", random.IntN(9)), "A+4", "B+1 C-2 A+4")
	case r.Status == tasks.Failed:
		r.Error = "spent " + randomText(random)
	case r.Status == tasks.Invalid:
		r.Fault = &tasks.Fault{Cause: "bad " + randomText(random)}
		r.Error = r.Fault.Cause
		if r.File != "" {
			r.Fault.Line = r.Line + random.IntN(3)
			r.Error = fmt.Sprintf("%s:%d: %s", r.File, r.Fault.Line, r.Fault.Cause)
		}
	}
	return r
}

func TestRandomJobsAndResultsRoundTrip(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		job := randomJob(t, random)
		if len(job.Puzzle.Cells) == 0 && random.IntN(2) == 0 {
			job.Fault = &tasks.Fault{Cause: randomText(random)}
		}
		checkSame(t, roundTrip(t, job), job)
		result := randomResult(t, random)
		checkSame(t, roundTrip(t, result), result)
	}
}

func TestOtherTypesRoundTrip(t *testing.T) {
	t.Parallel()
	at := time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC)
	type all struct {
		Batch    tasks.Batch
		Overview tasks.Overview
		Delivery tasks.Delivery
		ID       tasks.JobID
		Outcome  tasks.Outcome
		Job      tasks.Job
		Result   tasks.Result
	}
	full := all{
		Batch: tasks.Batch{
			ID: "b", State: tasks.StateDone, Total: 21, Finished: 21, Malformed: 4,
			Counts:    tasks.Counts{Solved: 1, OverLimit: 2, Unsolvable: 3, Invalid: 4, Failed: 5, Canceled: 6},
			Histogram: []tasks.Bucket{{Min: 100, Max: 109, Jobs: 3}}, Priority: tasks.Low, MaxStates: math.MaxInt,
			NoKeys: true, CreatedAt: at, EndedAt: at, ExpiresAt: at, JobsPerSecond: 0.1, SecondsLeft: 2, Stalled: "x",
		},
		Overview: tasks.Overview{
			Workers: []tasks.Worker{{ID: "w", Host: "h", PID: 1, StartedAt: at, Concurrency: 2, Busy: 1, Jobs: 9}},
			Backlog: tasks.Backlog{Jobs: 1, Seconds: 2.5, OldestSeconds: 3},
			Stalled: "x",
		},
		Delivery: tasks.Delivery{Batch: "b", Epoch: "e", First: 1, At: 2, Since: 3, Ticket: 4},
		ID:       tasks.JobID{Batch: "b", Number: 7},
		Outcome:  tasks.Outcome{Status: tasks.Solved, Path: "UR"},
	}
	checkSame(t, roundTrip(t, full), full)
	checkSame(t, roundTrip(t, all{}), all{})
}

// everyOutcome has every kind, and under a budget of 40 states every status that has a result key.
const everyOutcome = `{"kind":"marble","name":"a \"b\" <c>","grid":["R.O","#B#"],"meta":{"world": [1, "<two>"]}}
{"kind":"marble","grid":["R..B","##O#"],"max_moves":1}
{"kind":"marble","grid":["BRO"]}
{"kind":"pacman","name":"팩맨","grid":["P.PX"]}
{"kind":"rectangle","grid":["00","00"],"height":1,"width":2,"start":[1,1],"finish":[2,1],"max_moves":0}
{"kind":"rectangle","grid":["00","00"]}
{"kind":"chess","grid":["K"]}
{"kind":"pacman","grid":["P............................................................PX"]}
`

func TestACountOfPathsReadsBack(t *testing.T) {
	want := tasks.Result{
		ID:      tasks.JobID{Batch: "b", Number: 1},
		Job:     tasks.Job{CountPaths: true},
		Outcome: tasks.Outcome{Status: tasks.Solved, Path: "UR", Paths: 2},
	}
	checkSame(t, roundTrip(t, want), want)
	err := json.Unmarshal([]byte(`{"id":"b:1","status":"solved","path":"UR","paths":0}`), new(tasks.Result))
	if !errors.Is(err, tasks.ErrInvalid) {
		t.Errorf("a count of 0: got %v, want ErrInvalid", err)
	}
}

func TestResultKeysReadAsTheirResults(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	client := testbed.Connect(t, redis.Config())
	testbed.StartWorker(t, redis.Config())
	jobs := puzzlefile.Read(`c:\in.jsonl`, strings.NewReader(everyOutcome), puzzlefile.Options{})
	_, err := client.Submit(t.Context(), jobs, producer.SubmitOptions{Batch: "b", MaxStates: 40})
	testbed.Must(t, err)

	statuses := map[tasks.Status]bool{}
	for want, err := range client.Results(t.Context(), "b", producer.Query{Wait: true}) {
		testbed.Must(t, err)
		value, err := redis.Client.Get(t.Context(), "puzzleq:result:"+want.ID.String()).Bytes()
		testbed.Must(t, err)
		var got tasks.Result
		testbed.Must(t, json.Unmarshal(value, &got))
		want.MaxMoves = 0 // The key has no limit.
		checkSame(t, got, want)
		testbed.SameLines(t, string(got.AppendJSON(nil, true)), string(value))
		statuses[got.Status] = true
	}
	if len(statuses) != 5 {
		t.Errorf("the puzzles gave only %v", statuses)
	}
}

func TestAnUnknownKindKeepsItsNameAndGrid(t *testing.T) {
	t.Parallel()
	const head = `{"id":"b:1","kind":"mirrors","status":"solved","moves":1,"path":"U","grid":["/\\"]`
	var r tasks.Result
	testbed.Must(t, json.Unmarshal([]byte(head+`,"beams":2,"max_moves":0}`), &r))
	checkSame(t, r.Puzzle.Kind, &grid.Kind{Name: "mirrors"})
	testbed.SameLines(t, string(r.AppendJSON(nil, true)), head+`,"max_moves":0}`)
	r.MaxMoves = 0
	if limit := r.Limit(); limit != 0 {
		t.Errorf("its limit is %d", limit)
	}
}

func TestUnmarshalReplacesAllOrNothing(t *testing.T) {
	t.Parallel()
	before := tasks.Job{Name: "old", MaxMoves: 3}
	job := before
	testbed.Must(t, json.Unmarshal([]byte(`null`), &job))
	if err := json.Unmarshal([]byte(`{"name":"new","grid":1}`), &job); err == nil {
		t.Error("a number was taken as a grid")
	}
	checkSame(t, job, before)

	text := []byte("{\"meta\": [1,\n 2]}")
	testbed.Must(t, json.Unmarshal(text, &job))
	clear(text)
	checkSame(t, job, tasks.Job{Meta: json.RawMessage(`[1,2]`)})
}

func TestAFailedResultReadsAsAJobToSubmitAgain(t *testing.T) {
	t.Parallel()
	p, err := solver.NewPuzzle("pacman", []string{"P.PX"})
	testbed.Must(t, err)
	var job tasks.Job
	const failed = `{"id":"b:1","kind":"pacman","status":"failed","error":"spent","grid":["P.PX"]}`
	testbed.Must(t, json.Unmarshal([]byte(failed), &job))
	checkSame(t, job, tasks.Job{Puzzle: p})
}

func TestBadJSON(t *testing.T) {
	t.Parallel()
	const pending = `{"id":"b:1","status":"pending",`
	const rectangle = pending + `"kind":"rectangle","grid":["00"],"height":1,`
	for text, want := range map[string]string{
		`[1]`:                          `invalid result: it must be a JSON object, not [1]`,
		`{}`:                           `invalid result: it has no "id"`,
		`{"id":7}`:                     `"id" must be a string, not 7`,
		`{"id":"b"}`:                   `"id" must look like BATCH:17, not "b"`,
		`{"id":"b:1"}`:                 `it has no "status"`,
		`{"id":"b:1","status":"good"}`: `"status" must be one of [solved over_limit`,

		`{"id":"b:1","status":"solved"}`:                       `it has no "path"`,
		`{"id":"b:1","status":"solved","moves":3,"path":"UR"}`: `"moves" must be 2, the number of moves in the path`,

		pending + `"source":"a.txt"}`:                 `"source" must look like FILE:17, not "a.txt"`,
		pending + `"kind":1}`:                         `"kind" must be a string, not 1`,
		pending + `"name":{}}`:                        `"name" must be a string, not {}`,
		pending + `"max_moves":-1}`:                   `"max_moves" must be a whole number, or 0 for no limit, not -1`,
		pending + `"max_moves":1.5}`:                  `"max_moves" must be a whole number, not 1.5`,
		pending + `"grid":["P.P"]}`:                   `it has no "kind"`,
		pending + `"kind":"pacman","grid":"P.P"}`:     `"grid" must be an array of strings, not "P.P"`,
		pending + `"kind":"pacman","grid":[]}`:        `"grid" must have cells, not []`,
		pending + `"kind":"pacman","grid":["PP",""]}`: `row 2 of "grid" has 0 cells, but row 1 has 2`,
		rectangle + `"width":null}`:                   `it has no "width"`,
		rectangle + `"width":1,"start":[1]}`:          `"start" must be an array of 2 whole numbers, not [1]`,
	} {
		err := json.Unmarshal([]byte(text), new(tasks.Result))
		if !errors.Is(err, tasks.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	err := json.Unmarshal([]byte(`{"kind":"rectangle","grid":["00"]}`), new(tasks.Job))
	if !errors.Is(err, tasks.ErrInvalid) || err.Error() != `invalid job: it has no "height"` {
		t.Errorf("got %v", err)
	}
}
