package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// The index lists the batches, says when each should be swept, and sums up their backlog. In a Cluster it
// cannot change in one step with a batch. So it is only a copy, which UpdateIndex brings up to date.

var (
	createdStep     = loadStep("created")
	indexUpdateStep = loadStep("index_update")
	indexDueStep    = loadStep("index_due")
	indexListStep   = loadStep("index_list")
)

const (
	// maxSweepDelay is the longest that a batch goes without a sweep, and so that a wrong entry can last.
	maxSweepDelay = time.Hour
	// maxClockSkew is how far ahead of the index's master the clock of a batch's master may be.
	maxClockSkew = time.Minute
)

// An indexEntry is what the index knows of one batch.
type indexEntry struct {
	readAt      time.Time
	createdAt   time.Time // zero if the batch is gone
	sweepAt     time.Time
	jobsLeft    int
	bytesToCome int
}

// UpdateIndex copies a batch's state to the index, or drops a batch that is gone.
func (s *Store) UpdateIndex(ctx context.Context, id string) error {
	_, err := s.updateIndex(ctx, id)
	return err
}

// updateIndex also returns the memory that the results of all batches' unfinished jobs will take.
func (s *Store) updateIndex(ctx context.Context, id string) (bytesToCome int, err error) {
	entry, err := s.readIndexEntry(ctx, id)
	if err != nil {
		return 0, err
	}
	args := named{
		"batch":    id,
		"created":  "",
		"read_at":  millis(entry.readAt),
		"sweep_at": millis(entry.sweepAt),
		"jobs":     strconv.Itoa(entry.jobsLeft),
		"bytes":    strconv.Itoa(entry.bytesToCome),
	}
	if !entry.createdAt.IsZero() {
		args["created"] = millis(entry.createdAt)
	}
	keys := named{"system": systemKey, "batches": batchesKey, "due": dueKey, "shares": sharesKey}
	return s.run(ctx, call{step: indexUpdateStep, keys: keys, args: args}).Int()
}

// readIndexEntry reads from the batch itself what the index should know.
// A batch is due for every sweep until it ends, and then not until it expires.
func (s *Store) readIndexEntry(ctx context.Context, id string) (indexEntry, error) {
	r, err := s.Record(ctx, Ref{ID: id})
	if errors.Is(err, tasks.ErrNotFound) {
		return s.readEntryOfHiddenBatch(ctx, id)
	}
	if err != nil {
		return indexEntry{}, err
	}
	entry := indexEntry{
		readAt:      r.ReadAt,
		createdAt:   r.CreatedAt,
		sweepAt:     r.ReadAt,
		jobsLeft:    r.Total - r.Finished,
		bytesToCome: r.bytesToCome,
	}
	if r.State.Ended() {
		untilExpiry := r.ExpiresAt.Sub(r.ReadAt)
		entry.sweepAt = r.ReadAt.Add(min(untilExpiry, maxSweepDelay))
	}
	return entry, nil
}

// readEntryOfHiddenBatch is for a batch that was not found. If it has a record all the
// same, it is being deleted or has just been created. Either way it is due for a sweep.
func (s *Store) readEntryOfHiddenBatch(ctx context.Context, id string) (indexEntry, error) {
	reply, err := s.runForFields(ctx, batchCall(createdStep, Ref{ID: id}, noChunk, nil))
	if err != nil {
		return indexEntry{}, err
	}
	now := reply.time("now")
	return indexEntry{readAt: now, createdAt: reply.time("created"), sweepAt: now}, nil
}

// DueForSweep returns the IDs of up to count batches that should be swept, the longest due first.
func (s *Store) DueForSweep(ctx context.Context, count int) ([]string, error) {
	return s.run(ctx, call{
		step: indexDueStep,
		keys: named{"due": dueKey},
		args: named{"count": strconv.Itoa(count)},
	}).StringSlice()
}

// ScheduleSweep makes a listed batch due at a time, whatever its state.
func (s *Store) ScheduleSweep(ctx context.Context, id string, at time.Time) error {
	err := s.conn.Client.ZAddXX(ctx, dueKey, redis.Z{Member: id, Score: float64(at.UnixMilli())}).Err()
	return s.conn.Explain(ctx, err)
}

// List returns the IDs of up to count batches, newest first. They follow the last
// of the given ones that is still listed. Some may be gone by now.
func (s *Store) List(ctx context.Context, count int, after []string) ([]string, error) {
	list := call{
		step: indexListStep,
		keys: named{"batches": batchesKey},
		args: named{"count": strconv.Itoa(count), "after": jsonList(after)},
	}
	if len(after) > 0 {
		list.ref = Ref{ID: after[len(after)-1]}
	}
	return s.run(ctx, list).StringSlice()
}
