package cli

import (
	"strings"
	"testing"
)

// TestGenVerifyAndShow covers the corners that the guides do not reach.
func TestGenVerifyAndShow(t *testing.T) {
	t.Parallel()
	const levels = `{"kind":"marble","name":"a\u001b[2J","grid":["BR.O#","#.###"]}
{"kind":"pacman","name":"b","grid":["P.PX"]}
`
	const noHole = `{"kind":"marble","grid":["BR."]}`
	u := user{T: t}
	file := u.write(levels)
	for _, test := range []struct {
		args, stdin    string
		code           int
		stdout, stderr string // a part of each; an empty one must be empty
	}{
		{args: "gen marble --moves 11..14 --count 1", stdout: `"max_moves":14}`},
		{args: "gen marble --moves 11..14 --format judge", stdout: "10 10\n", stderr: "--max-moves 14"},
		{args: "gen --problem 11451 --count 3 --size 2x4", stdout: "3\n2 4\n"},
		{args: "gen --problem 15653 --json", stdout: `"max_moves":0}`},
		{
			args: "gen marble --size 3x5 --distinct --tries 500",
			code: 2, stdout: "marble-1-6", stderr: "gave up with 6 of 10",
		},
		{args: "gen marble --problem 11451", code: 2, stderr: "both pacman and marble"},
		{args: "gen marble --format csv", code: 2, stderr: "jsonl or judge"},
		{args: "gen", code: 2, stderr: "name a kind"},

		{args: "verify FILE", stdin: "-1\n2 EE\n", stdout: "2 of 2 correct\n"},
		{args: "verify FILE", stdin: "4\n2 EE\n", code: 1, stdout: `puzzle 1 (a\x1b[2J): wrongly called solvable`},
		{args: "verify FILE", stdin: "-1\n2 EE\n7\n", code: 1, stdout: "1 of 2 correct (50.0%): 1 malformed\n"},
		{
			args: "verify FILE --attempted", stdin: `{"name":"b","answer":"EE"} {"name":"c"}`,
			code: 1, stdout: "1 of 1 correct, but 1 answer matches no puzzle\n", stderr: `is named "c"`,
		},
		{args: "verify FILE --attempted", code: 1, stdout: "0 of 0 correct, but no puzzle has an attempt\n"},
		{args: "verify FILE", stdin: `{"name":"b","path":"eé"}`, code: 1, stdout: `"é"`},
		{args: "verify FILE --run exit --require-path", code: 2, stderr: "cannot go with"},
		{args: "verify FILE --format csv", stdin: "-1\n2 EE\n", stdout: "\n2,b,true,1,ok,EE,", stderr: "2 of 2"},
		{args: "verify FILE --format judge", code: 2, stderr: "text, jsonl or csv"},
		{
			args: "verify FILE --max-moves 1 --json", stdin: "-1\nIMPOSSIBLE\n",
			stdout: `"expected_status":"over_limit"`, stderr: "2 of 2 correct",
		},
		{args: "verify FILE --max-states 1", stdin: "-1\n2 EE\n", code: 2, stderr: "raise --max-states"},
		{args: "verify FILE --run exit", code: 1, stdout: "1\n1 4\nP.PX\n", stderr: "2 missing"},
		{args: "verify - --run exit", stdin: noHole, code: 1, stderr: "skipped an invalid puzzle"},
		{args: "verify - -", code: 2, stderr: "cannot both"},
		{args: "verify FILE FILE --run exit", code: 2, stderr: "no ANSWERS"},
		{args: "verify FILE --run exit --time-limit 0", code: 2, stderr: "more than 0"},

		{args: "show FILE --only b", stdout: "P . P #    > P P #    . > P #\n"},
		{args: "show FILE --only 2 --json", stdout: `"grid":["P.PX"]`},
		{args: "show FILE --only 1 --path lr", code: 2, stdout: "1. L", stderr: "illegal at move 2"},
		{args: "show FILE --only c", code: 2, stderr: `name or number "c"`},
		{args: "show --svg -", stdin: levels, stdout: `data-moves="0"`, stderr: "choose another with --only"},
		{args: "show", stdin: noHole, code: 1, stdout: "invalid"},
	} {
		args := strings.Fields(test.args)
		for i := range args {
			args[i] = strings.Replace(args[i], "FILE", file, 1)
		}
		got := u.runContext(t.Context(), strings.NewReader(test.stdin), args...)
		if got.code != test.code || !hasPart(got.stdout, test.stdout) || !hasPart(got.stderr, test.stderr) {
			t.Errorf("%s: exit %d\nstdout: %s\nstderr: %s", test.args, got.code, got.stdout, got.stderr)
		}
	}
}

// hasPart takes an empty part to mean that the text must be empty.
func hasPart(text, part string) bool {
	if part == "" {
		return text == ""
	}
	return strings.Contains(text, part)
}
