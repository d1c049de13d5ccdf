package bfs_test

import (
	"strings"

	"github.com/puzzleq/puzzleq/solver/internal/bfs"
)

// A table lists the successors of each state.
type table []bfs.Successors

func (t table) Expand(from []bfs.Node, to []bfs.Successors) {
	for i, node := range from {
		to[i] = t[node.State]
	}
}

// tree returns states that have four children each, and are numbered in the order that plain order visits them.
func tree(states int) table {
	t := make(table, states)
	for state := range t {
		for move := range t[state] {
			child := 4*state + move + 1
			if child >= states {
				child = state
			}
			t[state][move] = bfs.State(child)
		}
	}
	return t
}

// bounds lists the bound of each state. It is 0 for the others.
type bounds map[bfs.State]int

func (b bounds) Bound(state bfs.State) int { return b[state] }

func guided(space bfs.Space, guide bfs.Guide, patience int) bfs.Space {
	space.Guide = guide
	space.Patience = patience
	return space
}

// A recorder counts the states that are expanded.
type recorder struct {
	bfs.Rules
	expanded int
}

func (r *recorder) Expand(from []bfs.Node, to []bfs.Successors) {
	r.expanded += len(from)
	r.Rules.Expand(from, to)
}

// A maze is a drawing with a border of walls around it. A state is the index of a cell.
type maze struct {
	cells       string
	stride      int
	start, goal bfs.State
}

// newMaze reads rows of '.' for floor, '#' for walls, 'S' for the start and 'G' for the goal.
func newMaze(drawing string) maze {
	rows := strings.Fields(drawing)
	stride := len(rows[0]) + 2
	border := strings.Repeat("#", stride+1)
	cells := border + strings.Join(rows, "##") + border
	return maze{
		cells:  cells,
		stride: stride,
		start:  bfs.State(strings.IndexByte(cells, 'S')),
		goal:   bfs.State(strings.IndexByte(cells, 'G')),
	}
}

// space returns the maze as ordinary rules.
func (m maze) space() bfs.Space {
	return bfs.Space{Rules: m, Start: m.start, Goal: m.goal, Size: len(m.cells)}
}

// latticeSpace returns the maze as a Lattice.
func (m maze) latticeSpace() bfs.Space {
	barred := make([]uint64, len(m.cells)/64+1)
	for at, cell := range m.cells {
		if cell == '#' {
			barred[at/64] |= 1 << (at % 64)
		}
	}
	space := m.space()
	space.Rules = &bfs.Lattice{Stride: bfs.State(m.stride), Barred: barred}
	return space
}

func (m maze) Expand(from []bfs.Node, to []bfs.Successors) {
	for i, node := range from {
		for move, step := range [4]int{-m.stride, 1, m.stride, -1} {
			next := bfs.State(int(node.State) + step)
			if m.cells[next] == '#' {
				next = node.State
			}
			to[i][move] = next
		}
	}
}

// Bound is the distance to the goal if there were no walls.
func (m maze) Bound(state bfs.State) int {
	rows := int(state)/m.stride - int(m.goal)/m.stride
	cols := int(state)%m.stride - int(m.goal)%m.stride
	return max(rows, -rows) + max(cols, -cols)
}
