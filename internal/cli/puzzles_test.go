package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestGenVerifyAndShow covers the corners that the guides do not reach.
func TestGenVerifyAndShow(t *testing.T) {
	const levels = `{"kind":"marble","name":"a\u001b[2J","grid":["BR.O#","#.###"]}
{"kind":"pacman","name":"b","grid":["P.PX"]}
`
	file := filepath.Join(t.TempDir(), "levels.jsonl")
	if err := os.WriteFile(file, []byte(levels), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		args, stdin    string
		code           int
		stdout, stderr string // a part of each; an empty one must be empty
	}{
		{"gen marble --moves 11..14 --count 1", "", 0, `"max_moves":14}`, ""},
		{"gen marble --moves 11..14 --format judge", "", 0, "10 10\n", "--max-moves 14"},
		{"gen --problem 11451 --count 3 --size 2x4", "", 0, "3\n2 4\n", ""},
		{"gen --problem 15653 --json", "", 0, `"max_moves":0}`, ""},
		{"gen marble --size 3x5 --distinct --tries 500", "", 2, "marble-1-6", "gave up with 6 of 10"},
		{"gen marble --problem 11451", "", 2, "", "both pacman and marble"},
		{"gen marble --format csv", "", 2, "", "jsonl or judge"},
		{"gen", "", 2, "", "name a kind"},

		{"verify FILE", "-1\n2 EE\n", 0, "2 of 2 correct\n", ""},
		{"verify FILE", "4\n2 EE\n", 1, `puzzle 1 (a\x1b[2J): wrongly called solvable`, ""},
		{"verify FILE", "-1\n2 EE\n7\n", 1, "2 of 2 correct\n", "lines after the last"},
		{"verify FILE --max-moves 1 --json", "-1\nIMPOSSIBLE\n", 0, `"expected_status":"over_limit"`, "2 of 2 correct"},
		{"verify FILE --max-states 1", "-1\n2 EE\n", 2, "", "raise --max-states"},
		{"verify FILE --run exit", "", 1, "1\n1 4\nP.PX\n", "2 missing"},
		{"verify - --run exit", `{"kind":"marble","grid":["BR."]}`, 1, "", "skipped an invalid puzzle"},
		{"verify - -", "", 2, "", "cannot both"},
		{"verify FILE FILE --run exit", "", 2, "", "no ANSWERS"},

		{"show FILE --only b", "", 0, "P . P #    > P P #    . > P #\n", ""},
		{"show FILE --only 2 --json", "", 0, `"grid":["P.PX"]`, ""},
		{"show FILE --only 1 --path lr", "", 2, "1. L", "illegal at move 2"},
		{"show FILE --only c", "", 2, "", `name or number "c"`},
		{"show --svg -", levels, 0, `data-moves="0"`, "choose another with --only"},
		{"show", `{"kind":"marble","grid":["BR."]}`, 1, "invalid", ""},
	} {
		var stdout, stderr strings.Builder
		a := &app{stdin: strings.NewReader(test.stdin), stdout: &stdout, stderr: &stderr, bar: &bar{}}
		args := strings.Fields(test.args)
		for i := range args {
			args[i] = strings.Replace(args[i], "FILE", file, 1)
		}
		root := a.root()
		root.SetArgs(args)
		code := a.exit(t.Context(), root.ExecuteContext(t.Context()))
		has := func(text, part string) bool { return strings.Contains(text, part) && (part != "" || text == "") }
		if code != test.code || !has(stdout.String(), test.stdout) || !has(stderr.String(), test.stderr) {
			t.Errorf("%s: exit %d\nstdout: %s\nstderr: %s", test.args, code, &stdout, &stderr)
		}
	}
}
