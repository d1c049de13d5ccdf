package worker

import (
	"context"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
)

// Chunks are cut by size, so one may take a microsecond or a day. The worker finds out by solving it.
const (
	// checkInterval is how often it looks at a chunk's progress.
	checkInterval = 20 * time.Millisecond
	// slowTime is long enough to be worth a split: for one job, or for the jobs that idle workers could share.
	slowTime = 100 * time.Millisecond

	// A piece is meant to take between these times. Shorter ones would cost Redis more than they gain.
	minPieceTime = 25 * time.Millisecond
	maxPieceTime = 200 * time.Millisecond
	// piecesPerSlot lets all the workers end a batch at about the same time.
	piecesPerSlot = 4
	// maxPieces bounds the work of one split. A piece that is too slow is split again.
	maxPieces = 64
)

// A progress is how far the solving of a chunk has come.
type progress struct {
	jobs    int
	done    int // the next job is being solved
	elapsed time.Duration
	inJob   time.Duration // since that job was first seen

	turnIsOver    bool
	othersWaiting int // the batch's chunks that were waiting at the claim
	slots         int // of all the workers
}

// timeLeft estimates the time for the jobs that have not begun.
func (p progress) timeLeft() time.Duration {
	return p.elapsed / time.Duration(p.done+1) * time.Duration(p.jobs-p.done-1)
}

// slotsMayBeIdle reports whether the batch may have too few chunks for the other workers.
func (p progress) slotsMayBeIdle() bool { return p.othersWaiting < p.slots }

func (p progress) needsSplit() bool {
	othersCouldHelp := p.slotsMayBeIdle() && p.timeLeft() > slowTime
	return p.turnIsOver || p.inJob >= slowTime || othersCouldHelp
}

// pieceJobs returns how many of the jobs that have not begun go in each piece.
func (p progress) pieceJobs() int {
	pieceTime := maxPieceTime
	if p.slotsMayBeIdle() {
		evenShare := p.timeLeft() / time.Duration(piecesPerSlot*p.slots)
		pieceTime = min(max(evenShare, minPieceTime), maxPieceTime)
	}
	pieces := min(int(p.timeLeft()/pieceTime)+1, maxPieces)
	left := p.jobs - p.done - 1
	return max((left+pieces-1)/pieces, 1)
}

// splitIfSlow watches a chunk being solved. If that is slow, it commits the jobs that are done, hands back those
// that have not begun, and leaves the lease with the one between. Otherwise it returns once the solving has ended.
func (t *turn) splitIfSlow(ctx context.Context, chunk *heldChunk) error {
	w := t.worker
	if len(chunk.jobs) <= 1 {
		return nil
	}
	p, slow := t.awaitSlowness(chunk)
	if !slow {
		return nil
	}
	params := store.SplitParams{Done: p.done, PieceJobs: p.pieceJobs(), Slots: p.slots}
	var done *store.Lease
	var tickets []store.Ticket
	err := w.repeatUntilRedisRecovers(ctx, func() (err error) {
		done, tickets, err = chunk.lease.Split(ctx, params)
		return err
	})
	t.sendInBackground(ctx, tickets)
	if err != nil || done == nil {
		return err
	}
	return t.commit(ctx, done)
}

// awaitSlowness reports false if the solving ends first. Otherwise it has seen to it that no further job begins.
func (t *turn) awaitSlowness(chunk *heldChunk) (p progress, slow bool) {
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	began := time.Now()
	jobSeen := began
	p = progress{jobs: len(chunk.jobs), othersWaiting: chunk.othersWaiting, slots: t.worker.fleetSlots()}
	for {
		select {
		case <-chunk.solved:
			return p, false
		case <-ticker.C:
		}
		if done := chunk.cursor.current(); done != p.done {
			p.done = done
			jobSeen = time.Now()
		}
		p.elapsed = time.Since(began)
		p.inJob = time.Since(jobSeen)
		p.turnIsOver = t.isOver()
		if p.needsSplit() {
			p.done = chunk.cursor.stop()
			return p, p.done < p.jobs
		}
	}
}
