package cli

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	oneMove    = "4 5\n#####\n#R.O#\n#B..#\n#####\n"
	unsolvable = "3 5\n#####\n#BRO#\n#####\n"
	threeMoves = `{"kind":"marble","name":"<b>bend</b>","grid":["######","#R..##","###.##","#B#.O#","######"]}` + "\n"
	malformed  = `{"kind":"marble","grid":["###"]}` + "\n"
	pacman     = `{"kind":"pacman","grid":["P.PX"],"meta":{"by":"a&b"}}` + "\n"
	mixed      = oneMove + unsolvable + threeMoves + malformed + pacman
)

// manyBoards fill several chunks.
var manyBoards = strings.Repeat(oneMove, 20_000)

// brokenAfter returns input that fails once its text is read.
func brokenAfter(text string) io.Reader {
	return io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("the disk failed")))
}

func zip(t *testing.T, text string) string {
	t.Helper()
	var zipped strings.Builder
	w := gzip.NewWriter(&zipped)
	_, err := io.WriteString(w, text)
	testbed.Must(t, errors.Join(err, w.Close()))
	return zipped.String()
}

// A user runs commands in the test's own process.
type user struct {
	*testing.T
	redisURL string // "" for commands that need none
}

func newUser(t *testing.T, redis tasks.Redis) user {
	t.Helper()
	address, err := url.Parse(redis.URL)
	testbed.Must(t, err)
	if redis.Password != "" {
		address.User = url.UserPassword("", redis.Password)
	}
	return user{T: t, redisURL: address.String()}
}

// An outcome is what a command left behind.
type outcome struct {
	code           int
	stdout, stderr string
}

func (u user) runContext(ctx context.Context, stdin io.Reader, args ...string) outcome {
	var stdout, stderr strings.Builder
	a := &app{stdin: stdin, stdout: &stdout, stderr: &stderr, bar: &bar{}}
	if u.redisURL != "" {
		args = append([]string{"--redis", u.redisURL}, args...)
	}
	root := a.root()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	code := a.exit(ctx, err)
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

// run takes a command line whose arguments have no spaces.
func (u user) run(line string, stdin io.Reader) outcome {
	ctx, cancel := context.WithTimeout(u.Context(), testbed.Patience)
	defer cancel()
	return u.runContext(ctx, stdin, strings.Fields(line)...)
}

// want runs a command that must exit with a code.
func (u user) want(code int, line, stdin string) outcome {
	u.Helper()
	got := u.run(line, strings.NewReader(stdin))
	if got.code != code {
		u.Fatalf("%s: got exit %d, want %d\nstdout: %.500s\nstderr: %s", line, got.code, code, got.stdout, got.stderr)
	}
	return got
}

// write makes a file and returns its path.
func (u user) write(content string) string {
	u.Helper()
	path := filepath.Join(u.TempDir(), "puzzles.txt")
	testbed.Must(u, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is missing from %.2000q", part, text)
	}
}
