package sokoban

import (
	"math"
	"slices"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// A spot numbers a cell of the room from 1.
type spot = uint16

const (
	outside spot = 0              // every wall, and all beyond the edge
	never        = math.MaxUint16 // a distance that cannot be covered
)

// A room is the cells that the player could walk to if there were no boxes. Nothing else on a board can change.
type room struct {
	spotOf []spot    // by cell
	cellOf []int     // by spot, as are the rest
	next   [][4]spot // in each direction
}

func opposite(dir int) int { return dir ^ 2 }

// survey finds the room around the player. The player's spot is 1.
func (r *room) survey(b grid.Board) {
	r.spotOf = filled(r.spotOf, len(b.Cells), outside)
	r.cellOf = append(r.cellOf[:0], -1, playerAt(b))
	r.spotOf[playerAt(b)] = 1
	r.next = append(r.next[:0], [4]spot{})
	for at := 1; at < len(r.cellOf); at++ {
		var next [4]spot
		for dir := range grid.Direction(4) {
			cell, ok := beside(b, r.cellOf[at], dir)
			if !ok {
				continue
			}
			if r.spotOf[cell] == outside {
				r.spotOf[cell] = spot(len(r.cellOf))
				r.cellOf = append(r.cellOf, cell)
			}
			next[dir] = r.spotOf[cell]
		}
		r.next = append(r.next, next)
	}
}

func (r *room) size() int { return len(r.next) }

// spotsWith returns the spots whose cells pass a test, in order.
func (r *room) spotsWith(b grid.Board, test func(cell byte) bool) []spot {
	var spots []spot
	for at := 1; at < r.size(); at++ {
		if test(b.Cells[r.cellOf[at]]) {
			spots = append(spots, spot(at))
		}
	}
	return spots
}

// pushesTo returns the fewest pushes from each spot to any of some goals. It pulls a box away from them.
func (r *room) pushesTo(goals []spot) []uint16 {
	pushes := filled(nil, r.size(), uint16(never))
	for _, at := range goals {
		pushes[at] = 0
	}
	queue := slices.Clone(goals)
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		for dir, from := range r.next[at] {
			hasRoomForPlayer := r.next[from][dir] != outside
			if hasRoomForPlayer && pushes[from] == never {
				pushes[from] = pushes[at] + 1
				queue = append(queue, from)
			}
		}
	}
	return pushes
}

// filled returns a slice of one value, in the memory of reuse.
func filled[T bool | uint16 | int](reuse []T, length int, value T) []T {
	items := slices.Grow(reuse[:0], length)[:length]
	for i := range items {
		items[i] = value
	}
	return items
}
