//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestSolvePrintsEachResultWhileItsInputStaysOpen(t *testing.T) {
	t.Parallel()
	puzzles := []string{
		"1 4\nP.PX\n",
		"3 5\r\n#####\r\n#BRO#\r\n#####\r\n",
		"2 2\n0 0\n0 0\n1 1 1 1 2 2\n",
		`[{"grid":"P.PX"}`,
		`,{"grid":"BRO"}]` + "\n",
	}
	for format, headerLines := range map[string]int{"text": 0, "jsonl": 0, "csv": 1, "judge": 0} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			solve := newUser(t, nowhere(t)).start("solve", "--format", format)
			for i, puzzle := range puzzles {
				solve.send(puzzle)
				testbed.Eventually(t, fmt.Sprintf("the result of %q is printed", puzzle), func() bool {
					return strings.Count(solve.out.String(), "\n") == headerLines+i+1
				})
			}
			solve.endInput()
			solve.exits(0)
		})
	}
}

func TestSolveRefusesARowThatComesAfterItsBoardWasSolved(t *testing.T) {
	t.Parallel()
	solve := newUser(t, nowhere(t)).start("solve", "--format", "judge")
	solve.send("1 4\nP.PX\n")
	testbed.Eventually(t, "the result is printed", func() bool { return solve.out.String() == "2 EE\n" })
	solve.send("....\n")
	solve.endInput()
	solve.exits(2).says("stdin: the board at line 1 was taken as whole")
}
