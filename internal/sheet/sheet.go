// Package sheet lays out puzzles as one HTML page for printing: the boards, and then their solutions.
// The page has no script, and loads nothing.
package sheet

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

//go:embed page.html page.css
var files embed.FS

// Boards with longer sides than these take more of a page's width, so that their cells stay legible.
const (
	maxSmallSide  = 16
	maxMediumSide = 32
)

const lettersInGroup = 5

// A Sheet collects puzzles. Its zero value is empty.
type Sheet struct {
	entries []entry
	kinds   []string // in the order of their first boards
}

// An entry is a puzzle as the page shows it.
type entry struct {
	Number  int
	Name    string
	Kind    string
	Picture template.HTML // empty if the puzzle has no board
	Size    string        // the class that gives the picture its room
	Outcome string        // empty if the puzzle was not given one
	Moves   []string      // the solution, in pieces that each stay on one line
	Error   string
}

// Add puts a puzzle on the sheet under its job's number, and keeps no reference to it.
// A result with no status gets only its board.
func (s *Sheet) Add(r *tasks.Result) error {
	e := entry{
		Number:  r.ID.Number,
		Name:    output.Printable(r.Name),
		Kind:    r.KindName(),
		Size:    sizeClass(r.Puzzle),
		Outcome: outcomeText(r),
		Error:   output.Printable(r.Error),
	}
	if len(r.Puzzle.Cells) > 0 {
		var picture strings.Builder
		if err := draw.Still(&picture, r.Puzzle); err != nil {
			return err
		}
		e.Picture = template.HTML(picture.String()) // draw escapes the little text that a picture has.
		e.Moves = groupMoves(r.Puzzle.Kind, r.Path)
		if !slices.Contains(s.kinds, e.Kind) {
			s.kinds = append(s.kinds, e.Kind)
		}
	}
	s.entries = append(s.entries, e)
	return nil
}

// HasBoards reports whether any puzzle has a picture. An invalid one has none.
func (s *Sheet) HasBoards() bool { return len(s.kinds) > 0 }

// Write writes the page.
func (s *Sheet) Write(w io.Writer, title string) error {
	page, err := template.ParseFS(files, "page.html", "page.css")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Title        string
		Kinds        string
		MixesKinds   bool
		HasSolutions bool
		Entries      []entry
	}{
		Title:        output.Printable(title),
		Kinds:        strings.Join(s.kinds, ", "),
		MixesKinds:   len(s.kinds) > 1,
		HasSolutions: slices.ContainsFunc(s.entries, isAnswered),
		Entries:      s.entries,
	})
}

func isAnswered(e entry) bool { return e.Picture != "" && e.Outcome != "" }

func sizeClass(p solver.Puzzle) string {
	switch side := max(p.Rows, p.Cols); {
	case side <= maxSmallSide:
		return "small"
	case side <= maxMediumSide:
		return "medium"
	}
	return "large"
}

func outcomeText(r *tasks.Result) string {
	switch r.Status {
	case tasks.Solved:
		return output.Moves(r.Moves())
	case tasks.OverLimit:
		return fmt.Sprintf("%s, over the limit of %d", output.Moves(r.Moves()), r.Limit())
	case tasks.Unsolvable:
		return "no solution"
	case tasks.Failed, tasks.Canceled, tasks.Pending:
		return fmt.Sprintf("solution unknown (%s)", r.Status)
	default:
		return string(r.Status)
	}
}

// groupMoves cuts a path into its words, or into groups of letters that the eye can follow.
func groupMoves(kind *grid.Kind, path string) []string {
	if kind.Letters == "" {
		return slices.Collect(kind.SplitPath(path))
	}
	var groups []string
	for letters := range slices.Chunk([]byte(path), lettersInGroup) {
		groups = append(groups, string(letters))
	}
	return groups
}
