package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

const submitsAgain = "submitting it again"

// A trigger is an output that calls a function before each write.
type trigger struct {
	written strings.Builder
	mu      sync.Mutex
	before  func(text string)
}

func (t *trigger) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.before != nil {
		t.before(string(p))
	}
	return t.written.Write(p)
}

// runWith is like run, with outputs that let a test act at a certain point of the command.
func (u user) runWith(line string, stdout, stderr *trigger) outcome {
	ctx, cancel := context.WithTimeout(u.Context(), testbed.Patience)
	defer cancel()
	a := &app{stdin: strings.NewReader(""), stdout: stdout, stderr: stderr, bar: &bar{}}
	root := a.root()
	root.SetArgs(append([]string{"--redis", u.redisURL}, strings.Fields(line)...))
	code := a.exit(ctx, root.ExecuteContext(ctx))
	return outcome{code: code, stdout: stdout.written.String(), stderr: stderr.written.String()}
}

// when returns an output that calls a function before each write that holds some words.
func when(words string, action func()) *trigger {
	return &trigger{before: func(text string) {
		if strings.Contains(text, words) {
			action()
		}
	}}
}

// betweenHalves is in the warning that comes when half of the input of twoHalves has been read.
const betweenHalves = "passed over"

// twoHalves returns the paths of a folder and a file, which each hold many boards.
func (u user) twoHalves() string {
	folder := u.TempDir()
	testbed.Must(u, os.WriteFile(filepath.Join(folder, "boards.txt"), []byte(manyBoards), 0o600))
	testbed.Must(u, os.WriteFile(filepath.Join(folder, "notes.md"), nil, 0o600))
	return folder + " " + u.write(manyBoards)
}

func loseAll(t *testing.T, server *testbed.Redis) func() {
	return func() {
		if err := server.Client.FlushAll(t.Context()).Err(); err != nil {
			t.Error(err)
		}
	}
}

func wantOnce(t *testing.T, text, part string) {
	t.Helper()
	if count := strings.Count(text, part); count != 1 {
		t.Errorf("%q comes %d times in %q, want once", part, count, text)
	}
}

func TestASubmitRestoresInputThatIsLostMidway(t *testing.T) {
	t.Parallel()
	server := testbed.StartRedis(t)
	u := newUser(t, server.Config())
	got := u.runWith("submit --json "+u.twoHalves(), &trigger{}, when(betweenHalves, loseAll(t, server)))
	if got.code != 0 {
		t.Fatalf("got %+v", got)
	}
	contains(t, got.stdout, `"total":40000`)
	wantOnce(t, got.stderr, submitsAgain)
	wantOnce(t, got.stderr, betweenHalves)
}

func TestAWaitRestoresLostInput(t *testing.T) {
	t.Parallel()
	for name, keepsPart := range map[string]bool{"part": true, "all": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testbed.StartRedis(t)
			u := newUser(t, server.Config())
			// Results are read up to 65,536 at a time. With fewer after the loss, all might have been read before it.
			paths := u.twoHalves() + " " + u.write(strings.Repeat(manyBoards, 3))
			want := strings.ReplaceAll(u.want(0, "solve --json "+paths, "").stdout, `"id":"local:`, `"id":"b:`)
			if keepsPart {
				folder, _, _ := strings.Cut(paths, " ")
				u.want(2, "submit --batch b "+folder+" "+u.write(""), "") // The empty file breaks it off.
			}
			lose := sync.OnceFunc(snapshot(t, u.redisURL))
			testbed.StartWorker(t, server.Config())

			got := u.runWith("submit --batch b --wait --json "+paths, when(`"b:20100"`, lose), &trigger{})
			if got.code != 0 {
				t.Fatalf("got exit %d: %s", got.code, got.stderr)
			}
			testbed.SameLines(t, got.stdout, want)
			wantOnce(t, got.stderr, submitsAgain)
			testbed.Whole(t, testbed.Connect(t, server.Config()), server.Client, "b", want)
		})
	}
}

func TestWhenASubmitDoesNotRestore(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		befall   func(u user, server *testbed.Redis, path string)
		restores int
		says     string
	}{
		"deleted": {says: "it was deleted", befall: func(u user, _ *testbed.Redis, _ string) {
			u.run("delete b", strings.NewReader(""))
		}},
		"files changed": {says: "the files have changed", befall: func(u user, server *testbed.Redis, path string) {
			testbed.Must(u, os.WriteFile(path, []byte(unsolvable), 0o600))
			loseAll(u.T, server)()
		}},
		"lost each time": {
			restores: maxRestores,
			says:     "not found",
			befall:   func(u user, server *testbed.Redis, _ string) { loseAll(u.T, server)() },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testbed.StartRedis(t)
			u := newUser(t, server.Config())
			path := u.write(oneMove)
			stderr := &trigger{before: func(text string) {
				if strings.Contains(text, "no worker") || strings.Contains(text, submitsAgain) {
					test.befall(u, server, path)
				}
			}}
			got := u.runWith("submit --batch b --wait "+path, &trigger{}, stderr)
			if got.code != 2 || strings.Count(got.stderr, submitsAgain) != test.restores {
				t.Errorf("got %+v, want exit 2 after %d restores", got, test.restores)
			}
			contains(t, got.stderr, test.says)
			u.want(2, "status b", "")
		})
	}
}

func TestAResumeTellsOnlyOfSettingsThatWereGiven(t *testing.T) {
	t.Parallel()
	u := newUser(t, testbed.AnyRedis(t))
	u.want(0, "submit --batch b --priority low --retention 1h", oneMove)
	if got := u.want(0, "submit --batch b", oneMove); strings.Contains(got.stderr, "settings") {
		t.Errorf("got %q, want no word of the settings", got.stderr)
	}
	got := u.want(0, "submit --batch b --priority high --retention 2h", oneMove)
	contains(t, got.stderr, "its priority is low, not high; its retention is 1h0m0s, not 2h0m0s")
}
