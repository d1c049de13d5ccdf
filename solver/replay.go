package solver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// An IllegalMoveError is a move that the rules do not allow.
type IllegalMoveError struct {
	Move   int // counted from 1
	Reason string
}

func (e *IllegalMoveError) Error() string {
	return fmt.Sprintf("illegal at move %d: %s", e.Move, e.Reason)
}

// A game is a puzzle that is being played by its plain rules.
type game interface {
	pieces() []grid.Piece
	isWon() bool
	// play makes a move, and reports whether it is allowed.
	play(name string) bool
}

// Replay plays a path by the puzzle's rules and reports whether it wins. If
// show is not nil, it sees the pieces at the start and after each move, and
// must not keep the slice. A path that breaks the rules, or goes on after the
// win, gives an *IllegalMoveError.
//
// For a kind with Rules, a move may be in the other letter case, and the order of alike pieces may change.
func (p Puzzle) Replay(path string, show func([]grid.Piece)) (won bool, err error) {
	g, err := p.newGame()
	if err != nil {
		return false, err
	}
	if show != nil {
		show(g.pieces())
	}
	number := 0
	for name := range p.Kind.SplitPath(path) {
		number++
		if reason := p.refusalOf(g, name); reason != "" {
			return false, &IllegalMoveError{Move: number, Reason: reason}
		}
		if show != nil {
			show(g.pieces())
		}
	}
	return g.isWon(), nil
}

func (p Puzzle) newGame() (game, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if err := checkPlainRules(p.Kind); err != nil {
		return nil, err
	}
	if p.Kind.Rules != nil {
		return &boardGame{Puzzle: p}, nil
	}
	return &pieceGame{Puzzle: p, all: p.Kind.Pieces(p.Board)}, nil
}

// refusalOf makes a move, or says why it cannot.
func (p Puzzle) refusalOf(g game, name string) string {
	switch {
	case !p.mayBeMove(name) && p.Kind.Letters == "":
		return fmt.Sprintf("%.40q is not the name of a move", name)
	case !p.mayBeMove(name):
		return fmt.Sprintf("%q is not one of %s", name, p.Kind.Letters)
	case g.isWon():
		return "the puzzle is already won"
	case !g.play(name):
		return fmt.Sprintf("%.40s is not allowed there", name)
	}
	return ""
}

func (p Puzzle) mayBeMove(name string) bool {
	kind := p.Kind
	if kind.IsMoveName(name) {
		return true
	}
	return kind.Rules != nil && (kind.IsMoveName(strings.ToUpper(name)) || kind.IsMoveName(strings.ToLower(name)))
}

// A boardGame is played by Rules. Its board is the present position.
type boardGame struct{ Puzzle }

func (g *boardGame) pieces() []grid.Piece { return g.Kind.PiecesOn(g.Board) }
func (g *boardGame) isWon() bool          { return g.Kind.Rules.Won(g.Board) }

func (g *boardGame) play(name string) bool {
	moves := g.Kind.Rules.Moves(g.Board)
	at := slices.IndexFunc(moves, func(move grid.Move) bool { return move.Name == name })
	if at < 0 {
		at = slices.IndexFunc(moves, func(move grid.Move) bool { return strings.EqualFold(move.Name, name) })
	}
	if at < 0 {
		return false
	}
	g.Board = moves[at].After
	return true
}

// A pieceGame is played by Move. Its board stays as it was at the start.
type pieceGame struct {
	Puzzle
	all []grid.Piece
}

func (g *pieceGame) pieces() []grid.Piece { return g.all }
func (g *pieceGame) isWon() bool          { return g.Kind.Won(g.Board, g.all) }

func (g *pieceGame) play(name string) bool {
	return g.Kind.Move(g.Board, g.all, grid.Direction(strings.Index(g.Kind.Letters, name)))
}
