//go:build linux

package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// These are the bounds that docs/operations.md and docs/http.md give.
// The binary is always built without the race detector.
const (
	hardJobMiB    = 600
	idleWorkerMiB = 120
	serverMiB     = 1024
)

// peaksUnder checks the most memory that a running process has had.
func (p *process) peaksUnder(limitMiB float64) {
	p.t.Helper()
	peak := peakMiB(p.cmd.Process)
	p.t.Logf("%s peaked at %.0f MiB", p, peak)
	if peak == 0 || peak > limitMiB {
		p.t.Errorf("want a peak of at most %.0f MiB", limitMiB)
	}
}

func (p *process) isAsSmallAsAnIdleWorker() bool { return presentMiB(p.cmd.Process) < idleWorkerMiB }

func TestAWorkerBoundsTheMemoryOfAHardJobAndReturnsIt(t *testing.T) {
	testbed.Slow(t)
	u, _ := setUp(t)
	worker := u.worker()
	u.write("boards.txt", hardPacman(180, 0.05))
	u.submit()
	if got := u.run("results", "b", "--wait").out.String(); !strings.Contains(got, "spent its budget") {
		t.Fatalf("the board is not hard: %s", got)
	}
	testbed.Eventually(t, "the idle worker is small", worker.isAsSmallAsAnIdleWorker)
	worker.peaksUnder(hardJobMiB)
}

func TestAWorkerReturnsMemoryWhileItGoesOnWithSmallJobs(t *testing.T) {
	testbed.Slow(t)
	u, _ := setUp(t)
	worker := u.worker()
	u.write("hard.txt", hardPacman(180, 0.05))
	u.run("submit", "--wait", "--max-states", "3000000", "hard.txt")
	u.boards(testbed.Jobs(t, "pacman", 8, 100))
	testbed.Eventually(t, "the busy worker is small", func() bool {
		u.want(0, "submit", "--wait", "boards.txt")
		return worker.isAsSmallAsAnIdleWorker()
	})
	if peak := peakMiB(worker.cmd.Process); peak < idleWorkerMiB {
		t.Errorf("the worker only ever had %.0f MiB", peak)
	}
}

// The level's states are 8 bytes wide. The budget ends just after the table of them has doubled, which is the peak.
func TestAWideStateCostsAtMost32BytesBeyondItsWidth(t *testing.T) {
	testbed.Slow(t)
	const states = 1<<22*2/3 + 1000
	u, _ := setUp(t)
	worker := u.worker()
	u.write("hard.xsb", "12#|#@9-#|#10-#|#-8$-#|#10-#|#10-#|#10-#|#10-#|#10-#|#-8.-#|12#\n")
	u.want(1, "submit", "--wait", "--max-states", "100", "hard.xsb")
	before := peakMiB(worker.cmd.Process)
	hard := u.want(1, "submit", "--wait", "--max-states", strconv.Itoa(states), "hard.xsb")
	if got := hard.out.String(); !strings.Contains(got, "spent its budget") {
		t.Fatalf("the level is not hard: %s", got)
	}
	worker.peaksUnder(before + states*(8+32)/float64(1<<20))
	testbed.Eventually(t, "the memory is returned", func() bool { return presentMiB(worker.cmd.Process) < before+20 })
}
