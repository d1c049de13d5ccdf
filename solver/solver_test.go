package solver_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

func puzzle(t *testing.T, kind, rows string, params ...int) solver.Puzzle {
	t.Helper()
	p, err := solver.NewPuzzle(kind, strings.Fields(rows), params...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// solve returns the length of a path that it has replayed, or -1.
func solve(t *testing.T, s *solver.Solver, p solver.Puzzle) int {
	t.Helper()
	solution, err := s.Solve(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	if !solution.Solvable {
		return -1
	}
	if won, err := p.Replay(solution.Path, nil); !won {
		t.Fatalf("path %q does not win %q %v: %v", solution.Path, p.Cells, p.Params, err)
	}
	return len(solution.Path)
}

func TestRules(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, kind, rows string
		params           []int
		want             int
	}{
		{"red drops and no longer blocks blue", "marble", "###### #BR.O# ######", nil, -1},
		{"blue drops first", "marble", "###### #RB.O# ######", nil, -1},
		{"blue rolls away", "marble", "###### #R.OB# ######", nil, 1},
		{"a tilt that drops blue leaves the others open", "marble", "##### #BRO# #.### #####", nil, 2},
		{"the edge is a wall", "marble", "R.. B.O", nil, -1},
		{"one marble stops the other over the hole", "marble", "R..B ##O#", nil, 2},
		{"a wall holds one Pac-Man", "pacman", "P.PX .G.. ....", nil, 2},
		{"the far side's wall blocks", "pacman", "X.PP XXXX", nil, 1},
		{"passing through is no merge", "pacman", "PP ..", nil, -1},
		{"a ghost bars the way", "pacman", "XGPPGX XXXXXX", nil, -1},
		{"start is finish", "rectangle", "00 00", []int{1, 1, 2, 2, 2, 2}, 0},
		{"a wall under the finish", "rectangle", "000 001", []int{2, 2, 1, 1, 1, 2}, -1},
		{"around a wall", "rectangle", "0000 0100 0000", []int{1, 2, 1, 1, 3, 1}, 6},
		{"no wrapping at the end of a word", "rectangle",
			strings.Repeat("0", 64) + " " + strings.Repeat("0", 64), []int{1, 1, 1, 64, 2, 1}, 64},
		{"wider than a word", "rectangle",
			strings.Repeat("0", 200) + " " + strings.Repeat("0", 131) + "1" + strings.Repeat("0", 68), []int{1, 131, 1, 70, 2, 1}, 70},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := puzzle(t, test.kind, test.rows, test.params...)
			if got, plain := solve(t, new(solver.Solver), p), reference.Shortest(p); got != test.want || plain != test.want {
				t.Errorf("got %d moves, and %d from the reference; want %d", got, plain, test.want)
			}
		})
	}
}

// One solver serves all the boards, so that anything left over from one shows in the next.
func TestAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	for _, kind := range solver.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			var s solver.Solver
			random, solvable, unsolvable := rand.New(rand.NewPCG(1, 2)), 0, 0
			for i := range 1500 {
				side := 10
				if i%20 == 0 {
					side = min(max(kind.Judge.MaxSide/2, 24), 150)
				}
				shape := grid.Shape{Rows: 2 + random.IntN(side), Cols: 2 + random.IntN(side), Density: -1, Maze: i%7 == 0}
				board, err := kind.Generate(random, shape)
				if err != nil {
					continue
				}
				p := solver.Puzzle{Kind: kind, Board: board}
				got, want := solve(t, &s, p), reference.Shortest(p)
				if got != want {
					t.Fatalf("%d x %d %q %v: got %d moves, want %d", p.Rows, p.Cols, p.Cells, p.Params, got, want)
				}
				used, _ := s.Solve(t.Context(), p)
				if fresh, _ := new(solver.Solver).Solve(t.Context(), p); fresh != used {
					t.Fatalf("%q: a fresh solver gives %v, a used one %v", p.Cells, fresh, used)
				}
				if got < 0 {
					unsolvable++
				} else {
					solvable++
				}
			}
			if solvable < 200 || unsolvable < 20 {
				t.Errorf("only %d solvable and %d unsolvable boards were tried", solvable, unsolvable)
			}
		})
	}
}

// hopeless has one wall, which parts the two every way, and ghosts wherever it could bring them together.
func hopeless(t *testing.T, side int) solver.Puzzle {
	t.Helper()
	p := puzzle(t, "pacman", "PP")
	p.Rows, p.Cols, p.Cells = side, side, bytes.Repeat([]byte("."), side*side)
	wall := 5*side + 5
	p.Cells[0], p.Cells[side+2], p.Cells[wall] = 'P', 'P', 'X'
	for _, step := range []int{2, -2, 2 * side, -2 * side} {
		p.Cells[wall+step] = 'G'
	}
	return p
}

func TestBudget(t *testing.T) {
	t.Parallel()
	s, p := solver.Solver{MaxStates: 100_000}, hopeless(t, 50)
	if _, err := s.Solve(t.Context(), p); !errors.Is(err, solver.ErrBudget) {
		t.Fatalf("got %v, want ErrBudget", err)
	}
	corridor := puzzle(t, "rectangle", strings.Repeat("0", 500), 1, 1, 1, 1, 1, 500)
	for s.MaxStates = 499; s.MaxStates <= 500; s.MaxStates++ {
		if _, err := s.Solve(t.Context(), corridor); errors.Is(err, solver.ErrBudget) != (s.MaxStates < 500) {
			t.Errorf("500 states under a budget of %d: got %v", s.MaxStates, err)
		}
	}
	s.MaxStates = 0
	if got := solve(t, &s, p); got != -1 {
		t.Errorf("under the default budget: got %d moves, want none", got)
	}
}

// endsLate is a context that ends at the third look.
type endsLate struct {
	context.Context
	looks *int
}

func (c endsLate) Err() error {
	if *c.looks++; *c.looks >= 3 {
		return context.Canceled
	}
	return nil
}

func TestStopsWithItsContext(t *testing.T) {
	t.Parallel()
	var s solver.Solver
	looks := 0
	if _, err := s.Solve(endsLate{t.Context(), &looks}, hopeless(t, 50)); !errors.Is(err, context.Canceled) || looks != 3 {
		t.Fatalf("got %v after %d looks, want context.Canceled after 3", err, looks)
	}
	if got := solve(t, &s, puzzle(t, "pacman", "P.PX")); got != 2 {
		t.Errorf("the next puzzle took %d moves, want 2", got)
	}
}

func TestLargestBoards(t *testing.T) {
	t.Parallel()
	for _, kind := range solver.Kinds() {
		board, err := kind.Generate(rand.New(rand.NewPCG(3, 4)), grid.Shape{Rows: kind.MaxSide, Cols: kind.MaxSide, Density: 0.15})
		if err != nil {
			t.Fatal(err)
		}
		p := solver.Puzzle{Kind: kind, Board: board}
		solve(t, new(solver.Solver), p)
		if p.Rows++; p.Check() == nil || !strings.Contains(p.Check().Error(), "limit") {
			t.Errorf("%s with a row too many: got %v, want the limit named", kind.Name, p.Check())
		}
	}
}

func TestWarmSolverAllocatesOnlyThePath(t *testing.T) {
	var s solver.Solver
	for _, p := range []solver.Puzzle{
		puzzle(t, "marble", "R..B ##O#"),
		puzzle(t, "pacman", "P.PX .G.. ...."),
		puzzle(t, "rectangle", "0000 0100 0000", 1, 2, 1, 1, 3, 1),
	} {
		if got := testing.AllocsPerRun(10, func() { _, _ = s.Solve(t.Context(), p) }); got != 1 {
			t.Errorf("%s: %v allocations, want 1", p.Kind.Name, got)
		}
	}
}

func TestMalformedPuzzles(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		kind, rows string
		params     []int
		want       string
	}{
		{"chess", "RBO", nil, "unknown kind"},
		{"marble", "", nil, "0 x 0"},
		{"marble", "RBO ..", nil, "row 2 has 2 cells"},
		{"marble", "R.O", nil, "1 B (blue marble) and has 0"},
		{"marble", "RB0", nil, `"0" in row 1, column 3`},
		{"pacman", "PPP", nil, "2 P (Pac-Man) and has 3"},
		{"rectangle", "00", []int{1, 1}, "takes 6 numbers"},
		{"rectangle", "00", []int{0, 1, 1, 1, 1, 1}, "at least 1"},
		{"rectangle", "10", []int{1, 1, 1, 1, 1, 2}, "covers a wall at its start"},
		{"rectangle", "00", []int{1, 1, 0, 1, 1, 2}, "start (0, 1) does not fit"},
		{"rectangle", "00", []int{1, 2, 1, 1, 1, 2}, "finish (1, 2) does not fit"},
		{"rectangle", "00", []int{1, 1<<31 - 1, 1, 2, 1, 2}, "does not fit"},
	} {
		if _, err := solver.NewPuzzle(test.kind, strings.Fields(test.rows), test.params...); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %q %v: got %v, want %q", test.kind, test.rows, test.params, err, test.want)
		}
	}
}

func TestReplay(t *testing.T) {
	t.Parallel()
	p := puzzle(t, "pacman", "P.PX .G.. ....")
	for path, want := range map[string]string{
		"EE":  "true <nil>",
		"E":   "false <nil>",
		"ES":  "false illegal at move 2: S is not allowed there",
		"EEE": "false illegal at move 3: the puzzle is already won",
		"R":   `false illegal at move 1: "R" is not one of NESW`,
	} {
		if won, err := p.Replay(path, nil); fmt.Sprint(won, err) != want {
			t.Errorf("%s: got %v %v, want %s", path, won, err, want)
		}
	}
}

func Example() {
	p, err := solver.NewPuzzle("marble", []string{
		"#######",
		"#R...B#",
		"#.###.#",
		"#...O##",
		"#######",
	})
	if err != nil {
		panic(err)
	}
	var s solver.Solver
	solution, err := s.Solve(context.Background(), p)
	fmt.Println(solution.Solvable, solution.Path, err)
	// Output: true DR <nil>
}
