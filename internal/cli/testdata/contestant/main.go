// Contestant solves a judge's problem the way a contestant would, and shares no code with puzzleq.
//
//	contestant PROBLEM [BUG]
//
// Without a bug its answers are right.
package main

import (
	"bufio"
	"os"
	"strconv"
)

var (
	bug   string
	words = bufio.NewScanner(os.Stdin)
)

type point struct{ row, col int }

var steps = []point{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}

func main() {
	words.Split(bufio.ScanWords)
	if len(os.Args) > 2 {
		bug = os.Args[2]
	}
	map[string]func(){"11451": pacman, "13460": marble, "16973": rectangle}[os.Args[1]]()
}

func readNumber() int {
	words.Scan()
	number, err := strconv.Atoi(words.Text())
	if err != nil {
		panic(err)
	}
	return number
}

// readBoard reads a size and the rows, and returns the places of each symbol too.
func readBoard() (board []string, places map[rune][]point) {
	rows, _ := readNumber(), readNumber()
	places = map[rune][]point{}
	for row := range rows {
		words.Scan()
		board = append(board, words.Text())
		for col, cell := range board[row] {
			places[cell] = append(places[cell], point{row, col})
		}
	}
	return board, places
}
