package input_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
)

func TestLongNotesAreNotReadAnewFromEachLine(t *testing.T) {
	t.Parallel()
	sokoban, err := solver.KindNamed("sokoban")
	if err != nil {
		t.Fatal(err)
	}
	linesRead := 0
	counting := *sokoban
	counting.Name = "counting"
	counting.ReadText = func(text grid.Text) grid.Reading {
		reading := sokoban.ReadText(text)
		linesRead += reading.Lines
		return reading
	}
	const notes = 10_000
	text := strings.Repeat("; a note\n", notes) + "\n; Last\n#####\n#@$.#\n#####\n"
	opts := input.Options{}.With(input.Config{MoreKinds: []*grid.Kind{&counting}})
	var got []string
	for job, err := range input.Read("f", strings.NewReader(text), opts) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, job.KindName()+" "+job.Name)
	}
	if diff := cmp.Diff([]string{"sokoban Last"}, got); diff != "" || linesRead > 2*notes {
		t.Errorf("the format read %d lines of %d; -want +got:\n%s", linesRead, notes, diff)
	}
}
