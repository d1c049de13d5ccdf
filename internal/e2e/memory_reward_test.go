//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

func TestAServerBoundsTheMemoryOfCalls(t *testing.T) {
	testbed.Slow(t)
	server := newUser(t, nowhere(t)).loadedServer()
	for path, body := range map[string]string{
		"/v1/solve?with_puzzles": openBoard(2800),
		"/v1/solve?count_paths":  hardPacman(180, 0.05),
		"/v1/solve":              hardPacman(64, 0.05),
		"/v1/verify":             `{"prompt":"` + strings.Repeat("x", 8_000_000) + `",` + rightAttempt[1:],
	} {
		if served := server.atOnce(12, path, gzipped(t, body)); served < 2 {
			t.Errorf("%s: only %d calls were served", path, served)
		}
	}
	server.peaksUnder(serverMiB)
}

// The pipe takes in 100 MB, with more puzzles than it remembers.
func TestALongRunOnThePipeTakesFlatMemory(t *testing.T) {
	testbed.Slow(t)
	pipe := newUser(t, nowhere(t)).verifyPipe()
	const side = 15
	grid := strings.Repeat(`,"`+strings.Repeat("0", side)+`"`, side)[1:]
	completion := strings.Repeat("x", 4000) + `\nAnswer: unsolvable`
	for i := range 20_000 {
		start, finish := i%(side*side), i/(side*side)
		line := fmt.Sprintf(`{"grid":[%s],"height":1,"width":1,"start":[%d,%d],"finish":[%d,%d],"completion":"%s"}`,
			grid, start/side+1, start%side+1, finish/side+1, finish%side+1, completion)
		pipe.ask(line+"\n", `"expected_status":"solved"`)
	}
	pipe.peaksUnder(64)
}
