package grid

import (
	"bytes"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A Kind is all that is particular to one puzzle. Reading, storing, drawing and
// judging work from this description alone. Treat it as read-only.
//
// A new kind needs a Name, Symbols, a MaxSide and Rules. The rest is optional.
type Kind struct {
	Name     string
	Symbols  []Symbol
	Params   []Param   // the numbers after the rows, if any
	MaxSide  int       // the most rows or columns a board may have
	Judge    Judge     // how the judge writes boards
	Problems []Problem // the first gives the default move limit and judge output

	// Letters are the names of all the moves, if each is one letter. Otherwise it is empty, and they are
	// words, as SplitPath describes. For a kind with Move, the letters are Up, Right, Down and Left.
	Letters string

	// Check, if set, finds the faults that sizes and symbols do not show.
	Check func(Board) error

	// Rules say how the puzzle is played. They are nil only for a kind that has Move, Won and NewPlanner.
	Rules *Rules

	// WhyNot, if set, says in a few words why a move is not allowed. With Rules it gets the position before the move,
	// and any text that could be the name of one. With Move it gets the pieces as that has left them.
	WhyNot func(b Board, pieces []Piece, move string) string

	// Pieces returns the pieces on a board, with the one to watch first.
	// With Rules it may be nil, and then each cell that holds a mover is a piece.
	Pieces func(Board) []Piece

	// Move, Won and NewPlanner take the place of Rules in the built-in kinds that have four moves and 32-bit states.
	// Move changes the pieces in place and reports whether it is allowed. NewPlanner returns their fast form.
	Move       func(Board, []Piece, Direction) bool
	Won        func(Board, []Piece) bool
	NewPlanner func() Planner

	// Generate makes a random board that is valid, though perhaps not solvable,
	// or says why no board has that shape.
	Generate func(*rand.Rand, Shape) (Board, error)
	// Longest, if set, builds a valid board whose shortest path is far longer than a search would find, or says why
	// it cannot at that size. Without it, a judge's longest cases come from a search.
	Longest func(rng *rand.Rand, rows, cols int) (Board, error)
	// UsualSide is the side of generated boards unless another is asked for. 0 means 10, or MaxSide if that is less.
	UsualSide int
	// Work estimates how many states a hard board of this shape takes to solve. It tells a generator when to give up.
	Work func(Board) int
	// Vary, if set, makes a small random change to a valid board in place, for the search for hard boards. It keeps
	// the size, and may leave the board invalid. Without it, the search changes a floor, wall or hazard into another,
	// swaps two cells, or changes a number by 1.
	Vary func(*rand.Rand, Board)
	// ParamsWithout, if set, returns the numbers that a valid board has once a band is cut out of it, which is how
	// a failing case is shrunk. They may make the board invalid. Without it, the numbers stay as they are.
	ParamsWithout func(Board, Band) []int
	// Tidy, if set, gives the cells of a valid board their standard form in place, which has the same solutions.
	// Boards with the same such form count as one.
	Tidy func(Board)
	// Mirrors, if set, returns the rotations and reflections of a valid board that are the same puzzle by these rules.
	// It is AllMirrors for a kind that treats all directions alike.
	Mirrors func(Board) []Board

	// ReadText, if set, recognises and reads one puzzle in the kind's own text format. It is offered the text at
	// lines between puzzles, and the rows of a grid in JSON. It may be called concurrently. Without it, a new kind
	// is read only where it is named, as judge text or JSON.
	ReadText func(Text) Reading
	// WriteText, if set, returns a valid board as whole lines, of which ReadText reads any number in a row.
	WriteText func(Board) string
}

// ParamCount returns how many numbers follow the rows.
func (k *Kind) ParamCount() int {
	n := 0
	for _, param := range k.Params {
		n += param.Len
	}
	return n
}

// WorkOn returns the kind's Work on a board, or a guess if it has no such estimate.
func (k *Kind) WorkOn(b Board) int {
	const guess = 1 << 20
	if k.Work == nil {
		return guess
	}
	return k.Work(b)
}

// PiecesOn returns the pieces on a valid board.
func (k *Kind) PiecesOn(b Board) []Piece {
	if k.Pieces != nil {
		return k.Pieces(b)
	}
	movers := b.Clone()
	var symbols []Symbol
	for _, symbol := range k.Symbols {
		switch {
		case symbol.Parts != "":
			movers.Cells = bytes.ReplaceAll(movers.Cells, []byte{symbol.Char}, []byte(symbol.Parts[1:]))
		case symbol.Role == Mover:
			symbols = append(symbols, symbol)
		}
	}
	return movers.Find(symbols...)
}

// A Planner turns valid boards into search spaces, one at a time, reusing its tables.
type Planner interface {
	Plan(Board) bfs.Space
}

// A Param is one number, or a short list, that follows the rows.
type Param struct {
	Name string // its field in JSON
	Len  int    // 1 is a JSON number, more an array
}

// A Judge describes the input of a kind's judge.
type Judge struct {
	MinSide, MaxSide int
	Counted          bool // the input starts with the number of cases
	Spaced           bool // the cells of a row have spaces between them
	Walled           bool // every cell of the border is a wall
}

// A Problem is a Baekjoon Online Judge problem: a move limit and an output format.
type Problem struct {
	Number     int
	MaxMoves   int    // 0 for no limit
	No         string // the answer when there is no path within the limit
	Yes        string // the answer when there is one; if empty, the number of moves
	BeforePath string // what separates the number from the path; if empty, no path is shown
}

// A Shape is what a generated board should look like.
type Shape struct {
	Rows, Cols int     // each from 1 to the kind's MaxSide
	Density    float64 // the share of cells that are obstacles; negative to vary it by board
	Maze       bool    // corridors instead of scattered obstacles
	Tricky     bool    // arrange one of the cases that solutions tend to get wrong
}
