package main

import "fmt"

const pacmanSide = 50

type pair [2]point

// visits has, for each pair of places, the last case that has been there.
var visits [pacmanSide][pacmanSide][pacmanSide][pacmanSide]uint8

func visit(p pair) *uint8 { return &visits[p[0].row][p[0].col][p[1].row][p[1].col] }

func pacman() {
	for i := range readNumber() {
		mark := uint8(i + 1)
		if bug == "first-case-only" { // The table is never cleared.
			mark = 1
		}
		board, places := readBoard()
		fmt.Println(merge(board, pair(places['P']), mark))
	}
}

func merge(board []string, start pair, mark uint8) string {
	type entry struct {
		at     pair
		parent int
		move   byte
	}
	marked := start
	if bug == "swapped-start" {
		marked = pair{{start[0].col, start[0].row}, {start[1].col, start[1].row}}
	}
	*visit(marked) = mark
	queue := []entry{{at: start}}
	for head := 0; head < len(queue); head++ {
		at := queue[head].at
		if at[0] == at[1] {
			path := ""
			for i := head; i > 0; i = queue[i].parent {
				path = string(queue[i].move) + path
			}
			if bug == "short-path-buffer" {
				path = path[:min(len(path), 1000)]
			}
			return fmt.Sprint(len(path), " ", path)
		}
		for dir, step := range steps {
			next := pair{walk(board, at[0], step), walk(board, at[1], step)}
			isCaught := board[next[0].row][next[0].col] == 'G' || board[next[1].row][next[1].col] == 'G'
			if !isCaught && *visit(next) != mark {
				*visit(next) = mark
				queue = append(queue, entry{at: next, parent: head, move: "NESW"[dir]})
			}
		}
	}
	return "IMPOSSIBLE"
}

func walk(board []string, from, step point) point {
	rows, cols := len(board), len(board[0])
	to := point{(from.row + step.row + rows) % rows, (from.col + step.col + cols) % cols}
	wraps := to != point{from.row + step.row, from.col + step.col}
	if bug == "no-wall-past-edge" && wraps {
		return to
	}
	if board[to.row][to.col] == 'X' {
		return from
	}
	return to
}
