package solver_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

const noPath = -1

func solution(t *testing.T, s *solver.Solver, p solver.Puzzle) solver.Solution {
	t.Helper()
	found, err := s.Solve(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// solve returns the length of a path that it has replayed, or noPath.
func solve(t *testing.T, s *solver.Solver, p solver.Puzzle) int {
	t.Helper()
	found := solution(t, s, p)
	if !found.Solvable {
		return noPath
	}
	won, err := p.Replay(found.Path, nil)
	if !won {
		t.Fatalf("%s: the path %.400q does not win: %v", describe(p), found.Path, err)
	}
	return found.Moves()
}

func TestRules(t *testing.T) {
	t.Parallel()
	marble := func(rows string) solver.Puzzle { return puzzle(t, "marble", rows) }
	pacman := func(rows string) solver.Puzzle { return puzzle(t, "pacman", rows) }
	rectangle := func(rows string, params ...int) solver.Puzzle { return puzzle(t, "rectangle", rows, params...) }
	sokoban := func(rows string) solver.Puzzle { return puzzle(t, "sokoban", rows) }
	rushhour := func(rows string) solver.Puzzle { return puzzle(t, "rushhour", rows) }
	floor := func(cells int) string { return strings.Repeat("0", cells) }
	wide := floor(200) + " " + floor(131) + "1" + floor(68)

	for name, test := range map[string]struct {
		puzzle solver.Puzzle
		want   int
	}{
		"red drops and no longer blocks blue":           {marble("###### #BR.O# ######"), noPath},
		"blue drops first":                              {marble("###### #RB.O# ######"), noPath},
		"blue rolls away":                               {marble("###### #R.OB# ######"), 1},
		"a tilt that drops blue leaves the others open": {marble("##### #BRO# #.### #####"), 2},
		"the edge is a wall":                            {marble("R.. B.O"), noPath},
		"one marble stops the other over the hole":      {marble("R..B ##O#"), 2},

		"a wall holds one Pac-Man":    {pacman("P.PX .G.. ...."), 2},
		"the far side's wall blocks":  {pacman("X.PP XXXX"), 1},
		"passing through is no merge": {pacman("PP .."), noPath},
		"a ghost bars the way":        {pacman("XGPPGX XXXXXX"), noPath},

		"start is finish":                  {rectangle("00 00", 1, 1, 2, 2, 2, 2), 0},
		"a wall under the finish":          {rectangle("000 001", 2, 2, 1, 1, 1, 2), noPath},
		"around a wall":                    {rectangle("0000 0100 0000", 1, 2, 1, 1, 3, 1), 6},
		"no wrapping at the end of a word": {rectangle(repeatRows("0", 2, 64), 1, 1, 1, 64, 2, 1), 64},
		"wider than a word":                {rectangle(wide, 1, 131, 1, 70, 2, 1), 70},

		"a push counts as one step":       {sokoban("###### #@-$.# ######"), 2},
		"solved at the start":             {sokoban("#@*#"), 0},
		"no box goes over the edge":       {sokoban(".@$"), noPath},
		"two boxes in a row do not move":  {sokoban("#@$$..#"), noPath},
		"a box out of reach, on its goal": {sokoban("#@$.#*#"), 1},
		"a box out of reach, off a goal":  {sokoban("#@$.#$.#"), noPath},
		"a box must leave its goal":       {sokoban("#@*$.-# ###-### #######"), noPath},
		"boxes may freeze on their goals": {sokoban("###### #-..-# #-$$-# #@---# ######"), 5},
		"the player starts on a goal":     {sokoban("##### #+$-# #---# #####"), 5},

		"a slide of any length counts once": {rushhour("oooooo oooooo AAoooo oooooo oooooo oooooo"), 1},
		"red starts at the edge":            {rushhour("oooo ooAA oooo oooo"), 0},
		"a vehicle makes way":               {rushhour("ooBo AABo oooo xooo"), 2},
		"a wall holds it back":              {rushhour("ooBo AABo oooo ooxo"), noPath},
		"a wall before the exit":            {rushhour("oooo AAox oooo oooo"), noPath},
		"a vehicle along red's row":         {rushhour("ooooo AABBo ooooo ooooo ooooo"), noPath},
		"the last cell of the widest board": {rushhour(repeatRows("o", 6, 8) + "oooooooB AAoooooB"), 2},
		"more vehicles than fit in a word": {
			rushhour("BBCCDDEE FFGGHHII AAooooZo ooooooZo JJKKLLoo MMNNYYoo OOPPQQRR SSTTUUVV"), 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := solve(t, new(solver.Solver), test.puzzle); got != test.want {
				t.Errorf("got %d moves, want %d", got, test.want)
			}
			if got := reference.Shortest(test.puzzle); got != test.want {
				t.Errorf("got %d moves from the reference, want %d", got, test.want)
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
			var solvable, unsolvable int
			for p := range randomPuzzles(kind, 1500) {
				got := solve(t, &s, p)
				want := reference.Shortest(p)
				if got != want {
					t.Fatalf("%s: got %d moves, want %d", describe(p), got, want)
				}
				used := solution(t, &s, p)
				fresh := solution(t, new(solver.Solver), p)
				if fresh != used {
					t.Fatalf("%s: a fresh solver gives %v, a used one %v", describe(p), fresh, used)
				}
				if got == noPath {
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

// A job may be solved twice, by workers of different releases, and both must choose the same
// one of its shortest paths. The digests are of the paths that each kind's first release gives.
func TestTheChoiceAmongShortestPathsIsStable(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"marble":    "8de4180b7a8aa030",
		"pacman":    "0ce3d1167b20ed53",
		"rectangle": "2ee2fcb91bdd2abf",
		"rushhour":  "5a3c6449760aaa73",
		"sokoban":   "fc26f1f05f41446c",
	} {
		kind, err := solver.KindNamed(name)
		if err != nil {
			t.Fatal(err)
		}
		var s solver.Solver
		digest := sha256.New()
		for p := range randomPuzzles(kind, 1500) {
			fmt.Fprintln(digest, solution(t, &s, p).Path)
		}
		if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != want {
			t.Errorf("%s: the paths have the digest %s, want %s", name, got, want)
		}
	}
}

// The reference is too slow for these boards, so each is built to have an answer that can be worked out.
func TestLargestBoards(t *testing.T) {
	t.Parallel()

	// Red takes one tilt along each of 64 lanes and one down, and the last gap is the hole. Blue is stuck in a wall.
	marble := square(t, "marble", 128, '.')
	addSwitchbacks(marble, '#', 2, 1)
	marble.Row(0)[0] = 'R'
	marble.Row(127)[0] = 'O'
	marble.Row(127)[127] = 'B'

	// A 3 x 5 rectangle crosses each of 8 lanes, from the top left corner down into the last gap.
	rectangle := square(t, "rectangle", 4096, '0')
	addSwitchbacks(rectangle, '1', 512, 5)
	rectangle.Params = []int{3, 5, 1, 1, 4094, 1}

	// The player walks along 31 lanes and down their gaps, and pushes the box along the last lane.
	sokoban := square(t, "sokoban", 64, ' ')
	addSwitchbacks(sokoban, '#', 2, 1)
	sokoban.Row(0)[0] = '@'
	sokoban.Row(62)[62] = '$'
	sokoban.Row(62)[0] = '.'

	for _, test := range []struct {
		puzzle solver.Puzzle
		want   int
	}{
		{puzzle: sokoban, want: 31*(63+2) + 62},
		{puzzle: marble, want: 2 * 64},
		{puzzle: pacmanInACorner(t, 180, 90), want: 2 * 90},
		{puzzle: rectangle, want: 8*(4096-5) + (4096 - 3)},
	} {
		p := test.puzzle
		if p.Rows != p.Kind.MaxSide {
			t.Errorf("%s: the board has %d rows, but the kind allows %d", p.Kind.Name, p.Rows, p.Kind.MaxSide)
		}
		if got := solve(t, new(solver.Solver), p); got != test.want {
			t.Errorf("%s: got %d moves, want %d", p.Kind.Name, got, test.want)
		}
	}
}

func TestTheLimitOfSize(t *testing.T) {
	t.Parallel()
	for _, kind := range solver.Kinds() {
		shape := grid.Shape{Rows: kind.MaxSide, Cols: kind.MaxSide, Density: 0.15}
		board, err := kind.Generate(rand.New(rand.NewPCG(3, 4)), shape)
		if err != nil {
			t.Fatal(err)
		}
		largest := solver.Puzzle{Kind: kind, Board: board}
		if err := largest.Check(); err != nil {
			t.Errorf("%s at its limit: %v", kind.Name, err)
		}
		tooHigh, tooWide := largest, largest
		tooHigh.Rows++
		tooWide.Cols++
		for _, p := range []solver.Puzzle{tooHigh, tooWide} {
			if err := p.Check(); err == nil || !strings.Contains(err.Error(), "limit") {
				t.Errorf("%s of %d x %d: got %v, want the limit named", kind.Name, p.Rows, p.Cols, err)
			}
		}
	}
}

func TestBudget(t *testing.T) {
	t.Parallel()
	hopeless := hopelessPacman(t, 50)
	corridor := puzzle(t, "rectangle", strings.Repeat("0", 500), 1, 1, 1, 1, 1, 500)
	pushes := puzzle(t, "sokoban", "#@$---------.#")
	var s solver.Solver
	for _, test := range []struct {
		puzzle solver.Puzzle
		budget int
		want   error
	}{
		{puzzle: hopeless, budget: 100_000, want: solver.ErrBudget},
		{puzzle: corridor, budget: 499, want: solver.ErrBudget},
		{puzzle: corridor, budget: 500, want: nil},
		{puzzle: pushes, budget: 10, want: solver.ErrBudget},
		{puzzle: pushes, budget: 11, want: nil},
	} {
		s.MaxStates = test.budget
		if _, err := s.Solve(t.Context(), test.puzzle); !errors.Is(err, test.want) {
			t.Errorf("%s under a budget of %d: got %v, want %v", test.puzzle.Kind.Name, test.budget, err, test.want)
		}
	}
	s.MaxStates = 0
	if got := solve(t, &s, hopeless); got != noPath {
		t.Errorf("under the default budget: got %d moves, want none", got)
	}
}

// A lateContext ends at its third check, which falls in the middle of a long search.
type lateContext struct {
	context.Context
	checks int
}

func (c *lateContext) Err() error {
	c.checks++
	if c.checks >= 3 {
		return context.Canceled
	}
	return nil
}

func TestStopsWithItsContext(t *testing.T) {
	t.Parallel()
	var s solver.Solver
	ctx := &lateContext{Context: t.Context()}
	_, err := s.Solve(ctx, hopelessPacman(t, 50))
	if !errors.Is(err, context.Canceled) || ctx.checks != 3 {
		t.Fatalf("got %v after %d checks, want context.Canceled after 3", err, ctx.checks)
	}
	easy := puzzle(t, "pacman", "P.PX")
	if _, err := s.Solve(ctx, easy); !errors.Is(err, context.Canceled) {
		t.Errorf("a short search with an ended context: got %v", err)
	}
	if got := solve(t, &s, easy); got != 2 {
		t.Errorf("the next puzzle took %d moves, want 2", got)
	}
}

func TestWarmSolverAllocatesOnlyThePath(t *testing.T) {
	var s solver.Solver
	for _, p := range []solver.Puzzle{
		puzzle(t, "marble", "R..B ##O#"),
		puzzle(t, "pacman", "P.PX .G.. ...."),
		puzzle(t, "rectangle", "0000 0100 0000", 1, 2, 1, 1, 3, 1),
	} {
		got := testing.AllocsPerRun(10, func() { solution(t, &s, p) })
		if got != 1 {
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
		{kind: "chess", rows: "RBO", want: "unknown kind"},
		{kind: "marble", rows: "", want: "0 x 0"},
		{kind: "marble", rows: "RBO ..", want: "row 2 has 2 cells"},
		{kind: "marble", rows: "R.O", want: "1 B (blue marble) and has 0"},
		{kind: "marble", rows: "RB0", want: `"0" in row 1, column 3`},
		{kind: "pacman", rows: "PPP", want: "2 P (Pac-Man) and has 3"},
		{kind: "rectangle", rows: "00", params: []int{1, 1}, want: "takes 6 numbers"},
		{kind: "rectangle", rows: "00", params: []int{0, 1, 1, 1, 1, 1}, want: "at least 1"},
		{kind: "rectangle", rows: "10", params: []int{1, 1, 1, 1, 1, 2}, want: "covers a wall at its start"},
		{kind: "rectangle", rows: "00", params: []int{1, 1, 0, 1, 1, 2}, want: "start (0, 1) does not fit"},
		{kind: "rectangle", rows: "00", params: []int{1, 2, 1, 1, 1, 2}, want: "finish (1, 2) does not fit"},
		{kind: "rectangle", rows: "00", params: []int{1, 1<<31 - 1, 1, 2, 1, 2}, want: "does not fit"},
		{kind: "sokoban", rows: "#@$.@#", want: "exactly 1 player (@ or +) and has 2"},
		{kind: "sokoban", rows: "#@$$.#", want: "as many boxes as goals, and has 2 for 1"},
		{kind: "sokoban", rows: "#@-#", want: "no box"},
		{kind: "sokoban", rows: "#@$.x#", want: `"x" in row 1, column 5`},
		{kind: "rushhour", rows: "oooo BBoo oooo oooo", want: "no A (red car)"},
		{kind: "rushhour", rows: "Aooo Aooo oooo oooo", want: "must be horizontal"},
		{kind: "rushhour", rows: "AAoo ooBo oooo oooo", want: "B in row 2, column 3 has only one cell"},
		{kind: "rushhour", rows: "AAoo BBoB oooo oooo", want: "vehicle B are not one straight line"},
		{kind: "rushhour", rows: "AAoo ooBB oooB oooo", want: "vehicle B are not one straight line"},
		{kind: "rushhour", rows: "AAoo oobb oooo oooo", want: `"b" in row 2, column 3`},
		{kind: "rushhour", rows: "AAoo oooo oooo", want: "is square"},
	} {
		_, err := solver.NewPuzzle(test.kind, strings.Fields(test.rows), test.params...)
		if err == nil || !strings.Contains(err.Error(), test.want) {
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
		"ES":  "false illegal at move 2: S is not allowed there: a Pac-Man would step on a ghost",
		"EEE": "false illegal at move 3: the puzzle is already won",
		"R":   `false illegal at move 1: "R" is not one of NESW`,
	} {
		won, err := p.Replay(path, nil)
		if got := fmt.Sprint(won, err); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestReplayByRules(t *testing.T) {
	t.Parallel()
	sokoban := puzzle(t, "sokoban", "#@-$.#")
	rushhour := puzzle(t, "rushhour", "ooBo AABo oooo xooo")
	for _, test := range []struct {
		puzzle     solver.Puzzle
		path, want string
	}{
		{sokoban, "rR", "true <nil>"},
		{sokoban, "Rr", "true <nil>"},
		{sokoban, "r", "false <nil>"},
		{sokoban, "l", "false illegal at move 1: l is not allowed there: the player would walk into a wall"},
		{
			puzzle(t, "sokoban", "#.@$#"), "R",
			"false illegal at move 1: R is not allowed there: the box would hit a wall",
		},
		{
			puzzle(t, "sokoban", "#@$$..#"), "r",
			"false illegal at move 1: r is not allowed there: the box would hit another box",
		},
		{sokoban, "rRl", "false illegal at move 3: the puzzle is already won"},
		{sokoban, "ré", `false illegal at move 2: "é" is not one of urdlURDL`},
		{rushhour, "B+2 A+2", "true <nil>"},
		{rushhour, "B+1 b+1 A+1 A+1", "true <nil>"},
		{rushhour, "B+1 A+2", "false illegal at move 2: A+2 is not allowed there: vehicle B is in the way"},
		{
			rushhour, "B+0",
			"false illegal at move 1: B+0 is not allowed there: B can only slide down, as B+1, or up, as B-1",
		},
		{rushhour, "B-1", "false illegal at move 1: B-1 is not allowed there: B would leave the board"},
		{rushhour, "Z+1", "false illegal at move 1: Z+1 is not allowed there: the board has no vehicle Z"},
		{rushhour, "B+2 right", `false illegal at move 2: "right" is not the name of a move`},
	} {
		won, err := test.puzzle.Replay(test.path, nil)
		if got := fmt.Sprint(won, err); got != test.want {
			t.Errorf("%s: got %s, want %s", test.path, got, test.want)
		}
	}
}

func TestPathsAreWrittenAsOtherProgramsWriteThem(t *testing.T) {
	t.Parallel()
	for want, p := range map[string]solver.Puzzle{
		"rrdLL":   puzzle(t, "sokoban", "####### ##@--## #.-$-## #######"),
		"B-1 A+2": puzzle(t, "rushhour", "oooo ooBo AABo ooxo"),
	} {
		if got := solution(t, new(solver.Solver), p).Path; got != want {
			t.Errorf("got %q, want %q", got, want)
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
