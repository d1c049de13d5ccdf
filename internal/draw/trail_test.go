package draw_test

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
)

// A stretch is a part of a trail between two jumps. It is one dash, whose offset hides its end.
type stretch struct {
	Length float64 `xml:"stroke-dashoffset,attr"`
	Offset struct {
		Duration string `xml:"dur,attr"`
		Values   string `xml:"values,attr"`
		KeyTimes string `xml:"keyTimes,attr"`
	} `xml:"animate"`
}

func numbers(t *testing.T, list string) []float64 {
	t.Helper()
	var all []float64
	for text := range strings.SplitSeq(list, ";") {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, number)
	}
	return all
}

// shownAt returns how many cells of the stretch a browser shows after so many seconds.
func (s stretch) shownAt(t *testing.T, seconds float64) float64 {
	t.Helper()
	duration, err := time.ParseDuration(s.Offset.Duration)
	times, offsets := numbers(t, s.Offset.KeyTimes), numbers(t, s.Offset.Values)
	if err != nil || len(times) != len(offsets) {
		t.Fatalf("%+v: %v", s, err)
	}
	now := seconds / duration.Seconds()
	next := 1
	for times[next] <= now {
		next++
	}
	part := (now - times[next-1]) / (times[next] - times[next-1])
	offset := offsets[next-1] + part*(offsets[next]-offsets[next-1])
	const cellSize = 10
	return math.Round(100*(s.Length-offset)/cellSize) / 100
}

func TestATrailReachesOnlyAsFarAsItsPiece(t *testing.T) {
	for _, test := range []struct {
		name   string
		puzzle solver.Puzzle
		path   string
		want   [][]float64 // for each stretch, its cells at the start and after each move
	}{
		{
			name:   "marbles roll unequal ways, and one waits",
			puzzle: testbed.Puzzle(t, "marble", "R... B.#O"), path: "RD",
			want: [][]float64{{0, 3, 4}, {0, 1, 1}},
		},
		{
			name:   "a pacman wraps around",
			puzzle: testbed.Puzzle(t, "pacman", "PXP. .G.."), path: "WW",
			want: [][]float64{{0, 0.5, 0.5}, {0, 0.5, 1.5}},
		},
		{
			name:   "a rectangle goes straight on, and turns back",
			puzzle: testbed.Puzzle(t, "rectangle", "0000", 1, 1, 1, 1, 1, 4), path: "RRL",
			want: [][]float64{{0, 1, 2, 3}},
		},
		{
			name:   "a box has no trail",
			puzzle: testbed.Puzzle(t, "sokoban", "###### #@-$.# ######"), path: "rR",
			want: [][]float64{{0, 1, 2}},
		},
	} {
		pic := drawn(t, test.puzzle, test.path)
		var got [][]float64
		for _, s := range pic.Stretches {
			var shown []float64
			for move := range pic.Moves + 1 {
				shown = append(shown, s.shownAt(t, float64(move)*pic.Step))
			}
			got = append(got, shown)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestATrailOfManyJumpsStaysSmall(t *testing.T) {
	pic := drawn(t, testbed.Puzzle(t, "pacman", "P. XX P."), strings.Repeat("W", 4000))
	if pic.size > 1<<20 {
		t.Errorf("the SVG has %d bytes", pic.size)
	}
}
