package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestStrictHoldsBoardsToTheirJudge(t *testing.T) {
	t.Parallel()
	pacmanOf := func(cols int) string {
		return fmt.Sprintf("1\n2 %d\nPP%s\n%s\n", cols, strings.Repeat("X", cols-2), strings.Repeat("X", cols))
	}
	rectangleOf := func(rows int) string {
		return fmt.Sprintf("%d 2\n%s1 1 1 1 1 2\n", rows, strings.Repeat("0 1\n", rows))
	}
	marbleOf := func(rows int) string {
		return fmt.Sprintf("%d 5\n#####\n#BRO#\n%s", rows, strings.Repeat("#####\n", rows-2))
	}
	u := user{T: t}
	for _, test := range []struct{ problem, board, fault string }{
		{problem: "13460", board: marbleOf(3)},
		{problem: "13460", board: marbleOf(10)},
		{problem: "15653", board: marbleOf(11), fault: ":1: the board is 11 x 5, and the judge's have 3 to 10"},
		{problem: "13459", board: "3 5\n#####\n#BRO.\n#####\n", fault: `row 2, column 5 is "."`},
		{problem: "15644", board: `{"grid":["#####","#B.O#","##R##"]}`, fault: `row 3, column 3 is "R"`},
		{problem: "11451", board: pacmanOf(2)},
		{problem: "11451", board: pacmanOf(50)},
		{problem: "11451", board: pacmanOf(51), fault: "2 to 50"},
		{problem: "11451", board: "1\n1 4\nP.PX\n", fault: "1 x 4"},
		{problem: "16973", board: rectangleOf(2)},
		{problem: "16973", board: rectangleOf(1000)},
		{problem: "16973", board: rectangleOf(1), fault: "2 to 1000"},
		{problem: "16973", board: rectangleOf(1001), fault: "2 to 1000"},
	} {
		solve := "solve --format text --problem " + test.problem
		u.want(0, solve, test.board)
		if test.fault == "" {
			u.want(0, solve+" --strict", test.board)
			continue
		}
		contains(t, u.want(1, solve+" --strict", test.board).stdout, test.fault)
	}
}

func TestStrictIsOnEveryCommandThatReadsPuzzles(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	file := u.write("1 3\nBRO\n")
	for _, command := range []string{"solve --json", "run --json", "show --json", "verify"} {
		command += " " + file
		contains(t, u.want(1, command+" --strict --problem 13460", "-1\n").stdout, "the judge's have 3 to 10")
		contains(t, u.want(2, command+" --strict", "-1\n").stderr, "--strict needs --problem")
		u.want(0, command+" --strict=false", "-1\n")
	}
}

func TestStrictUploads(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	s.request("POST /v1/batches?batch=s&strict&problem=13460&wait", strings.NewReader(oneMove+"1 3\nBRO\n"))
	if got := s.want(1, "results s --format judge", "").stdout; got != "1\nINVALID\n" {
		t.Errorf("got %q", got)
	}
}
