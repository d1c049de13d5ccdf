//go:build unix

package e2e

import (
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/testbed"
)

// trickleBoards writes boards.txt. It returns the text of each board, and its result in a batch "b" from a source.
func (u *user) trickleBoards(count int, source string) (boards, results []string) {
	jobs := testbed.Jobs(u.t, "marble", 6, count)
	for _, job := range jobs {
		boards = append(boards, string(output.AppendCase(nil, job.Puzzle)))
	}
	want := strings.ReplaceAll(u.boards(jobs), `"boards.txt:`, `"`+source+":")
	return boards, strings.SplitAfter(want, "\n")
}

// answersEach sends the boards one by one, each only once the one before has its result.
func (p *process) answersEach(boards, results []string) {
	p.t.Helper()
	for i, board := range boards {
		p.send(board)
		want := strings.Join(results[:i+1], "")
		testbed.Eventually(p.t, "the result is printed", func() bool { return p.out.String() == want })
	}
}

func TestRunAnswersWhileItsInputIsOpen(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	u.start("run", "--batch", "b", "--json").answersEach(u.trickleBoards(5, "stdin"))
}

func TestATrickledBatchIsAnsweredAndResumes(t *testing.T) {
	withAndWithoutKeys(t, testATrickledBatchIsAnsweredAndResumes)
}

func testATrickledBatchIsAnsweredAndResumes(_ *testing.T, u *user, redis *testbed.Redis) {
	u.worker()
	boards, results := u.trickleBoards(3000, "stdin")
	trickling := u.start("submit", "--batch", "b", "--wait", "--json")
	trickling.answersEach(boards[:5], results)
	trickling.signal(syscall.SIGKILL).exitCode()

	// Other input gets none of the stored results, and is refused though it stays open.
	other := u.start("submit", "--batch", "b", "--wait", "--json")
	other.send(boards[1])
	other.exits(2).says("holds other input").prints("")

	resumed := u.start("submit", "--batch", "b", "--wait", "--json")
	resumed.send(strings.Join(boards, ""))
	resumed.endInput()
	resumed.exits(0).prints(strings.Join(results, ""))
	u.whole(redis.Config(), redis.Client, strings.Join(results, ""))
}

func TestATrickledSubmitEndsWithItsBatch(t *testing.T) {
	u, _ := setUp(t)
	u.worker()
	boards, results := u.trickleBoards(1, "stdin")
	trickling := u.start("submit", "--batch", "b", "--wait", "--json")
	trickling.answersEach(boards, results)
	u.want(0, "delete", "b")
	trickling.exits(2).says("it was deleted")
}

func TestAnUploadIsSolvedWhileItIsOpen(t *testing.T) {
	u, redis := setUp(t)
	u.worker()
	boards, results := u.trickleBoards(3, "upload")
	url := u.server() + "/v1/batches?batch=b"
	body, upload := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer close(status)
		if reply, err := http.Post(url, "text/plain", body); err == nil {
			_ = reply.Body.Close()
			status <- reply.StatusCode
		}
	}()
	for i, board := range boards {
		_, err := io.WriteString(upload, board)
		testbed.Must(t, err)
		testbed.Eventually(t, "the job is finished", func() bool { return u.status().Finished == i+1 })
	}
	testbed.Must(t, upload.Close())
	if got := <-status; got != http.StatusAccepted {
		t.Errorf("got the status %d", got)
	}
	u.whole(redis.Config(), redis.Client, strings.Join(results, ""))
}

// TestRunForgetsOnlyWhatIsPrinted has more input than run holds at once.
func TestRunForgetsOnlyWhatIsPrinted(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	want := u.boards(testbed.Jobs(t, "marble", 4, 300_000))
	u.want(0, "run", "--batch", "b", "--json", "boards.txt").prints(want)
}
