package main

import "fmt"

func marble() {
	board, places := readBoard()
	fmt.Println(fewestTilts(board, pair{places['R'][0], places['B'][0]}, places['O'][0]))
}

func fewestTilts(board []string, start pair, hole point) int {
	limit := 10
	if bug == "eleven-tilts" {
		limit = 11
	}
	seen := map[pair]bool{start: true}
	level := []pair{start}
	for tilts := 1; tilts <= limit; tilts++ {
		var nextLevel []pair
		for _, at := range level {
			for _, step := range steps {
				next := tilt(board, at, step, hole)
				redDrops, blueDrops := next[0] == hole, next[1] == hole
				switch {
				case redDrops && (!blueDrops || bug == "both-may-drop"):
					return tilts
				case blueDrops && bug == "blue-ends-search":
					return -1
				case !blueDrops && !seen[next]:
					seen[next] = true
					nextLevel = append(nextLevel, next)
				}
			}
		}
		level = nextLevel
	}
	return -1
}

// tilt rolls each marble as if it were alone. If they end on one cell, the one that came further steps back.
func tilt(board []string, at pair, step, hole point) pair {
	var rolled [2]int
	for i := range at {
		for at[i] != hole && board[at[i].row+step.row][at[i].col+step.col] != '#' {
			at[i] = point{at[i].row + step.row, at[i].col + step.col}
			rolled[i]++
		}
	}
	if at[0] == at[1] && at[0] != hole {
		behind := 0
		if rolled[1] > rolled[0] {
			behind = 1
		}
		at[behind] = point{at[behind].row - step.row, at[behind].col - step.col}
	}
	return at
}
