package store

import (
	"context"
	"fmt"
	"math"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	// usableMemory is the share of maxmemory that batches may take. The rest is
	// for Redis's buffers, and for results that are longer than expected.
	usableMemory = 0.9
	// roomShares is how many submits at once could each use up an allowance, and still fit.
	roomShares = 8
)

// resultBytes estimates the memory that the jobs' results will take.
func resultBytes(jobs []tasks.Result, noKeys bool) int {
	const (
		perOutcome = 10
		perRecipe  = 100
		perKey     = 180 // a key, its bookkeeping, the fixed text of a result, and the allocator's rounding
		perCount   = len(`,"paths":1000000000`)
	)
	size := 0
	for i := range jobs {
		job := &jobs[i]
		labels := len(job.Name) + len(job.Meta)
		path := 0
		switch {
		case job.Fault != nil:
			labels += len(job.File) + len(job.Fault.Cause)
		case job.Recipe != nil:
			path = job.Recipe.Rows.Max * job.Recipe.Cols.Max
			labels += path + perRecipe // The result has the board too.
		default:
			path = longPath(&job.Puzzle)
		}
		if job.CountPaths {
			path += perCount
		}
		size += perOutcome + labels + path/2 // The outcomes are packed.
		if !noKeys {
			size += perKey + 2*len(job.ID.Batch) + labels + len(job.File)*3/2 + path
		}
	}
	return size
}

// longPath estimates the bytes of a long path on a board. Such a path crosses
// the board and goes along both sides of every wall, but passes at most half of the cells.
func longPath(p *solver.Puzzle) int {
	if p.Kind.Rules != nil { // Many pieces may move, and a move may take several bytes.
		return 2 * len(p.Cells)
	}
	walls := 0
	for i := range p.Kind.Symbols {
		if symbol := &p.Kind.Symbols[i]; symbol.Role == grid.Wall {
			walls += p.Count(symbol.Char)
		}
	}
	return min(p.Rows+p.Cols+2*walls, len(p.Cells)/2)
}

// roomIn returns the bytes that are left on the fullest master, once it has its share of the results to come.
func roomIn(masters []redisconn.Memory, resultsToCome int) (room int, fullest redisconn.Memory) {
	room = math.MaxInt
	for _, memory := range masters {
		left := int(usableMemory*float64(memory.Limit)) - memory.Used - resultsToCome/len(masters)
		if memory.Limit > 0 && left < room {
			room = left
			fullest = memory
		}
	}
	return room, fullest
}

// allowanceIn returns the bytes that one submit may add before it looks at the memory again.
func allowanceIn(masters []redisconn.Memory, resultsToCome int) int {
	room, _ := roomIn(masters, resultsToCome)
	return room / roomShares
}

// admit returns how many of the chunks to append now, which is at least one. It fails with tasks.ErrFull
// unless Redis has room for the first, beside the results of all the jobs that are still unfinished.
func (b *Submission) admit(ctx context.Context, chunks []NewChunk) (count int, err error) {
	for i, chunk := range chunks {
		if chunk.Jobs.Max <= b.storedBefore {
			continue
		}
		size := len(chunk.input) + chunk.resultBytes
		if size <= b.allowance {
			b.allowance -= size
			continue
		}
		if i > 0 {
			return i, nil // The memory shows the earlier chunks only once they are stored.
		}
		if err := b.renewAllowance(ctx, chunk); err != nil {
			return 0, err
		}
	}
	return len(chunks), nil
}

// renewAllowance looks at the memory as it is now, and sets the allowance to what is left after a chunk.
func (b *Submission) renewAllowance(ctx context.Context, chunk NewChunk) error {
	record, err := b.store.Record(ctx, b.Ref)
	if err != nil {
		return err
	}
	resultsToCome, err := b.store.updateIndexForMemory(ctx, &record)
	if err != nil {
		return err
	}
	masters, err := b.store.conn.Memory(ctx)
	if err != nil {
		return err
	}
	resultsToCome += chunk.resultBytes
	room, fullest := roomIn(masters, resultsToCome)
	if room < len(chunk.input) {
		return fmt.Errorf("%w for batch %s: maxmemory is %d MiB, %d MiB is used and %d MiB is kept for results"+
			" to come; %s, then submit the same input again under that name", tasks.ErrFull, b.ID,
			fullest.Limit>>20, fullest.Used>>20, resultsToCome/len(masters)>>20, redisconn.MakeRoomAdvice)
	}
	b.allowance = (room - len(chunk.input)) / roomShares
	return nil
}
