//go:build unix

package verify_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/tasks"
)

func collectTrials(t *testing.T, trials iter.Seq2[verify.Trial, error]) (all []verify.Trial, reasons string) {
	t.Helper()
	for trial, err := range trials {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, trial)
		reasons += " " + string(trial.Reason)
	}
	return all, strings.TrimSpace(reasons)
}

func TestProgramVerdicts(t *testing.T) {
	for _, test := range []struct{ command, puzzles, want, detail string }{
		{
			command: "echo 2",
			puzzles: strings.Repeat(corner+bothDrop, 6),
			want:    strings.TrimSpace(strings.Repeat("ok wrong_verdict ", 6)),
		},
		{command: `test "$(tr '\n' /)" = '1/3 4/P.PX/.G../..../' && echo 2 EE`, puzzles: haunted, want: "ok"},
		{command: "true", puzzles: corner, want: "missing", detail: "no answer"},
		{
			command: "echo 2; echo debug",
			puzzles: corner,
			want:    "malformed",
			detail:  `it printed "debug" after its answer`,
		},
		{command: "yes", puzzles: corner, want: "malformed", detail: "it printed over a megabyte too much"},
		{
			command: "echo 2; printf 'trace\nIndexError\n' >&2; exit 3",
			puzzles: corner,
			want:    "crash",
			detail:  "crashed with exit status 3: IndexError",
		},
	} {
		program := verify.Program{Command: test.command, TimeLimit: time.Minute}
		all, got := collectTrials(t, program.Judge(t.Context(), solved(t, test.puzzles), nil))
		if got != test.want || all[0].Detail != test.detail {
			t.Errorf("%s: got %s (%s), want %s (%s)", test.command, got, all[0].Detail, test.want, test.detail)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	program := verify.Program{Command: "sleep 600", TimeLimit: time.Millisecond}
	_, got := collectTrials(t, program.Judge(t.Context(), solved(t, corner), nil))
	if got != "timeout" {
		t.Errorf("got %s", got)
	}
}

// A childWatch tells when a child of the program starts and ends. The child holds a named pipe open for writing.
type childWatch struct {
	pipe    string
	started chan struct{}
	ended   chan error
}

func watchChild(t *testing.T) *childWatch {
	t.Helper()
	w := &childWatch{
		pipe:    filepath.Join(t.TempDir(), "pipe"),
		started: make(chan struct{}),
		ended:   make(chan error, 1),
	}
	if err := syscall.Mkfifo(w.pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { w.ended <- w.readToEnd() }()
	return w
}

func (w *childWatch) readToEnd() error {
	held, err := os.Open(w.pipe)
	close(w.started)
	if err != nil {
		return err
	}
	defer held.Close()
	_, err = io.ReadAll(held)
	return err
}

// spawn returns shell commands that leave the child running, and only it holding the pipe.
func (w *childWatch) spawn() string {
	return "exec 3>'" + w.pipe + "'; sleep 60 >/dev/null 2>&1 & exec 3>&-; "
}

func (w *childWatch) expectEnded(t *testing.T) {
	t.Helper()
	select {
	case err := <-w.ended:
		if err != nil {
			t.Error(err)
		}
	case <-time.After(30 * time.Second):
		t.Error("the child is still running")
	}
}

// errorsOf returns the error that comes with each verdict.
func errorsOf(trials iter.Seq2[verify.Trial, error]) []error {
	var errs []error
	for _, err := range trials {
		errs = append(errs, err)
	}
	return errs
}

func TestChildrenEndWithTheContext(t *testing.T) {
	child := watchChild(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-child.started
		cancel()
	}()
	program := verify.Program{Command: child.spawn() + "sleep 45", TimeLimit: time.Hour}
	errs := errorsOf(program.Judge(ctx, solved(t, corner), nil))
	if !slices.Equal(errs, []error{context.Canceled}) {
		t.Errorf("got %v", errs)
	}
	child.expectEnded(t)
}

func TestChildrenEndWithTheProgram(t *testing.T) {
	child := watchChild(t)
	program := verify.Program{Command: child.spawn() + "echo 2", TimeLimit: time.Hour}
	_, got := collectTrials(t, program.Judge(t.Context(), solved(t, corner), nil))
	if got != "ok" {
		t.Errorf("got %s", got)
	}
	child.expectEnded(t)
}

func TestChildrenEndWhenTheConsumerStops(t *testing.T) {
	child := watchChild(t)
	// The program answers the first puzzle, and hangs on the second, which has one row.
	command := `read rows cols; if [ "$rows" = 1 ]; then ` + child.spawn() + `sleep 45; fi; echo 2`
	program := verify.Program{Command: command, TimeLimit: time.Hour, Parallel: 2}
	for _, err := range program.Judge(t.Context(), solved(t, corner+bothDrop), nil) {
		if err != nil {
			t.Fatal(err)
		}
		<-child.started
		break
	}
	child.expectEnded(t)
}

// A reader of puzzles reuses one result, and then waits as it would on a terminal.
func TestVerdictsComeWhileThePuzzlesAreAwaited(t *testing.T) {
	puzzles := func(yield func(*tasks.Result, error) bool) {
		var reused tasks.Result
		for result, err := range solved(t, corner+bothDrop) {
			reused = *result
			if !yield(&reused, err) {
				return
			}
			clear(reused.Puzzle.Cells)
		}
		<-t.Context().Done()
	}
	program := verify.Program{Command: "echo 2", TimeLimit: time.Minute}
	var got []string
	for v, err := range program.Judge(t.Context(), puzzles, nil) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(v.Expected.Puzzle.Cells)+" "+string(v.Reason))
		if len(got) == 2 {
			break
		}
	}
	want := []string{"R.#B..##.O## ok", "BRO wrong_verdict"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsThatAreNotTheProgramsAreErrors(t *testing.T) {
	missing := verify.Program{Command: "./no-such-program", TimeLimit: time.Minute}
	errs := errorsOf(missing.Judge(t.Context(), solved(t, corner+corner), nil))
	if len(errs) != 1 || !strings.HasPrefix(fmt.Sprint(errs[0]), `cannot run "./no-such-program"`) {
		t.Errorf("a missing program: got %v", errs)
	}
	sound := verify.Program{Command: "echo 1", TimeLimit: time.Minute}
	errs = errorsOf(sound.Judge(t.Context(), solved(t, noHole), nil))
	if len(errs) != 1 || !errors.Is(errs[0], tasks.ErrInvalid) {
		t.Errorf("an invalid puzzle: got %v", errs)
	}
}
