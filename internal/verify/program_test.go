//go:build unix

package verify_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/verify"
)

func TestProgramVerdicts(t *testing.T) {
	for _, test := range []struct{ command, puzzles, want, detail string }{
		{"echo 2", strings.Repeat(corner+bothDrop, 6), strings.TrimSpace(strings.Repeat("ok wrong_verdict ", 6)), ""},
		{`test "$(tr '\n' /)" = '1/3 4/P.PX/.G../..../' && echo 2 EE`, haunted, "ok", ""},
		{"true", corner, "missing", "no answer"},
		{"echo 2; echo debug", corner, "malformed", `it printed "debug" after its answer`},
		{"yes", corner, "malformed", "it printed over a megabyte too much"},
		{"echo 2; printf 'trace\nIndexError\n' >&2; exit 3", corner, "crash", "crashed with exit status 3: IndexError"},
	} {
		program := verify.Program{Command: test.command, TimeLimit: time.Minute}
		if all, got := collect(t, program.Judge(t.Context(), solved(t, test.puzzles), nil)); got != test.want || all[0].Detail != test.detail {
			t.Errorf("%s: got %s (%s), want %s (%s)", test.command, got, all[0].Detail, test.want, test.detail)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	program := verify.Program{Command: "sleep 600", TimeLimit: time.Millisecond}
	if _, got := collect(t, program.Judge(t.Context(), solved(t, corner), nil)); got != "timeout" {
		t.Errorf("got %s", got)
	}
}

// A child holds a named pipe open, so reading the pipe to its end shows that it died.
func TestChildrenEndWithTheProgram(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		held, err := os.Open(pipe)
		cancel()
		if err == nil {
			_, err = io.ReadAll(held)
			err = errors.Join(err, held.Close())
		}
		ended <- err
	}()
	program := verify.Program{Command: "sleep 600 >'" + pipe + "' & wait", TimeLimit: time.Hour}
	for _, err := range program.Judge(ctx, solved(t, corner), nil) {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestFaultsThatAreNotTheProgramsAreErrors(t *testing.T) {
	for command, puzzles := range map[string]string{"./no-such-program": corner + corner, "echo 1": noHole} {
		var errs []error
		for _, err := range (verify.Program{Command: command, TimeLimit: time.Minute}).Judge(t.Context(), solved(t, puzzles), nil) {
			errs = append(errs, err)
		}
		if len(errs) != 1 || errs[0] == nil {
			t.Errorf("%s: got %v", command, errs)
		}
	}
}
