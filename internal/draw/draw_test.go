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
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/internal/gen"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// A picture is what the tests read from an SVG.
type picture struct {
	Moves  int     `xml:"data-moves,attr"`
	Step   float64 `xml:"data-step-seconds,attr"`
	Movers []struct {
		Duration string `xml:"dur,attr"`
		Values   string `xml:"values,attr"`
		KeyTimes string `xml:"keyTimes,attr"`
	} `xml:"g>g>animateTransform"`
	Stretches []stretch `xml:"g>g>path"`
	size      int
}

// forbidden matches what a page could not inline safely, and the traces of a bad number or format.
var forbidden = regexp.MustCompile(`script|style|href|url\(| id=|%!|NaN|Inf|\n<svg`)

func drawn(t *testing.T, p solver.Puzzle, path string) picture {
	t.Helper()
	var out bytes.Buffer
	if err := draw.SVG(&out, p, path); err != nil {
		t.Fatal(err)
	}
	if found := forbidden.Find(out.Bytes()); found != nil {
		t.Fatalf("the SVG holds %q", found)
	}
	pic := picture{size: out.Len()}
	if err := xml.Unmarshal(out.Bytes(), &pic); err != nil {
		t.Fatal(err)
	}
	return pic
}

// A key is where an animation puts a mover, at a fraction of its duration.
type key struct{ time, x, y float64 }

// at returns the cell where a browser shows a mover after that many steps.
func (p picture) at(t *testing.T, mover, steps int) (row, col int) {
	t.Helper()
	animation := p.Movers[len(p.Movers)-1-mover] // The first mover is drawn last.
	duration, err := time.ParseDuration(animation.Duration)
	if err != nil {
		t.Fatal(err)
	}
	now := float64(steps) * p.Step / duration.Seconds()
	values := strings.Split(animation.Values, ";")
	var before key
	for i, keyTime := range strings.Split(animation.KeyTimes, ";") {
		var after key
		_, err := fmt.Sscan(keyTime+" "+values[i], &after.time, &after.x, &after.y)
		if err != nil || after.time < before.time {
			t.Fatalf("key %d of %+v: %v", i, animation, err)
		}
		if after.time > now {
			const cellSize = 10
			part := (now - before.time) / (after.time - before.time)
			x := before.x + part*(after.x-before.x)
			y := before.y + part*(after.y-before.y)
			return int(math.Round(y / cellSize)), int(math.Round(x / cellSize))
		}
		before = after
	}
	t.Fatalf("the animation ends before step %d", steps)
	return 0, 0
}

func TestSVGShowsEachPositionAtItsStep(t *testing.T) {
	var s solver.Solver
	for _, kind := range solver.Kinds() {
		sides := tasks.Range{Min: 1, Max: 9}
		if kind.Rules != nil { // Their searches take longer.
			sides.Max = 6
		}
		opts := gen.Options{Kind: kind, Count: 100, Size: &gen.Size{Rows: sides, Cols: sides}}
		for job, err := range gen.Jobs(t.Context(), opts) {
			if err != nil {
				t.Fatal(err)
			}
			solution, err := s.Solve(t.Context(), job.Puzzle)
			if err != nil {
				t.Fatal(err)
			}
			checkAnimation(t, &job, solution.Path)
		}
	}
}

func checkAnimation(t *testing.T, job *tasks.Job, path string) {
	t.Helper()
	pic := drawn(t, job.Puzzle, path)
	if pic.Moves != grid.CountMoves(path) || pic.Step <= 0 {
		t.Fatalf("%s: %d moves of %v seconds for %q", job.Name, pic.Moves, pic.Step, path)
	}
	if path == "" {
		if len(pic.Movers) > 0 {
			t.Fatalf("%s: an animation with no moves", job.Name)
		}
		return
	}
	steps := 0
	_, err := job.Puzzle.Replay(path, func(pieces []grid.Piece) {
		movers := slices.DeleteFunc(slices.Clone(pieces), func(p grid.Piece) bool { return p.Role != grid.Mover })
		if len(pic.Movers) != len(movers) {
			t.Fatalf("%s: %d animations for %d movers", job.Name, len(pic.Movers), len(movers))
		}
		var got, want []string
		for i, mover := range movers {
			got = append(got, fmt.Sprint(pic.at(t, i, steps)))
			want = append(want, fmt.Sprint(mover.Row, mover.Col))
		}
		if job.Puzzle.Kind.Pieces == nil { // Alike pieces come in any order.
			slices.Sort(got[1:])
			slices.Sort(want[1:])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s, step %d: drawn at %q, but they are at %q", job.Name, steps, got, want)
		}
		steps++
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStillsCanBeInlinedAndDoNotMove(t *testing.T) {
	for _, kind := range solver.Kinds() {
		for job, err := range gen.Jobs(t.Context(), gen.Options{Kind: kind, Count: 3}) {
			if err != nil {
				t.Fatal(err)
			}
			var out bytes.Buffer
			if err := draw.Still(&out, job.Puzzle); err != nil {
				t.Fatal(err)
			}
			var still struct {
				Pieces []struct {
					Label string `xml:"text"`
				} `xml:"g"`
			}
			if err := xml.Unmarshal(out.Bytes(), &still); err != nil {
				t.Fatal(err)
			}
			if forbidden.Match(out.Bytes()) || strings.Contains(out.String(), "<animate") {
				t.Errorf("%s: the still is %s", job.Name, &out)
			}
			if got, want := len(still.Pieces), len(kind.PiecesOn(job.Puzzle.Board)); got != want {
				t.Fatalf("%s: got %d pieces, want %d", job.Name, got, want)
			}
			if kind.Name == "marble" && still.Pieces[0].Label+still.Pieces[1].Label != "BR" {
				t.Errorf("%s: only colour tells the marbles apart: %+v", job.Name, still.Pieces)
			}
		}
	}
}

func TestThumbnailsCanBeInlinedAndDoNotMove(t *testing.T) {
	for _, kind := range solver.Kinds() {
		for job, err := range gen.Jobs(t.Context(), gen.Options{Kind: kind, Count: 3}) {
			if err != nil {
				t.Fatal(err)
			}
			var out bytes.Buffer
			if err := draw.Thumbnail(&out, job.Puzzle); err != nil {
				t.Fatal(err)
			}
			var thumbnail struct {
				Pieces []struct{} `xml:"g"`
			}
			if err := xml.Unmarshal(out.Bytes(), &thumbnail); err != nil {
				t.Fatal(err)
			}
			hasAllPieces := len(thumbnail.Pieces) == len(kind.PiecesOn(job.Puzzle.Board))
			if !hasAllPieces || forbidden.Match(out.Bytes()) || strings.Contains(out.String(), "<animate") {
				t.Errorf("%s: the thumbnail is %s", job.Name, &out)
			}
		}
	}
}

func TestLargeDrawingsStaySmall(t *testing.T) {
	rows := strings.Repeat("0", 1000) + strings.Repeat(" "+strings.Repeat("01", 500), 999)
	p := testbed.Puzzle(t, "rectangle", rows, 1, 1, 1, 1, 1, 1000)
	path := strings.Repeat("RL", 150_000) + strings.Repeat("R", 999)

	pic := drawn(t, p, path)
	if pic.size > 1<<20 {
		t.Errorf("the SVG has %d bytes", pic.size)
	}
	var thumbnail bytes.Buffer
	if err := draw.Thumbnail(&thumbnail, p); err != nil || thumbnail.Len() > 25_000 {
		t.Errorf("the thumbnail has %d bytes: %v", thumbnail.Len(), err)
	}
	if row, col := pic.at(t, 0, len(path)); row != 0 || col != 999 {
		t.Errorf("the animation ends at %d, %d", row, col)
	}

	text := strip(t, draw.Terminal{Width: 80}, p, path)
	if len(text) > 50_000 || !strings.HasPrefix(text, "Scaled down: each tile is 25 x 25 cells") {
		t.Errorf("the strip has %d bytes, and starts with %.80q", len(text), text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > 80 {
			t.Fatalf("the line %q is too wide", line)
		}
	}
}

func strip(t *testing.T, terminal draw.Terminal, p solver.Puzzle, path string) string {
	t.Helper()
	var out strings.Builder
	if err := terminal.Strip(&out, p, path); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestStrip(t *testing.T) {
	p := testbed.Puzzle(t, "pacman", "PXP. .G..")
	want := `
start      1. W
P # P .    < # P P
. G . .    . G . .

2. W
. # P <
. G . .
`
	if diff := cmp.Diff(want, strip(t, draw.Terminal{Width: 20}, p, "WW")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	colored := strip(t, draw.Terminal{Color: true}, p, "WW")
	if !strings.Contains(colored, "\x1b[1;38;5;16;48;5;214mP \x1b[0m") {
		t.Errorf("no yellow P in %q", colored)
	}
}

func TestPlayRedrawsInPlaceUntilCanceled(t *testing.T) {
	p := testbed.Puzzle(t, "marble", "B.RO")
	var out strings.Builder
	if err := (draw.Terminal{}).Play(t.Context(), &out, p, "L", 0); err != nil {
		t.Fatal(err)
	}
	want := "\nstart\x1b[K\nB . R O \n" + "\x1b[2A1. L\x1b[K\nB R < O \n"
	if out.String() != want {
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
	p := testbed.Puzzle(t, "marble", "BR.O")
	for name, drawing := range map[string]func() error{
		"a move that is not allowed": func() error { return draw.SVG(&out, p, "R") },
		"a letter that is no move":   func() error { return draw.Terminal{}.Strip(&out, p, "<") },
		"an invalid still":           func() error { return draw.Still(&out, solver.Puzzle{}) },
		"an invalid thumbnail":       func() error { return draw.Thumbnail(&out, solver.Puzzle{}) },
		"an invalid puzzle":          func() error { return draw.SVG(&out, solver.Puzzle{}, "") },
	} {
		err := drawing()
		if err == nil || out.Len() > 0 {
			t.Errorf("%s: got %v and %q", name, err, out.String())
		}
	}
}
