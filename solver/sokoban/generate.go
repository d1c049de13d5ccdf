package sokoban

import (
	"bytes"
	"errors"
	"math/rand/v2"

	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/solver/internal/terrain"
)

const (
	maxBoxes     = 4
	spotsPerBox  = 8
	pullsPerBox  = 12 // each is one box pulled some way in a line
	layoutTries  = 20
	smallestRoom = 3
)

// generate makes a level with a walled border. It starts from a solved one and pulls the boxes away, so the level can
// be solved. A tricky one has its boxes anywhere.
func generate(rng *rand.Rand, shape grid.Shape) (grid.Board, error) {
	shape.Rows -= 2
	shape.Cols -= 2
	if min(shape.Rows, shape.Cols) < 1 || max(shape.Rows, shape.Cols) < smallestRoom {
		return grid.Board{}, errors.New("a push needs 3 cells in a line inside the border")
	}
	t := terrain.Builder{Rand: rng, Floor: floor, Wall: wall}
	for range layoutTries {
		b := t.Walls(shape, 0.15, 0.35)
		t.Place(b, player)
		boxes := fillAroundRoom(b) / spotsPerBox
		if b.Count(floor) < 2 {
			continue
		}
		for range min(max(boxes-rng.IntN(2), 1), maxBoxes-rng.IntN(2)) {
			if shape.Tricky {
				t.Place(b, box, goal)
			} else {
				t.Place(b, boxOnGoal)
			}
		}
		if !shape.Tricky {
			pullBoxes(rng, b)
		}
		if !allOnGoals(b) {
			return t.Frame(b), nil
		}
	}
	return t.Frame(onePush(shape)), nil
}

// fillAroundRoom makes a wall of every cell that the player cannot walk to, and returns how many are left.
func fillAroundRoom(b grid.Board) int {
	var r room
	r.survey(b)
	for at := range b.Cells {
		if r.spotOf[at] == outside {
			b.Cells[at] = wall
		}
	}
	return r.size() - 1
}

// tidy fills what is out of the player's reach, unless a box or a goal there makes the level unsolvable.
func tidy(b grid.Board) {
	tidied := b.Clone()
	fillAroundRoom(tidied)
	if tidied.Count(box) == b.Count(box) && check(tidied) == nil {
		copy(b.Cells, tidied.Cells)
	}
}

// pullBoxes plays backwards at random, and leaves the player anywhere within reach.
func pullBoxes(rng *rand.Rand, b grid.Board) {
	for range pullsPerBox * b.Count(boxOnGoal) {
		pulls := possiblePulls(b)
		if len(pulls) == 0 {
			break
		}
		p := pulls[rng.IntN(len(pulls))]
		movePlayer(b, p.player)
		for range 1 + rng.IntN(3) {
			pullOnce(b, p.dir)
		}
	}
	cells := withinReach(b)
	movePlayer(b, cells[rng.IntN(len(cells))])
}

// A pull is a cell beside a box, and the direction that leads away from that box.
type pull struct {
	player int
	dir    grid.Direction
}

func possiblePulls(b grid.Board) []pull {
	var pulls []pull
	for _, at := range withinReach(b) {
		for dir := range grid.Direction(4) {
			if canPull(b, at, dir) {
				pulls = append(pulls, pull{player: at, dir: dir})
			}
		}
	}
	return pulls
}

func canPull(b grid.Board, at int, dir grid.Direction) bool {
	behind, hasBehind := beside(b, at, grid.Direction(opposite(int(dir))))
	if !hasBehind || !hasBox(b.Cells[behind]) {
		return false
	}
	ahead, hasAhead := beside(b, at, dir)
	return hasAhead && !hasBox(b.Cells[ahead])
}

// pullOnce does nothing if the player has no room.
func pullOnce(b grid.Board, dir grid.Direction) {
	at := playerAt(b)
	if !canPull(b, at, dir) {
		return
	}
	ahead, _ := beside(b, at, dir)
	behind := at - (ahead - at)
	put(b, ahead, player)
	put(b, at, box)
	put(b, behind, floor)
}

func movePlayer(b grid.Board, to int) {
	put(b, playerAt(b), floor)
	put(b, to, player)
}

// withinReach returns the cells that the player can walk to without a push.
func withinReach(b grid.Board) []int {
	seen := make([]bool, len(b.Cells))
	cells := []int{playerAt(b)}
	for head := 0; head < len(cells); head++ {
		for dir := range grid.Direction(4) {
			to, ok := beside(b, cells[head], dir)
			if ok && isFree(b.Cells[to]) && !seen[to] {
				seen[to] = true
				cells = append(cells, to)
			}
		}
	}
	return cells
}

// onePush returns the smallest level, for a shape that is so dense that chance leaves no room.
func onePush(shape grid.Shape) grid.Board {
	b := grid.Board{Rows: shape.Rows, Cols: shape.Cols, Cells: bytes.Repeat([]byte{wall}, shape.Rows*shape.Cols)}
	stride := 1
	if shape.Cols < smallestRoom {
		stride = shape.Cols
	}
	for i, cell := range []byte{player, box, goal} {
		b.Cells[i*stride] = cell
	}
	return b
}
