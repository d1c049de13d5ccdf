//go:build unix

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A verifyPipe is a running verify --inline.
type verifyPipe struct {
	*process
	verdicts *bufio.Reader
}

func (u *user) verifyPipe(flags ...string) verifyPipe {
	u.t.Helper()
	verdicts, stdout, err := os.Pipe()
	testbed.Must(u.t, err)
	defer stdout.Close()
	u.t.Cleanup(func() { _ = verdicts.Close() })
	cmd := u.command(append([]string{"verify", "--inline"}, flags...)...)
	cmd.Stdout = stdout
	return verifyPipe{process: startProcess(u.t, cmd), verdicts: bufio.NewReader(verdicts)}
}

// ask sends a line, and waits for a verdict that has the given text in it.
func (p verifyPipe) ask(line, want string) {
	_, err := io.WriteString(p.in, line)
	var got string
	if err == nil {
		got, err = p.verdicts.ReadString('\n')
	}
	if err != nil || !strings.Contains(got, want) {
		p.t.Fatalf("%.200s: got %.400s, %v; want %s in it", line, got, err, want)
	}
}

func TestAnOpenPipeGetsEachVerdictAtOnce(t *testing.T) {
	t.Parallel()
	pipe := newUser(t, nowhere(t)).verifyPipe("--max-states", "20")
	pipe.ask("x\n", `"reason":"malformed"`)
	pipe.ask("\n"+rightAttempt, `"number":2,"score":1`)
	pipe.ask(`{"grid":["#R#"],"path":"D"}`+"\n", "the puzzle is invalid: stdin:4")
	pipe.ask(openBoard(30), "raise --max-states")
	pipe.ask(rightAttempt, `"number":5,"score":1`)
	pipe.endInput()
	pipe.exits(1).says("2 of 5 correct")
}

func TestResultsAreRightAttempts(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	examples, err := filepath.Abs(filepath.Join(projectRoot, "examples"))
	testbed.Must(t, err)
	u.write("results.jsonl", u.want(0, "solve", "--with-puzzles", "--count-paths", examples).out.String())
	u.want(0, "verify", "--inline", "--require-path", "results.jsonl")
	u.want(2, "verify", "--inline", "results.jsonl", "results.jsonl").says("at most one FILE")
	u.want(2, "verify", "--inline", "--run", "cat").says("cannot go with --run")
}

var pythonWithOutput = regexp.MustCompile("(?ms)^```python\n(.*?)^```\n\n```text\n(.*?)^```$")

// Each program on the page must print just what the block after it shows.
func TestTheRewardFunctionsOfTheGuide(t *testing.T) {
	t.Parallel()
	python := testbed.Need(t, "python3")
	page, err := os.ReadFile(filepath.Join(projectRoot, "docs", "reward-function.md"))
	testbed.Must(t, err)
	programs := pythonWithOutput.FindAllStringSubmatch(string(page), -1)
	if len(programs) != 2 {
		t.Fatalf("the page has %d programs, want 2", len(programs))
	}
	const token = "PUZZLEQ_SERVER_TOKEN=open-sesame"
	u := newUser(t, nowhere(t), token)
	path := "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")
	env := []string{path, token, "REWARD_SERVER=" + u.server(), "HOME=" + os.Getenv("HOME")}
	for _, program := range programs {
		cmd := exec.CommandContext(t.Context(), python, "-c", program[1])
		cmd.Dir = u.dir
		cmd.Env = env
		startProcess(t, cmd).exits(0).prints(program[2])
	}
}
