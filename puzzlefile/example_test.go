package puzzlefile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/puzzleq/puzzleq/puzzlefile"
	"github.com/puzzleq/puzzleq/solver"
)

func ExampleRead() {
	const text = `3 4
P.PX
.G..
....

{"grid": ["R.O", "B."]}
`
	var s solver.Solver
	for job, err := range puzzlefile.Read("levels.txt", strings.NewReader(text), puzzlefile.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		if job.Fault != nil {
			fmt.Printf("%s:%d: %s\n", job.File, job.Fault.Line, job.Fault.Cause)
			continue
		}
		solution, err := s.Solve(context.Background(), job.Puzzle)
		if err != nil {
			fmt.Printf("%s:%d: %v\n", job.File, job.Line, err)
			continue
		}
		fmt.Println(job.Puzzle.Kind.Name, solution.Solvable, solution.Path)
	}
	// Output:
	// pacman true EE
	// levels.txt:6: row 2 has 2 cells, but row 1 has 3
}
