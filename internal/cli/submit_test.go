package cli

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// The tests in this file check the producer's rules for a submit, on both surfaces.

func (s surfaces) batches() []tasks.Batch {
	s.Helper()
	var all []tasks.Batch
	for batch, err := range s.client.Batches(s.Context(), "") {
		testbed.Must(s, err)
		all = append(all, batch)
	}
	return all
}

func TestOnlyANamedBatchOutlastsBrokenInput(t *testing.T) {
	testbed.OnEachRedis(t, func(t *testing.T, config tasks.Redis) {
		s := startSurfaces(t, config)
		// This input is cut short inside its gzip, after several chunks.
		zipped := zip(t, manyBoards)
		broken := zipped[:len(zipped)-4]
		for surface, submit := range map[string]func(query string){
			"command": func(query string) { s.want(2, "submit"+asFlags(query), broken) },
			"HTTP": func(query string) {
				got := s.request("POST /v1/batches?"+query, strings.NewReader(broken))
				contains(t, got.body, `"status":400`)
			},
		} {
			submit("")
			if left := s.batches(); len(left) > 0 {
				t.Fatalf("%s: the unnamed batch is still there: %+v", surface, left)
			}
			submit("batch=b")
			if left := s.batches(); len(left) != 1 || left[0].Total == 0 {
				t.Fatalf("%s: got %+v, want the named batch with some of its jobs", surface, left)
			}
			contains(t, s.want(0, "submit --batch b --json", manyBoards).stdout, `"total":20000`)
			s.want(0, "delete b", "")
		}
	})
}

// interruptedAfter returns input that ends a context once its text is read, as Ctrl-C would.
func interruptedAfter(text string, interrupt context.CancelCauseFunc) io.Reader {
	return io.MultiReader(strings.NewReader(text), interrupter(interrupt))
}

type interrupter context.CancelCauseFunc

func (interrupt interrupter) Read([]byte) (int, error) {
	interrupt(exitSignal + 2)
	return 0, io.ErrUnexpectedEOF
}

func TestAnInterruptedSubmitResumesByTheNameItTold(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	got := s.runContext(ctx, interruptedAfter(manyBoards, interrupt), "submit")
	left := s.batches()
	if got.code != 130 || len(left) != 1 || left[0].Total == 0 {
		t.Fatalf("got %+v, which left %+v", got, left)
	}
	contains(t, got.stderr, "again with --batch "+left[0].ID)
	contains(t, s.want(0, "submit --json --batch "+left[0].ID, manyBoards).stdout, `"total":20000`)
}

// snapshot copies all that Redis holds. The function brings that back at one stroke,
// as a failover to a replica that had fallen behind would.
func snapshot(t *testing.T, redisURL string) (restore func()) {
	t.Helper()
	opts, err := redis.ParseURL(redisURL)
	testbed.Must(t, err)
	client := redis.NewClient(opts)
	t.Cleanup(func() { _ = client.Close() })
	const spare = 1 // This database holds the copy.
	keys, err := client.Keys(t.Context(), "*").Result()
	testbed.Must(t, err)
	for _, key := range keys {
		testbed.Must(t, client.Copy(t.Context(), key, key, spare, true).Err())
	}
	return func() { testbed.Must(t, client.Do(t.Context(), "SWAPDB", 0, spare).Err()) }
}

func TestAWaitNoticesLostInput(t *testing.T) {
	t.Parallel()
	type ending struct {
		code int // the exit code or the status
		text string
	}
	byCommand := func(s surfaces) ending {
		got := s.run("submit --batch b --wait", strings.NewReader(manyBoards))
		return ending{code: got.code, text: got.stderr}
	}
	byHTTP := func(s surfaces) ending {
		got := s.request("POST /v1/batches?batch=b&wait=1m", strings.NewReader(manyBoards))
		return ending{code: got.status, text: got.body}
	}
	for name, test := range map[string]struct {
		submit  func(surfaces) ending
		loseAll bool
		want    ending // with a part of the text
	}{
		"command, part": {submit: byCommand, want: ending{code: 2, text: "under that name, with --batch b"}},
		"command, all":  {submit: byCommand, loseAll: true, want: ending{code: 2, text: "not found"}},
		"HTTP, part":    {submit: byHTTP, want: ending{code: 500, text: "lost part of its input"}},
		"HTTP, all":     {submit: byHTTP, loseAll: true, want: ending{code: 404, text: "not found"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSurfaces(t, testbed.AnyRedis(t))
			if !test.loseAll {
				s.run("submit --batch b", brokenAfter(manyBoards[:len(manyBoards)/2]))
			}
			restore := snapshot(t, s.redisURL)
			ended := make(chan ending, 1)
			go func() { ended <- test.submit(s) }()
			s.awaitSubmitted("b")
			restore()

			got := <-ended
			if got.code != test.want.code {
				t.Errorf("got %d, want %d", got.code, test.want.code)
			}
			contains(t, got.text, test.want.text)
			contains(t, s.want(0, "submit --batch b --json", manyBoards).stdout, `"total":20000`)
		})
	}
}

func (s surfaces) awaitSubmitted(id string) {
	s.Helper()
	testbed.Eventually(s, "the batch is submitted", func() bool {
		batch, err := s.client.Status(s.Context(), id)
		return err == nil && batch.State == tasks.StateRunning
	})
}

func TestAnOutageDuringAWaitStillGivesTheID(t *testing.T) {
	t.Parallel()
	process := testbed.StartRedis(t)
	s := startSurfaces(t, process.Config())
	replies := make(chan reply, 1)
	go func() { replies <- s.request("POST /v1/batches?batch=b&wait=3s", strings.NewReader(oneMove)) }()
	testbed.Eventually(t, "the server waits for the batch", func() bool {
		return len(process.Client.PubSubChannels(t.Context(), "*").Val()) > 0
	})
	process.Kill()
	got := <-replies
	if got.status != http.StatusAccepted {
		t.Errorf("got %d, want 202", got.status)
	}
	contains(t, got.body, `"id":"b"`)
}
