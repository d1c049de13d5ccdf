//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// plantedBugs are those of testdata/contestant, by problem.
var plantedBugs = map[string][]string{
	"11451": {"first-case-only", "swapped-start", "no-wall-past-edge", "short-path-buffer"},
	"13460": {"eleven-tilts", "both-may-drop", "blue-ends-search"},
	"16973": {"16-bit-distance", "start-is-finish", "walled-finish"},
}

// guideCommands finds the guide's commands for making cases and for running a program on them.
var guideCommands = regexp.MustCompile(`(?s)\npuzzleq (gen --problem 13460) --count (\d+) > cases.txt\n` +
	`.*?\npuzzleq verify cases.txt (--problem 13460 --run) `)

// quickCounts keep the test short. A larger count starts with the same cases, so the guide's catches what these do.
var quickCounts = map[string]int{"11451": 100, "13460": 30, "16973": 30}

func TestTheGuideCatchesThePlantedBugs(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	page, err := os.ReadFile("../../docs/problem-setters.md")
	testbed.Must(t, err)
	guide := guideCommands.FindStringSubmatch(string(page))
	if guide == nil {
		t.Fatal("the guide has other commands")
	}
	contestant := filepath.Join(t.TempDir(), "contestant")
	build := []string{"build", "-buildvcs=false", "-o", contestant, "./testdata/contestant"}
	if out, err := exec.CommandContext(t.Context(), "go", build...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for problem, bugs := range plantedBugs {
		t.Run(problem, func(t *testing.T) {
			t.Parallel()
			if count, _ := strconv.Atoi(guide[2]); count < quickCounts[problem] {
				t.Fatalf("the guide makes only %d cases", count)
			}
			u := user{T: t}
			gen := strings.Replace(guide[1], "13460", problem, 1)
			cases := u.want(0, gen+" --count "+strconv.Itoa(quickCounts[problem]), "").stdout
			check := func(input, bug string) outcome {
				// A few runs of shrinking will do, and no load on the machine may cause a timeout.
				line := "verify - --strict --shrink 4 --time-limit 1m " + strings.Replace(guide[3], "13460", problem, 1)
				args := append(strings.Fields(line), "'"+contestant+"' "+problem+" "+bug)
				return u.runContext(t.Context(), strings.NewReader(input), args...)
			}
			if got := check(cases, ""); got.code != 0 || got.stdout != "" {
				t.Errorf("the right program: %s", got.stderr)
			}
			for _, bug := range bugs {
				got := check(cases, bug)
				if got.code != 1 || got.stdout == "" || strings.Contains(got.stderr, "crash") {
					t.Errorf("%s: exit %d: %s", bug, got.code, got.stderr)
					continue
				}
				if check(got.stdout, "").code != 0 || check(got.stdout, bug).code != 1 {
					t.Errorf("%s is not shown by\n%.500s", bug, got.stdout)
				}
			}
		})
	}
}

func TestWhatIsSaidOfAProgram(t *testing.T) {
	t.Parallel()
	const (
		twoCases      = "2\n2 2\nP.\n.P\n2 3\nPPX\n...\n"
		alwaysNo      = `read n; yes IMPOSSIBLE | head -n $n`
		firstCaseOnly = `read n; if [ $n = 1 ] && grep -q X; then echo 1 E; else yes IMPOSSIBLE | head -n $n; fi`
	)
	u := user{T: t}
	for _, test := range []struct {
		flags, program, puzzles string
		stdout, stderr          string // a part of each
	}{
		{
			program: firstCaseOnly, puzzles: twoCases,
			stdout: "2\n2 2\nP.\n.P\n", stderr: "case 2 of 2 in this input, and the failure needs every case",
		},
		{program: alwaysNo, puzzles: twoCases, stdout: "1\n2 3\nPPX\n...\n", stderr: "1 of 2 correct"},
		{flags: "--shrink 0", program: alwaysNo, puzzles: twoCases, stdout: twoCases, stderr: "of 2 in this input\n"},
		{flags: "--json", program: alwaysNo, puzzles: twoCases, stdout: "its process had puzzles 1 to 2"},
		{program: "echo 9", puzzles: oneMove, stdout: "4 4\n", stderr: "Shrunk from 4 x 5 to 4 x 4: "},
		{program: "echo 9", puzzles: "1 3\nBRO\n", stdout: "1 3\nBRO\n", stderr: "The judge would not send it"},
		{program: "true", puzzles: twoCases, stderr: "every run gave no output; the program must read standard input"},
		{
			flags: "--time-limit 1ms", program: "sleep 600", puzzles: oneMove,
			stdout: oneMove, stderr: "puzzleq: every run timed out; raise --time-limit from 1ms",
		},
		{
			flags: "--time-limit 1ms", program: "sleep 600", puzzles: strings.Repeat(oneMove, earlyAdvice+1),
			stderr: "so far, every run timed out",
		},
	} {
		args := append(strings.Fields("verify - --time-limit 1m "+test.flags), "--run", test.program)
		got := u.runContext(t.Context(), strings.NewReader(test.puzzles), args...)
		if got.code != 1 || !strings.Contains(got.stdout, test.stdout) || !strings.Contains(got.stderr, test.stderr) {
			t.Errorf("%q: exit %d\nstdout: %s\nstderr: %s", args, got.code, got.stdout, got.stderr)
		}
	}
}
