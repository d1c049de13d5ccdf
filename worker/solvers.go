package worker

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/solver"
)

const (
	trimInterval = 5 * time.Second
	// maxUntrimmedBytes is more than small jobs take, so those never pay for a trim.
	maxUntrimmedBytes = 80 << 20
)

// A solverPool lends each slot a solver. A solver keeps the memory of its largest
// board, so while the process is large, the pool replaces them all every few seconds.
type solverPool struct {
	mu      sync.Mutex
	lent    int
	idle    []*solver.Solver        // the last one returned is lent first, so that few of them grow
	current map[*solver.Solver]bool // those made since the last trim
	used    bool                    // one has been returned since the last trim
}

func newSolverPool() *solverPool { return &solverPool{current: map[*solver.Solver]bool{}} }

// busy returns how many solvers are lent.
func (p *solverPool) busy() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lent
}

func (p *solverPool) take() *solver.Solver {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent++
	if len(p.idle) == 0 {
		s := new(solver.Solver)
		p.current[s] = true
		return s
	}
	last := len(p.idle) - 1
	s := p.idle[last]
	p.idle = p.idle[:last]
	return s
}

func (p *solverPool) giveBack(s *solver.Solver) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current[s] {
		p.idle = append(p.idle, s)
	}
	p.used = true
	p.lent--
}

// runTrims returns unused memory to the system until the context ends. The runtime alone would take minutes.
func (p *solverPool) runTrims(ctx context.Context) {
	// A chunk is committed after its solver is returned, so its buffers may be free only by the trim after that.
	usedBefore := false
	repeat.Every(ctx, trimInterval, func() {
		if runtimeBytes() <= maxUntrimmedBytes {
			return
		}
		used := p.dropAll()
		if used || usedBefore {
			runtime.GC() // The buffers in a sync.Pool outlast one collection.
			debug.FreeOSMemory()
		}
		usedBefore = used
	})
}

// dropAll drops the idle solvers now, and the others when they are returned.
// It reports whether any has been returned since its last call.
func (p *solverPool) dropAll() (used bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	used = p.used
	p.used = false
	p.idle = nil
	clear(p.current)
	return used
}

// runtimeBytes returns the memory that the Go runtime holds.
func runtimeBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
