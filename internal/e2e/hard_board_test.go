//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

// hardPacman returns a board on which rows of ghosts keep the two Pac-Men apart. At the largest
// size, A* runs to the end of its patience, and then the plain search spends the default budget.
func hardPacman(side int, wallShare float64) string {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([][]byte, side)
	for i := range rows {
		rows[i] = bytes.Repeat([]byte("."), side)
		for col := range side {
			if random.Float64() < wallShare {
				rows[i][col] = 'X'
			}
		}
	}
	rows[0] = bytes.Repeat([]byte("G"), side)
	rows[side/2] = rows[0]
	rows[side/4][10] = 'P'
	rows[side*3/4][side/2] = 'P'
	return fmt.Sprintf("%d %[1]d\n%s\n", side, bytes.Join(rows, []byte("\n")))
}
