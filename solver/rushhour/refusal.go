package rushhour

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/solver/grid"
)

func whyNot(b grid.Board, _ []grid.Piece, move string) string {
	letter := strings.ToUpper(move)[0]
	vehicles := vehiclesOn(b)
	at := slices.IndexFunc(vehicles, func(v vehicle) bool { return v.letter == letter })
	if at < 0 {
		return fmt.Sprintf("the board has no vehicle %c", letter)
	}
	v := vehicles[at]
	distance, err := strconv.Atoi(move[1:])
	if err != nil || distance == 0 || !strings.EqualFold(move, moveName(letter, distance)) {
		ways := "down, as %[1]c+1, or up, as %[1]c-1"
		if v.isHorizontal() {
			ways = "right, as %[1]c+1, or left, as %[1]c-1"
		}
		return fmt.Sprintf("%c can only slide "+ways, letter)
	}
	return obstacle(b, v, distance)
}

// obstacle says what a vehicle meets first on a slide that is not allowed.
func obstacle(b grid.Board, v vehicle, distance int) string {
	step, front := 1, v.length()-1
	if distance < 0 {
		step, front = -1, 0
	}
	for {
		v = v.moved(step)
		row, col := v.cell(front)
		switch {
		case !b.Contains(row, col):
			return fmt.Sprintf("%c would leave the board", v.letter)
		case b.At(row, col) == wall:
			return "a wall is in the way"
		case b.At(row, col) != empty:
			return fmt.Sprintf("vehicle %c is in the way", b.At(row, col))
		}
	}
}
