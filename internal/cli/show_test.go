package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testbed.Must(t, err)
	return string(content)
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q is in %.2000q", part, text)
	}
}

func TestAnEmptyPathDrawsBareBoards(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	const board = `{"kind":"pacman","name":"a","grid":["P.PX"]}` + "\n"

	// With this budget, a search would fail.
	got := u.want(0, "show --path= --max-states 1", board+board)
	testbed.SameLines(t, got.stdout+got.stderr, "local:1  a  pacman\n\nP . P #\n\nlocal:2  a  pacman\n\nP . P #\n")
	picture := u.want(0, "show --path= --max-states 1 --svg -", board).stdout
	contains(t, picture, `data-moves="0"`)
	lacks(t, picture, "<animate")
	page := u.want(0, "show --path= --max-states 1 --sheet -", board).stdout
	contains(t, page, "<svg")
	lacks(t, page, "<h2>Solutions")

	contains(t, u.want(1, "show --path=", malformed).stdout, "invalid")
	contains(t, u.want(0, "show --path= --json", board).stdout, `"path":"EE"`)
}

func TestShowDrawsStoredJobsBareAndOnSheets(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	u := newUser(t, redis)
	const bare = "b:1  stdin:1  pacman\n\nP . P #\n"
	u.want(0, "submit --batch b", pacman)
	testbed.SameLines(t, u.want(0, "show b:1 --path=", "").stdout, bare)
	contains(t, u.want(3, "show b:1 --sheet -", "").stdout, "solution unknown (pending)")

	testbed.StartWorker(t, redis)
	contains(t, u.want(0, "show b:1 --wait --sheet -", "").stdout, "<span>EE</span>")
	testbed.SameLines(t, u.want(0, "show b:1 --path=", "").stdout, bare)
	results := u.want(0, "results b --with-puzzles", "").stdout
	contains(t, u.want(0, "show --sheet -", results).stdout, "<span>EE</span>")
}

func TestSheetHoldsEveryPuzzle(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	out := filepath.Join(t.TempDir(), "pack.html")
	got := u.want(1, "show --sheet "+out, mixed)
	const summary = "puzzleq: puzzles on the sheet: 5 (3 solved, 1 unsolvable, 1 invalid)\n"
	testbed.SameLines(t, got.stdout+got.stderr, summary)
	page := readText(t, out)
	contains(t, page, "<title>pack</title>")
	if boards := strings.Count(page, "<svg"); boards != 4 {
		t.Errorf("got %d boards, want 4", boards)
	}

	one := u.want(0, "show --sheet - --only 3", mixed).stdout
	contains(t, one, "1 puzzle ·")
	contains(t, one, "<b>3</b> <bdi>&lt;b&gt;bend&lt;/b&gt;</bdi>")
	spent := u.want(1, "show --sheet - --max-states 1", threeMoves)
	contains(t, spent.stdout, "spent its budget")
	contains(t, spent.stderr, "raise --max-states")
}

func TestAFailedSheetLeavesTheOldFile(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	out := u.write(oneMove)
	for _, test := range []struct{ args, stdin, want string }{
		{args: "--sheet OUT", want: "no puzzle found"},
		{args: "--sheet OUT", stdin: malformed, want: "no puzzle is valid"},
		{args: "--sheet OUT --only 2", stdin: oneMove, want: "name or number"},
		{args: "--sheet OUT OUT.missing", want: ".missing"},
		{args: "--sheet OUT OUT", want: "it is the input"},
		{args: "--sheet OUT/a.html", stdin: oneMove, want: "there is no folder"},
		{args: "--sheet .", stdin: oneMove, want: "it is a folder"},
		{args: "--sheet=", stdin: oneMove, want: "the name of a file"},
		{args: "--sheet OUT --svg OUT", stdin: oneMove, want: "cannot go with --svg"},
		{args: "--sheet OUT --play", stdin: oneMove, want: "cannot go with --play"},
		{args: "--sheet OUT --json", stdin: oneMove, want: "cannot go with --json"},
		{args: "--sheet OUT --path R", stdin: oneMove, want: "cannot go with --path"},
	} {
		contains(t, u.want(2, "show "+strings.ReplaceAll(test.args, "OUT", out), test.stdin).stderr, test.want)
	}
	contains(t, u.run("show --sheet "+out, brokenAfter(manyBoards)).stderr, "the disk failed")
	testbed.SameLines(t, readText(t, out), oneMove)
}

func TestReplaceFileKeepsLinksAndPermissions(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	file, link := filepath.Join(folder, "file"), filepath.Join(folder, "link")
	testbed.Must(t, os.WriteFile(file, []byte("old\n"), 0o640))
	before, err := os.Stat(file)
	testbed.Must(t, err)
	if err := os.Symlink(file, link); err != nil {
		t.Skip("links cannot be made here:", err)
	}

	testbed.Must(t, replaceFile(link, []byte("new\n")))
	testbed.SameLines(t, readText(t, file), "new\n")
	after, err := os.Stat(file)
	testbed.Must(t, err)
	entries, err := os.ReadDir(folder)
	testbed.Must(t, err)
	if after.Mode() != before.Mode() || len(entries) != 2 {
		t.Errorf("got the mode %v and the files %v", after.Mode(), entries)
	}
}
