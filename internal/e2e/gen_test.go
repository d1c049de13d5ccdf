//go:build unix

package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func inBatch(args []string) []string { return slices.Concat(args, []string{"--batch", "b"}) }

func TestGenOnWorkersSurvivesAKill(t *testing.T) {
	u, redis := setUp(t)
	args := strings.Fields("gen marble --hardest --effort 20000 --count 12 --no-mirrors")
	want := u.via(nowhere(t)).want(0, args...).out.String()

	gen := u.start(inBatch(args)...).says("no worker")
	victim := u.worker()
	testbed.Eventually(t, "a board is found", func() bool { return u.status().Finished > 0 })
	victim.freeze()
	u.worker()
	victim.signal(syscall.SIGKILL)
	gen.exits(0).prints(want)

	// Each job has its board and its solution, in its key as in the export.
	results := u.want(0, "results", "b", "--json").out.String()
	u.whole(redis.Config(), redis.Client, results)
	boards := strings.Split(want, "\n")
	for i, line := range slices.Collect(strings.Lines(results)) {
		var result tasks.Result
		testbed.Must(t, json.Unmarshal([]byte(line), &result))
		board, err := result.Job.MarshalJSON()
		testbed.Must(t, err)
		if won, err := result.Puzzle.Replay(result.Path, nil); !won || string(board) != boards[i] {
			t.Errorf("job %d is %s (%v), and the board %s", i+1, line, err, boards[i])
		}
	}
}

func TestGenOnWorkersResumes(t *testing.T) {
	withAndWithoutKeys(t, func(t *testing.T, u *user, _ *testbed.Redis) {
		// Boards this small repeat, so the batch grows while it runs.
		args := strings.Fields("gen marble --size 4x5 --moves 1..2 --each --count 12 --no-mirrors --format judge")
		want := u.want(0, args...).out.String()
		args = inBatch(args)
		if u.noKeys {
			args = append(args, "--no-keys")
		}
		u.start(args...).says("no worker").signal(syscall.SIGINT).exits(130).says("the same command resumes it")
		u.worker()
		u.want(0, args...).prints(want)
		status := u.status()
		if status.State != tasks.StateDone || status.Total <= 24 {
			t.Errorf("the batch is %s, with %d jobs", status.State, status.Total)
		}
		u.want(0, args...).prints(want)
		u.want(2, append(args, "--seed", "2")...).says("other input").prints("")
	})
}

func TestGenOnWorkersByChance(t *testing.T) {
	u, _ := setUp(t)
	u.worker()
	args := strings.Fields("gen marble --moves 20..30 --tries 3000 --count 30")
	u.want(0, inBatch(args)...).prints(u.want(0, args...).out.String())
	if solved := u.status().Counts.Solved; solved != 30 {
		t.Errorf("%d jobs are solved", solved)
	}
}

func TestGenOnWorkersIsCanceledAndRetried(t *testing.T) {
	u, _ := setUp(t)
	for _, flags := range []string{"--unique", "--no-mirrors"} {
		args := strings.Fields("gen pacman --moves 30 --count 3 " + flags)
		gen := u.start(append(inBatch(args), "--priority", "low")...).says("no worker")
		if priority := u.status().Priority; priority != tasks.Low {
			t.Errorf("the priority is %s", priority)
		}
		u.want(3, "show", "b:1")
		u.want(0, "cancel", "b")
		gen.exits(1).says("puzzleq retry b")
		u.want(1, inBatch(args)...).says("puzzleq retry b")

		u.want(0, "retry", "b")
		worker := u.worker()
		u.want(0, inBatch(args)...).prints(u.want(0, args...).out.String())
		worker.signal(syscall.SIGTERM).exits(0)
		u.want(0, "delete", "b")
	}
}

func TestGenOnWorkersGivesUp(t *testing.T) {
	u, _ := setUp(t)
	u.worker()
	args := strings.Fields("gen marble --size 5 --moves 1..30 --each --count 1 --effort 2000")
	here := u.want(2, args...).says("gave up with ")
	for range 2 {
		u.want(2, inBatch(args)...).says(strings.TrimSpace(here.err.String())).prints(here.out.String())
	}

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, u.server()+"/v1/jobs/b:30/drawing", nil)
	testbed.Must(t, err)
	reply, err := http.DefaultClient.Do(request)
	testbed.Must(t, err)
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusNotFound {
		t.Errorf("the drawing of a job with no board has the status %d", reply.StatusCode)
	}
}

func TestGenThatRunsOutOfBoardsTouchesNoOtherBatch(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", easyBoard)
	u.submit()
	args := strings.Fields("gen marble --size 4 --distinct --count 100 --tries 500")
	u.want(2, inBatch(args)...).says("other input")
	if state := u.status().State; state == tasks.StateCanceled {
		t.Errorf("the other batch is %s", state)
	}

	u.worker()
	here := u.want(2, args...).says("few boards of this shape are left")
	u.want(2, append(args, "--batch", "own")...).says(strings.TrimSpace(here.err.String())).prints(here.out.String())
}

func TestALongSearchShowsItsBar(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	term := u.onTerminal("gen", "marble", "--hardest", "--effort", "2000000000", "--count", "1")
	term.shows(`^making .* 0 of 1`)
	term.signal(syscall.SIGINT).exits(130)
}
