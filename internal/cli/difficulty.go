package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/puzzleq/puzzleq/internal/verify"
	"github.com/puzzleq/puzzleq/tasks"
)

// maxDifficultyRows bounds the rows of solvable puzzles. More lengths than that are put together.
const maxDifficultyRows = 20

// A tally is some verdicts in sum.
type tally struct {
	verdicts, correct int
	score             float64
}

func (t *tally) add(other tally) {
	t.verdicts += other.verdicts
	t.correct += other.correct
	t.score += other.score
}

// difficulties tally verdicts by the fewest moves of their puzzles.
type difficulties struct {
	byMoves    map[int]tally
	noSolution tally // within the move limit
}

func (d *difficulties) add(v *verify.Verdict) {
	one := tally{verdicts: 1, score: v.Score}
	if v.Reason == verify.OK {
		one.correct = 1
	}
	if v.Expected.Status == tasks.Invalid {
		return
	}
	if v.Expected.Status != tasks.Solved {
		d.noSolution.add(one)
		return
	}
	if d.byMoves == nil {
		d.byMoves = map[int]tally{}
	}
	sum := d.byMoves[v.Expected.Moves()]
	sum.add(one)
	d.byMoves[v.Expected.Moves()] = sum
}

// table returns a row for each difficulty, between blank lines. It is empty if there is only one.
func (d *difficulties) table() string {
	if len(d.byMoves)+min(d.noSolution.verdicts, 1) < 2 {
		return ""
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(columns, "moves\tanswers\tcorrect\tshare\tmean score\t\n")
	row := func(label string, t tally) {
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%.3f\t\n", label, countText(t.verdicts), countText(t.correct),
			percentText(t.correct, t.verdicts), t.score/float64(t.verdicts))
	}
	lengths := slices.Sorted(maps.Keys(d.byMoves))
	for group := range slices.Chunk(lengths, (len(lengths)-1)/maxDifficultyRows+1) {
		var sum tally
		for _, moves := range group {
			sum.add(d.byMoves[moves])
		}
		row(tasks.Range{Min: group[0], Max: group[len(group)-1]}.String(), sum)
	}
	if d.noSolution.verdicts > 0 {
		row("no solution", d.noSolution)
	}
	_ = columns.Flush() // A strings.Builder cannot fail.
	return "\n" + text.String() + "\n"
}

// percentText rounds down, so that 100% means all.
func percentText(part, whole int) string { return fmt.Sprintf("%.1f%%", float64(1000*part/whole)/10) }
