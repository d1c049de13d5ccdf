//go:build unix

package e2e

import (
	"io"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestOnlyATerminalShortensPaths(t *testing.T) {
	t.Parallel()
	const moves = 60
	whole := strings.Repeat("R", moves)
	short := whole[:27] + "..." + whole[:10]
	u := newUserOfAnyRedis(t)
	u.write("boards.txt", "1 61\n"+strings.Repeat("0 ", moves+1)+"\n1 1 1 1 1 61\n")
	u.write("wrong.txt", "-1\n")
	u.worker()

	for _, test := range []struct {
		line string
		code int
	}{
		{line: "solve boards.txt"},
		{line: "run boards.txt"},
		{line: "submit boards.txt --batch b --wait"},
		{line: "results b"},
		{line: "get b:1"},
		{line: "show b:1"},
		{line: "show b:1 --svg -"},
		{line: "verify boards.txt wrong.txt", code: 1},
	} {
		args := strings.Fields(test.line)
		piped := u.want(test.code, args...)
		if got := piped.out.String() + piped.err.String(); !strings.Contains(got, whole) {
			t.Errorf("%s: a pipe got %.300q", test.line, got)
		}
		term := u.onTerminalOf(200, args...)
		term.leaves(test.code)
		if got := term.raw.String(); !strings.Contains(got, short) {
			t.Errorf("%s: a terminal got %.300q", test.line, got)
		}
	}

	reply, err := getUncompressed(t, u.server()+"/v1/batches/b/results?format=text")
	testbed.Must(t, err)
	text, err := io.ReadAll(reply)
	if err != nil || !strings.Contains(string(text), whole) {
		t.Errorf("HTTP: got %v and %q", err, text)
	}
}
