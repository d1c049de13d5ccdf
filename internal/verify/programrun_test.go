//go:build unix

package verify_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/verify"
)

// The answer to each of these is IMPOSSIBLE. Only the second has a ghost.
const (
	apart   = `{"kind":"pacman","grid":["P..",".P."]}` + "\n"
	ghostly = `{"kind":"pacman","grid":["P.G",".P."]}` + "\n"
)

// perCase returns a program that runs some shell commands for each case of two rows, which is in $top and $bottom.
// It prints nothing unless it ends well, as if its output were buffered.
func perCase(commands string) string {
	loop := `read n; while read size; do read top; read bottom; ` + commands + `; done`
	return `out=$(` + loop + `) || exit; echo "$out"`
}

// onGhost returns a program that is right, except that it runs some commands for a board with a ghost.
func onGhost(commands string) string {
	return perCase(`case $top in *G*) ` + commands + `;; *) echo IMPOSSIBLE;; esac`)
}

func TestCasesShareAProcessWhereTheJudgeSendsMany(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	command := `read n; echo "$n" >> '` + log + `'; case $n in *' '*) echo 2;; *) yes IMPOSSIBLE | head -n $n;; esac`
	program := verify.Program{Command: command, TimeLimit: time.Minute, Parallel: 1}
	puzzles := strings.Repeat(apart, 12) + corner + corner + apart
	_, got := collectTrials(t, program.Judge(t.Context(), solved(t, puzzles), nil))
	firstLines, err := os.ReadFile(log)
	if err != nil || string(firstLines) != "10\n2\n3 4\n3 4\n1\n" || got != "ok"+strings.Repeat(" ok", 14) {
		t.Errorf("got %s, from processes whose first lines were %q (%v)", got, firstLines, err)
	}
}

func TestTheCaseThatBreaksAProcessGetsTheBlame(t *testing.T) {
	puzzles := apart + apart + ghostly + apart + ghostly + ghostly + apart
	for commands, reason := range map[string]string{
		"exit 3":                     "crash",
		"true":                       "missing",
		"echo IMPOSSIBLE; echo oops": "malformed",
		"echo 1 N":                   "does_not_win",
	} {
		program := verify.Program{Command: onGhost(commands), TimeLimit: time.Minute}
		_, got := collectTrials(t, program.Judge(t.Context(), solved(t, puzzles), nil))
		if want := strings.ReplaceAll("ok ok X ok X X ok", "X", reason); got != want {
			t.Errorf("%s: got %s, want %s", commands, got, want)
		}
	}
}

func TestEachCaseOfAProcessThatHangsIsATimeout(t *testing.T) {
	program := verify.Program{Command: "sleep 600", TimeLimit: time.Millisecond}
	_, got := collectTrials(t, program.Judge(t.Context(), solved(t, apart+apart+apart), nil))
	if got != "timeout timeout timeout" {
		t.Errorf("got %s", got)
	}
}

func TestAWrongAnswerShowsMoreThanATimeout(t *testing.T) {
	program := verify.Program{Command: "echo 7", TimeLimit: time.Minute}
	trials, _ := collectTrials(t, program.Judge(t.Context(), solved(t, bothDrop+corner), nil))
	small, large := &trials[0], &trials[1]
	if !small.ShowsMoreThan(large) || large.ShowsMoreThan(small) {
		t.Error("of two wrong answers, the smaller board should be shown")
	}
	small.Reason = verify.Timeout
	if small.ShowsMoreThan(large) || !large.ShowsMoreThan(small) {
		t.Error("the wrong answer should be shown")
	}
}

// shrinkFirst shrinks the first failure of a program.
func shrinkFirst(t *testing.T, program verify.Program, puzzles string) verify.Shrunk {
	t.Helper()
	program.TimeLimit = time.Minute
	trials, _ := collectTrials(t, program.Judge(t.Context(), solved(t, puzzles), nil))
	for _, trial := range trials {
		if trial.Reason != verify.OK {
			shrunk, err := program.Shrink(t.Context(), trial, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			return shrunk
		}
	}
	t.Fatal("the program did not fail")
	return verify.Shrunk{}
}

func TestAFailureKeepsTheEarlierCaseThatItNeeds(t *testing.T) {
	crashesAfterGhost := perCase(`test -z "$seen" || exit 3; case $top in *G*) seen=1;; esac; echo IMPOSSIBLE`)
	program := verify.Program{Command: crashesAfterGhost, ShrinkRuns: 300}
	shrunk := shrinkFirst(t, program, apart+apart+ghostly+apart+apart)
	const want = "2\n2 3\nP.G\n.P.\n2 2\nP.\n.P\n"
	if got := string(shrunk.InputText()); got != want || shrunk.Place != 1 || !shrunk.IsMinimal {
		t.Errorf("got case %d of\n%s", shrunk.Place+1, got)
	}
}

func TestShrinkingKeepsToItsRuns(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	program := verify.Program{Command: "echo >> '" + log + "'; exit 3", ShrinkRuns: 3}
	large := "1\n20 20\nPP" + strings.Repeat("X", 18) + strings.Repeat("\n"+strings.Repeat("X", 20), 19)
	shrunk := shrinkFirst(t, program, large)
	runs, err := os.ReadFile(log)
	if err != nil || len(runs) != 1+3 || shrunk.IsMinimal || len(shrunk.Expected.Puzzle.Cells) >= 400 {
		t.Errorf("%d runs in all (%v) gave\n%s", len(runs), err, shrunk.InputText())
	}
}

func TestAFailureThatDoesNotRepeatIsLeftAsItWas(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "mark")
	command := "test -e '" + mark + "' || { touch '" + mark + "'; exit 3; }; echo IMPOSSIBLE"
	shrunk := shrinkFirst(t, verify.Program{Command: command, ShrinkRuns: 300}, ghostly)
	if got := string(shrunk.InputText()); !shrunk.IsUnsteady || got != "1\n2 3\nP.G\n.P.\n" {
		t.Errorf("got %+v", shrunk)
	}
}
