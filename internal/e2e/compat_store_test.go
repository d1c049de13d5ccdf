//go:build unix && compat

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// invalidPuzzles have the usual faults. The cause of each is stored and digested, so a submit
// that a release began can be resumed only while today's reader words it in the same way.
const invalidPuzzles = `
3 5
#####
#R?O#
##B##

3 5
#####
#RBO
#####

4 5
#####
#RBO#
#####

1 3
P.G

2 2
1 0
0 0
1 1 1 1 2 2

{"kind":"chess","grid":["K"]}
{"kind":"pacman","gird":["P.P"]}
{"kind":"rectangle","grid":["00","00"]}
{"kind":"pacman","grid":["P.P"],"max_moves":"many"}
`

// An upgrade is one Redis and one folder, shared by a release and today's binary.
// The file in.txt holds several chunks of every kind and format, some of them invalid.
type upgrade struct {
	t          *testing.T
	redis      *testbed.Redis
	old, today *user
	want       string // the release's results for in.txt, as the batch "b"
}

// exitInvalid is the exit code of a command that has met the invalid puzzles of in.txt.
const exitInvalid = 1

func newUpgrade(t *testing.T, r release) *upgrade {
	redis := testbed.StartRedis(t)
	today := newUser(t, redis.URL())
	old := today.on(r)
	puzzles := samplePuzzles + invalidPuzzles
	for _, gen := range []string{
		"gen pacman --size 5..40 --count 60",
		"gen rectangle --size 5..60 --count 60 --format judge",
		"gen marble --size 5..10 --count 9000 --format judge",
	} {
		puzzles += old.want(0, strings.Fields(gen)...).out.String()
	}
	old.write("in.txt", puzzles)
	results := old.want(exitInvalid, "solve", "--json", "in.txt").out.String()
	return &upgrade{t: t, redis: redis, old: old, today: today, want: renameBatch(results, "local", "b")}
}

// submit has a user submit in.txt as the batch "b".
func (up *upgrade) submit(u *user, flags ...string) {
	up.t.Helper()
	u.want(exitInvalid, append([]string{"submit", "--batch", "b", "in.txt"}, flags...)...)
}

// export returns the results of the batch "b" as they stand.
func (u *user) export(flags ...string) string {
	u.t.Helper()
	return u.run(append([]string{"results", "b", "--json"}, flags...)...).out.String()
}

// checkOpens checks that today's binary reads a batch at rest just as the release does.
func (up *upgrade) checkOpens(state tasks.State) {
	up.t.Helper()
	was := up.old.status()
	is := up.today.status()
	sameCounts := is.Total == was.Total && is.Counts == was.Counts && slices.Equal(is.Histogram, was.Histogram)
	if was.State != state || is.State != state || !sameCounts {
		up.t.Fatalf("the release reads %+v, and today's binary %+v; want both %s", was, is, state)
	}
	testbed.SameLines(up.t, up.today.export("--with-puzzles"), up.old.export("--with-puzzles"))
}

// checkWhole waits for the batch, and checks a user's export of it: against the release's answers,
// by replaying its paths, and byte for byte against the result keys and the counters.
func (up *upgrade) checkWhole(u *user) {
	up.t.Helper()
	results := u.want(exitInvalid, "results", "b", "--wait", "--json").out.String()
	newComparison(up.t).json("the results", up.want, results)
	up.old.checkAnswers("in.txt", results)
	up.today.whole(up.redis.Config(), up.redis.Client, results)
}

// finishWithOldWorker lets a released worker finish the batch, and stops that worker.
func (up *upgrade) finishWithOldWorker() {
	worker := up.old.worker()
	up.old.want(0, "status", "b", "--wait")
	worker.signal(syscall.SIGTERM).exits(0)
}

// TestCompatStoredBatches has a release leave a batch in each state, and today's binary take it to its end.
func TestCompatStoredBatches(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		for name, leaveAndResume := range map[string]func(*upgrade){
			"finished":       resumeFinished,
			"waiting":        resumeWaiting,
			"failed":         resumeFailed,
			"canceled":       resumeCanceled,
			"half submitted": resumeHalfSubmitted,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				up := newUpgrade(t, r)
				leaveAndResume(up)
				up.today.worker()
				up.checkWhole(up.today)
				up.today.deleteLeavesNothing("b", up.redis)
			})
		}
	})
}

func resumeFinished(up *upgrade) {
	up.submit(up.old)
	up.finishWithOldWorker()
	up.checkOpens(tasks.StateDone)
	up.submit(up.today) // The same input changes nothing.
	testbed.SameLines(up.t, up.today.export(), up.want)
}

func resumeWaiting(up *upgrade) {
	up.submit(up.old, "--priority", "low")
	up.checkOpens(tasks.StateRunning)
}

func resumeFailed(up *upgrade) {
	up.submit(up.old, "--max-states", "20")
	up.finishWithOldWorker()
	up.checkOpens(tasks.StateDone)
	if counts := up.today.status().Counts; counts.Failed == 0 || counts.Solved == 0 {
		up.t.Fatalf("got %+v, want both failed and solved jobs", counts)
	}
	up.today.want(0, "retry", "b", "--max-states", "10000000")
}

func resumeCanceled(up *upgrade) {
	up.submit(up.old)
	up.old.want(0, "cancel", "b")
	up.checkOpens(tasks.StateCanceled)
	up.today.want(0, "retry", "b")
}

func resumeHalfSubmitted(up *upgrade) {
	puzzles := readFile(up.t, up.old.path("in.txt"))
	submit := up.old.start("submit", "--batch", "b")
	submit.send(puzzles[:len(puzzles)*3/4])
	worker := up.old.worker()
	testbed.Eventually(up.t, "jobs of every kind are finished", func() bool { return up.old.status().Finished > 2000 })
	submit.signal(syscall.SIGKILL).exitCode()
	worker.signal(syscall.SIGTERM).exits(0)
	up.old.statusSays("submit stopped halfway")
	up.checkOpens(tasks.StateSubmitting)

	// The jobs that came through the pipe keep it as their source.
	piped := up.old.status().Total
	lines := strings.SplitAfter(up.want, "\n")
	fromPipe := strings.ReplaceAll(strings.Join(lines[:piped], ""), `"in.txt:`, `"stdin:`)
	up.want = fromPipe + strings.Join(lines[piped:], "")
	up.submit(up.today)
}

// TestCompatLeaseOfAKilledWorker has today's worker recover the chunk that a released worker died with.
func TestCompatLeaseOfAKilledWorker(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		redis := testbed.StartRedis(t)
		today := newUser(t, redis.URL())
		old := today.on(r)
		want := old.busyBoards()
		victim := old.worker()
		old.midChunk(redis, victim)
		victim.signal(syscall.SIGKILL)

		today.worker().says(recoveredWork)
		results := today.export("--wait")
		newComparison(t).json("the results", want, results)
		old.checkAnswers("boards.txt", results)
		today.whole(redis.Config(), redis.Client, results)
	})
}

// useEveryCommand takes a batch through a client's commands, with a worker that may be of another version.
func (up *upgrade) useEveryCommand(client, fleet *user) {
	up.submit(client, "--max-states", "20")
	client.want(0, "cancel", "b")
	worker := fleet.worker()
	if batch := client.status(); batch.State != tasks.StateCanceled || batch.Counts.Canceled != batch.Total {
		up.t.Fatalf("got %+v, want every job canceled", batch)
	}
	client.want(0, "retry", "b")
	client.want(0, "status", "b", "--wait")
	if counts := client.status().Counts; counts.Failed == 0 || counts.Solved == 0 {
		up.t.Fatalf("got %+v, want both failed and solved jobs", counts)
	}
	client.want(0, "retry", "b", "--max-states", "10000000")
	up.checkWhole(client)

	lines := strings.SplitAfter(client.export(), "\n")
	client.want(0, "get", "b:2", "b:5000", "--json").prints(lines[1] + lines[4999])
	if workers := client.workers(); len(workers) != 1 || workers[0].PID != worker.cmd.Process.Pid {
		up.t.Errorf("the client sees the workers %+v", workers)
	}
	client.deleteLeavesNothing("b", up.redis)

	up.submit(client, "--wait")
	up.checkWhole(client)
}

// workers returns the live workers.
func (u *user) workers() []tasks.Worker {
	u.t.Helper()
	var overview tasks.Overview
	testbed.Must(u.t, json.Unmarshal([]byte(u.want(0, "status", "--json").out.String()), &overview))
	return overview.Workers
}

func TestCompatReleasedClientWithTodaysWorkers(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		up := newUpgrade(t, r)
		up.useEveryCommand(up.old, up.today)
	})
}

// sameFormat reports whether both binaries store a new batch in the same format.
// If not, it checks that the release refuses today's batch with advice, and does not misread it.
func (up *upgrade) sameFormat() bool {
	format := func() string {
		number, err := up.redis.Client.HGet(up.t.Context(), recordKey("b"), "format").Result()
		testbed.Must(up.t, err)
		return number
	}
	up.submit(up.old)
	released := format()
	up.old.deleteLeavesNothing("b", up.redis)

	up.submit(up.today)
	same := format() == released
	if !same {
		up.old.want(2, "results", "b").says("upgrade puzzleq")
	}
	up.today.deleteLeavesNothing("b", up.redis)
	return same
}

func TestCompatTodaysClientWithReleasedWorkers(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		up := newUpgrade(t, r)
		if up.sameFormat() {
			up.useEveryCommand(up.today, up.old)
		}
	})
}

// TestCompatMixedFleet submits the batch again and again, until a worker of each version has solved part of one.
func TestCompatMixedFleet(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		up := newUpgrade(t, r)
		clients := []*user{up.old}
		if up.sameFormat() {
			clients = append(clients, up.today)
		}
		for _, client := range clients {
			testbed.Eventually(t, "both workers have shared a batch", func() bool { return up.shareBatch(client) })
		}
	})
}

// shareBatch takes a batch through a new worker of each version, and reports whether both finished jobs.
func (up *upgrade) shareBatch(client *user) bool {
	fleet := []*process{up.old.worker(), up.today.worker()}
	up.submit(client)
	up.checkWhole(client)

	total := client.status().Total
	var workers []tasks.Worker
	testbed.Eventually(up.t, "both workers have reported their jobs", func() bool {
		workers = client.workers()
		return len(workers) == 2 && workers[0].Jobs+workers[1].Jobs >= total
	})
	client.deleteLeavesNothing("b", up.redis)
	for _, worker := range fleet {
		worker.signal(syscall.SIGTERM).exits(0)
	}
	return workers[0].Jobs > 0 && workers[1].Jobs > 0
}
