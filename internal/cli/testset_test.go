package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		testbed.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testbed.Must(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return folder
}

func TestVerifyPairsTheFilesOfTwoFolders(t *testing.T) {
	t.Parallel()
	u := newUser(t, tasks.Redis{URL: "redis://127.0.0.1:" + testbed.FreePort(t)})
	const oneTilt, twoTilts = "3 5\n#####\n#ROB#\n#####\n", "4 6\n######\n#B.#R#\n#..O.#\n######\n"
	inputs := folderOf(t, map[string]string{
		"1.in": twoTilts, "2.in": twoTilts + oneTilt, "10.in": twoTilts, "big/1.in": oneTilt, "11.in": oneTilt,
		"1.out": "2\n", "2.ans": "2\n1\n", "10.out": "2", "10.ans": "7", "big/1.out": "1\n", "11.out": "1",
		"README.md": "notes",
	})
	if got := u.want(0, "verify --problem 13460 "+inputs+" "+inputs, "").stdout; got != "6 of 6 correct\n" {
		t.Errorf("got %q", got)
	}

	answers := folderOf(t, map[string]string{
		"1.out": "2\nextra\n", "2.out": "2\n", "10.out": "3", "big/1.out": "1", "12.out": "1",
	})
	got := u.want(1, "verify --problem 13460 "+inputs+" "+answers, "").stdout
	got = strings.NewReplacer(inputs, "in", answers, "out", `\`, "/").Replace(got)
	const want = `puzzle 1 (in/1.in:1): out/1.out: "extra" follows the last answer
puzzle 3 (in/2.in:6): out/2.out: no answer
puzzle 4 (in/10.in:1): out/10.out: says 3 moves, but our shortest path (DL) has 2 moves
puzzle 5 (in/11.in:1): it has no .out or .ans file in out

  moves  answers  correct  share  mean score
      1        3        1  33.3%       0.333
      2        3        1  33.3%       0.333

2 of 6 correct (33.3%): 1 wrong_count, 2 missing, 1 malformed, but 1 answer matches no puzzle
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}

	contains(t, u.want(2, "verify "+answers+" "+answers, "").stderr, "has no file named NAME.in")
	contains(t, u.want(2, "verify "+filepath.Join(inputs, "1.in")+" "+answers, "").stderr, "must be a folder")
}
