package solver

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/puzzleq/puzzleq/solver/grid"
)

// plainRules let a kind be searched by its plain rules alone. A state is the cells of a board, eight to a word.
type plainRules struct {
	rules  *grid.Rules
	start  grid.Board
	packed grid.State

	// Won and Bound are called during Expand, so they have cells of their own.
	expanded, judged []byte
}

func (p *plainRules) Start(b grid.Board) grid.State {
	p.start = b
	return append(grid.State(nil), p.pack(b)...)
}

// pack returns a state that is valid until the next call.
func (p *plainRules) pack(b grid.Board) grid.State {
	if len(b.Cells) != len(p.start.Cells) {
		panic(fmt.Sprintf("a move has turned %d cells into %d", len(p.start.Cells), len(b.Cells)))
	}
	p.packed = p.packed[:0]
	for at := 0; at < len(b.Cells); at += 8 {
		var word [8]byte
		copy(word[:], b.Cells[at:])
		p.packed = append(p.packed, binary.LittleEndian.Uint64(word[:]))
	}
	return p.packed
}

// unpack returns a board in the memory of a buffer.
func (p *plainRules) unpack(state grid.State, buffer *[]byte) grid.Board {
	*buffer = (*buffer)[:0]
	for _, word := range state {
		*buffer = binary.LittleEndian.AppendUint64(*buffer, word)
	}
	b := p.start
	b.Cells = (*buffer)[:len(b.Cells)]
	return b
}

func (p *plainRules) Expand(from grid.State, reach func(grid.State, int)) {
	before := p.unpack(from, &p.expanded)
	for _, move := range p.rules.Moves(before) {
		if len(move.After.Cells) > 0 && &move.After.Cells[0] == &before.Cells[0] {
			panic("the kind's Moves must leave its board as it is, and make each move on a Clone")
		}
		reach(p.pack(move.After), 1)
	}
}

// ExpandCounting has one way for each step, since a step is one move.
func (p *plainRules) ExpandCounting(from grid.State, reach func(to grid.State, moves, ways int)) {
	p.Expand(from, func(to grid.State, moves int) { reach(to, moves, 1) })
}

func (p *plainRules) Won(state grid.State) bool { return p.rules.Won(p.unpack(state, &p.judged)) }

func (p *plainRules) Bound(state grid.State) int {
	if p.rules.Bound == nil {
		return 0
	}
	return p.rules.Bound(p.unpack(state, &p.judged))
}

func (p *plainRules) Spell(from, to grid.State) []string {
	after := p.unpack(to, &p.judged)
	for _, move := range p.rules.Moves(p.unpack(from, &p.expanded)) {
		if bytes.Equal(move.After.Cells, after.Cells) {
			return []string{move.Name}
		}
	}
	panic("the rules have given other moves for the same board")
}
