// Package sokoban is Sokoban: push every box onto a goal, in the fewest steps.
//
//	######
//	#@ $.#    The player steps, and pushes one box if the cell behind it is free.
//	######    rR wins: a capital is a push.
package sokoban

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	floor        = ' '
	wall         = '#'
	goal         = '.'
	box          = '$'
	boxOnGoal    = '*'
	player       = '@'
	playerOnGoal = '+'

	maxSide = 64

	// The letters are in the order of grid.Direction.
	stepLetters = "urdl"
	pushLetters = "URDL"
)

// Kind describes the puzzle.
func Kind() *grid.Kind {
	return &grid.Kind{
		Name:    "sokoban",
		Letters: stepLetters + pushLetters,
		Symbols: []grid.Symbol{
			{Char: floor, Name: "floor", Role: grid.Floor},
			{Char: wall, Name: "wall", Role: grid.Wall},
			{Char: goal, Name: "goal", Role: grid.Target, Color: "#30a46c"},
			{Char: player, Name: "player", Role: grid.Mover, Color: "#3e7bfa"},
			{Char: box, Name: "box", Role: grid.Mover, Color: "#d98a3d", Figure: grid.Block},
			{Char: playerOnGoal, Name: "player on a goal", Role: grid.Mover, Color: "#3e7bfa", Parts: ".@"},
			{Char: boxOnGoal, Name: "box on a goal", Role: grid.Mover, Color: "#30a46c", Parts: ".$"},
		},
		MaxSide:   maxSide,
		Check:     check,
		Rules:     &grid.Rules{Moves: steps, Won: allOnGoals, NewFast: newFastRules},
		WhyNot:    whyNot,
		Generate:  generate,
		Work:      expectedStates,
		Tidy:      tidy,
		Mirrors:   grid.AllMirrors,
		ReadText:  readText,
		WriteText: writeText,
	}
}

func expectedStates(b grid.Board) int { return 64 * len(b.Cells) * len(b.Cells) }

func hasBox(cell byte) bool  { return cell == box || cell == boxOnGoal }
func hasGoal(cell byte) bool { return cell == goal || cell == boxOnGoal || cell == playerOnGoal }
func isFree(cell byte) bool  { return cell == floor || cell == goal }

func playerAt(b grid.Board) int { return bytes.IndexAny(b.Cells, "@+") }

func check(b grid.Board) error {
	players := b.Count(player) + b.Count(playerOnGoal)
	boxes := b.Count(box) + b.Count(boxOnGoal)
	goals := b.Count(goal) + b.Count(boxOnGoal) + b.Count(playerOnGoal)
	switch {
	case players != 1:
		return fmt.Errorf("the level needs exactly 1 player (@ or +) and has %d", players)
	case boxes != goals:
		return fmt.Errorf("the level needs as many boxes as goals, and has %d for %d", boxes, goals)
	case boxes == 0:
		return errors.New("the level has no box")
	}
	return nil
}

func allOnGoals(b grid.Board) bool { return b.Count(box) == 0 }

func steps(b grid.Board) []grid.Move {
	var moves []grid.Move
	from := playerAt(b)
	for dir := range grid.Direction(4) {
		to, ok := beside(b, from, dir)
		if !ok {
			continue
		}
		after := b.Clone()
		name := stepLetters[dir : dir+1]
		if hasBox(b.Cells[to]) {
			behind, ok := beside(b, to, dir)
			if !ok || !isFree(b.Cells[behind]) {
				continue
			}
			put(after, behind, box)
			name = pushLetters[dir : dir+1]
		}
		put(after, from, floor)
		put(after, to, player)
		moves = append(moves, grid.Move{Name: name, After: after})
	}
	return moves
}

func whyNot(b grid.Board, _ []grid.Piece, move string) string {
	dir := grid.Direction(strings.Index(stepLetters, strings.ToLower(move)))
	to, isOpen := beside(b, playerAt(b), dir)
	if !isOpen {
		return "the player would walk into a wall"
	}
	if _, isOpen := beside(b, to, dir); !isOpen {
		return "the box would hit a wall"
	}
	return "the box would hit another box"
}

// beside returns the next cell in a direction, and reports whether that is on the board and no wall.
func beside(b grid.Board, at int, dir grid.Direction) (int, bool) {
	down, right := dir.Delta()
	row, col := at/b.Cols+down, at%b.Cols+right
	return row*b.Cols + col, b.Contains(row, col) && b.At(row, col) != wall
}

var onGoal = map[byte]byte{floor: goal, box: boxOnGoal, player: playerOnGoal}

// put sets a cell to a box, the player or floor, and keeps any goal that is there.
func put(b grid.Board, at int, thing byte) {
	if hasGoal(b.Cells[at]) {
		thing = onGoal[thing]
	}
	b.Cells[at] = thing
}
