package anneal

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

// varyTries is how many variations in a row may be of no use before a board is taken to have none.
const varyTries = 1000

// A varier makes small changes to the boards of one run, which all have the same size.
type varier struct {
	kind   *grid.Kind
	recipe *tasks.Recipe
	rng    *rand.Rand

	roles   [256]grid.Role
	terrain []byte // the symbols that any cell may take: floors, walls and hazards, of which a board has any number
	free    []int  // the cells that may change: all, or those inside a border of walls
	pieces  []int  // reused by randomPiece
}

func newVarier(kind *grid.Kind, recipe *tasks.Recipe, first grid.Board, rng *rand.Rand) *varier {
	v := &varier{kind: kind, recipe: recipe, rng: rng}
	for _, symbol := range kind.Symbols {
		v.roles[symbol.Char] = symbol.Role
		isPiece := symbol.Role == grid.Mover || symbol.Role == grid.Target || symbol.Count > 0
		if !isPiece {
			v.terrain = append(v.terrain, symbol.Char)
		}
	}
	var all, inner []int
	hasBorder := true
	for at, cell := range first.Cells {
		all = append(all, at)
		if !first.OnBorder(at/first.Cols, at%first.Cols) {
			inner = append(inner, at)
		} else if v.roles[cell] != grid.Wall {
			hasBorder = false
		}
	}
	v.free = all
	if hasBorder && len(inner) > 0 {
		v.free = inner
	}
	return v
}

// vary returns a new valid board that is one or two changes away, or reports that it has found none.
func (v *varier) vary(from grid.Board) (grid.Board, bool) {
	b := from.Clone()
	b.Params = slices.Clone(from.Params)
	for range varyTries {
		for range 1 + v.rng.IntN(2) {
			v.change(b)
		}
		differs := !bytes.Equal(b.Cells, from.Cells) || !slices.Equal(b.Params, from.Params)
		if differs && v.keepsShape(from, b) && v.isValid(b) {
			return b, true
		}
		copy(b.Cells, from.Cells)
		copy(b.Params, from.Params)
	}
	return grid.Board{}, false
}

// change may leave the board as it is, or make it invalid.
func (v *varier) change(b grid.Board) {
	if v.kind.Vary != nil {
		v.kind.Vary(v.rng, b)
		return
	}
	at := v.randomCell()
	choice := v.rng.IntN(10)
	switch {
	case choice < 5 && v.isTerrain(b.Cells[at]):
		b.Cells[at] = v.otherTerrain(b.Cells[at])
	case choice < 7:
		swap(b, at, v.randomCell())
	case len(b.Params) > 0 && choice < 9:
		b.Params[v.rng.IntN(len(b.Params))] += 2*v.rng.IntN(2) - 1
	default:
		swap(b, at, v.randomPiece(b))
	}
}

func swap(b grid.Board, i, j int) { b.Cells[i], b.Cells[j] = b.Cells[j], b.Cells[i] }

func (v *varier) isTerrain(cell byte) bool { return bytes.IndexByte(v.terrain, cell) >= 0 }

// otherTerrain returns the same symbol only if there is no other.
func (v *varier) otherTerrain(cell byte) byte {
	step := 1 + v.rng.IntN(max(len(v.terrain)-1, 1))
	return v.terrain[(bytes.IndexByte(v.terrain, cell)+step)%len(v.terrain)]
}

func (v *varier) randomCell() int { return v.free[v.rng.IntN(len(v.free))] }

// randomPiece returns a cell that is not terrain, or any cell if there is none.
func (v *varier) randomPiece(b grid.Board) int {
	v.pieces = v.pieces[:0]
	for _, at := range v.free {
		if !v.isTerrain(b.Cells[at]) {
			v.pieces = append(v.pieces, at)
		}
	}
	if len(v.pieces) == 0 {
		return v.randomCell()
	}
	return v.pieces[v.rng.IntN(len(v.pieces))]
}

// keepsShape reports whether a change leaves a maze its walls, and a board of a given density its amount of floor.
func (v *varier) keepsShape(before, after grid.Board) bool {
	if !v.recipe.Maze && v.recipe.Density == nil {
		return true
	}
	floorGained := 0
	for at := range before.Cells {
		was, is := v.roles[before.Cells[at]], v.roles[after.Cells[at]]
		if v.recipe.Maze && (was == grid.Wall) != (is == grid.Wall) {
			return false
		}
		if was == grid.Floor {
			floorGained--
		}
		if is == grid.Floor {
			floorGained++
		}
	}
	return floorGained == 0
}

// isValid spares the check where no change can fail it: the usual changes keep the number of each counted symbol.
func (v *varier) isValid(b grid.Board) bool {
	if v.kind.Vary == nil && v.kind.Check == nil {
		return true
	}
	return solver.Puzzle{Kind: v.kind, Board: b}.Check() == nil
}
