package gen_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

func kind(t *testing.T, name string) *grid.Kind {
	t.Helper()
	named, err := solver.KindNamed(name)
	if err != nil {
		t.Fatal(err)
	}
	return named
}

func size(t *testing.T, text string) *gen.Size {
	t.Helper()
	parsed, err := gen.ParseSize(text)
	if err != nil {
		t.Fatal(err)
	}
	return &parsed
}

// solved makes puzzles and solves them, and fails on any that is invalid.
func solved(t *testing.T, opts gen.Options) []tasks.Result {
	t.Helper()
	var results []tasks.Result
	for r, err := range chunk.SolveAll(t.Context(), gen.Jobs(t.Context(), opts), 0) {
		if err != nil || r.Error != "" {
			t.Fatalf("%s: %v, %+v", opts.Kind.Name, err, r)
		}
		results = append(results, chunk.Keep(r))
	}
	if len(results) != opts.Total() {
		t.Fatalf("got %d puzzles, want %d", len(results), opts.Total())
	}
	return results
}

func boards(results []tasks.Result) []string {
	var texts []string
	for _, r := range results {
		texts = append(texts, string(output.AppendCase(nil, r.Puzzle)))
	}
	return texts
}

// lastError returns how many puzzles are made, and the error that ends them.
func lastError(ctx context.Context, opts gen.Options) (made int, err error) {
	for _, err = range gen.Jobs(ctx, opts) {
		if err == nil {
			made++
		}
	}
	return made, err
}

func TestEveryShapeIsValid(t *testing.T) {
	for _, kind := range solver.Kinds() {
		for _, opts := range []gen.Options{{}, {Maze: true}, {Density: new(0.0)}, {Density: new(1.0)}} {
			opts.Kind = kind
			if opts.Maze && kind.Name == "rushhour" {
				continue
			}

			anySize := opts
			anySize.Count = 1000
			anySize.Size = size(t, "1..12")
			if kind.Rules != nil { // Their searches take longer.
				anySize.Count = 100
				anySize.Size = size(t, "1..6")
			}
			solved(t, anySize)
			if len(kind.Problems) == 0 {
				continue
			}

			forJudge := opts
			forJudge.Count = 15
			forJudge.Problem = &kind.Problems[0]
			solved(t, forJudge)
		}
	}
}

func TestASeedGivesTheSameBoardsOnAnyCores(t *testing.T) {
	opts := gen.Options{Kind: kind(t, "marble"), Count: 600, Seed: 7, Solvable: true, Distinct: true}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	runtime.GOMAXPROCS(1)
	want := boards(solved(t, opts))
	runtime.GOMAXPROCS(5)
	opts.Count = 900
	if !slices.Equal(want, boards(solved(t, opts))[:600]) {
		t.Error("more cores and a larger count changed the boards")
	}
	opts.Seed++
	if boards(solved(t, opts))[0] == want[0] {
		t.Error("another seed gave the same board")
	}
}

// People publish a seed in place of its boards. The digests are of the boards that the first release gives.
// A judge's test cases are left out: they change when a better mix finds more bugs.
func TestASeedGivesTheSameBoardsInEveryRelease(t *testing.T) {
	for name, want := range map[string]string{
		"marble":    "93eb7e42e4b6299c",
		"pacman":    "2939120af3242dea",
		"rectangle": "06dcb62b1c8dacd0",
	} {
		k := kind(t, name)
		digest := sha256.New()
		for _, opts := range []gen.Options{
			{Kind: k, Count: 300, Seed: 1, Size: size(t, "1..12")},
			{Kind: k, Count: 100, Seed: 2, Size: size(t, "1..12"), Maze: true},
			{Kind: k, Count: 100, Seed: 3, Density: new(0.9)},
			{Kind: k, Count: 20, Seed: 4, Moves: &tasks.Range{Min: 4, Max: 6}, Distinct: true},
		} {
			fmt.Fprintln(digest, boards(solved(t, opts)))
		}
		if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != want {
			t.Errorf("%s: the boards have the digest %s, want %s", name, got, want)
		}
	}
}

func TestBoardsComeBackSolvedWithinTheRange(t *testing.T) {
	for _, moves := range []tasks.Range{{Min: 2, Max: 3}, {Min: 11, Max: 14}, {Min: 12, Max: math.MaxInt}} {
		for _, kind := range solver.Kinds() {
			opts := gen.Options{Kind: kind, Count: 20, Moves: &moves}
			if kind.Rules != nil { // Their searches take longer.
				opts.Count = 5
				opts.Size = size(t, "6")
			}
			for _, r := range solved(t, opts) {
				if r.Status != tasks.Solved || !moves.Contains(r.Moves()) {
					t.Fatalf("%s in %v: %s in %d", kind.Name, moves, r.Status, r.Moves())
				}
			}
		}
	}
}

func TestDensity(t *testing.T) {
	opts := gen.Options{Kind: kind(t, "rectangle"), Count: 1, Size: size(t, "100x200"), Density: new(0.3)}
	p := solved(t, opts)[0].Puzzle
	if p.Rows != 100 || p.Cols != 200 {
		t.Errorf("the board is %d x %d", p.Rows, p.Cols)
	}
	if walls := p.Count('1'); walls < 5700 || walls > 6300 {
		t.Errorf("%d walls, want about 6000", walls)
	}
}

func TestMazesAreCorridors(t *testing.T) {
	for _, r := range solved(t, gen.Options{Kind: kind(t, "pacman"), Count: 100, Size: size(t, "7..20"), Maze: true}) {
		p := r.Puzzle
		for row := range p.Rows - 1 {
			for col := range p.Cols - 1 {
				square := slices.Concat(p.Row(row)[col:col+2], p.Row(row + 1)[col:col+2])
				if !slices.Contains(square, 'X') {
					t.Fatalf("2 x 2 cells with no wall at %d, %d of\n%s", row, col, output.AppendCase(nil, p))
				}
			}
		}
	}
}

func TestProblemsFavourEdgeCases(t *testing.T) {
	marble, rectangle := kind(t, "marble"), kind(t, "rectangle")
	counts := map[string]int{}
	count := func(name string, holds bool) {
		if holds {
			counts[name]++
		}
	}
	for _, r := range solved(t, gen.Options{Kind: marble, Problem: &marble.Problems[0], Count: 120}) {
		p := r.Puzzle
		count("10 tilts", r.Status == tasks.Solved && r.Moves() == 10)
		count("11 tilts", r.Status == tasks.OverLimit && r.Moves() == 11)
		cells := strings.ReplaceAll(string(p.Cells), ".", "")
		count("both drop", strings.Contains(cells, "BRO") || strings.Contains(cells, "ORB"))
	}
	results := solved(t, gen.Options{Kind: rectangle, Problem: &rectangle.Problems[0], Count: 120})
	for _, r := range results {
		count("no moves", r.Status == tasks.Solved && r.Moves() == 0)
		count("unsolvable", r.Status == tasks.Unsolvable)
	}
	for _, name := range []string{"10 tilts", "11 tilts", "both drop", "no moves", "unsolvable"} {
		if counts[name] < 8 {
			t.Errorf("%s: only %d of 120", name, counts[name])
		}
	}
	if p := results[15].Puzzle; p.Rows != 1000 || p.Cols != 1000 {
		t.Errorf("the 16th grid is %d x %d", p.Rows, p.Cols)
	}
}

func TestProblemsHaveTinyLopsidedAndLongCases(t *testing.T) {
	for name, leastOfLongest := range map[string]int{"marble": 30, "pacman": 1400, "rectangle": 660_000} {
		k := kind(t, name)
		results := solved(t, gen.Options{Kind: k, Problem: &k.Problems[0], Count: 60, Seed: 3})
		tiny, lopsided := 0, 0
		for _, r := range results {
			p := r.Puzzle
			if err := p.CheckForJudge(); err != nil {
				t.Fatalf("%v\n%s", err, output.AppendCase(nil, p))
			}
			if max(p.Rows, p.Cols) < 2*k.Judge.MinSide {
				tiny++
			}
			if min(p.Rows, p.Cols) <= k.Judge.MinSide+1 && max(p.Rows, p.Cols) == k.Judge.MaxSide {
				lopsided++
			}
		}
		if longest := results[15].Moves(); tiny < 15 || lopsided == 0 || longest < leastOfLongest {
			t.Errorf("%s: %d are tiny, %d are lopsided, and the 16th takes %d moves", name, tiny, lopsided, longest)
		}
	}
}

func TestTheLongestCaseHasAnAnswerAtAnySize(t *testing.T) {
	for _, name := range []string{"pacman", "rectangle"} {
		k := kind(t, name)
		for seed := range 40 {
			sides := fmt.Sprintf("%dx%d", 11+seed%7, 11+seed%9)
			opts := gen.Options{Kind: k, Problem: &k.Problems[0], Count: 16, Seed: uint64(seed), Size: size(t, sides)}
			if r := solved(t, opts)[15]; r.Moves() < len(r.Puzzle.Cells)/5 {
				t.Fatalf("%d moves for\n%s", r.Moves(), output.AppendCase(nil, r.Puzzle))
			}
		}
	}
}

func TestGivingUp(t *testing.T) {
	// Three pieces in three cells make six boards, and those that can be solved take one tilt.
	tiny := gen.Options{Kind: kind(t, "marble"), Count: 7, Size: size(t, "3x5"), Tries: 500}
	distinct, tooLong := tiny, tiny
	distinct.Distinct = true
	tooLong.Moves = &tasks.Range{Min: 5, Max: 5}
	// With no wall to stop one, two Pac-Men never meet.
	noWalls := gen.Options{Kind: kind(t, "pacman"), Count: 7, Density: new(0.0), Solvable: true, Tries: 20}

	for _, test := range []struct {
		opts gen.Options
		made int
		want string
	}{
		{opts: distinct, made: 6, want: "500 more tries gave none that was new and as asked"},
		{opts: tooLong, made: 0, want: "search found no board of 5 moves; those that it tried took 1 to 1"},
		{opts: noWalls, made: 0, want: "after 20 tries, the search found no board that could be solved"},
	} {
		made, err := lastError(t.Context(), test.opts)
		if made != test.made || !errors.Is(err, gen.ErrGaveUp) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("made %d, then %v; want %d, then %q", made, err, test.made, test.want)
		}
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	made, err := lastError(ctx, gen.Options{Kind: kind(t, "marble"), Count: 1})
	if made != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("made %d, then %v", made, err)
	}
}

func TestImpossibleOptions(t *testing.T) {
	marble := kind(t, "marble")
	for _, opts := range []gen.Options{
		{Size: size(t, "3")},
		{Size: size(t, "1")},
		{Size: size(t, "0..5")},
		{Size: size(t, "5x999")},
		{Size: size(t, "11"), Problem: &marble.Problems[0]},
		{Tries: -1},
		{Effort: 5},
		{Each: true},
		{Each: true, Moves: &tasks.Range{Min: 5, Max: math.MaxInt}},
		{Each: true, Moves: &tasks.Range{Min: 5, Max: 9}, Hardest: true},
		{Density: new(25.0)},
		{Density: new(math.NaN())},
		{Density: new(0.2), Maze: true},
	} {
		opts.Kind = marble
		opts.Count = 1
		if _, err := lastError(t.Context(), opts); !errors.Is(err, tasks.ErrInvalid) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
	for _, text := range []string{"", "big", "5x", "5..", "9..3", "2x3x4"} {
		if _, err := gen.ParseSize(text); !errors.Is(err, tasks.ErrInvalid) {
			t.Errorf("size %q: got %v", text, err)
		}
	}
}
