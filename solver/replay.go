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
	// play makes a move, and returns its name as the kind spells it, or "" if it is not allowed.
	play(name string) string
	// whyNot explains the move that play has just refused. The kind must have a WhyNot.
	whyNot(name string) string
}

// Replay plays a path by the puzzle's rules and reports whether it wins. If
// show is not nil, it sees the pieces at the start and after each move, and
// must not keep the slice. A path that breaks the rules, or goes on after the
// win, gives an *IllegalMoveError.
//
// For a kind with Rules, a move may be in the other letter case, and the order of alike pieces may change.
func (p Puzzle) Replay(path string, show func([]grid.Piece)) (won bool, err error) {
	return p.replay(path, func(g game, _ string) {
		if show != nil {
			show(g.pieces())
		}
	})
}

// Play is like Replay, and also returns the path with each move in the letter case that the kind gives it.
// After an error, that is the path as it was given.
func (p Puzzle) Play(path string) (spelled string, won bool, err error) {
	if p.Kind == nil || p.Kind.Rules == nil { // There is only one way to spell a move.
		won, err = p.Replay(path, nil)
		return path, won, err
	}
	var names []string
	won, err = p.replay(path, func(_ game, name string) { names = append(names, name) })
	if err != nil {
		return path, false, err
	}
	return p.Kind.JoinPath(names[1:]), won, nil
}

// replay calls see at the start, with no name, and after each move.
func (p Puzzle) replay(path string, see func(g game, name string)) (won bool, err error) {
	g, err := p.newGame()
	if err != nil {
		return false, err
	}
	see(g, "")
	number := 0
	for name := range p.Kind.SplitPath(path) {
		number++
		spelled, refusal := p.move(g, name)
		if refusal != "" {
			return false, &IllegalMoveError{Move: number, Reason: refusal}
		}
		see(g, spelled)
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

// move makes a move and returns its name, or says why it cannot.
func (p Puzzle) move(g game, name string) (spelled, refusal string) {
	switch {
	case !p.mayBeMove(name) && p.Kind.Letters == "":
		return "", fmt.Sprintf("%.40q is not the name of a move", name)
	case !p.mayBeMove(name):
		return "", fmt.Sprintf("%q is not one of %s", name, p.Kind.Letters)
	case g.isWon():
		return "", "the puzzle is already won"
	}
	spelled = g.play(name)
	if spelled != "" {
		return spelled, ""
	}
	refusal = fmt.Sprintf("%.40s is not allowed there", name)
	if p.Kind.WhyNot != nil {
		refusal += ": " + g.whyNot(name)
	}
	return "", refusal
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

func (g *boardGame) whyNot(name string) string { return g.Kind.WhyNot(g.Board, g.pieces(), name) }

func (g *boardGame) play(name string) string {
	moves := g.Kind.Rules.Moves(g.Board)
	at := slices.IndexFunc(moves, func(move grid.Move) bool { return move.Name == name })
	if at < 0 {
		at = slices.IndexFunc(moves, func(move grid.Move) bool { return strings.EqualFold(move.Name, name) })
	}
	if at < 0 {
		return ""
	}
	g.Board = moves[at].After
	return moves[at].Name
}

// A pieceGame is played by Move. Its board stays as it was at the start.
type pieceGame struct {
	Puzzle
	all []grid.Piece
}

func (g *pieceGame) pieces() []grid.Piece { return g.all }
func (g *pieceGame) isWon() bool          { return g.Kind.Won(g.Board, g.all) }

func (g *pieceGame) whyNot(name string) string { return g.Kind.WhyNot(g.Board, g.all, name) }

func (g *pieceGame) play(name string) string {
	if !g.Kind.Move(g.Board, g.all, grid.Direction(strings.Index(g.Kind.Letters, name))) {
		return ""
	}
	return name
}
