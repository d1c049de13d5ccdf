package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func namesIn(t *testing.T, folder string) []string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	testbed.Must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestGenWritesATestSet(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	for _, test := range []struct {
		problem, count string
		files          int
		last, start    string // the last pair, and how its input starts
	}{
		{problem: "11451", count: "23", files: 3, last: "03", start: "3\n"},
		{problem: "15644", count: "100", files: 100, last: "100"},
		{problem: "16973", count: "1", files: 1, last: "01"},
	} {
		folder := filepath.Join(t.TempDir(), "new", "tests")
		gen := "gen --problem " + test.problem + " --count " + test.count
		contains(t, u.want(0, gen+" --out "+folder, "").stderr, test.last+".out")
		names := namesIn(t, folder)
		if len(names) != 2*test.files || names[len(names)-1] != test.last+".out" {
			t.Fatalf("%s: got %v", gen, names)
		}
		solve := "solve --strict --problem " + test.problem
		var input []byte
		var answers string
		for i := 0; i < len(names); i += 2 {
			var err error
			input, err = os.ReadFile(filepath.Join(folder, names[i]))
			testbed.Must(t, err)
			written, err := os.ReadFile(filepath.Join(folder, names[i+1]))
			testbed.Must(t, err)
			if got := u.want(0, solve, string(input)); got.stdout != string(written) || got.stderr != "" {
				t.Fatalf("%s: %s is %q, but solve gives %+v", gen, names[i+1], written, got)
			}
			answers += string(written)
		}
		printed := u.want(0, gen, "").stdout
		if !strings.HasPrefix(string(input), test.start) || answers != u.want(0, solve, printed).stdout {
			t.Errorf("%s: the set has other cases than are printed", gen)
		}
	}
}

func TestGenLeavesNoMixedOrPartialTestSet(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	folder := t.TempDir()
	gen := "gen --problem 13460 --out " + folder
	testbed.Must(t, os.WriteFile(filepath.Join(folder, "notes.md"), nil, 0o600))
	contains(t, u.want(2, gen+" --size 3x5 --distinct --tries 500", "").stderr, "gave up with 6 of 10")
	contains(t, u.want(2, gen+" --json", "").stderr, "cannot go with JSON")
	contains(t, u.want(2, "gen marble --out "+folder, "").stderr, "--out needs --problem")
	contains(t, u.want(2, gen+"/notes.md", "").stderr, "cannot write")
	testbed.Must(t, os.WriteFile(filepath.Join(folder, "sample.ans"), nil, 0o600))
	contains(t, u.want(2, gen, "").stderr, "sample.ans may belong to an older test set")
	if names := namesIn(t, folder); len(names) != 2 {
		t.Errorf("the folder has %v", names)
	}
}
