package draw_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/internal/gen"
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

type picture struct {
	Moves  int     `xml:"data-moves,attr"`
	Step   float64 `xml:"data-step-seconds,attr"`
	Movers []struct {
		Duration string `xml:"dur,attr"`
		Values   string `xml:"values,attr"`
		KeyTimes string `xml:"keyTimes,attr"`
	} `xml:"g>g>animateTransform"`
	size int
}

func drawn(t *testing.T, p solver.Puzzle, path string) picture {
	t.Helper()
	var out bytes.Buffer
	if err := draw.SVG(&out, p, path); err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`script|style|href|url\(| id=|%!|NaN|Inf|\n<svg`).Find(out.Bytes()); found != nil {
		t.Fatalf("the SVG holds %q", found)
	}
	pic := picture{size: out.Len()}
	if err := xml.Unmarshal(out.Bytes(), &pic); err != nil {
		t.Fatal(err)
	}
	return pic
}

// at returns the cell where a browser shows a mover after that many steps.
func (p picture) at(t *testing.T, mover, steps int) (row, col int) {
	t.Helper()
	animation := p.Movers[len(p.Movers)-1-mover]
	duration, _ := time.ParseDuration(animation.Duration)
	now, values := float64(steps)*p.Step/duration.Seconds(), strings.Split(animation.Values, ";")
	var before, x, y float64
	for i, text := range strings.Split(animation.KeyTimes, ";") {
		var nextX, nextY float64
		after, _ := strconv.ParseFloat(text, 64)
		if _, err := fmt.Sscan(values[i], &nextX, &nextY); err != nil || after < before {
			t.Fatalf("key %d of %+v: %v", i, animation, err)
		}
		if after > now {
			part := (now - before) / (after - before)
			return int(math.Round((y + part*(nextY-y)) / 10)), int(math.Round((x + part*(nextX-x)) / 10))
		}
		before, x, y = after, nextX, nextY
	}
	return -1, -1
}

func TestSVGShowsEachPositionAtItsStep(t *testing.T) {
	var s solver.Solver
	size, _ := gen.ParseSize("1..9")
	for _, kind := range solver.Kinds() {
		for job, err := range gen.Jobs(t.Context(), gen.Options{Kind: kind, Count: 100, Size: &size}) {
			solution, solveErr := s.Solve(t.Context(), job.Puzzle)
			if err := errors.Join(err, solveErr); err != nil {
				t.Fatal(err)
			}
			pic, steps := drawn(t, job.Puzzle, solution.Path), 0
			if pic.Moves != len(solution.Path) || pic.Step <= 0 {
				t.Fatalf("%s: %d moves of %v seconds for %q", job.Name, pic.Moves, pic.Step, solution.Path)
			}
			_, _ = job.Puzzle.Replay(solution.Path, func(pieces []grid.Piece) {
				for i := range pic.Movers {
					if row, col := pic.at(t, i, steps); row != pieces[i].Row || col != pieces[i].Col {
						t.Fatalf("%s, step %d: drawn at %d, %d, but it is %+v", job.Name, steps, row, col, pieces[i])
					}
				}
				steps++
			})
			if (len(pic.Movers) > 0) != (pic.Moves > 0) {
				t.Fatalf("%s: %d animations for %d moves", job.Name, len(pic.Movers), pic.Moves)
			}
		}
	}
}

func TestLargeDrawingsStaySmall(t *testing.T) {
	rows := strings.Repeat("0", 1000) + strings.Repeat(" "+strings.Repeat("01", 500), 999)
	p, path := puzzle(t, "rectangle", rows, 1, 1, 1, 1, 1, 1000), strings.Repeat("RL", 150_000)+strings.Repeat("R", 999)
	pic := drawn(t, p, path)
	if row, col := pic.at(t, 0, len(path)); pic.size > 1<<20 || row != 0 || col != 999 {
		t.Errorf("%d bytes, ending at %d, %d", pic.size, row, col)
	}
	var out strings.Builder
	if err := (draw.Terminal{Width: 80}).Strip(&out, p, path); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if len(line) > 81 || out.Len() > 50_000 {
			t.Fatalf("%d bytes, with the line %q", out.Len(), line)
		}
	}
}

func TestStrip(t *testing.T) {
	p := puzzle(t, "pacman", "PXP. .G..")
	want := `
start      1. W
P # P .    < # P P
. G . .    . G . .

2. W
. # P <
. G . .
`
	var plain, colored strings.Builder
	if err := errors.Join(draw.Terminal{Width: 20}.Strip(&plain, p, "WW"), draw.Terminal{Color: true}.Strip(&colored, p, "WW")); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, plain.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if !strings.Contains(colored.String(), "\x1b[1;38;5;16;48;5;214mP \x1b[0m") {
		t.Errorf("no yellow P in %q", colored.String())
	}
}

func TestPlayRedrawsInPlaceUntilCanceled(t *testing.T) {
	p := puzzle(t, "marble", "BR.O")
	var out strings.Builder
	if err := (draw.Terminal{}).Play(t.Context(), &out, p, "L", 0); err != nil {
		t.Fatal(err)
	}
	if want := "\nstart\x1b[K\nB R . O \n\x1b[2A1. L\x1b[K\nB R . O \n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (draw.Terminal{}).Play(ctx, io.Discard, p, "L", time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIllegalPathsDrawNothing(t *testing.T) {
	var out bytes.Buffer
	p := puzzle(t, "marble", "BR.O")
	for _, err := range []error{draw.SVG(&out, p, "R"), draw.Terminal{}.Strip(&out, p, "<"), draw.SVG(&out, solver.Puzzle{}, "")} {
		if err == nil || out.Len() > 0 {
			t.Errorf("got %v and %q", err, out.String())
		}
	}
}
