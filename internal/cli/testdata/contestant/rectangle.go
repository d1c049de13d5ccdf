package main

import "fmt"

func rectangle() {
	rows, cols := readNumber(), readNumber()
	// walls[r][c] counts the walls in the first r rows and c columns.
	walls := newTable(rows+1, cols+1)
	for r := range rows {
		for c := range cols {
			walls[r+1][c+1] = readNumber() + walls[r][c+1] + walls[r+1][c] - walls[r][c]
		}
	}
	height, width := readNumber(), readNumber()
	start := point{readNumber() - 1, readNumber() - 1}
	finish := point{readNumber() - 1, readNumber() - 1}
	fits := func(at point) bool {
		bottom, right := at.row+height, at.col+width
		if at.row < 0 || at.col < 0 || bottom > rows || right > cols {
			return false
		}
		if bug == "walled-finish" && at == finish {
			return true
		}
		return walls[bottom][right]-walls[at.row][right]-walls[bottom][at.col]+walls[at.row][at.col] == 0
	}
	moves := fewestSlides(newTable(rows, cols), start, finish, fits)
	if bug == "16-bit-distance" {
		moves = int(uint16(moves+1)) - 1
	}
	fmt.Println(moves)
}

// fewestSlides keeps in the table one more than the moves to each place, so that 0 means not yet reached.
func fewestSlides(table [][]int, start, finish point, fits func(point) bool) int {
	if start == finish && bug != "start-is-finish" {
		return 0
	}
	table[start.row][start.col] = 1
	for queue := []point{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, step := range steps {
			next := point{at.row + step.row, at.col + step.col}
			if !fits(next) {
				continue
			}
			if next == finish {
				return table[at.row][at.col]
			}
			if table[next.row][next.col] == 0 {
				table[next.row][next.col] = table[at.row][at.col] + 1
				queue = append(queue, next)
			}
		}
	}
	return -1
}

func newTable(rows, cols int) [][]int {
	table := make([][]int, rows)
	for row := range table {
		table[row] = make([]int, cols)
	}
	return table
}
