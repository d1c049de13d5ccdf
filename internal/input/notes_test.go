package input_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// clearNotes cannot be taken for cells, so a board with them must be read right.
var clearNotes = []string{
	" <- red goes round here", "  <-- start", "\t← 여기", "<- tight", " // comment",
	`""", "2");`, ` <- the "grid" ends`,
}

// doubtfulNotes may also cost the board one invalid result, which names a line that has one.
var doubtfulNotes = []string{
	" is the row", " R is here", " go left", " 2 walls", " # note", " # R!", " z", " ?", " -> #..#", "note", "blue",
	" (a wall)", " -- see above",
}

// A notedBoard is a random board as text, with notes after some of its rows.
type notedBoard struct {
	text       string
	want       string
	notedLines []int
}

func newNotedBoard(t *testing.T, random *rand.Rand, notes []string) notedBoard {
	t.Helper()
	kinds := kindsOfJudgeText()
	kind := kinds[random.IntN(len(kinds))]
	shape := grid.Shape{Rows: 3 + random.IntN(6), Cols: 3 + random.IntN(10), Density: -1}
	board, err := kind.Generate(random, shape)
	if err != nil { // The shape is too small for the pieces.
		return newNotedBoard(t, random, notes)
	}
	var lines []string
	isSized := random.IntN(2) == 0
	// Without a size line, six digits in a row could be the closing numbers, with or without notes.
	if isSized || board.Cols == kind.ParamCount() {
		lines = append(lines, fmt.Sprint(board.Rows, board.Cols))
	}
	noted := notedBoard{want: describe(&tasks.Job{Puzzle: solver.Puzzle{Kind: kind, Board: board}})}
	separator := []string{"", " "}[random.IntN(2)]
	indent := []string{"", "", "    ", "> "}[random.IntN(4)]
	share := random.Float64()
	for row := range board.Rows {
		line := indent + strings.Join(strings.Split(string(board.Row(row)), ""), separator)
		if random.Float64() < share {
			line += notes[random.IntN(len(notes))]
			noted.notedLines = append(noted.notedLines, len(lines)+1)
		}
		lines = append(lines, line)
	}
	if len(board.Params) > 0 {
		lines = append(lines, strings.Trim(fmt.Sprint(board.Params), "[]"))
	}
	noted.text = strings.Join(lines, "\n") + "\n"
	return noted
}

// readBeforePacman reads a board with another after it, and returns the first one's job.
func readBeforePacman(t *testing.T, text string) *tasks.Job {
	t.Helper()
	jobs, err := read(text+"\n"+pacmanText, input.Options{})
	if err != nil || len(jobs) != 2 || describe(&jobs[1]) != pacman {
		t.Fatalf("got %d jobs and %v, want this board and the next:\n%s", len(jobs), err, text)
	}
	return &jobs[0]
}

func TestClearNotesChangeNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		board := newNotedBoard(t, random, clearNotes)
		if got := describe(readBeforePacman(t, board.text)); got != board.want {
			t.Fatalf("got %s, want %s from:\n%s", got, board.want, board.text)
		}
	}
}

// withSingleWalls drops a row of walls that repeats the one before it. A second outer wall with words after it
// passes for a heading, which changes no answer.
func withSingleWalls(description string) string {
	isSameWall := func(a, b string) bool { return a == b && strings.Trim(a, "#") == "" }
	rows := strings.FieldsFunc(description, func(c rune) bool { return c == ' ' || c == '/' })
	return strings.Join(slices.CompactFunc(rows, isSameWall), " ")
}

func TestDoubtfulNotesCostOneJobAtMost(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		board := newNotedBoard(t, random, slices.Concat(clearNotes, doubtfulNotes))
		job := readBeforePacman(t, board.text)
		namesNote := job.Fault != nil && slices.Contains(board.notedLines, job.Fault.Line)
		if got := describe(job); withSingleWalls(got) != withSingleWalls(board.want) && !namesNote {
			t.Fatalf("got %s, want %s or a fault at a note, from:\n%s", got, board.want, board.text)
		}
	}
}
