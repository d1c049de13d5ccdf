package store

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// The index lists the batches, says when each should be swept, and sums up their backlog. In a Cluster it
// cannot change in one step with a batch. So it is only a copy, which UpdateIndex brings up to date.

var (
	indexAddStep    = loadStep("index_add")
	indexUpdateStep = loadStep("index_update")
	indexDueStep    = loadStep("index_due")
)

const (
	// maxSweepDelay is the longest that a batch goes without a sweep, and so that a wrong entry can last.
	maxSweepDelay = time.Hour
	// maxClockSkew is how far ahead of the index's master the clock of a batch's master may be.
	maxClockSkew = 2 * time.Second
)

var indexKeys = named{
	"system":     systemKey,
	"batches":    batchesKey,
	"last_read":  lastReadKey,
	"due":        dueKey,
	"shares":     sharesKey,
	"unfinished": unfinishedKey,
}

// An indexEntry is what the index knows of one batch.
type indexEntry struct {
	batch       string
	readAt      time.Time
	createdAt   time.Time // zero if the batch is gone
	sweepAt     time.Time
	ended       bool
	jobsLeft    int
	bytesToCome int
	announce    bool // the change has yet to be announced
}

// indexEntry makes a batch due for every sweep until it ends, and then not until it expires.
func (r *Record) indexEntry() indexEntry {
	entry := indexEntry{
		batch:       r.ID,
		readAt:      r.ReadAt,
		createdAt:   r.CreatedAt,
		sweepAt:     r.ReadAt,
		ended:       r.State.Ended(),
		jobsLeft:    r.Total - r.Finished,
		bytesToCome: r.bytesToCome,
	}
	if entry.ended {
		untilExpiry := r.ExpiresAt.Sub(r.ReadAt)
		entry.sweepAt = r.ReadAt.Add(min(untilExpiry, maxSweepDelay))
	}
	return entry
}

// entryOfDeleted reads the reply of a step about a batch that is being deleted, or is gone.
func entryOfDeleted(batch string, reply fields) indexEntry {
	now := reply.time("now")
	return indexEntry{batch: batch, readAt: now, createdAt: reply.time("created"), sweepAt: now, ended: true}
}

func (e indexEntry) update() call {
	args := named{
		"batch":    e.batch,
		"created":  "",
		"read_at":  millis(e.readAt),
		"sweep_at": millis(e.sweepAt),
		"ended":    strconv.FormatBool(e.ended),
		"announce": strconv.FormatBool(e.announce),
		"jobs":     strconv.Itoa(e.jobsLeft),
		"bytes":    strconv.Itoa(e.bytesToCome),
	}
	if !e.createdAt.IsZero() {
		args["created"] = millis(e.createdAt)
	}
	return call{step: indexUpdateStep, keys: indexKeys, args: args}
}

func addToIndex(batch string) call {
	return call{step: indexAddStep, keys: indexKeys, args: named{"batch": batch}}
}

// UpdateIndex copies the state of batches to the index.
func (s *Store) UpdateIndex(ctx context.Context, records ...Record) error {
	entries := make([]indexEntry, len(records))
	for i := range records {
		entries[i] = records[i].indexEntry()
	}
	return s.writeEntries(ctx, entries)
}

// AnnounceEnds is UpdateIndex for batches that commits have ended, and also wakes the clients that wait for them.
func (s *Store) AnnounceEnds(ctx context.Context, records ...Record) error {
	entries := make([]indexEntry, len(records))
	for i := range records {
		entries[i] = records[i].indexEntry()
		entries[i].announce = true
	}
	return s.writeEntries(ctx, entries)
}

func (s *Store) writeEntries(ctx context.Context, entries []indexEntry) error {
	calls := make([]call, len(entries))
	for i, entry := range entries {
		calls[i] = entry.update()
	}
	for _, reply := range s.runAll(ctx, calls) {
		if err := reply.Err(); err != nil {
			return err
		}
	}
	return nil
}

// updateIndexForMemory is UpdateIndex, and returns the memory that the results of all unfinished jobs will take.
func (s *Store) updateIndexForMemory(ctx context.Context, record *Record) (bytesToCome int, err error) {
	return s.run(ctx, record.indexEntry().update()).Int()
}

// DueForSweep returns the IDs of up to count batches that should be swept, the longest due first.
// There may be more after the clock was set back, or the first release deleted some.
func (s *Store) DueForSweep(ctx context.Context, count int) ([]string, error) {
	return s.run(ctx, call{
		step: indexDueStep,
		keys: indexKeys,
		args: named{"count": strconv.Itoa(count)},
	}).StringSlice()
}

// ScheduleSweep makes a listed batch due at a time, whatever its state.
func (s *Store) ScheduleSweep(ctx context.Context, id string, at time.Time) error {
	err := s.conn.Client.ZAddXX(ctx, dueKey, redis.Z{Member: id, Score: float64(at.UnixMilli())}).Err()
	return s.conn.Explain(ctx, err)
}
