package gen_test

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/reference"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestEachLengthInOrder(t *testing.T) {
	opts := gen.Options{
		Kind: kind(t, "marble"), Count: 2, Moves: &tasks.Range{Min: 5, Max: 34},
		Each: true, Unique: true, NoMirrors: true, Prefix: new("level "),
	}
	results := solved(t, opts)
	if len(results) != 60 {
		t.Fatalf("got %d boards", len(results))
	}
	for i, r := range results {
		paths := reference.CountPaths(r.Puzzle)
		if r.Status != tasks.Solved || r.Moves() != 5+i/2 || paths != 1 || r.Name != "level "+strconv.Itoa(i+1) {
			t.Errorf("board %d is %q: %s in %d moves, by %d paths", i+1, r.Name, r.Status, r.Moves(), paths)
		}
	}
	for i := 0; i < len(results); i += 2 {
		if n := differences(results[i].Puzzle, results[i+1].Puzzle); n < 10 {
			t.Errorf("boards %d and %d differ in only %d cells", i+1, i+2, n)
		}
	}
}

func differences(a, b solver.Puzzle) int {
	n := 0
	for at := range a.Cells {
		if a.Cells[at] != b.Cells[at] {
			n++
		}
	}
	return n
}

// Three pieces in a row of three cells make six boards, which are three and their reflections.
func TestNoMirrorsByChance(t *testing.T) {
	opts := gen.Options{Kind: kind(t, "marble"), Count: 7, Size: size(t, "3x5"), NoMirrors: true, Tries: 500}
	if made, err := lastError(t.Context(), opts); made != 3 || !errors.Is(err, gen.ErrGaveUp) {
		t.Errorf("made %d, then %v", made, err)
	}
}

// Among so many small boards, some would be mirror images by chance.
func TestNoMirrorsBySearch(t *testing.T) {
	opts := gen.Options{Kind: kind(t, "marble"), Count: 100, Size: size(t, "5"), Solvable: true, NoMirrors: true}
	seen := map[string]bool{}
	for _, r := range solved(t, opts) {
		if seen[string(r.Puzzle.Cells)] {
			t.Errorf("%s is the image of an earlier board", r.Name)
		}
		cells := r.Puzzle.Cells
		for range 4 {
			seen[string(cells)] = true
			cells = transposed(cells, 5)
			seen[string(cells)] = true
			for row := range slices.Chunk(cells, 5) {
				slices.Reverse(row)
			}
		}
	}
}

func transposed(square []byte, side int) []byte {
	image := make([]byte, len(square))
	for at, cell := range square {
		image[at%side*side+at/side] = cell
	}
	return image
}

// Boards this small repeat, and none takes 12 moves.
func TestGivingUpKeepsAllEarlierBoards(t *testing.T) {
	opts := gen.Options{
		Kind: kind(t, "marble"), Count: 6, Size: size(t, "5"), Each: true, NoMirrors: true, Effort: 3000,
		Moves: &tasks.Range{Min: 2, Max: 12},
	}
	if made, err := lastError(t.Context(), opts); made < 30 || !errors.Is(err, gen.ErrGaveUp) {
		t.Errorf("made %d, then %v", made, err)
	}
}

func lines(t *testing.T, jobs iter.Seq2[tasks.Job, error]) []string {
	t.Helper()
	var all []string
	for job, err := range jobs {
		testbed.Must(t, err)
		all = append(all, job.Name+"\n"+string(output.AppendCase(nil, job.Puzzle)))
	}
	return all
}

func TestAQueueGivesTheSameBoards(t *testing.T) {
	marble := kind(t, "marble")
	short := &tasks.Range{Min: 1, Max: 2}
	for name, test := range map[string]struct {
		opts                       gen.Options
		byChance, first, repeating bool // which jobs the queue must get
	}{
		"chance": {opts: gen.Options{Count: 50, Distinct: true}, byChance: true},
		"chance, then search": {
			opts:     gen.Options{Count: 30, Moves: &tasks.Range{Min: 19, Max: 30}, Tries: 3000, Distinct: true},
			byChance: true, first: true,
		},
		"repeats": {
			opts:  gen.Options{Count: 12, Size: size(t, "4x5"), Moves: short, Each: true, NoMirrors: true},
			first: true, repeating: true,
		},
	} {
		test.opts.Kind = marble
		var byChance, first, repeating bool
		queue := func(ctx context.Context, jobs iter.Seq2[tasks.Job, error]) iter.Seq2[*tasks.Result, error] {
			return func(yield func(*tasks.Result, error) bool) {
				for r, err := range chunk.SolveAll(ctx, jobs, 0) {
					testbed.Must(t, err)
					byChance = byChance || r.Recipe == nil
					first = first || r.Recipe != nil && r.Recipe.Attempt == 0
					repeating = repeating || r.Recipe != nil && r.Recipe.Attempt > 0
					if !yield(r, nil) {
						return
					}
				}
			}
		}
		cores := runtime.GOMAXPROCS(1)
		want := lines(t, gen.Jobs(t.Context(), test.opts))
		runtime.GOMAXPROCS(5)
		got := lines(t, gen.JobsThrough(t.Context(), test.opts, queue))
		runtime.GOMAXPROCS(cores)
		if len(want) != test.opts.Total() || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if byChance != test.byChance || first != test.first || repeating != test.repeating {
			t.Errorf("%s: boards by chance %t, searches %t, further attempts %t", name, byChance, first, repeating)
		}
	}
}
