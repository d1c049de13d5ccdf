package rushhour

import (
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
)

const (
	maxShuffle = 12 // random slides in one variation
	parkTries  = 40
)

// vary slides vehicles, or takes one away, or parks another, or both of those.
func vary(rng *rand.Rand, b grid.Board) {
	switch rng.IntN(8) {
	case 0:
		removeVehicle(rng, b)
	case 1:
		parkVehicle(rng, b)
	case 2, 3, 4:
		removeVehicle(rng, b)
		parkVehicle(rng, b)
	default:
		shuffle(rng, b)
	}
}

func removeVehicle(rng *rand.Rand, b grid.Board) {
	if others := vehiclesOn(b)[1:]; len(others) > 0 {
		others[rng.IntN(len(others))].paint(b, empty)
	}
}

// parkVehicle does nothing if it finds no room, or no letter is left.
func parkVehicle(rng *rand.Rand, b grid.Board) {
	letter := byte(red)
	for b.Count(letter) > 0 {
		letter++
	}
	if !isVehicle(letter) {
		return
	}
	redRow := vehiclesOn(b)[0].row
	for range parkTries {
		v := randomVehicle(rng, b.Rows)
		isAlongRed := v.isHorizontal() && v.row == redRow
		if v.fits(b) && !isAlongRed {
			v.paint(b, letter)
			return
		}
	}
}

func shuffle(rng *rand.Rand, b grid.Board) {
	for range 1 + rng.IntN(maxShuffle) {
		moves := slides(b)
		if len(moves) == 0 {
			return
		}
		copy(b.Cells, moves[rng.IntN(len(moves))].After.Cells)
	}
}

// relabel gives the vehicles other than the red car their letters in reading order.
func relabel(b grid.Board) {
	letters := map[byte]byte{red: red}
	for at, cell := range b.Cells {
		if !isVehicle(cell) {
			continue
		}
		if letters[cell] == 0 {
			letters[cell] = red + byte(len(letters))
		}
		b.Cells[at] = letters[cell]
	}
}

// upsideDown returns the only mirror image that keeps the exit on the right.
func upsideDown(b grid.Board) []grid.Board {
	return []grid.Board{grid.Symmetry{FlipRows: true}.Board(b)}
}
